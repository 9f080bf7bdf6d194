"""Shot boundaries from other tools: PySceneDetect, plain tables, EDLs and OpenTimelineIO."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from fractions import Fraction
from itertools import takewhile
from pathlib import Path, PureWindowsPath

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.edit_lists import Clock, ListEntry, edl_title, looks_like_edl, read_edl, read_otio
from shotseek.engine.formats.reading.tables import read_table, time_headings
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.names import find_video, folded
from shotseek.engine.library.records import Track, Video
from shotseek.engine.media.text import read_text
from shotseek.engine.phrases import listed
from shotseek.engine.times import Time, Timecode, parse_time, parse_timecode

_COLUMNS = {
    "video": ["video", "video name", "video file", "video path", "file", "file name", "path", "source", "clip"],
    "start": time_headings("start", "begin", "source in", "in", "from"),
    "end": time_headings("end", "stop", "source out", "out", "to"),
}
_SAME_BOUNDARY_FRAMES = Fraction(3, 2)  # an inclusive out point, and rounding
_OVERRUN_SECONDS = Fraction(1, 10)  # other tools measure a video's length a little differently
_MIDNIGHT = Timecode(24 * 3600, 0, drop=False)

Names = tuple[str, ...]


def read_shot_list(path: Path, catalogue: Catalogue, video: str | None) -> dict[Video, list[int]]:
    """Each listed video's boundaries in its ticks: sorted, unique, and without its start and end."""
    text = read_text(path)
    likely_names = [re.sub(r"-scenes$", "", path.stem, flags=re.IGNORECASE)]
    if path.suffix.lower() == ".otio" or text.lstrip().startswith("{"):
        entries = list(read_otio(path, text))
    elif path.suffix.lower() == ".edl" or looks_like_edl(text):
        entries = list(read_edl(path, text))
        likely_names.insert(0, edl_title(text))
    else:
        entries = _table_entries(path, text)
    if not entries:
        raise ShotseekError(f"{path} lists no shots.")

    finder = _Finder(catalogue)
    if video is not None:
        chosen = finder.chosen(video)
        groups = {chosen: _entries_of(chosen, entries, finder, path)}
    elif any(entry.names for entry in entries):
        groups = _by_video(entries, finder)
    else:
        groups = {finder.implied(likely_names, path): entries}
    return {each: _boundaries(each.track, _ranges(each, own)) for each, own in groups.items()}


def _table_entries(path: Path, text: str) -> list[ListEntry]:
    entries = []
    for row in read_table(path, text, _COLUMNS, optional=["video"], numeric=["start", "end"]):
        start, end = (parse_time(row.cells[edge], row.place, edge) for edge in ("start", "end"))
        names = (row.cells["video"],) if row.cells["video"] else ()
        entries.append(
            ListEntry(row.place, names, start, end, Clock.SOURCE if type(start) is Timecode else Clock.VIDEO)
        )
        if type(start) is not type(end):
            raise ShotseekError(f"{row.place}write both the start and the end as hh:mm:ss:ff, or neither.")
    return entries


class _Finder:
    """Looser than `find_video`: lists leave out suffixes, and hold paths from other machines."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._by_name: defaultdict[str, list[Video]] = defaultdict(list)
        self._by_stem: defaultdict[str, list[Video]] = defaultdict(list)
        for video in catalogue.videos.values():
            self._by_name[folded(video.path.name)].append(video)
            self._by_stem[folded(video.path.stem)].append(video)

    def chosen(self, name: str) -> Video:
        by_stem = [] if folded(name) in self._by_name else self._by_stem.get(folded(name), [])
        return by_stem[0] if len(by_stem) == 1 else find_video(self._catalogue, name)

    def implied(self, likely_names: list[str], path: Path) -> Video:
        for videos in [*(self._best(name)[1] for name in likely_names), list(self._catalogue.footage.values())]:
            if len(videos) == 1:
                return videos[0]
        raise ShotseekError(f"{path} does not say which video it describes. Name one with --video.")

    def match(self, entries: list[ListEntry]) -> dict[Names, list[Video]]:
        """The videos that each way of naming one could mean."""
        found = {}
        for names in {entry.names for entry in entries}:
            found[names] = next((best for best in map(self._best, names) if best[1]), (0, []))
        # Cameras reuse file names: card2/C0001.MP4 is not the library's video where card1/C0001.MP4 fits better.
        closest: defaultdict[Video, int] = defaultdict(int)
        for fit, videos in found.values():
            for video in videos:
                closest[video] = max(closest[video], fit)
        return {
            names: [video for video in videos if fit == closest[video] or fit == len(PureWindowsPath(names[0]).parts)]
            if names and len(PureWindowsPath(names[0]).parts) > 1
            else videos
            for names, (fit, videos) in found.items()
        }

    def _best(self, name: str) -> tuple[int, list[Video]]:
        """How many parts at the end of the path agree, and the videos with that many."""
        written = PureWindowsPath(name)  # which takes either slash
        key = folded(written.name)
        folders = [folded(part) for part in reversed(written.parent.parts) if part != ".."]
        fits = {}
        for video in self._by_name.get(key) or self._by_stem.get(key, []):
            pairs = zip(folders, map(folded, reversed(video.path.parent.parts)), strict=False)
            agreeing = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            if written.anchor or agreeing == len(folders):
                fits[video] = 1 + agreeing
        best = max(fits.values(), default=0)
        videos = [video for video, fit in fits.items() if fit == best]
        return best, [video for video in videos if written.name in (video.path.name, video.path.stem)] or videos


def _by_video(entries: list[ListEntry], finder: _Finder) -> dict[Video, list[ListEntry]]:
    matches = finder.match(entries)
    groups = defaultdict(list)
    for entry in entries:
        videos = matches[entry.names]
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


def _entries_of(video: Video, entries: list[ListEntry], finder: _Finder, path: Path) -> list[ListEntry]:
    matches = finder.match(entries)
    named = sorted({names[0] for names in matches if names})
    if named and () in matches:
        place = next(entry.place for entry in entries if not entry.names)
        raise ShotseekError(f"{place}no video is named here, though one is elsewhere.")
    if len(named) <= 1 and not any(matches.values()):  # a tape's name, or a file since renamed
        return entries
    if own := [entry for entry in entries if video in matches[entry.names]]:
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
