"""What a worker process does with one video."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from shotseek.engine.features.faces import has_frontal_face
from shotseek.engine.features.flow import Movement
from shotseek.engine.features.local.points import Points, find_points
from shotseek.engine.features.local.vocabulary import Vocabulary
from shotseek.engine.features.streams import STREAMS
from shotseek.engine.library import stores
from shotseek.engine.library.records import Track
from shotseek.engine.library.stores import Store
from shotseek.engine.library.vocabularies import PIECE_TYPE, VocabularyRecord
from shotseek.engine.library.writer import AnalysedVideo
from shotseek.engine.media.keyframes import choose_keyframes, thumbnail
from shotseek.engine.media.pieces import Piece, pieces
from shotseek.engine.media.reader import VideoReader

Report = Callable[[float], None]

_WINDOW_SECONDS = 5
_SAMPLED_SHARE = 0.1  # of a long video
_SAMPLE_POINTS = 500  # for each piece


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
    def files(self) -> dict[str, Path]:
        return {store: self._folder / store for store in self._open}


def analyse(
    path: Path, folder: Path, *, report: Report, whole: bool, record: VocabularyRecord, vocabulary: Store
) -> AnalysedVideo:
    """Shots, keyframes and every stream, in one pass."""
    shots: list[tuple[int, int, bool]] = []
    keyframes: list[tuple[int, bool | None, int, int]] = []
    with _Spool(folder) as spool, VideoReader(path, threads=1) as reader:
        pictures = spool[stores.KEYFRAMES]
        shot_start, faces = 0, []
        for piece in pieces(reader, cuts=() if whole else None):
            movement = Movement(piece)
            for name, stream in STREAMS.items():
                spool[stores.stream_store(name)].write(stores.feature_bytes(stream.compute(movement)))
            _write_local_motion(spool, movement, record, vocabulary)
            chosen = choose_keyframes(piece)
            middle = chosen[len(chosen) // 2]
            faces.append(has_frontal_face(middle.picture))
            for sample in chosen:
                if not keyframes or sample.time > keyframes[-1][0]:
                    face = faces[-1] if sample is middle else None
                    keyframes.append((sample.time, face, pictures.tell(), pictures.write(thumbnail(sample.picture))))
            if piece.ends_shot:
                shots.append((shot_start, piece.end, any(faces)))
                shot_start, faces = piece.end, []
            report(_share_read(reader, piece))
        track = Track(reader.time_base, reader.origin, shot_start, reader.geometry.width, reader.geometry.height)
        return AnalysedVideo(track, shots, keyframes, spool.files, reader.damage)


def encode_again(
    path: Path, folder: Path, *, report: Report, cuts: Sequence[int], record: VocabularyRecord, vocabulary: Store
) -> dict[str, Path]:
    """Local motion alone, with a new vocabulary and the cuts that the video already has."""
    with _Spool(folder) as spool, VideoReader(path, threads=1) as reader:
        for piece in pieces(reader, cuts=cuts):
            _write_local_motion(spool, Movement(piece), record, vocabulary)
            report(_share_read(reader, piece))
        return spool.files


def sample_points(path: Path, folder: Path, *, report: Report, least: int, most: int) -> list[Points]:
    """Points for learning a vocabulary, from `least` to `most` evenly spaced windows if the video holds them."""
    sample: list[Points] = []
    with VideoReader(path, threads=1) as reader:
        seconds = reader.stated_seconds or 0
        room = max(1, round(seconds / _WINDOW_SECONDS))
        count = min(room, max(least, min(most, round(room * _SAMPLED_SHARE))))
        for window in range(count):
            start = max(0.0, (window + 0.5) * seconds / count - _WINDOW_SECONDS / 2) if room > 1 else 0.0
            within = round(start / reader.time_base), round((start + 1.2 * _WINDOW_SECONDS) / reader.time_base) + 1
            longest = sorted(pieces(reader, within=within), key=lambda piece: -len(piece.samples))[:1]
            sample += [find_points(Movement(piece), _SAMPLE_POINTS).compact() for piece in longest]
            report((window + 1) / count)
        if not sample:  # the stated duration was wrong
            sample.append(find_points(Movement(next(pieces(reader))), _SAMPLE_POINTS).compact())
    return sample


def _write_local_motion(spool: _Spool, movement: Movement, record: VocabularyRecord, vocabulary: Store) -> None:
    encoded = _loaded(vocabulary).encode(movement)
    spool[record.store("pieces")].write(np.array((movement.piece.start, movement.piece.end), PIECE_TYPE).tobytes())
    spool[record.store("vectors")].write(encoded.vector.tobytes())
    spool[record.store("codes")].write(encoded.code.tobytes())
    spool[record.store("steps")].write(stores.feature_bytes(encoded.steps))


@lru_cache(maxsize=1)
def _loaded(store: Store) -> Vocabulary:
    return Vocabulary.from_bytes(store.mapped().tobytes())


def _share_read(reader: VideoReader, piece: Piece) -> float:
    return min(1.0, float(piece.end * reader.time_base) / (reader.stated_seconds or float("inf")))
