"""Local motion as a stream: steps for the HMMs, and for each piece a vector and a code."""

from functools import lru_cache

import numpy as np

from shotseek.engine.streams.local.points import find_points
from shotseek.engine.streams.local.vectors import VECTOR_SIZE
from shotseek.engine.streams.local.version import VERSION
from shotseek.engine.streams.local.vocabulary import CODE_SIZE, STEP_SIZE, Vocabulary
from shotseek.engine.streams.material import Material
from shotseek.engine.streams.stream import Part, Rate, Share, Source, Stream

PIECES = Part("pieces", Rate.PIECE, dtype=np.dtype([("start", "<i8"), ("end", "<i8")]))
VECTORS = Part("vectors", Rate.PIECE, (VECTOR_SIZE,), np.dtype("i1"))
CODES = Part("codes", Rate.PIECE, (CODE_SIZE,), np.dtype("i1"))
ORDER = Share("order", 0.2, "what comes first: the HMM", in_frame=True)


def compute(material: Material) -> dict[str, np.ndarray]:
    encoded = loaded(material.vocabulary).encode(material.once(find_points), material, material.piece.first_step)
    return {
        "steps": encoded.steps,
        PIECES.name: np.array([(material.piece.start, material.piece.end)], PIECES.dtype),
        VECTORS.name: encoded.vector[None],
        CODES.name: encoded.code[None],
    }


@lru_cache(maxsize=1)
def loaded(data: bytes) -> Vocabulary:
    return Vocabulary.from_bytes(data)


STREAM = Stream(
    name="local motion",
    version=VERSION,
    source=Source.FLOW,
    rate=Rate.LONG_STEP,
    shape=(STEP_SIZE,),
    compute=compute,
    stored_as="steps",
    companions=(PIECES, VECTORS, CODES),
    learned=True,
    shares=(
        Share("motion", 0.34, "how things move", in_frame=True),
        Share("rhythm", 0.11, "how fast and how regularly", in_frame=True),
        Share("shape", 0.09, "what the moving things look like", in_frame=True),
        Share("direction", 0.11, "left against right", in_frame=True),
        ORDER,
    ),
    least_spread=0.01,
    by_direction=True,
)
