"""Tables as people save or type them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import MISSING
from shotseek.engine.formats.reading.columns import (
    ColumnError,
    Columns,
    Layout,
    Reading,
    choosable,
    found_in,
    in_other_unit,
    plain_heading,
)
from shotseek.engine.formats.reading.runaways import swallowed_line
from shotseek.engine.media.text import without_controls
from shotseek.engine.phrases import counted, listed

Read = TypeVar("Read")

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 100
_ROWS_SHOWN = 20
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([ '’\xa0\u202f])\d{3}(?:\1\d{3})*(?:[.,]\d+)?|(,\d{3})+\.\d+|(\.\d{3})+,\d+)")
_DECIMAL = re.compile(r"\d*([.,])\d+")
_DECIMAL_OR_GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FORMULA_ERROR = re.compile(r"#(?:N/[ABD]|NV|Н/Д|[¡¿]?[A-ZÀ-ÞА-Я/0_]{3,}[!?]|#{2,})|Err:\d{3}")


@dataclass(frozen=True)
class Row:
    place: str  # where it was written, as the start of a message
    cells: dict[str, str]  # every column asked for: "" where the row or the table lacks it
    headings: Mapping[str, str] = field(default_factory=dict)  # the one that each column was found by
    others: Sequence[str] = ()  # the cells of columns not asked for
    other_headings: Sequence[str] = ()  # theirs, as they are spelt


class Header(NamedTuple):
    line: int  # from 0
    delimiter: str
    headings: list[str]  # as they are spelt


def read_table(
    path: Path,
    text: str,
    columns: Columns,
    *,
    optional: Collection[str] = (),
    numeric: Collection[str] = (),
    header: Header | None = None,
    reading: Reading | None = None,
    is_name: Callable[[str], bool] = lambda _: False,
) -> list[Row]:
    """The rows under the header. Numbers in `numeric` columns get a decimal point and lose their grouping.

    For a table that has no header row, `header` stands in for one. `is_name` says whether a cell names a video.
    """
    reading = reading or Reading()
    lines = io.StringIO(without_controls(text) + "\n", newline=None).readlines()
    columns = reading.applied_to(columns) if reading.columns and columns else columns
    optional = [name for name in optional if not reading.columns.get(name)]
    top, delimiter, spelt = header or _header(path, text, columns, optional, reading)
    names = list(map(plain_heading, spelt))
    found = found_in(names, columns)
    reading.layout = _layout(text, Header(top, delimiter, spelt), columns)
    positions = {name: position for name, (position, _) in found.items()}
    headings = {name: heading for name, (_, heading) in found.items()}
    unasked = [position for position in range(len(names)) if position not in positions.values()]
    for name, position in positions.items():
        if names.count(names[position]) > 1:
            raise ShotseekError(f'{path}, line {top + 1}: two columns are called "{names[position]}".')
        if name in numeric and name in reading.columns and in_other_unit(spelt[position]):
            raise ColumnError(f'{path}: "{spelt[position]}" is not read. Give times as seconds or timecode.')

    rows, other_headings, missing = [], [spelt[position] for position in unasked], list[str]()
    for place, cells in _records(path, lines, top + 1, delimiter):
        repeated = plain_heading(cells[0]) == names[0] and list(map(plain_heading, cells)) == names  # in joined files
        if repeated or not any(cells):
            continue
        if cells[0].startswith("#") and not any(cells[1:]) and "\n" not in cells[0]:
            continue
        if any(cells[len(names) :]):
            raise ShotseekError(
                f"{place}the row has {len(cells)} cells and the header has {len(names)}. "
                f"Put quotes around values that contain {delimiter!r}."
            )
        cells = (cells + [""] * len(names))[: len(names)]
        if line := swallowed_line(cells, delimiter, is_name):
            raise ShotseekError(
                f"{place}a quotation opens here, and runs on over what looks like another row: {line[:60]}\n"
                'Close it in its own row, and write a quote inside a cell as "". If it is all one cell, join its lines.'
            )
        if not MISSING.isdisjoint(cells):
            missing += [cells[each] for each in (positions.values() if columns else unasked) if cells[each] in MISSING]
            cells = ["" if cell in MISSING else cell for cell in cells]
            if not any(cells):
                continue
        asked = {name: cells[positions[name]] if name in positions else "" for name in columns}
        rows.append(Row(place, asked, headings, [cells[position] for position in unasked], other_headings))
    if missing:
        reading.notes.append(
            f"{missing[0]} was read as empty, in {counted(len(missing), 'cell')} of {path.name}. "
            "An apostrophe before it keeps it as text."
        )
    _standardise_numbers(rows, numeric)
    return rows


def read_whole_table(
    path: Path, text: str, is_header: Callable[[list[str]], bool], reading: Reading
) -> tuple[list[str], list[Row]] | None:
    """For a table with any columns: the headings as they are spelt, and rows with every cell in `others`.

    A column with text and no heading is called after its place. None if no line `is_header`.
    """
    for number, partings in groupby(first_rows(text), key=itemgetter(0)):
        _, delimiter, cells = max(partings, key=lambda parting: len(parting[2]))
        if is_header(cells):
            rows = read_table(path, text, {}, header=Header(number, delimiter, cells), reading=reading)
            used = [place for place, cell in enumerate(cells) if cell or any(row.others[place] for row in rows)]
            headings = [" ".join(cells[place].split()) or f"Column {place + 1}" for place in used]
            return headings, [Row(row.place, {}, others=[row.others[place] for place in used]) for row in rows]
    return None


def read_each(path: Path, rows: Iterable[Row], read: Callable[[Row], Read], opening: str = "") -> list[Read]:
    """Refuses with every row that is wrong, in a message that begins with `opening`."""
    results, problems = [], []
    for row in rows:
        try:
            results.append(read(row))
        except ShotseekError as error:
            problems.append(row.place.removeprefix(f"{path}, ") + str(error).replace("\n", "\n  "))
    if problems:
        raise ShotseekError(f"{opening}{path} has a problem in {counted(len(problems), 'row')}:{listed(problems)}")
    return results


def checked(cell: str) -> str:
    """Refuses what a spreadsheet writes where a formula has failed."""
    if _FORMULA_ERROR.fullmatch(cell):
        raise ShotseekError(f"{cell} is a spreadsheet's error. Correct the cell, or delete the row.")
    return cell


def first_rows(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """The lines among which a header may stand, each with its number and parted by every delimiter in turn."""
    for number, line in enumerate(islice(io.StringIO(text, newline=None), _LINES_ABOVE_HEADER)):
        # PySceneDetect's first row lists every cut, which is one huge cell under the wrong delimiter.
        start = without_controls(line[: csv.field_size_limit()])
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True), [])
            yield number, delimiter, [cell.strip() for cell in cells] or [""]


def has_header(text: str, columns: Columns) -> bool:
    return any(
        len(found_in(list(map(plain_heading, cells)), columns)) == len(columns) for *_, cells in first_rows(text)
    )


def likely_layout(text: str, columns: Columns) -> Layout | None:
    """For a table whose header lacks something: by the first line with the most known headings, or else the fullest."""

    def promise(row: tuple[int, str, list[str]]) -> tuple[int, int]:
        filled = sum(map(bool, row[2]))
        return len(found_in(list(map(plain_heading, row[2])), columns)) * (filled > 1), filled

    row = max(first_rows(text), key=promise, default=None)
    return _layout(text, Header(*row), columns) if row and promise(row)[1] > 1 else None


def _layout(text: str, header: Header, columns: Columns) -> Layout:
    lines = islice(io.StringIO(text, newline=None), header.line + 1, header.line + 1 + _ROWS_SHOWN)
    starts = (without_controls(line[: csv.field_size_limit() // _ROWS_SHOWN]) for line in lines)
    rows = list(filter(any, csv.reader(starts, delimiter=header.delimiter, skipinitialspace=True)))
    found = found_in(list(map(plain_heading, header.headings)), columns)
    return Layout(
        header.headings, rows, {name: found[name][0] if name in found else None for name in choosable(columns)}
    )


def _header(path: Path, text: str, columns: Columns, optional: Collection[str], reading: Reading) -> Header:
    required = [name for name in columns if name not in optional]

    def called(names: list[str]) -> list[str]:
        return [f'"{reading.columns[name]}"' if reading.columns.get(name) else name for name in names]

    closest, fault = (0, 0), f"{path} has no header row with the columns {' and '.join(called(required))}"
    for number, delimiter, cells in first_rows(text):
        found = found_in(list(map(plain_heading, cells)), columns)
        if not (missing := [name for name in required if name not in found]):
            return Header(number, delimiter, cells)
        named = [f'"{cell[:40]}"' for cell in cells if cell]
        if len(missing) < len(required) and (len(found), len(named)) > closest:
            closest = len(found), len(named)
            fault = (
                f"{path}, line {number + 1}: the header has no {' or '.join(called(missing))} column, "
                f"only {', '.join(named[:8])}{'…' * (len(named) > 8)}"
            )
    example = [name for name in columns if name in required or name == next(iter(columns))]
    reading.layout = likely_layout(text, columns)
    raise ColumnError(
        f"{fault}. The table should begin: {','.join(example)}\n"
        f"Or say which column is which, as in --column {required[-1]}=HEADING."
    )


def _records(path: Path, lines: list[str], first: int, delimiter: str) -> Iterator[tuple[str, list[str]]]:
    # An unclosed quote swallows the rest of the file, and with it this empty last line.
    reader = csv.reader([*lines[first:], "\n"], delimiter=delimiter, skipinitialspace=True)
    place, cells = "", list[str]()
    while True:
        next_place = f"{path}, line {first + reader.line_num + 1}: "
        try:
            record = next(reader, None)
        except csv.Error as error:
            raise ShotseekError(f"{next_place}a quote is not closed, or a cell is too long.") from error
        if record is None:
            break
        if cells:
            yield place, [cell.strip() for cell in cells]
        place, cells = next_place, record
    if cells:
        raise ShotseekError(f"{place}a quote is not closed.")


def _standardise_numbers(rows: list[Row], numeric: Collection[str]) -> None:
    values = [(row, name, row.cells[name]) for row in rows for name in numeric]
    certain_marks = {
        _last_mark(value)
        for _, _, value in values
        if (_DECIMAL.fullmatch(value) or _GROUPED.fullmatch(value)) and not _DECIMAL_OR_GROUPED.fullmatch(value)
    } - {""}
    for row, name, value in values:
        if _DECIMAL_OR_GROUPED.fullmatch(value) and certain_marks and value[-4] not in certain_marks:
            raise ShotseekError(
                f'{row.place}"{value}" could be a decimal or thousands, as other rows use another decimal mark. '
                "Use one mark, and no thousands separators."
            )
        if _GROUPED.fullmatch(value):
            row.cells[name] = re.sub(rf"[^\d{_last_mark(value)}]", "", value).replace(",", ".")
        elif _DECIMAL.fullmatch(value):
            row.cells[name] = value.replace(",", ".")


def _last_mark(number: str) -> str:
    return re.sub(r"[^.,]", "", number)[-1:]
