"""The table of labels. Beyond `shot,concept` it may have the ethogram's columns, and rows that are absences."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text, items
from shotseek.engine.formats.reading.columns import Reading, with_plurals
from shotseek.engine.formats.reading.places import PLACE_COLUMNS, SHOT_HEADINGS, read_places, row_span
from shotseek.engine.formats.reading.tables import Row, checked, has_header, read_each
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import EVERY_LABEL
from shotseek.engine.library.coding_rules import one_frame
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.labels import concept_name, tidy_name
from shotseek.engine.library.names import folded
from shotseek.engine.timeline import Span

LABELS = {"shot": SHOT_HEADINGS, "concept": with_plurals(["concept", "concept name", "label", "tag", "keyword"])}
# Not plain "group", which in a study's table is likelier to be a treatment.
DETAILS = {
    "behaviour": ["behaviour", "behavior"],
    "subject": ["subject"],
    "exclusion group": ["exclusion group"],
    "point": ["point"],
    "key": ["key"],
    "absent": ["absent"],
}
ALL_OTHERS = "all others"  # under "absent": the range is fully coded
_POINTS = {"": False, **dict.fromkeys(["no", "false", "0"], False), **dict.fromkeys(["yes", "true", "1", "x"], True)}


@dataclass
class LabelTable:
    labels: dict[Span, set[str]] = field(default_factory=lambda: defaultdict(set))
    absences: list[tuple[Span, str]] = field(default_factory=list)
    behaviours: dict[str, Behaviour] = field(default_factory=dict)
    details: set[str] = field(default_factory=set)  # the ethogram's columns that it has
    machines: int = 0  # rows that were left out as the machine's


def read_label_table(
    catalogue: Catalogue, path: Path, text: str, reading: Reading, *, machine: bool = False
) -> LabelTable:
    known = reading.applied_to({**LABELS, **PLACE_COLUMNS, **DETAILS})
    shot = {"shot": [*known["shot"], *known["file"]]}
    spelt = has_header(text, {**shot, "behaviour": known["behaviour"]}) or bool(reading.columns.get("behaviour"))
    named = spelt and not has_header(text, {**shot, "concept": known["concept"]})
    details = DETAILS if spelt else {"absent": DETAILS["absent"]}  # without a behaviour, the rest are the person's own
    columns = {**LABELS, **PLACE_COLUMNS, **details, "by": ["by"]}
    optional = set(columns) - {"shot", "behaviour" if named else "concept"}
    for name in reading.columns.keys() & DETAILS.keys() - details.keys():
        raise ShotseekError(f'The column "{name}" goes with "behaviour". Choose that too.')
    rows = read_places(catalogue, path, text, columns, reading, optional)
    if not rows:
        raise ShotseekError(f"{path} has no rows under its header.")
    table = LabelTable(details=set(rows[0].headings) & set(details))
    concepts, entry = cache(_concepts), cache(_behaviour)
    spans: dict[tuple[object, ...], Span] = {}

    def take(row: Row) -> None:
        cells = row.cells
        if cells["by"].lower() == "machine" and not machine:
            table.machines += 1
            return
        labels, behaviour = concepts(cells["concept"]), None
        if spelt and cells["behaviour"] and (named or cells["concept"]):
            about = [cells[name] for name in ("behaviour", "subject", "exclusion group", "point", "key")]
            # Beside a concept that it does not spell, the column is one of the person's own.
            if named or _spells(labels, *about[:2]):
                labels = {(behaviour := entry(*about)).label}
                _note(table, behaviour)
            elif "exclusion group" in table.details:
                raise ShotseekError("The concept is not its subject and behaviour. Correct one, or delete its column.")
        point = bool(behaviour and behaviour.point)
        if (key := (point, *(cells[name] for name in ("shot", *PLACE_COLUMNS)), *row.others)) not in spans:
            spans[key] = row_span(catalogue, row, instant=point)
        span = spans[key]
        if point and span.end - span.start == 1:
            span = one_frame(catalogue.videos[span.video_id].track, span)
        if cells["absent"] and not labels:
            table.absences += [(span, label) for label in _absent(cells["absent"])]
        else:
            table.labels[span] |= labels

    read_each(path, rows, take, "Nothing was imported. ")
    return table


def _spells(labels: set[str], name: str, subject: str) -> bool:
    title = ": ".join(filter(None, map(from_text, (subject, name))))
    return list(map(folded, labels)) == [folded(tidy_name(title))]


def _behaviour(*cells: str) -> Behaviour:
    name, subject, group, point, key = (from_text(checked(cell)) for cell in cells)
    if point.lower() not in _POINTS:
        raise ShotseekError(f'A point is yes or no, not "{point[:40]}".')
    return Behaviour(name, subject, group, _POINTS[point.lower()], key)


def _note(table: LabelTable, new: Behaviour) -> None:
    """A person may fill in a behaviour's details on only one of its rows."""
    if (old := table.behaviours.setdefault(new.label, new)) is new:
        return
    for what, values in (("groups", {old.group.lower(), new.group.lower()}), ("keys", {old.key, new.key})):
        if len(values - {""}) > 1:
            raise ShotseekError(f'"{new.title}" has two {what}, "{min(values)}" and "{max(values)}". Keep one.')
    if old.point != new.point:
        raise ShotseekError(f'"{new.title}" is a point in some rows and not in others.')
    table.behaviours[new.label] = replace(old, group=old.group or new.group, key=old.key or new.key)


def _absent(cell: str) -> set[str]:
    return {EVERY_LABEL} if concept_name(cell[:40]) == ALL_OTHERS else _concepts(cell)


def _concepts(cell: str) -> set[str]:
    """An apostrophe before a cell says that it is text, whatever it looks like."""
    if cell in ("NA", "NULL"):  # R's and SQL's way to say that there is none
        return set()
    text = from_text(cell)
    if text == cell and text.startswith(("['", '["')) and items(text)[0].startswith(text[:2]):
        raise ShotseekError(f"The list {text[:40]} is cut short, or its quotes do not pair.")
    return {concept_name(checked(item) if text == cell else item) for item in items(text)} - {""}
