"""What each of the neural models is to be shown, and getting those pictures out of the files."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shotseek.engine.boxes import Box
from shotseek.engine.library.actors import Actors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embedding_rows import CloseupEmbeddings, EmbeddingRows
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.networks import CLOSEUPS, IMAGE, VIDEO
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.timed_rows import keyframe_blocks
from shotseek.engine.media.geometry import cropped, with_area
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.progress import Progress

WINDOW_FRAMES = 8
_WINDOW_SECONDS = 5.0
_MOST_PIXELS = {IMAGE: 448 * 448, VIDEO: 400 * 226, CLOSEUPS: 1920 * 1080}
_SMALL = 0.1  # of the picture. A larger actor shows well enough in the frame's own embedding.
_SEEKING_SECONDS = 4.0  # a nearer frame is reached sooner by decoding on


@dataclass(frozen=True)
class Sighting:
    """What one embedding is of."""

    kind: str  # of model
    key: int  # which it is stored under
    ticks: tuple[int, ...]
    box: Box | None = None


def lacking(catalogue: Catalogue) -> Iterator[tuple[int, Sighting]]:
    """With their videos' ids."""
    if keyframes := EmbeddingRows.in_use(catalogue):
        described = keyframe_blocks(catalogue)
        new = ~np.isin(described.positions, keyframes.positions)
        for video_id, ticks in zip(described.video_ids[new].tolist(), described.times[new].tolist(), strict=True):
            yield video_id, Sighting(IMAGE, ticks, (ticks,))
    if catalogue.vocabulary and (windows := EmbeddingRows.in_use(catalogue, VIDEO)):
        yield from _windows(catalogue, windows)
    if closeups := CloseupEmbeddings.in_use(catalogue):
        actors = Actors.of(catalogue)
        small = np.flatnonzero(actors.close & (actors.sizes < _SMALL) & ~closeups.has(np.arange(len(actors.close))))
        for actor, (video_id, start, end) in zip(small.tolist(), actors.spans(small).tolist(), strict=True):
            box = actors.trail(np.array([actor])).at(
                catalogue.videos[video_id].track.seconds(middle := (start + end) // 2)
            )
            yield video_id, Sighting(CLOSEUPS, int(closeups.keys[actor]), (middle,), box)


def _windows(catalogue: Catalogue, done: EmbeddingRows) -> Iterator[tuple[int, Sighting]]:
    """Each piece is divided evenly. A window is known by its middle."""
    pieces = Pieces.of(catalogue)
    spans = pieces.spans(np.arange(len(pieces.rows)))
    seconds = catalogue.seconds_in(spans["video_id"], spans["end"] - spans["start"])
    counts = np.maximum(np.rint(seconds / _WINDOW_SECONDS), 1).astype(int)
    spans, places, counts = spans.repeat(counts), Runs(0 * counts, counts).numbers(), counts.repeat(counts)
    lengths = (spans["end"] - spans["start"]) // counts
    starts = spans["start"] + places * lengths
    new = ~np.isin(JoinedTimeline.of(catalogue).at(spans["video_id"], starts + lengths // 2), done.positions)
    for video_id, start, length in np.column_stack([spans["video_id"], starts, lengths])[new].tolist():
        ticks = tuple(start + length * (2 * frame + 1) // (2 * WINDOW_FRAMES) for frame in range(WINDOW_FRAMES))
        yield video_id, Sighting(VIDEO, start + length // 2, ticks)


def pictures_of(reader: VideoReader, sightings: list[Sighting], progress: Progress) -> dict[Sighting, list[np.ndarray]]:
    """RGB, from one pass through the file. Those that cannot be read whole are left out."""
    wanted: dict[int, list[Sighting]] = {}
    for sighting in sightings:
        for ticks in sighting.ticks:
            wanted.setdefault(ticks, []).append(sighting)
    found, full = {each: list[np.ndarray]() for each in sightings}, (reader.geometry.width, reader.geometry.height)
    for ticks, frame in _frames(reader, sorted(wanted), progress):
        for each in wanted[ticks]:
            most = _MOST_PIXELS[each.kind]
            picture = reader.picture(frame, full if full[0] * full[1] <= most else with_area(full, most))
            found[each].append((cropped(picture, each.box) if each.box else picture)[..., ::-1].copy())
    return {each: pictures for each, pictures in found.items() if len(pictures) == len(each.ticks)}


def _frames(reader: VideoReader, times: list[int], progress: Progress) -> Iterator[tuple[int, Frame]]:
    frames, frame = iter(list[Frame]()), None
    for ticks in times:
        progress.check()
        if frame is None or ((ticks - frame.start) * reader.time_base > _SEEKING_SECONDS and frame.end <= ticks):
            frames, frame = reader.frames(ticks), None
        if frame is None or frame.end <= ticks:
            frame = next((each for each in frames if each.end > ticks), None)
        if frame:
            yield ticks, frame
