"""Finding the shot or range that a person means: an id, FILE, FILE@SECONDS or FILE@START-END."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np

from shotseek.engine.boxes import FRAGMENT, Region
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import Video
from shotseek.engine.phrases import counted, listed
from shotseek.engine.timeline import Span
from shotseek.engine.times import SECONDS_PATTERN, parse_seconds

LONGEST_NAME = 4096  # characters, in a file
SLACK_SECONDS = 0.0006  # a time printed to the millisecond still names its own frame
_TIMED = re.compile(rf"(.+?)\s*@\s*({SECONDS_PATTERN})(?:\s*[-–]\s*({SECONDS_PATTERN}))?", re.DOTALL)
_TIMECODE = re.compile(r"\d[:;]\d\d[:;]\d\d[:;]\d")
_ID = re.compile(r"\d{1,18}")
_URL = re.compile(r"file:(?://localhost(?=/)|//(?=/))?(?:/(?=[A-Za-z]:))?", re.IGNORECASE)


def find_mark(catalogue: Catalogue, name: str) -> Span:
    """As `find_span`, where the name may end in a box."""
    name, region = without_box(catalogue, name)
    span = find_span(catalogue, name)
    track = catalogue.videos[span.video_id].track
    return replace(span, box=region.in_picture(track.width, track.height)) if region else span


def without_box(catalogue: Catalogue, name: str) -> tuple[str, Region | None]:
    """A file whose name really ends like one has none."""
    boxed, timed = FRAGMENT.fullmatch(name.strip()), _TIMED.fullmatch(name.strip())
    if not boxed or _matching_videos(catalogue, name.strip()) or (timed and videos_called(catalogue, timed[1])):
        return name, None
    return boxed[1], Region.parsed(boxed[2])


def find_span(catalogue: Catalogue, name: str) -> Span:
    name = name.strip()
    if without_box(catalogue, name)[1]:
        raise ShotseekError(f"Only a mark or an example can have a box: {name}.")
    if _ID.fullmatch(name):
        return _shot_with_id(catalogue, int(name))
    timed = _TIMED.fullmatch(name)
    if timed and not _matching_videos(catalogue, name):
        end = typed_seconds(timed[3]) if timed[3] else None
        return span_at(catalogue, find_called(catalogue, timed[1]), typed_seconds(timed[2]), end, name)
    file, _, time = (part.strip() for part in name.rpartition("@"))
    if file and videos_called(catalogue, file) and not _matching_videos(catalogue, name):
        cause = "is timecode, which only a table's start and end columns take" if _TIMECODE.search(time) else ""
        raise ShotseekError(
            f'"{time[:40]}" {cause or "is not a time"}. Write FILE@SECONDS or FILE@START-END, as seconds or h:mm:ss.'
        )
    return only_shot(catalogue, find_video(catalogue, name), name)


def is_named(catalogue: Catalogue, name: str) -> bool:
    """Whether it is an id, or the name of one of the library's videos."""
    return bool(_ID.fullmatch(name.strip()) or videos_called(catalogue, name.strip()))


def with_times(name: str) -> tuple[str, str]:
    """A name's file, and what follows that."""
    timed = _TIMED.fullmatch(name.strip())
    return (timed[1], name.strip()[timed.end(1) :]) if timed else (name, "")


def find_instant(catalogue: Catalogue, name: str) -> Span:
    """As `find_span`, where FILE@SECONDS is that very time and not the shot on show."""
    span, timed = find_span(catalogue, name), _TIMED.fullmatch(name.strip())
    if not timed or timed[3] or _matching_videos(catalogue, name):
        return span
    tick = max(span.start, catalogue.videos[span.video_id].track.ticks(typed_seconds(timed[2])))
    return Span(span.video_id, tick, tick + 1)


def span_at(catalogue: Catalogue, video: Video, start: float, end: float | None, name: str) -> Span:
    """Between two times in seconds, or with no end, the shot on show. `name` is for messages."""
    track = video.track
    first = track.ticks(start + (SLACK_SECONDS if end is None else 0))
    if first >= track.duration:
        raise ShotseekError(f"{name} is past the end of the video, which lasts {track.seconds(track.duration):g} s.")
    if end is None:
        return catalogue.whole(Span(video.id, first, first + 1))
    last = min(track.ticks(end), track.duration)
    if last <= first:
        raise ShotseekError(f"{name} must end after it starts.")
    return Span(video.id, first, last)


def find_video(catalogue: Catalogue, name: str) -> Video:
    return _only_video(_matching_videos(catalogue, name), name)


def find_called(catalogue: Catalogue, name: str) -> Video:
    """The suffix may be left out."""
    return _only_video(videos_called(catalogue, name), name)


