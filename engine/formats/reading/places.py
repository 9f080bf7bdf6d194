"""The shot or range that a table's row is about: by its name or id, or by its file and times."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from shotseek.engine.boxes import FRAGMENT
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text
from shotseek.engine.formats.reading.columns import ENDS, STARTS, Columns, Reading, time_headings, with_plurals
from shotseek.engine.formats.reading.foreign_paths import LooseFinder
from shotseek.engine.formats.reading.tables import Row, read_table
from shotseek.engine.formats.reading.unread_times import refuse_unread_times
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import (
    LONGEST_NAME,
    find_called,
    find_instant,
    find_span,
    only_shot,
    span_at,
    videos_called,
    with_times,
    without_box,
)
from shotseek.engine.library.records import Track, Video
from shotseek.engine.phrases import counted, listed
from shotseek.engine.timeline import Span
from shotseek.engine.times import Time, Timecode, parse_time, parse_timecode

FILE_HEADINGS = with_plurals(
    form.format(word)
    for forms in (("{}", "{} name", "{} file", "{} file name", "{} path"), ("{} id",))
    for word in ("video", "file", "path", "clip", "image", "picture", "photo")
    for form in forms
)
SHOT_HEADINGS = [*with_plurals(["shot", "shot id", "shot name"]), *FILE_HEADINGS, "id"]
TIME_COLUMNS = {
    "start": [*STARTS, *time_headings("time", "timecode", "timestamp")],
    "end": ENDS,
    "duration": time_headings("duration", "dur"),
}
PLACE_COLUMNS = {  # all optional, beside the shot's
    "file": FILE_HEADINGS,
    **TIME_COLUMNS,
    "other unit": [f"{word} {unit}" for word in ("start", "start time", "time") for unit in ("frame", "ms")],
}

_NUMBER = re.compile(r"(\d+)(?:[.,]00?)?")  # a spreadsheet may add the zeros
_DAY = Timecode(24 * 3600, 0, drop=False)


def read_places(
    catalogue: Catalogue, path: Path, text: str, columns: Columns, reading: Reading, optional: Collection[str] = ()
) -> list[Row]:
    """A table whose rows each name a shot or a range, beside `columns`."""
    columns = {**columns, **PLACE_COLUMNS}
    if reading.columns.get("file") and "shot" not in reading.columns:
        reading.columns = {**reading.columns, "shot": reading.columns["file"]}
    rows = read_table(
        path,
        text,
        columns,
        optional={*optional, *PLACE_COLUMNS},
        numeric=TIME_COLUMNS,
        reading=reading,
        is_name=partial(names_video, catalogue),
    )
    localise(catalogue, rows, ("shot", "file"), reading)
    refuse_unread_times(path, rows, reading, partial(_length, catalogue))
    return rows


def names_video(catalogue: Catalogue, cell: str) -> bool:
    return bool(videos_called(catalogue, with_times(cell)[0]))


def localise(catalogue: Catalogue, rows: list[Row], columns: Collection[str], reading: Reading) -> None:
    """Puts this library's paths in the place of another computer's."""
    files: dict[str, tuple[str, str]] = {}  # each cell's file, and what follows it
    for cell, row in {row.cells[column]: row for row in rows for column in columns}.items():
        if len(cell) > LONGEST_NAME:
            raise ShotseekError(f"{row.place}a shot's name can have {LONGEST_NAME:,} characters at most.")
        if "/" in cell or "\\" in cell:
            file = name = from_text(cell)
            if not videos_called(catalogue, name):
                file = with_times(boxed[1] if (boxed := FRAGMENT.fullmatch(name)) else name)[0]
            files[cell] = file, name[len(file) :]
    if not (foreign := {file for file, _ in files.values() if not videos_called(catalogue, file)}):
        return
    found = LooseFinder(catalogue.footage.values()).match((file,) for file, _ in files.values())
    for row in rows:
        for column in columns:
            file, rest = files.get(row.cells[column], ("", ""))
            videos = found[file,].videos if file in foreign else []
            if len(videos) > 1:
                choices = listed([str(each.path) for each in videos])
                raise ShotseekError(f"{row.place}{file} could be any of these videos:{choices}")
            if videos:
                row.cells[column] = f"{videos[0].path}{rest}"
    if astray := sorted(file for file in foreign if found[file,].videos and found[file,].fit == 1):
        reading.notes.append(f"Matched {counted(len(astray), 'path')} by the file's name alone:{listed(astray)}")


def _length(catalogue: Catalogue, row: Row) -> float | None:
    """Seconds of the video that a row names, or 0 for a shot's id. None for a still, or a name with its own times."""
    videos = videos_called(catalogue, from_text(row.cells["file"] or row.cells["shot"]))
    if not videos:
        return None if "@" in row.cells["shot"] else 0
    track = videos[0].track
    return None if track.is_one_frame else track.seconds(track.duration)


