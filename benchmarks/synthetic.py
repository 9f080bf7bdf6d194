"""A stored library of any size, written through the product's own writer, with made-up features.

Shots are of 500 kinds. Their vectors, codes and steps have the real stored sizes and about the real spread.
The paper's streams are left out: auto does not read them. Thumbnails are one tiny picture.
"""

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
from shotseek.engine.streams.blocks import BLOCKS, DIMENSIONS, TIMES
from shotseek.engine.streams.blocks import STREAM as BLOCK_STREAM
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
_NOISES = 4096


def kind_of(rows):
    return rows * 2654435761 % 2**32 * KINDS // 2**32


def write_library(folder, shots, *, blocks=False, counts=None):
    """With `blocks`, each shot also has one keyframe's block features, for concepts. `counts` are by video."""
    counts = counts or [min(SHOTS_A_VIDEO, shots - first) for first in range(0, shots, SHOTS_A_VIDEO)]
    random = np.random.default_rng(0)
    picture = random.integers(0, 255, (120, 160, 3), np.uint8)
    learned = learn_vocabulary(
        [find_points(Movement(Piece(0, 1, 0, True, [Sample(0, 0, picture, picture[..., 0])], None)))], Progress()
    )
    axes = np.linalg.qr(random.standard_normal((CAMERA_START, CODE_AXES)))[0].T
    units = np.float32(np.abs(axes).max(axis=1) / 127)
    vocabulary = Vocabulary(
        *(learned.books, learned.step_centre, learned.step_axes),
        *(
            np.zeros(CAMERA_START, np.float32),
            as_bytes(axes / units[:, None]),
            units,
            np.full(CODE_AXES, 3, np.float32),
        ),
    )

    def spread(count, along_axes, elsewhere):
        values = random.normal(0, elsewhere, (count, VECTOR_SIZE))
        values[:, :CAMERA_START] += random.normal(0, along_axes, (count, CODE_AXES)) @ axes
        return as_bytes(values)

    # A shot is its kind plus two stock noises. Codes are linear in vectors, so theirs add up too.
    parts = [spread(KINDS, 40, 3), spread(_NOISES, 45, 8), spread(_NOISES, 45, 8)]
    codes = [vocabulary.code(part).astype(np.int16) for part in parts]
    courses = random.normal(0, 0.5, (KINDS, 2, STEP_SIZE)).repeat(STEPS_A_SHOT // 2, axis=1).astype(np.float32)
    jitter = random.normal(0, 0.85, (_NOISES, STEPS_A_SHOT, STEP_SIZE)).astype(np.float32)
    looks = np.random.default_rng(1).normal(0, 0.2, (5, BLOCKS, DIMENSIONS))
    jpeg = thumbnail(np.tile(np.linspace(40, 200, 160, dtype=np.uint8)[:, None], (90, 1, 3)))

    with StoredLibrary(folder, create=True) as library, LibraryWriter(library) as writer:
        record = writer.add_vocabulary(vocabulary.to_bytes(), shots, 1 << 40, shots)
        writer.activate(record)
        (spool := writer.scratch / "reel").mkdir(parents=True)
        for first, count in zip(accumulate(counts, initial=0), counts, strict=False):
            picks = [kind_of(first + np.arange(count)), *random.integers(_NOISES, size=(2, count))]
            times = [(SHOT_TICKS * shot, SHOT_TICKS * (shot + 1)) for shot in range(count)]
            contents = {
                record.store("pieces"): np.array(times, PIECES.dtype),
                record.store("vectors"): sum(part[pick] for part, pick in zip(parts, picks, strict=True)),
                record.store("codes"): as_bytes(sum(part[pick] for part, pick in zip(codes, picks, strict=True))),
                record.store("steps"): (courses[picks[0]] + jitter[picks[1]]).astype(FEATURE_TYPE),
                stores.KEYFRAMES: np.frombuffer(jpeg, np.uint8),
            }
            if blocks:
                noise = random.standard_normal((count, BLOCKS, DIMENSIONS), np.float32)
                contents[store_of(BLOCK_STREAM)] = (looks[picks[0] % len(looks)] + noise).astype(FEATURE_TYPE)
                contents[store_of(BLOCK_STREAM, TIMES)] = (SHOT_TICKS * np.arange(count)).astype(stores.TIME_TYPE)
            for name, values in contents.items():
                values.tofile(spool / name)
            analysed = AnalysedVideo(
                Track(Fraction(1, 25), 0, SHOT_TICKS * count, 1920, 1080),
                [(start, end, False) for start, end in times],
                [(start, None, 0, len(jpeg)) for start, _ in times],
                {name: [spool / name] for name in contents},
                None,
            )
            writer.add(SourceFile(Path(folder, f"reel-{first:08}.mp4"), str(first), 1, 1), analysed, replacing=None)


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
