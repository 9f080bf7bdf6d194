"""What a worker process does with one video."""

import math
import zlib
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.outputs import Outputs
from shotseek.engine.indexing.segments import Segment, segment_starts
from shotseek.engine.indexing.tasks import Split
from shotseek.engine.library import stores
from shotseek.engine.library.records import Track
from shotseek.engine.library.vocabularies import VocabularyRecord, store_of
from shotseek.engine.media.keyframes import thumbnail
from shotseek.engine.media.pieces import NO_END, Sample, pieces
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.media.sound import Listener
from shotseek.engine.media.text_tracks import read_text_tracks
from shotseek.engine.streams.faces import has_frontal_face
from shotseek.engine.streams.material import SOUND_RATE, Material
from shotseek.engine.streams.stream import Source
from shotseek.engine.timeline import STEPS_PER_SECOND

_MANY_DESCRIBED = 3

Report = Callable[[float], None]


class _Spool(ExitStack):
    """Features and thumbnails go to files as they are made, so that memory does not grow with the video."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._open: dict[str, BinaryIO] = {}

    def __getitem__(self, store: str) -> BinaryIO:
        if store not in self._open:
            self._open[store] = self.enter_context((self._folder / store).open("wb"))
        return self._open[store]

    @property
    def stores(self) -> list[str]:
        return list(self._open)


def analyse(
    path: Path,
    folder: Path,
    *,
    report: Report,
    cutting: Cutting,
    record: VocabularyRecord,
    vocabulary: bytes,
    outputs: Outputs,
    seconds: tuple[int, int | None] | None = None,
    sequence_rate: Fraction | None = None,
    end: int = 0,
) -> Split | None:
    """Cuts, and all the outputs, in one pass, for a short video or a segment of a long one."""
    with VideoReader(path, threads=1, for_analysis=True, sequence_rate=sequence_rate, end=end) as reader:
        if seconds is None and len(starts := segment_starts(reader.stated_seconds)) > 1:
            return Split([{"seconds": pair} for pair in pairwise([*starts, None])])
        first, last = seconds or (0, None)
        within = int(first / reader.time_base), int(last / reader.time_base) if last else NO_END
        length = (last or reader.stated_seconds or math.inf) - first

        def reached(ticks: int) -> None:
            report(min(1.0, max(0.0, (float(ticks * reader.time_base) - first) / length)))

        facts, notes = (None, []) if first else (reader.facts(), reader.notes())
        segment = analyse_range(reader, folder, within, cutting, record, vocabulary, outputs, reached)
        if reader.has_text and not first and outputs.text:  # the first segment reads all of it
            track = segment.track
            segment.texts.extend(read_text_tracks(path, track.seconds(track.origin), lambda: reached(track.duration)))
        replace(segment, facts=facts, notes=notes).save(folder)
    return None


def analyse_range(
    reader: VideoReader,
    folder: Path,
    within: tuple[int, int],
    cutting: Cutting,
    record: VocabularyRecord,
    vocabulary: bytes,
    outputs: Outputs,
    reached: Callable[[int], None],
) -> Segment:
    """Spools the stores' bytes for a range of ticks to a folder."""
    cuts, keyframes = [], list[tuple[int, bool | None, int, int]]()
    first_frame = next_frame = None
    end, last_keyframe = 0, -1
    hears = reader.has_sound and any(stream.source is Source.SOUND for stream in outputs.streams)
    listener = Listener(reader.path, float(reader.origin * reader.time_base), SOUND_RATE)
    with _Spool(folder) as spool, closing(listener):
        for piece in pieces(
            reader, cuts=cutting.cuts, sensitivity=cutting.sensitivity, within=within, on_frame=reached
        ):
            reached(piece.end)  # one frame may be held for many pieces
            seconds = (step / STEPS_PER_SECOND for step in (piece.first_step, piece.first_step + len(piece.samples)))
            material = Material(piece, vocabulary, last_keyframe, listener.between(*seconds) if hears else None)
            for stream in outputs.streams:
                for part, data in stream.encode(material).items():
                    spool[store_of(stream, part, record)].write(data)
            if outputs.thumbnails:
                keyframes += _write_thumbnails(spool[stores.KEYFRAMES], material)
            last_keyframe = material.keyframes[-1].time if material.keyframes else last_keyframe
            if piece.ends_shot:
                cuts.append(piece.end)
            first_frame = first_frame or _identity(piece.samples[0])
            next_frame, end = _identity(piece.beyond), piece.end

    size = reader.geometry.width, reader.geometry.height
    track = Track(reader.time_base, reader.origin, end, *size, reader.rate, reader.timecode, reader.recorded)
    damage = (None if next_frame else reader.shortfall(end)) or reader.damage
    return Segment(track, cuts if next_frame else cuts[:-1], keyframes, spool.stores, damage, first_frame, next_frame)


def _write_thumbnails(pictures: BinaryIO, material: Material) -> list[tuple[int, bool | None, int, int]]:
    """A face is looked for in the middle one, and all through a piece that is long enough to hold several moments."""
    chosen, described = material.keyframes, material.described
    searched = described if len(described) >= _MANY_DESCRIBED else chosen[len(chosen) // 2 :][:1]
    return [
        (
            sample.time,
            has_frontal_face(sample.picture) if sample in searched else None,
            pictures.tell(),
            pictures.write(thumbnail(sample.picture)),
        )
        for sample in chosen
    ]


def _identity(sample: Sample | None) -> str | None:
    return f"{sample.time} {zlib.crc32(sample.picture.data):08x}" if sample else None