def row_span(catalogue: Catalogue, row: Row, *, instant: bool = False) -> Span:
    """A number is a shot's id only where nothing else in the row says otherwise.

    One time alone means the shot on show then, or with `instant`, one tick.
    """
    name, file = (from_text(row.cells[column]) for column in ("shot", "file"))
    timed = bool(row.cells["start"] or row.cells["end"])
    if row.cells["other unit"] and not timed:
        raise ShotseekError(f'"{row.headings["other unit"]}" is not read. Give start and end as seconds or timecode.')
    numbered = bool(_NUMBER.fullmatch(name))
    if file and (not name or _is_of_files(row) or (numbered and timed)):
        name, numbered = file, False
    if not name:
        raise ShotseekError("No shot is named.")
    if not numbered and ("@" not in name or videos_called(catalogue, name)):
        video = named_video(catalogue, name)
        return _timed_span(catalogue, video, row, instant) if timed else only_shot(catalogue, video, name)

    shot = find_instant(catalogue, name) if instant and not numbered else named_span(catalogue, name)
    video = catalogue.videos[shot.video_id]
    if numbered:
        _check_file(catalogue, video, file, row)
    span = _timed_span(catalogue, video, row, instant) if timed else shot
    if span.end <= shot.start or shot.end <= span.start:
        raise ShotseekError(f"The times lie outside shot {name}. Name a file with times, or a shot without.")
    return span


def _is_of_files(row: Row) -> bool:
    return row.headings["shot"] == row.headings["file"] or row.headings["shot"] in FILE_HEADINGS


def row_mark(catalogue: Catalogue, row: Row) -> Span:
    """As `row_span`, where the shot may end in a box."""
    name, region = without_box(catalogue, from_text(row.cells["shot"]))
    if not region:
        return row_span(catalogue, row)
    file = name if row.cells["file"] == row.cells["shot"] else row.cells["file"]
    span = row_span(catalogue, replace(row, cells={**row.cells, "shot": name, "file": file}))
    track = catalogue.videos[span.video_id].track
    return replace(span, box=region.in_picture(track.width, track.height))


def named_span(catalogue: Catalogue, name: str) -> Span:
    number = _NUMBER.fullmatch(name)
    return find_span(catalogue, number[1] if number else name)


def named_video(catalogue: Catalogue, name: str) -> Video:
    if not name:
        raise ShotseekError("No video is named.")
    number = _NUMBER.fullmatch(name)
    return find_called(catalogue, number[1] if number and not videos_called(catalogue, name) else name)


def _check_file(catalogue: Catalogue, video: Video, file: str, row: Row) -> None:
    """The number may only count the rows, or one video's shots, and the file may stand under any heading."""
    unheaded = (cell for cell in row.others if "." in cell and videos_called(catalogue, cell))
    other = file or (next(unheaded, "") if row.headings["shot"] == "id" else "")
    if other and video not in videos_called(catalogue, other):
        raise ShotseekError(
            f"The shot with id {row.cells['shot']} is in {video.path.name}, not {other}. If these are not Shotseek's "
            'ids, delete their column, and call that of the files "file".'
        )


def _timed_span(catalogue: Catalogue, video: Video, row: Row, instant: bool) -> Span:
    track, cells = video.track, row.cells
    first = parse_time(cells["start"], "", "start")
    start, end = _from_first_frame(video, first), None
    if cells["end"]:
        last = parse_time(cells["end"], "", "end")
        if type(first) is not type(last):
            raise ShotseekError("Write both the start and the end as hh:mm:ss:ff, or neither.")
        end = start + _elapsed(track, last) - _elapsed(track, first)
        if isinstance(last, Timecode) and start - end > _elapsed(track, _DAY) / 2:  # over midnight
            end += _elapsed(track, _DAY)
    elif cells["duration"] and not instant:
        end = start + _elapsed(track, parse_time(cells["duration"], "", "duration"))
    name = f"{video.path.name} at {'-'.join(filter(None, (cells['start'], cells['end'])))}"
    if instant and end in (None, start):
        tick = max(span_at(catalogue, video, float(start), None, name).start, track.ticks(float(start)))
        return Span(video.id, tick, tick + 1)
    span = span_at(catalogue, video, float(start), None if end is None else float(end), name)
    return snapped(catalogue, track, span)


def _elapsed(track: Track, time: Time) -> Fraction:
    if not isinstance(time, Timecode):
        return time
    if time.frames >= math.ceil(track.rate):
        raise ShotseekError(f"{time} is not a timecode at {float(track.rate):.5g} frames a second.")
    label = parse_timecode(track.timecode or "")
    return time.elapsed(track.rate, time.drop or bool(label and label.drop))


def _from_first_frame(video: Video, time: Time) -> Fraction:
    """Timecode is the file's own. It may count from zero where the two cannot be confused."""
    track = video.track
    seconds, length = _elapsed(track, time), track.duration * track.time_base
    if not isinstance(time, Timecode) or not (label := parse_timecode(track.timecode or "")):
        return seconds
    origin = label.elapsed(track.rate, label.drop)
    if (since := (seconds - origin) % _elapsed(track, _DAY)) < length:
        return since
    if seconds < length <= origin:
        return seconds
    raise ShotseekError(f"{time} is outside {video.path.name}, which starts at {label} and lasts {float(length):g} s.")


def snapped(catalogue: Catalogue, track: Track, span: Span) -> Span:
    """An edge within half a frame of a cut is that cut, rounded."""
    rows, near = catalogue.rows_under(span), 1 / (2 * track.rate * track.time_base)
    first, last = catalogue.span(rows[0]), catalogue.span(rows[-1])
    start = next((cut for cut in (first.start, first.end) if abs(cut - span.start) < near), span.start)
    end = next((cut for cut in (last.end, last.start) if abs(cut - span.end) < near), span.end)
    return Span(span.video_id, start, end) if start < end else span
