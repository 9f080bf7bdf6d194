"""What a stream says about itself. Indexing, checking, shot edits and ranking need to know no more."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from shotseek.engine.media.pieces import Piece
from shotseek.engine.streams.material import Material
from shotseek.engine.timeline import LONG_STEP

FEATURE_TYPE = np.dtype("<f2")


class Source(Enum):
    PICTURES = auto()
    FLOW = auto()
    SOUND = auto()  # a video that has none has no rows, and lacks nothing
    NETWORK = auto()  # the neural extra computes it after indexing, and may not have reached every video


class Rate(Enum):
    """What a stream has one row for."""

    STEP = auto()
    LONG_STEP = auto()  # two steps
    PIECE = auto()
    KEYFRAME = auto()  # one of `Material.described`
    WINDOW = auto()  # a few seconds of a piece
    LISTED = auto()  # an entry of the stream's own table, which is its first companion and names each entry's `piece`

    @property
    def stride(self) -> int:
        """Steps from one row to the next, or 0 where the rows are not evenly spaced."""
        return {Rate.STEP: 1, Rate.LONG_STEP: LONG_STEP}.get(self, 0)

    def rows_in(self, material: Material) -> int:
        if not self.stride:
            return len(material.described) if self is Rate.KEYFRAME else 1
        return len(self.steps_in(material.piece))

    def steps_in(self, piece: Piece) -> range:
        """Those of a piece's own steps at which a row begins."""
        return piece.every(self.stride)


@dataclass(frozen=True)
class Part:
    """One stored array."""

    name: str
    rate: Rate
    shape: tuple[int, ...] = ()  # of a row
    dtype: np.dtype = FEATURE_TYPE
    counted_by: str = (
        ""  # at the listed rate: the table's field that gives each entry's number of rows, if that is not 1
    )

    @property
    def row_bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def rows_for(self, table: np.ndarray) -> int:
        return int(table[self.counted_by].sum()) if self.counted_by else len(table)

    def as_bytes(self, rows: np.ndarray) -> bytes:
        if self.dtype.kind == "f":
            largest = float(np.finfo(self.dtype).max)
            rows = np.clip(np.nan_to_num(rows), -largest, largest)
        return rows.astype(self.dtype).tobytes()


@dataclass(frozen=True)
class Share:
    """A part of the default ranker's kernel, which a search adapts to its examples and a person can fix."""

    name: str
    usual: float  # against the other shares', before any adapting
    meaning: str  # for people
    in_frame: bool = False  # whether the glow can show where it was earned
    in_takes: float | None = None  # its usual share inside takes, where that is another
    untested: float = 1.0  # how much of it is kept where the examples are too few to leave one out

    @property
    def usual_in_takes(self) -> float:
        return self.usual if self.in_takes is None else self.in_takes


def as_stored(rows: np.ndarray) -> np.ndarray:
    return rows


def every_step(position: np.ndarray, length: np.ndarray) -> np.ndarray:
    return position


def mean_step(steps: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.add.reduceat(steps, bounds[:-1], dtype=np.float64) / np.diff(bounds)[:, None]


@dataclass(frozen=True, kw_only=True)
class Stream:
    name: str
    version: int  # raise it whenever `compute` changes what it gives
    source: Source
    rate: Rate
    shape: tuple[int, ...]  # of a row
    # A piece's rows; with companions, every part's by name. A network's stream has none.
    compute: Callable[[Material], np.ndarray | Mapping[str, np.ndarray]] | None = None

    # In a library
    stored_as: str = ""  # where that is not its name
    companions: tuple[Part, ...] = ()  # further arrays, which are written with its rows and stand or fall with them
    counted_by: str = ""  # as for a `Part`
    learned: bool = False  # whether it depends on the library's vocabulary

    # To the default ranker
    shares: tuple[Share, ...] = ()
    alone: tuple[str, ...] = ()  # the shares that are left when it is asked for alone, where those are not its own
    seen: Callable[[np.ndarray], np.ndarray] = as_stored  # from flat rows to ones that can be averaged
    least_spread: float = 0.3  # of those: where all the footage is alike, what differs is not magnified
    of_the_set: bool = False  # whether its mean over a take tells how that was filmed, and is better taken off
    of_looks: bool = False  # whether it tells who and where more readily than what is done
    incidental: bool = False  # whether examples often share it by chance, so that it must earn its share
    by_direction: bool = False  # whether a span's mean is compared at unit length

    # To the paper's methods
    # From positions in ranges and those ranges' lengths, the step that the HMMs see at each.
    observed_steps: Callable[[np.ndarray, np.ndarray], np.ndarray] = every_step
    # From ranges' steps laid end to end and their bounds, the one vector a range that the baselines see.
    summarise: Callable[[np.ndarray, np.ndarray], np.ndarray] = mean_step

    @property
    def rows(self) -> Part:
        return Part(self.stored_as or self.name, self.rate, self.shape, counted_by=self.counted_by)

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.rows, *self.companions

    def encode(self, material: Material) -> dict[Part, bytes]:
        """A wrong number of rows is refused, since it would put every later row at the wrong time."""
        assert self.compute
        found = self.compute(material)
        arrays = found if isinstance(found, Mapping) else {self.rows.name: found}
        if not arrays and self.source is Source.SOUND:
            return dict.fromkeys(self.parts, b"")
        for part in self.parts:
            listed = part.rate is Rate.LISTED
            count = part.rows_for(arrays[self.companions[0].name]) if listed else part.rate.rows_in(material)
            if (shape := arrays[part.name].shape) != (wanted := (count, *part.shape)):
                raise ValueError(f"the {self.name} stream gave an array of {shape}, where {wanted} was due")
        return {part: part.as_bytes(arrays[part.name]) for part in self.parts}
