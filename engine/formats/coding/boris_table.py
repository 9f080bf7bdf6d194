"""BORIS's exports: the tabular one has a row for each start and stop, and the aggregated one a row for each bout."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text
from shotseek.engine.formats.coding.bouts import Bouts
from shotseek.engine.formats.coding.observations import (
    MACHINE_COMMENT,
    Code,
    CodingFile,
    Event,
    Medium,
    Observation,
    Spellings,
    modifiers_in,
    pair,
)
from shotseek.engine.formats.reading.columns import Reading, time_headings
from shotseek.engine.formats.reading.tables import (
    Header,
    Row,
    checked,
    first_rows,
    has_header,
    read_each,
    read_table,
)
from shotseek.engine.formats.writing.table import write_table
from shotseek.engine.times import parse_seconds

_NO_SUBJECT = "No focal subject"
_MODIFIER_SETS = 20
_MODIFIERS = {f"modifier {number}": [f"modifier {number}"] for number in range(1, _MODIFIER_SETS + 1)}
_NEEDED = {
    "behavior": ["behavior", "behaviour"],
    "behavior type": ["behavior type", "behaviour type", "status", "event type"],
    "start": time_headings("start", "time"),
}
_OTHERS = {
    "stop": time_headings("stop", "end"),
    "observation": ["observation id"],
    "source": ["source"],
    "file": ["media file path", "media file", "media file name"],
    "lengths": ["media duration s"],
    "total length": ["total length"],
    "offset": ["time offset s"],
    "subject": ["subject"],
    "modifiers": ["modifiers", "modifier"],
    "comment": ["comment start", "comment"],
    "group": ["exclusion group"],
    **_MODIFIERS,
}
_HEADINGS = (
    *("Observation id", "Observation date", "Description", "Observation type", "Source", "Time offset (s)"),
    *("Coding duration", "Media duration (s)", "FPS (frame/s)", "Subject"),
    *("Observation duration by subject by observation", "Behavior", "Behavioral category", "Behavior type"),
    *("Start (s)", "Stop (s)", "Duration (s)", "Media file name", "Image index start", "Image index stop"),
    *("Image file path start", "Image file path stop", "Comment start", "Comment stop"),
    *("Exclusion group", "By", "Confidence"),  # ours
)
_PLAYER = re.compile(r"player\s*#\s*(\d)\s*:?\s*", re.IGNORECASE)
_AFTER_A_FILE = re.compile(r"(?<=\.\w{3});|(?<=\.\w{2});|(?<=\.\w{4});")  # a name may hold a semicolon too
_STARTS = {"start": True, "stop": False, "point": None, "state": None}


def read(path: Path, text: str, reading: Reading | None = None) -> CodingFile | None:
    """None if the table is not one of BORIS's."""
    headed = any(has_header(text, {**_NEEDED, each: _OTHERS[each]}) for each in ("observation", "source", "file"))
    header = None if headed else _missing_header(text)
    if not headed and not header:
        return None
    numeric = ("start", "stop", "total length")
    rows = read_table(path, text, _NEEDED | _OTHERS, optional=_OTHERS, numeric=numeric, header=header, reading=reading)
    if not rows:
        raise ShotseekError(f"{path} has no rows under its header.")
    names, subjects = (
        Spellings(written=(from_text(row.cells[each]) for row in rows)) for each in ("behavior", "subject")
    )
    above, found = _above_header(text), defaultdict(list)
    for row, edge in zip(
        rows, read_each(path, rows, partial(_edge, names, subjects), "Nothing was imported. "), strict=True
    ):
        found[from_text(row.cells["observation"]) or next(iter(above["observation id"]), path.stem)].append((row, edge))
    observations = [_observation(name, own, above) for name, own in found.items()]
    return CodingFile(path, "observation", observations, has_ethogram="group" in rows[0].headings)


def _missing_header(text: str) -> Header | None:
    """For an aggregated export, in its older layout, that has no header row."""
    firsts: dict[str, int] = {}  # by delimiter: the first line that is too full to be a title
    for line, delimiter, cells in first_rows(text):
        if sum(map(bool, cells)) > 4:
            firsts.setdefault(delimiter, line)
        kind = next((place for place, cell in enumerate(cells) if cell.upper() in ("STATE", "POINT") and place > 8), 0)
        file = next((place for place in (2, 3) if kind and parse_seconds(cells[place + 1]) is not None), 0)
        if file and len(cells) > kind + 2 and parse_seconds(cells[kind + 1]) is not None:
            named = {0: "observation id", file: "media file", file + 1: "total length"}
            last = [
                "subject",
                "behavior",
                "category",
                "modifiers",
                "behavior type",
                "start",
                "stop",
                "length",
                "comment",
            ]
            named |= dict(enumerate(last, kind - 4))
            return Header(
                firsts.get(delimiter, line) - 1,
                delimiter,
                [named.get(place, f"column {place}") for place in range(kind + 6)],
            )
    return None


