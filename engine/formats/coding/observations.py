"""Coding as another program holds it, before it is laid on the library's videos. Times are seconds."""

import gzip
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labels import tidy_name
from shotseek.engine.library.names import folded

MACHINE_COMMENT = "Shotseek machine"  # begins the comment on a machine's segment in BORIS


class Code(NamedTuple):
    """The fields of a `Behaviour`, unchecked: a tier that is never imported may hold whole sentences."""

    name: str
    subject: str = ""
    group: str = ""
    point: bool = False
    key: str = ""


class Event(NamedTuple):
    """On its observation's clock."""

    code: Code
    start: float
    end: float
    modifiers: str = ""
    by_machine: bool = False


@dataclass(frozen=True)
class Medium:
    """A file that is played. On the clock it begins at `offset`, plus the lengths of those that play before it."""

    names: tuple[str, ...]  # paths that it may go by, as written on another computer
    length: float | None = None
    offset: float = 0


@dataclass
class Observation:
    """One of BORIS's, or a tier of ELAN's."""

    name: str
    players: list[list[Medium]]  # views of the same time, each of files in a row
    events: list[Event] = field(default_factory=list)
    unpaired: list[Event] = field(default_factory=list)  # starts with no stop, and stops with no start
    interval: tuple[float, float] | None = None  # the part that was observed
    total_length: float | None = None  # of the first player's files, where their own are not given
    doubt: str = ""  # why it is imported only when it is asked for by name


@dataclass(frozen=True)
class CodingFile:
    path: Path  # or the folder of several
    part: str  # what its program calls an observation
    observations: list[Observation]
    unused: list[Code] = field(default_factory=list)  # behaviours of its ethogram that were never coded
    notes: list[str] = field(default_factory=list)
    has_ethogram: bool = True  # or it is only a list of events

    @property
    def folder(self) -> Path:
        """Where its relative paths count from."""
        return self.path if self.path.is_dir() else self.path.parent

    @property
    def has_modifiers(self) -> bool:
        return any(event.modifiers for each in self.observations for event in each.events)

    @property
    def has_machine_segments(self) -> bool:
        return any(event.by_machine for each in self.observations for event in each.events)


class Spellings(dict[str, str]):
    """Gives each name as it was first spelt, whatever its case and spacing. Those that are `defined` stay distinct.

    Of those `written`, one with a stray full stop or wide letters gives way to one without.
    """

    def __init__(self, defined: Iterable[str] = (), written: Iterable[str] = ()) -> None:
        super().__init__((name, name) for name in defined)
        self._first = {_plain(name): name for name in reversed(self)}
        for name in dict.fromkeys(written):
            if _plain(name) == folded(tidy_name(name)):
                self._first.setdefault(_plain(name), name)

    def __missing__(self, name: str) -> str:
        self[name] = self._first.setdefault(_plain(name), name)
        return self[name]


def _plain(name: str) -> str:
    return folded(unicodedata.normalize("NFKC", tidy_name(name))).removesuffix(".")


def pair(observation: Observation, edges: Sequence[tuple[Event, bool | None]]) -> None:
    """Gives an observation its events, from instants that each say whether they start a bout.

    Where they do not say, starts and stops take turns. BORIS pairs them by subject, behaviour and modifiers.
    """
    running: dict[tuple[Code, str], Event] = {}
    said = {(edge.code, edge.modifiers, edge.start, starts) for edge, starts in edges}
    for edge, stated in sorted(edges, key=lambda each: each[0].start):
        # A stop and the next start that share their time may stand in either order.
        starts = None if (edge.code, edge.modifiers, edge.start, not stated) in said else stated
        if edge.code.point:
            observation.events.append(edge)
            continue
        begun = running.pop((edge.code, edge.modifiers), None)
        if begun and not starts:
            observation.events.append(begun._replace(end=edge.start))
            continue
        observation.unpaired += [begun] if begun else [edge] if starts is False else []
        if starts is not False:
            running[edge.code, edge.modifiers] = edge
    observation.unpaired += running.values()


def modifiers_in(cells: Iterable[str]) -> str:
    """BORIS parts the sets with bars, and writes None for a set in which nothing was chosen."""
    chosen = (each.strip() for cell in cells for each in cell.split("|"))
    return ", ".join(each for each in chosen if each not in ("", "None"))


def read_bytes(path: Path, most: int) -> bytes:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            data = file.read(most + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ShotseekError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error
    if len(data) > most:
        raise ShotseekError(f"{path} is larger than the limit of {most >> 20} MB.")
    return data
