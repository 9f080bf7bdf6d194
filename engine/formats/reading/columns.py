"""Which of a table's columns is which: by its heading, or as a person says."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from shotseek.engine.errors import ShotseekError
from shotseek.engine.media.text import Decoding

Columns = Mapping[str, Sequence[str]]  # each column's possible headings, best first
Headings = Mapping[str, str | None]  # that a person gives to some columns. One with none is not in the table.

_TIME_FORMS = (
    *("{} time seconds", "{} seconds", "{} sec", "{} s", "{}", "{} time", "{} timecode", "{} tc"),
    *("{} secs", "{} time s", "{} time sec", "{} point", "timecode {}", "tc {}", "time {}", "t {}", "t {} s"),
    *("{} timestamp", "{} time ss msec", "{} time hh mm ss ms", "{} hh mm ss", "{} mm ss"),
)
_OTHER_UNITS = frozenset({"frame", "frames", "ms", "msec", "millis", "milliseconds", "min", "mins", "minutes"})
_NOT_CHOSEN = frozenset({"other unit", "by"})


class ColumnError(ShotseekError):
    """It may be put right by saying which column is which."""


@dataclass(frozen=True)
class Layout:
    """A table as it was understood, to be shown."""

    headings: list[str]  # as they are spelt
    rows: list[list[str]]  # the first few
    places: dict[str, int | None]  # of each column that could be chosen

    @property
    def has_unused_columns(self) -> bool:
        return any(heading and place not in self.places.values() for place, heading in enumerate(self.headings))


@dataclass
class Reading(Decoding):
    """How to read one import's file, and what came of that."""

    columns: Mapping[str, str] = field(default_factory=dict)  # a heading for some, or "" for none
    layout: Layout | None = None

    @classmethod
    def of(cls, encoding: str | None, columns: Headings | None) -> "Reading":
        if not isinstance(columns, Mapping | None):
            raise TypeError('columns are a mapping, such as {"start": "TC In"}')
        return cls(encoding, columns={plain_heading(name): str(text or "") for name, text in (columns or {}).items()})

    def check_choices(self, names: Iterable[str]) -> None:
        names = choosable(names)
        for name in (name for name in self.columns if name not in names):
            these = f"Its columns are {', '.join(names)}." if names else "It is not a table."
            raise ShotseekError(f'This kind of file has no column "{name}" to choose. {these}')

    def applied_to(self, columns: Columns) -> Columns:
        """A heading that the person has given to one column stands for no other."""
        self.check_choices(columns)
        chosen = {name: plain_heading(heading) for name, heading in self.columns.items()}
        taken = {heading.replace(" ", "") for heading in chosen.values()}
        return {
            name: [chosen[name]] * bool(chosen[name])
            if name in chosen
            else [each for each in headings if each.replace(" ", "") not in taken]
            for name, headings in columns.items()
        }


def choosable(names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in _NOT_CHOSEN]


def with_plurals(headings: Iterable[str]) -> list[str]:
    return [each for heading in headings for each in (heading, f"{heading}s")]


def time_headings(*words: str) -> list[str]:
    return [form.format(word) for word in words for form in _TIME_FORMS]


STARTS = time_headings("start", "begin", "source in", "in", "from", "onset", "src in", "mark in", "beginning")
ENDS = time_headings("end", "stop", "source out", "out", "to", "finish", "src out", "mark out", "until", "offset")


def plain_heading(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", cell.casefold()))


def heading_words(cell: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).casefold())


def in_other_unit(heading: str) -> bool:
    words = heading_words(heading)
    return not _OTHER_UNITS.isdisjoint(words) and {"ss", "sec"}.isdisjoint(words)


def found_in(header: Sequence[str], columns: Columns) -> dict[str, tuple[int, str]]:
    """Each column's position, and which of its headings stands there."""
    positions = {heading.replace(" ", ""): position for position, heading in reversed(list(enumerate(header)))}
    found: dict[str, tuple[int, str]] = {}
    for name, headings in columns.items():
        if heading := next((each for each in headings if each.replace(" ", "") in positions), None):
            found[name] = positions[heading.replace(" ", "")], heading
    start, end = (found.get(edge, (0, ""))[1] for edge in ("start", "end"))
    if "offset" in end and "onset" not in start and len(columns["end"]) > 1:  # elsewhere it is a start, or a delay
        del found["end"]
    return found
