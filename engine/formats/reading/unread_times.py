"""Times under a heading that is not known. Passing over them would put a row on the wrong stretch of video."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from shotseek.engine.formats.reading.columns import ColumnError, Reading, heading_words, in_other_unit
from shotseek.engine.formats.reading.tables import Row
from shotseek.engine.times import SECONDS_PATTERN, parse_seconds

_ROWS = 200  # that are looked at
_MOST = 0.75  # of a column's cells, as a few may be mistyped
_OVERRUN_SECONDS = 1
_CLOCK = re.compile(
    r"\d{1,3}(?:[:;]\d\d?){1,2}:\d\d?(?:[.,;]\d+)?|\d{1,3}:[0-5]\d(?:[.,]\d+)?|\d\d(?:[:;.]\d\d){3}"
    r"|(?:\d+ ?h ?)?(?:\d+ ?m(?:in)? ?)?\d{1,3}(?:[.,]\d+)? ?(?:s|secs?)|\d+ ?ms|0 days \d[\d:.]+"
    r"""|pt(?:[\d.]+[hms])+|\d+' ?\d\d(?:[.,]\d+)?(?:"|'')?""",
    re.IGNORECASE,
)
_RANGE = re.compile(rf"({SECONDS_PATTERN})\s*(?:[-–]+>?|to)\s*({SECONDS_PATTERN})|[\[(]([\d.]+),\s*([\d.]+)[\])]")
_TIME_WORD = re.compile(
    r"tc|ts|pts|secs?|seconds?|[tx]min|[tx]max"
    r"|t?(?:time|start|begin|stop|onset|offset|finish|anfang|d[eé]but|inici|início|inizio|temps|tiempo).*"
    r"|end(?:time|s|ing|frame|pos|sec)?|.*(?:time|zeit)"
)
_TIME_HEADING = re.compile(
    r"t|at|when|in|out|from|to|moment|pos|position|first|last|von|bis|ende|de|fin|fim|fine|desde|hasta"
)  # all alone
_RANGE_WORD = re.compile(r"range|span|interval|segment")
_LENGTH_WORD = re.compile(r"dur.*|len(?:gth)?|dauer")
_OTHER_WORD = re.compile(  # a fact of the file or of the judgement
    r"dur.*|len(?:gth)?|total|runtime|count|n|num|number|id|date|day|year|created|modified|updated|recorded|fps|rate"
    r"|ratio|aspect|size|width|height|score|conf.*|prob.*|weight|rating|rank|age|version|index|unnamed|[xywh]"
)
_BOX_WORD = re.compile(r"[xy]m..?")  # but with no y, Praat's xmin and xmax are times
_UNIT_WORD = re.compile(  # alone it heads numbers of such things, and otherwise it says whose value a column has
    r"cam(?:era)?|take|scene|trial|session|subject|coder|rater|group|fold|split|class|episode|season|channel|track"
)
_TIMECODE = re.compile(r"\d\d(?:[:;]\d\d){3}")


