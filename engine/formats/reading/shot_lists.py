"""Shot boundaries from other tools: PySceneDetect, plain tables, EDLs and OpenTimelineIO."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text
from shotseek.engine.formats.reading.columns import ENDS, STARTS, Reading
from shotseek.engine.formats.reading.edit_lists import Clock, ListEntry, edl_title, looks_like_edl, read_edl, read_otio
from shotseek.engine.formats.reading.foreign_paths import LooseFinder
from shotseek.engine.formats.reading.tables import read_table
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import find_called
from shotseek.engine.library.records import Track, Video
from shotseek.engine.media.text import read_text
from shotseek.engine.phrases import listed
from shotseek.engine.times import Time, Timecode, parse_time, parse_timecode

_COLUMNS = {
    "video": [
        *("video", "video name", "video file", "video path", "file", "file name", "path", "source", "clip"),
        *("file path", "video file name", "source file", "media file", "media", "movie"),
    ],
    "start": STARTS,
    "end": ENDS,
}
_SAME_BOUNDARY_FRAMES = Fraction(3, 2)  # an inclusive out point, and rounding
_OVERRUN_SECONDS = Fraction(1, 10)  # other tools measure a video's length a little differently
_MIDNIGHT = Timecode(24 * 3600, 0, drop=False)


def read_shot_list(
    path: Path, catalogue: Catalogue, video: str | None, reading: Reading | None = None
) -> dict[Video, list[int]]:
    """Each listed video's boundaries in its ticks: sorted, unique, and without its start and end."""
    text = read_text(path, reading := reading or Reading())
    likely_names = [re.sub(r"-scenes$", "", path.stem, flags=re.IGNORECASE)]
    if path.suffix.lower() == ".otio" or text.lstrip().startswith("{"):
        reading.check_choices(())
        entries = list(read_otio(path, text))
    elif path.suffix.lower() == ".edl" or looks_like_edl(text):
        reading.check_choices(())
        entries = list(read_edl(path, text))
        likely_names.insert(0, edl_title(text))
    else:
        entries = _table_entries(path, text, reading)
    if not entries:
        raise ShotseekError(f"{path} lists no shots.")

    finder = LooseFinder(catalogue.videos.values())
    if video is not None:
        chosen = find_called(catalogue, video)
        groups = {chosen: _entries_of(chosen, entries, finder, path)}
    elif any(entry.names for entry in entries):
        groups = _by_video(entries, finder)
    else:
        groups = {_implied(catalogue, finder, likely_names, path): entries}
    return {each: _boundaries(each.track, _ranges(each, own)) for each, own in groups.items()}


def _table_entries(path: Path, text: str, reading: Reading) -> list[ListEntry]:
    entries = []
    for row in read_table(path, text, _COLUMNS, optional=["video"], numeric=["start", "end"], reading=reading):
        start, end = (parse_time(row.cells[edge], row.place, edge) for edge in ("start", "end"))
        names = (from_text(row.cells["video"]),) if row.cells["video"] else ()
        entries.append(
            ListEntry(row.place, names, start, end, Clock.SOURCE if type(start) is Timecode else Clock.VIDEO)
        )
        if type(start) is not type(end):
            raise ShotseekError(f"{row.place}write both the start and the end as hh:mm:ss:ff, or neither.")
    return entries


def _implied(catalogue: Catalogue, finder: LooseFinder, likely_names: list[str], path: Path) -> Video:
    for videos in [*(finder.best(name).videos for name in likely_names), list(catalogue.footage.values())]:
        if len(videos) == 1:
            return videos[0]
    raise ShotseekError(f"{path} does not say which video it describes. Name one with --video.")


def _by_video(entries: list[ListEntry], finder: LooseFinder) -> dict[Video, list[ListEntry]]:
    matches = finder.match(entry.names for entry in entries)
    groups = defaultdict(list)
    for entry in entries:
        videos = matches[entry.names].videos
        if not entry.names:
            raise ShotseekError(f"{entry.place}no video is named here, though one is elsewhere.")
        if not videos:
            raise ShotseekError(
                f"{entry.place}the library has no video called {entry.names[0]}. Index it, or choose one with --video."
            )
        if len(videos) > 1:
            choices = listed([str(each.path) for each in videos])
            raise ShotseekError(f"{entry.place}{entry.names[0]} could be any of these videos:{choices}")
        groups[videos[0]].append(entry)
    return groups