def _only_video(videos: list[Video], name: str) -> Video:
    if len(videos) > 1:
        raise ShotseekError(f"{name} could be any of these videos:{listed([str(each.path) for each in videos])}")
    if not videos:
        hint = " A time is written FILE@SECONDS or FILE@START-END." if "@" in name else ""
        raise ShotseekError(f"The library has no video called {name or '(nothing)'}.{hint}")
    return videos[0]


def find_videos(catalogue: Catalogue, name: str, *, by_stem: bool = False) -> list[Video]:
    """The videos under a folder, which need not exist any more, or else the one video of that name."""
    return videos_under(catalogue, name) or [(find_called if by_stem else find_video)(catalogue, name)]


def videos_under(catalogue: Catalogue, name: str) -> list[Video]:
    def by_folder() -> dict[Path, list[Video]]:
        found: dict[Path, list[Video]] = {}
        for video in catalogue.footage.values():
            for parent in video.path.parents:
                found.setdefault(parent, []).append(video)
        return found

    folder = Path(os.path.abspath(name))  # noqa: PTH100 (keeps links, as indexing does)
    return list(catalogue.derived("videos by folder", by_folder).get(folder, ())) if name else []


def videos_called(catalogue: Catalogue, name: str) -> list[Video]:
    """Those that a name or path fits, or else those whose name it is without the suffix."""
    videos = catalogue.footage.values()
    by_stem = catalogue.derived("videos by stem", lambda: _grouped(videos, lambda path: folded(path.stem)))
    return _matching_videos(catalogue, name) or by_stem.get(folded(name), [])


def _shot_with_id(catalogue: Catalogue, shot_id: int) -> Span:
    rows = catalogue.derived("rows by id", lambda: np.argsort(catalogue.shots["id"], kind="stable"))
    ids = catalogue.derived("ids in order", lambda: catalogue.shots["id"][rows])
    place = ids.searchsorted(shot_id)
    if place == len(ids) or ids[place] != shot_id:
        raise ShotseekError(f"The library has no shot with id {shot_id}.")
    return catalogue.span(rows[place])


def only_shot(catalogue: Catalogue, video: Video, name: str) -> Span:
    rows = catalogue.rows_of(video.id)
    if len(rows) > 1:
        shots = map(catalogue.shot, rows)
        choices = [f"{name}@{shot.start:.3f} (id {shot.id}, until {shot.end:.3f})" for shot in shots]
        raise ShotseekError(f"{name} has {counted(len(rows), 'shot')}. Name one:{listed(choices)}")
    return catalogue.span(rows[0])


def _matching_videos(catalogue: Catalogue, name: str) -> list[Video]:
    """The best of: the file at that path, paths that end so, and paths that end so in another case."""
    if found := _with_ending(catalogue, Path(name)):  # outside Windows, a name may hold a backslash
        return found
    if "\\" in name:
        return _with_ending(catalogue, Path(name.replace("\\", "/")))
    return _with_ending(catalogue, Path(from_url(name))) if _URL.match(name) else []


def as_url(name: str) -> str:
    """For a path, or the end of one, that text cannot hold."""
    return f"file:{quote(os.fsencode(name))}"


def from_url(name: str) -> str:
    return unquote(name[url.end() :], errors="surrogateescape") if (url := _URL.match(name)) else name


def _with_ending(catalogue: Catalogue, path: Path) -> list[Video]:
    videos, file_name, ends = catalogue.videos.values(), folded(path.name), len(path.parts)
    by_name = catalogue.derived("videos by name", lambda: _grouped(videos, lambda each: folded(each.name)))
    alike = by_name.get(file_name, [])
    if ends == 1 and alike and alike[-1].guest:  # a guest is known only by its path
        alike = [each for each in alike if not each.guest]
    if not alike or (len(alike) == 1 and ends == 1):
        return alike

    def sharing(feature: str, key: Callable[[Path], Hashable]) -> list[Video]:
        """Grouped once, since a table may name each of a thousand files that are all called 0001.jpg."""
        return catalogue.derived((feature, file_name, ends), lambda: _grouped(alike, key)).get(key(path), [])

    return (
        (sharing("videos by ending", lambda each: each.parts[-ends:]) if path.is_absolute() else [])
        or (sharing("videos by file", os.path.realpath) if ends > 1 and "\0" not in str(path) else [])
        or sharing("videos by ending", lambda each: each.parts[-ends:])
        or sharing("videos by folded ending", lambda each: folded("/".join(each.parts[-ends:])))
    )


def _grouped(videos: Iterable[Video], key: Callable[[Path], Hashable]) -> dict[Hashable, list[Video]]:
    groups = defaultdict(list)
    for video in videos:
        groups[key(video.path)].append(video)
    return groups


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def typed_seconds(text: str) -> float:
    """One time, written as it is after a file's @."""
    if (seconds := parse_seconds(text.strip())) is None:
        raise ShotseekError(f"{text.strip() or '(nothing)'} is not a time. Write one as 62.5 or 1:02.5.")
    return float(seconds)
