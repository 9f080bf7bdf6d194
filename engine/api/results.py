"""What the API's operations give back, where the engine has no record of its own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from shotseek.engine.library.records import Shot
from shotseek.engine.progress import Progress
from shotseek.engine.table import Table


@dataclass(frozen=True)
class Outcome:
    """What an import, an export or a removal did, and anything else to know about it."""

    summary: str
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join([self.summary, *self.notes])


@dataclass(frozen=True)
class Change:
    """A change to marks, labels or shots. It is saved already."""

    _reverse: Callable[[Progress], "Change"] = field(repr=False)
    shots: list[Shot] = field(default_factory=list)  # those that a shot edit made
    notes: list[str] = field(default_factory=list)

    def undo(self, *, progress: Progress | None = None) -> "Change":
        """Puts back what it replaced. That is a change too, and undoing it redoes this one."""
        return self._reverse(progress or Progress())


@dataclass(frozen=True, kw_only=True)
class ImportedLabels(Outcome):
    _change: Change = field(repr=False, compare=False)

    def undo(self) -> Change:
        return self._change.undo()


class ShotList(list[Shot]):
    def to_pandas(self) -> Any:
        rows = (
            (each.id, str(each.video), each.start, each.end, each.width, each.height, each.has_face) for each in self
        )
        return Table(("id", "video", "start", "end", "width", "height", "has_face"), rows).to_pandas()