def refuse_unread_times(
    path: Path, rows: Sequence[Row], reading: Reading, length_of: Callable[[Row], float | None]
) -> None:
    """`length_of` gives the seconds of a row's video, 0 if it names a shot, or None if no time could count."""
    found = {name for name in (rows[0].headings if rows else ()) if any(row.cells.get(name) for row in rows)}
    if not rows or ("start" in found and (found & {"end", "duration"})):
        return
    if (lacking := "end" if "start" in found else "start") in reading.columns or not rows[0].others:
        return
    sample = [(row, length) for row in rows[:: len(rows) // _ROWS + 1] if (length := length_of(row)) is not None]
    places = sorted(set(_time_columns(sample, "start" in found))) if sample else []
    if not places:
        return
    headings = [f'"{rows[0].other_headings[place][:40]}"' for place in places[:4]]
    edges = ["end"] if "start" in found else ["start", "end"]
    if "start" in found and any(map(_LENGTH_WORD.fullmatch, heading_words(headings[0]))):
        edges = ["duration", "end"]
    flags = " ".join(f"--column {edge}={heading}" for edge, heading in zip(edges, headings, strict=False))
    remedy = f"Say which is which, as in {flags}"
    if units := [place for place in places if in_other_unit(rows[0].other_headings[place])]:
        remedy = f'"{rows[0].other_headings[units[0]].replace("_", " ")}" is not read: give seconds or timecode'
    raise ColumnError(
        f"{path} seems to have times under {' and '.join(headings)}, which would be ignored.\n"
        f"{remedy}. If they are not times in the video, give --column {lacking}= to say that it has none."
    )


def _time_columns(sample: list[tuple[Row, float]], has_start: bool) -> Iterator[int]:
    lengths, numeric, headings = [length for _, length in sample], [], sample[0][0].other_headings
    if has_start:  # which any column of later times would end
        numeric.append((-1, _seconds([row.cells["start"] for row, _ in sample])))
    has_boxes = any(word.startswith("ym") for heading in headings for word in heading_words(heading))
    for place, heading in enumerate(headings):
        cells = [row.others[place][:100] for row, _ in sample]
        words = [word for word in heading_words(heading) if not _UNIT_WORD.fullmatch(word)]
        filled = list(filter(None, cells))
        if has_boxes and any(map(_BOX_WORD.fullmatch, words)):
            continue
        if heading_words(heading) and not words and not any(map(_TIMECODE.fullmatch, filled)):
            continue
        is_length = has_start and "total" not in words and any(map(_LENGTH_WORD.fullmatch, words))
        is_index = place == 0 and not heading and filled[:1] == ["0"]  # pandas' own
        if not filled or is_index or not (is_length or _may_be_times(words)):
            continue
        named = is_length or _speaks_of_time(heading, words, is_flag=set(filled) <= {"0", "1"})
        of_ranges = named or any(map(_RANGE_WORD.fullmatch, words))
        seconds = _seconds(cells)
        numbers = sum(each is not None for each in seconds)
        spans = sum(_is_range(cell, length, of_ranges) for cell, length in zip(cells, lengths, strict=True))
        clocks = sum(bool(_CLOCK.fullmatch(cell)) for cell in filled)
        if max(clocks, spans, numbers * named) >= _MOST * len(filled):
            yield place
            if numbers >= _MOST * len(filled):
                numeric.append((place, seconds))
        elif numbers >= _MOST * len(filled):
            inside = [time for time, length in zip(seconds, lengths, strict=True) if _within(time, length)]
            if len(inside) >= _MOST * numbers:
                numeric.append((place, seconds))
                if any(time and time > 1 and time % 1 for time in inside):  # and so neither a count nor a share
                    yield place
    for (one, starts), (other, ends) in pairwise(numeric):
        pairs = [(start, end) for start, end in zip(starts, ends, strict=True) if start is not None and end is not None]
        if pairs and sum(start < end for start, end in pairs) >= _MOST * len(pairs):
            yield from (each for each in (one, other) if each >= 0)


def _seconds(cells: list[str]) -> list[float | None]:
    return [None if (time := parse_seconds(cell)) is None else float(time) for cell in cells]


def _speaks_of_time(heading: str, words: list[str], *, is_flag: bool) -> bool:
    """Not where it only says yes or no, as "in frame" and "daytime" may."""
    if is_flag and {"start", "end", "onset"}.isdisjoint(words):
        return False
    alone = len(words) == 1 and bool(_TIME_HEADING.fullmatch(words[0]))
    return alone or any(map(_TIME_WORD.fullmatch, words)) or (in_other_unit(heading) and words != ["frames"])


def _may_be_times(words: list[str]) -> bool:
    is_edge = not {"frame", "start", "end"}.isdisjoint(words) and {"count", "rate", "date"}.isdisjoint(words)
    return is_edge or not any(map(_OTHER_WORD.fullmatch, words))


def _within(time: float | None, length: float) -> bool:
    return time is not None and length > 0 and time <= length + _OVERRUN_SECONDS


def _is_range(cell: str, length: float, named: bool) -> bool:
    if not (match := _RANGE.fullmatch(cell)):
        return False
    start, end = (float(parse_seconds(part) or 0) for part in match.groups() if part)
    return start < end and (named or ":" in cell or _within(end, length))
