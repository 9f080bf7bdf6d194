"""A stored library of any size, written through the product's own writer, with made-up features.

Shots are of 500 kinds. Their vectors, codes and steps have the real stored sizes and about the real spread.
The paper's streams are left out: auto does not read them. Thumbnails are one tiny picture.
"""

import os
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import numpy as np

from shotseek.engine.library import stores
from shotseek.engine.library.embeddings import save_embeddings, use_networks
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import IMAGE, Network
from shotseek.engine.library.records import SourceFile, Track
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.library.writer import AnalysedVideo, LibraryWriter
from shotseek.engine.media.keyframes import thumbnail
from shotseek.engine.media.pieces import Piece, Sample
from shotseek.engine.progress import Progress
from shotseek.engine.streams import blocks as block_stream
from shotseek.engine.streams import sound
from shotseek.engine.streams.actors import described as actors
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.local.learning import learn_vocabulary
from shotseek.engine.streams.local.local_motion import PIECES
from shotseek.engine.streams.local.points import find_points
from shotseek.engine.streams.local.vectors import CAMERA_START, VECTOR_SIZE, as_bytes
from shotseek.engine.streams.local.vocabulary import CODE_AXES, STEP_SIZE, Vocabulary
from shotseek.engine.streams.stream import FEATURE_TYPE

KINDS = 500
SHOTS_A_VIDEO = 1000
STEPS_A_SHOT = 20
SHOT_TICKS = 100  # 4 s at 25 a second
SHOTS_A_CLOSEUP = 4
_NOISES = 4096
_DECAY = 0.35  # the power of its rank by which an axis's spread falls
_JPEG = thumbnail(np.tile(np.linspace(40, 200, 160, dtype=np.uint8)[:, None], (90, 1, 3)))


def kind_of(rows):
    return np.int64(rows) * 2654435761 % 2**32 * KINDS // 2**32


