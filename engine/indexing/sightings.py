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


KINDS = IMAGE, CLOSEUPS, VIDEO
# Sightings as an array, since a large library may lack tens of millions. `kind` is a place in KINDS.
_ROW = np.dtype(
    [("video_id", "i4"), ("kind", "i1"), ("key", "i8"), ("start", "i8"), ("length", "i8"), ("box", "f4", 4)]
)


@dataclass(frozen=True)
class Sighting:
    """What one embedding is of."""

    kind: str  # of model
    key: int  # which it is stored under
    ticks: tuple[int, ...]
    box: Box | None = None


def lacking(catalogue: Catalogue) -> dict[int, np.ndarray]:
    """By video's id: rows for `sightings_in`, in order of time."""
    rows = np.concatenate([_keyframes(catalogue), _windows(catalogue), _closeups(catalogue)])
    rows = rows[np.lexsort((rows["start"], rows["video_id"]))]
    video_ids, firsts = np.unique(rows["video_id"], return_index=True)
    return dict(zip(video_ids.tolist(), np.split(rows, firsts)[1:], strict=True))


def merged(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Those of two copies of a file, each once."""
    both = np.concatenate([rows, others])
    return both[np.unique(np.column_stack([both["start"], both["kind"], both["key"]]), axis=0, return_index=True)[1]]


def sightings_in(rows: np.ndarray) -> list[Sighting]:
    found = []
    for _, place, key, start, length, box in rows.tolist():
        count = WINDOW_FRAMES if (kind := KINDS[place]) == VIDEO else 1
        ticks = tuple(start + length * (2 * frame + 1) // (2 * count) for frame in range(count))
        found.append(Sighting(kind, key, ticks, Box.of(box) if kind == CLOSEUPS else None))
    return found


def _rows(kind: str, video_ids: np.ndarray, keys: np.ndarray, starts: np.ndarray) -> np.ndarray:
    rows = np.zeros(len(keys), _ROW)
    rows["kind"], rows["video_id"], rows["key"], rows["start"] = KINDS.index(kind), video_ids, keys, starts
    return rows


def _keyframes(catalogue: Catalogue) -> np.ndarray:
    if not (done := EmbeddingRows.in_use(catalogue)):
        return np.zeros(0, _ROW)
    described = keyframe_blocks(catalogue)
    new = ~np.isin(described.positions, done.positions)
    return _rows(IMAGE, described.video_ids[new], described.times[new], described.times[new])


def _windows(catalogue: Catalogue) -> np.ndarray:
    """Each piece is divided evenly. A window is known by its middle."""
    if not (catalogue.vocabulary and (done := EmbeddingRows.in_use(catalogue, VIDEO))):
        return np.zeros(0, _ROW)
    pieces = Pieces.of(catalogue)
    spans = pieces.spans(np.arange(len(pieces.rows)))
    seconds = catalogue.seconds_in(spans["video_id"], spans["end"] - spans["start"])
    counts = np.maximum(np.rint(seconds / _WINDOW_SECONDS), 1).astype(int)
    spans, places, counts = spans.repeat(counts), Runs(0 * counts, counts).numbers(), counts.repeat(counts)
    lengths = (spans["end"] - spans["start"]) // counts
    starts = spans["start"] + places * lengths
    rows = _rows(VIDEO, spans["video_id"], starts + lengths // 2, starts)
    rows["length"] = lengths
    return rows[~np.isin(JoinedTimeline.of(catalogue).at(spans["video_id"], rows["key"]), done.positions)]


def _closeups(catalogue: Catalogue) -> np.ndarray:
    if not (done := CloseupEmbeddings.in_use(catalogue)):
        return np.zeros(0, _ROW)
    actors = Actors.of(catalogue)
    small = np.flatnonzero(actors.close & (actors.sizes < _SMALL) & ~done.has(np.arange(len(actors.close))))
    spans = actors.spans(small)
    rows = _rows(CLOSEUPS, spans["video_id"], done.keys[small], (spans["start"] + spans["end"]) // 2)
    for actor, seconds, box in zip(
        small, catalogue.seconds_in(spans["video_id"], rows["start"]), rows["box"], strict=True
    ):
        box[:] = actors.trail(np.array([actor])).at(seconds)
    return rows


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