def _entries_of(video: Video, entries: list[ListEntry], finder: LooseFinder, path: Path) -> list[ListEntry]:
    matches = {names: found.videos for names, found in finder.match(entry.names for entry in entries).items()}
    named = sorted({names[0] for names in matches if names})
    if named and () in matches:
        place = next(entry.place for entry in entries if not entry.names)
        raise ShotseekError(f"{place}no video is named here, though one is elsewhere.")
    if len(named) <= 1 and not any(matches.values()):  # a tape's name, or a file since renamed
        return entries
    holding = {key for key, videos in {id(each): each for each in matches.values()}.items() if video in videos}
    if own := [entry for entry in entries if id(matches[entry.names]) in holding]:
        return own
    raise ShotseekError(f"{path} has no shots of {video.path.name}. It names:{listed(named)}")


def _ranges(video: Video, entries: list[ListEntry]) -> list[tuple[Fraction, Fraction]]:
    """Seconds from the video's first frame."""
    track = video.track
    length = track.duration * track.time_base
    limit = length + max(_OVERRUN_SECONDS, _SAME_BOUNDARY_FRAMES / track.rate)
    first_label = parse_timecode(track.timecode or "")
    from_zero, from_label = [], []
    for entry in entries:
        if entry.rate and not track.is_one_frame and not math.isclose(entry.rate, track.rate, rel_tol=0.01):
            raise ShotseekError(
                f"{entry.place}the list counts {entry.rate:g} frames a second, and {video.path.name} has "
                f"{float(track.rate):.5g}, so its cuts would move. Use OpenTimelineIO, or a table of seconds."
            )
        if round(track.rate) > entry.fastest and any(
            isinstance(each, Timecode) and each.frames for each in (entry.start, entry.end)
        ):
            raise ShotseekError(
                f"{entry.place}an EDL counts {entry.fastest:g} frames a second at most, and {video.path.name} has "
                f"{float(track.rate):.5g}, so its cuts would move. Use OpenTimelineIO, or a table of seconds."
            )
        drop = first_label.drop if first_label else entry.clock is Clock.SOURCE_DROP
        drop = drop or any(isinstance(time, Timecode) and time.drop for time in (entry.start, entry.end))
        start, end = (_elapsed(time, entry, track, drop) for time in (entry.start, entry.end))
        from_zero.append((start, end))
        if first_label and entry.clock is not Clock.VIDEO:
            origin, day = _elapsed(first_label, entry, track, drop), _elapsed(_MIDNIGHT, entry, track, drop)
            start, end = (start - origin) % day, (end - origin) % day
        from_label.append((start, end))

    # Some tools ignore the source's timecode, so count from zero where that fits more of the list.
    ranges = max(from_label, from_zero, key=lambda pairs: sum(max(pair) <= limit for pair in pairs))
    for entry, (start, end) in zip(entries, ranges, strict=True):
        if max(start, end) > limit or start < -1 / track.rate:
            time = entry.start if not 0 <= start <= limit else entry.end
            side = "before the start" if start < 0 or (ranges is from_label and _early(time, first_label)) else ""
            origin_note = f" and starts at {track.timecode or '00:00:00:00'}" if entry.clock is not Clock.VIDEO else ""
            raise ShotseekError(
                f"{entry.place}{_shown(time)} is {side or 'past the end'} of {video.path.name}, "
                f"which lasts {float(length):g} s{origin_note}."
            )
        if end < start:
            raise ShotseekError(
                f"{entry.place}the end ({_shown(entry.end)}) is before the start ({_shown(entry.start)})."
            )
    return ranges


def _elapsed(time: Time, entry: ListEntry, track: Track, drop: bool) -> Fraction:
    if not isinstance(time, Timecode):
        return time
    if time.frames >= math.ceil(track.rate) and time in (entry.start, entry.end):
        raise ShotseekError(f"{entry.place}{time} is not a timecode at {float(track.rate):.5g} frames a second.")
    if entry.clock is Clock.WALL:
        return math.ceil(time.seconds * track.rate + time.frames) / track.rate  # the frames were rounded down
    return time.elapsed(track.rate, drop)


def _early(time: Time, first_label: Timecode | None) -> bool:
    if not isinstance(time, Timecode) or not first_label:
        return False
    return (time.seconds, time.frames) < (first_label.seconds, first_label.frames)


def _shown(time: Time) -> str:
    return str(time) if isinstance(time, Timecode) else f"{float(time):g} s"


def _boundaries(track: Track, ranges: list[tuple[Fraction, Fraction]]) -> list[int]:
    length, near = track.duration * track.time_base, _SAME_BOUNDARY_FRAMES / track.rate
    starts = sorted({start for start, _ in ranges})
    times = set(starts)
    for start, end in ranges:
        following = max(bisect_right(starts, start), bisect_left(starts, end - near))
        if end < length - near and not (following < len(starts) and starts[following] <= end + near):
            times.add(end)
    ticks = {round(time / track.time_base) for time in times}
    return sorted(tick for tick in ticks if 0 < tick < track.duration)