class Features:
    """A shot is its kind plus two stock noises. Each goes by its row alone, so any can be written at any time."""

    def __init__(self):
        random = np.random.default_rng(0)
        picture = random.integers(0, 255, (120, 160, 3), np.uint8)
        piece = Piece(0, 1, 0, True, [Sample(0, 0, picture, picture[..., 0])], None)
        learned = learn_vocabulary([find_points(Movement(piece))], Progress())
        axes = np.linalg.qr(random.standard_normal((CAMERA_START, CODE_AXES)))[0].T
        units, spreads = np.float32(np.abs(axes).max(axis=1) / 127), np.arange(1, CODE_AXES + 1) ** -_DECAY
        spreads /= np.sqrt(np.square(spreads).mean())
        self.vocabulary = Vocabulary(
            *(learned.books, learned.step_centre, learned.step_axes, np.zeros(CAMERA_START, np.float32)),
            *(as_bytes(axes / units[:, None]), units, np.float32(3 * spreads)),
        )

        def spread(count, along_axes, elsewhere):
            values = random.normal(0, elsewhere, (count, VECTOR_SIZE))
            values[:, :CAMERA_START] += random.normal(0, along_axes * spreads, (count, CODE_AXES)) @ axes
            return as_bytes(values)

        self._vectors = [spread(KINDS, 40, 3), spread(_NOISES, 45, 8), spread(_NOISES, 45, 8)]
        self._codes = [self.vocabulary.code(part).astype(np.int16) for part in self._vectors]  # linear, so they add up
        self._courses = random.normal(0, 0.5, (KINDS, 2, STEP_SIZE)).repeat(STEPS_A_SHOT // 2, axis=1)
        self._jitter = random.normal(0, 0.85, (_NOISES, STEPS_A_SHOT, STEP_SIZE)).astype(np.float32)
        self._sounds = [
            np.int16(random.normal(0, 12, (count, *sound.SUMMARIES.shape))) for count in (KINDS, _NOISES, _NOISES)
        ]

    def vectors(self, rows, *, close=False):
        return _summed(self._vectors, rows, close)

    def codes(self, rows, *, close=False):
        return as_bytes(_summed(self._codes, rows, close))

    def steps(self, rows, *, close=False):
        kinds, noises, _ = _picks(rows, close)
        return (self._courses[kinds] + self._jitter[noises]).astype(FEATURE_TYPE)

    def sounds(self, rows):
        found = as_bytes(_summed(self._sounds, rows, close=False))
        found[:, -1] = sound.UNIT  # all can be heard
        return found


def _picks(rows, close):
    mixed = np.uint64(2 * rows + close + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return kind_of(rows), *(np.int64(mixed >> np.uint64(shift)) % _NOISES for shift in (52, 36))


def _summed(parts, rows, close):
    return sum(part[pick] for part, pick in zip(parts, _picks(rows, close), strict=True))


class _SparseWriter(LibraryWriter):
    """A number in the place of a store's files leaves a hole of so many bytes."""

    def _append(self, files):
        holes = {name: size for name, size in files.items() if isinstance(size, int)}
        extents = super()._append({name: [] if name in holes else paths for name, paths in files.items()})
        for place, extent in enumerate(extents):
            if size := holes.get(extent.store):
                os.truncate(self.library.folder / stores.FOLDER / extent.store, extent.offset + size)
                extents[place] = stores.Extent(extent.store, extent.offset, size, 0)
        return extents


def write_library(folder, shots, *, blocks=False, counts=None, sparse=False, bare=True):
    """With `blocks`, each shot also has one keyframe's block features, for concepts. `counts` are by video.

    A `sparse` one has holes for its vectors and steps until they are filled. Unless `bare`, it has sound and actors.
    """
    counts = counts or [min(SHOTS_A_VIDEO, shots - first) for first in range(0, shots, SHOTS_A_VIDEO)]
    features = Features()
    with StoredLibrary(folder, create=True) as library, _SparseWriter(library) as writer:
        record = writer.add_vocabulary(features.vocabulary.to_bytes(), shots, 1 << 40, shots)
        writer.activate(record)
        (spool := writer.scratch / "reel").mkdir(parents=True)
        for first, count in zip(accumulate(counts, initial=0), counts, strict=False):
            rows, times = first + np.arange(count), [(SHOT_TICKS * n, SHOT_TICKS * (n + 1)) for n in range(count)]
            contents = {
                record.store("pieces"): np.array(times, PIECES.dtype),
                record.store("codes"): features.codes(rows),
                record.store("vectors"): count * VECTOR_SIZE if sparse else features.vectors(rows),
                record.store("steps"): count * STEPS_A_SHOT * actors.STEPS.row_bytes
                if sparse
                else features.steps(rows),
                stores.KEYFRAMES: np.frombuffer(_JPEG, np.uint8),
                **(_blocks(rows) if blocks else {}),
                **({} if bare else _sound_and_actors(features, record, rows)),
            }
            for name, values in contents.items():
                if not isinstance(values, int):
                    values.tofile(spool / name)
                    contents[name] = [spool / name]
            analysed = AnalysedVideo(
                Track(Fraction(1, 25), 0, SHOT_TICKS * count, 1920, 1080),
                [(start, end, False) for start, end in times],
                [(start, None, 0, len(_JPEG)) for start, _ in times],
                contents,
                None,
            )
            writer.add(SourceFile(Path(folder, f"reel-{first:08}.mp4"), str(first), 1, 1), analysed, replacing=None)


def _blocks(rows):
    shape = block_stream.BLOCKS, block_stream.DIMENSIONS
    looks = np.random.default_rng(1).normal(0, 0.2, (5, *shape))
    noise = np.random.default_rng(rows[0]).standard_normal((len(rows), *shape), np.float32)
    return {
        store_of(block_stream.STREAM): (looks[kind_of(rows) % len(looks)] + noise).astype(FEATURE_TYPE),
        store_of(block_stream.STREAM, block_stream.TIMES): (SHOT_TICKS * (rows - rows[0])).astype(stores.TIME_TYPE),
    }


def _sound_and_actors(features, record, rows):
    close = rows[rows % SHOTS_A_CLOSEUP == 0]
    table, looks = np.zeros(len(close), actors.TABLE.dtype), len(close) * STEPS_A_SHOT
    table["piece"], table["first"] = SHOT_TICKS * (close - rows[0]), STEPS_A_SHOT * (close - rows[0])
    table["looks"], table["steps"], table["close"], table["size"], table["energy"] = (
        STEPS_A_SHOT,
        STEPS_A_SHOT,
        1,
        0.1,
        1,
    )
    return {
        store_of(sound.STREAM): len(rows) * STEPS_A_SHOT * sound.STREAM.rows.row_bytes,
        store_of(sound.STREAM, sound.SUMMARIES): features.sounds(rows),
        record.store(actors.TABLE.name): table,
        record.store(actors.CODES.name): features.codes(close, close=True),
        record.store(actors.VECTORS.name): len(close) * VECTOR_SIZE,
        record.store(actors.BOXES.name): looks * actors.BOXES.row_bytes,
        record.store(actors.STEPS.name): looks * actors.STEPS.row_bytes,
    }


class Filler:
    """Writes the vectors and steps of some of a sparse library's shots."""

    def __init__(self, catalogue):
        self._features, self._catalogue = Features(), catalogue
        self._filled = np.zeros(len(catalogue.shots), bool)

    def fill(self, rows):
        rows = np.unique(rows[~self._filled[rows]])
        self._filled[rows], close = True, rows[rows % SHOTS_A_CLOSEUP == 0]
        self._write("vectors", rows, self._features.vectors(rows))
        self._write("steps", rows, self._features.steps(rows))
        self._write(actors.VECTORS.name, close // SHOTS_A_CLOSEUP, self._features.vectors(close, close=True))
        self._write(actors.STEPS.name, close // SHOTS_A_CLOSEUP, self._features.steps(close, close=True))

    def _write(self, part, places, values):
        if store := self._catalogue.stores.get(self._catalogue.vocabulary.store(part)):
            with store.path.open("r+b", buffering=0) as file:
                for place, value in zip(places.tolist(), values, strict=True):
                    os.pwrite(file.fileno(), value.tobytes(), place * value.nbytes)


def add_embeddings(folder):
    """One for each shot, of SigLIP's size."""
    random, size = np.random.default_rng(2), 768
    kinds, noises = (
        random.normal(0, spread / size**0.5, (count, size)) for count, spread in ((KINDS, 0.4), (_NOISES, 0.9))
    )
    with StoredLibrary(folder) as library:
        use_networks(library, [Network(IMAGE, "synthetic", "synthetic", size)])
        catalogue = library.catalogue()
        for video in catalogue.videos.values():
            rows = np.array(catalogue.rows_of(video.id))
            vectors = kinds[kind_of(rows)] + noises[random.integers(_NOISES, size=len(rows))]
            embedded = dict(zip(catalogue.shots["start"][rows].tolist(), vectors, strict=True))
            save_embeddings(library, catalogue.networks[IMAGE], {video.source.fingerprint: embedded})
