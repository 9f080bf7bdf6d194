"""The shot or range that a table's row is about: by its name or id, or by its file and times."""

import math
import re
from dataclasses import replace
from fractions import Fraction

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text
from shotseek.engine.formats.reading.tables import Row, time_headings, with_plurals
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import (
    find_called,
    find_instant,
    find_span,
    only_shot,
    span_at,
    videos_called,
    without_box,
)
from shotseek.engine.library.records import Track, Video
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
    "start": time_headings("start", "begin", "source in", "in", "from", "time", "timecode", "timestamp"),
    "end": time_headings("end", "stop", "source out", "out", "to"),
    "duration": time_headings("duration"),
}
PLACE_COLUMNS = {  # all optional, beside the shot's
    "file": FILE_HEADINGS,
    **TIME_COLUMNS,
    "other unit": [f"{word} {unit}" for word in ("start", "start time", "time") for unit in ("frame", "ms")],
}

_NUMBER = re.compile(r"(\d+)(?:[.,]00?)?")  # a spreadsheet may add the zeros
_DAY = Timecode(24 * 3600, 0, drop=False)


def row_span(catalogue: Catalogue, row: Row, *, instant: bool = False) -> Span:
    """A number is a shot's id only where nothing else in the row says otherwise.

    One time alone means the shot on show then, or with `instant`, one tick.
    """
    name, file = (from_text(row.cells[column]) for column in ("shot", "file"))
    timed = bool(row.cells["start"] or row.cells["end"])
    if row.cells["other unit"] and not timed:
        raise ShotseekError(f'"{row.headings["other unit"]}" is not read. Give start and end as seconds or timecode.')
    numbered = bool(_NUMBER.fullmatch(name))
    if file and (not name or row.headings["shot"] in FILE_HEADINGS or (numbered and timed)):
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


def row_mark(catalogue: Catalogue, row: Row) -> Span:
    """As `row_span`, where the shot may end in a box."""
    name, region = without_box(catalogue, from_text(row.cells["shot"]))
    if not region:
        return row_span(catalogue, row)
    span = row_span(catalogue, replace(row, cells={**row.cells, "shot": name}))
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