def _above_header(text: str) -> dict[str, list[str]]:
    """An older tabular export tells of its observation there, a name and a value to each row."""
    found = defaultdict(list)
    for *_, (name, *values) in first_rows(text):
        if values and values[0] and not any(values[1:]):
            found[" ".join(name.lower().split())].append(values[0])
    return found


def _edge(names: Spellings, subjects: Spellings, row: Row) -> tuple[Event, bool | None]:
    """With whether it starts a bout or stops one. It is None for a whole event."""
    cells = {name: from_text(checked(cell)) for name, cell in row.cells.items() if cell}
    kind, subject = cells.get("behavior type", "").lower(), cells.get("subject", "")
    if kind not in _STARTS:
        raise ShotseekError(f'The behavior type is START, STOP, STATE or POINT, not "{kind[:40]}".')
    if "behavior" not in cells:
        raise ShotseekError("The behavior is missing.")
    start = _seconds(cells.get("start", ""), "time")
    unpaired = kind == "state" and cells.get("stop", "NA").upper() in ("NA", "UNPAIRED")
    end = _seconds(cells["stop"], "stop") if kind == "state" and not unpaired else start
    if end < start:
        raise ShotseekError("The bout stops before it starts.")
    subject = "" if subject.lower() == _NO_SUBJECT.lower() else subject
    code = Code(names[cells["behavior"]], subjects[subject], cells.get("group", ""), kind == "point")
    modifiers = modifiers_in(cell for name, cell in cells.items() if name.startswith("modifier"))
    by_machine = cells.get("comment", "").startswith(MACHINE_COMMENT)
    return Event(code, start, end, modifiers, by_machine), unpaired or _STARTS[kind]


def _seconds(cell: str, what: str) -> float:
    if (seconds := parse_seconds(cell.lstrip("-−"))) is None:
        raise ShotseekError(f'Cannot read the {what} "{cell[:40]}".' if cell else f"The {what} is missing.")
    return -float(seconds) if cell[0] in "-−" else float(seconds)


def _observation(
    name: str, rows: list[tuple[Row, tuple[Event, bool | None]]], above: dict[str, list[str]]
) -> Observation:
    rows.sort(key=lambda each: each[1][0].start)
    first = {column: from_text(cell) for column, cell in rows[0][0].cells.items()}
    try:
        offset = _seconds(first["offset"] or next(iter(above["time offset (s)"]), "0"), "time offset")
    except ShotseekError as error:
        raise ShotseekError(f"{rows[0][0].place}{error}") from error
    listed = _files_in(first["source"]) or above["player #1"]
    files = listed or list(dict.fromkeys(file for row, _ in rows for file in _files_in(from_text(row.cells["file"]))))
    lengths = [parse_seconds(cell) for cell in first["lengths"].split("|")[0].split(";")]
    lengths = lengths if len(lengths) == len(files) else [None] * len(files)
    media = [Medium((file,), float(length or 0) or None, offset) for file, length in zip(files, lengths, strict=True)]
    observation = Observation(name, [media or [Medium((), None, offset)]])
    observation.total_length = float(parse_seconds(first["total length"]) or 0) or None
    observation.events += [event for _, (event, starts) in rows if starts is None]
    pair(observation, [edge for _, edge in rows if edge[1] is not None])
    return observation


def _files_in(cell: str) -> list[str]:
    """The first player's, as a table does not say how the others are timed."""
    before, *players = _PLAYER.split(cell)
    files = (players[1] if players else before).strip(" |")
    return [] if files.upper() in ("", "NA", "LIVE", "NOT FOUND") else _AFTER_A_FILE.split(files)


def write(bouts: Bouts, path: Path, delimiter: str = ",") -> None:
    """The aggregated export, with the columns of BORIS 9 and three more."""
    write_table(path, _HEADINGS, _rows(bouts), delimiter)


def _rows(bouts: Bouts) -> Iterator[tuple[object, ...]]:
    now = datetime.now().astimezone().strftime("%Y-%m-%d %H:%M:%S")
    for take in bouts.takes:
        file, length, rate = str(take.video.path), take.length / 1000, round(float(take.video.track.rate), 3)
        busy = defaultdict[str, int](int)
        for bout in take.bouts:
            busy[bout.behaviour.subject] += 0 if bout.behaviour.point else bout.end - bout.start
        for bout in take.bouts:
            behaviour, start = bout.behaviour, bout.start / 1000
            times = ("STATE", start, bout.end / 1000, (bout.end - bout.start) / 1000)
            yield (
                *(take.name, now, "", "Media file", f"player #1:{file}", 0, length, length, rate),
                *(behaviour.subject or _NO_SUBJECT, busy[behaviour.subject] / 1000),
                *(behaviour.name, behaviour.group or "Not defined"),
                *(("POINT", start, start, "NA") if behaviour.point else times),
                *(file, "NA", "NA", "NA", "NA", bout.comment, "", behaviour.group),
                *(("person", 1) if bout.confidence is None else ("machine", round(bout.confidence, 3))),
            )
