"""The source ranges that CMX 3600 EDLs and OpenTimelineIO files use."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from shotseek.engine.errors import ShotseekError
from shotseek.engine.times import Time, Timecode

DEEPEST_NESTING = 100  # JSON levels; OpenTimelineIO recurses in C++, where running out of stack ends the process

_LABEL_RATE = 60
_EDIT = re.compile(r"(\d{1,6})\s+\S+\s+(\S+)\s+\S+(?:\s+\d+)?(?:\s+\d\d(?:[:;]\d\d){3}){4}")
_PICTURE_CHANNEL = re.compile(r"B|.*V.*")
_NAMING = re.compile(r"\*\s*(?:(?:FROM|TO) CLIP NAME|FROM CLIP|FROM FILE|OTIO REFERENCE \w+)\s*:")
_SOURCE_FILE = re.compile(r"\*\s*SOURCE FILE\s*:\s*(.+)")
_SOURCE_RATE = re.compile(r"\*\s*SOURCE RATE\s*:\s*(\d+(?:\.\d+)?)")
_LEADER = "9999999 BL V C 00:00:00:00 00:00:00:00 00:00:00:00 00:00:00:00"  # something to dissolve from


class Clock(Enum):
    """What an entry's times count."""

    VIDEO = auto()  # seconds from the video's first frame
    SOURCE = auto()  # the source's timecode, or seconds of it
    SOURCE_DROP = auto()  # the same, under "FCM: DROP FRAME"
    WALL = auto()  # timecodes made of real seconds and the frames left over


@dataclass(frozen=True)
class ListEntry:
    place: str  # where it was written, as the start of a message
    names: tuple[str, ...]  # what it calls its video, most telling first
    start: Time
    end: Time
    clock: Clock
    rate: float | None = None  # at which its timecodes count, where the list says
    fastest: float = math.inf  # the rate up to which its kind of list can count


@dataclass
class _Event:
    place: str
    number: int
    clock: Clock
    edits: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def looks_like_edl(text: str) -> bool:
    return any(_EDIT.fullmatch(line.strip()) for line in text[:4096].splitlines())


def edl_title(text: str) -> str:
    match = re.search(r"^TITLE:(.*)", text, re.MULTILINE)
    return match[1].strip() if match else ""


def read_edl(path: Path, text: str) -> Iterator[ListEntry]:
    """The adapter knows one rate a file, and ignores FCM lines, while each source has its own rate and mode.

    So it gets one event at a time at a rate that holds any label, and the labels are counted once the video is known.
    """
    import opentimelineio as otio
    from otio_cmx3600_adapter.cmx_3600 import read_from_string

    for event in _events(path, text):
        lines = [_LEADER, *(edit.replace(";", ":") for edit in event.edits), *filter(_NAMING.match, event.notes)]
        try:
            timeline = read_from_string("\n".join(lines), rate=_LABEL_RATE, ignore_timecode_mismatch=True)
        except (otio.exceptions.OTIOError, ValueError) as error:
            raise ShotseekError(f"{event.place}cannot read the event ({str(error).rstrip('.')}).") from error
        files = [match[1] for match in map(_SOURCE_FILE.match, event.notes) if match]
        rate = next((float(match[1]) for match in map(_SOURCE_RATE.match, event.notes) if match), None)
        drop = any(";" in timecode for timecode in event.edits[-1].split()[-4:-2])
        for clip in _picture_clips(timeline):
            # The adapter calls a nameless clip by its event's number, and an incoming one by the outgoing's name.
            borrowed = len(event.edits) > 1 and not any("TO CLIP NAME" in note for note in event.notes)
            name = "" if borrowed or clip.name == event.edits[0].split()[0] else clip.name
            media = [_media_path(clip), *files] if len(event.edits) == 1 else []
            start, end = (
                Timecode(round(time.value) // _LABEL_RATE, round(time.value) % _LABEL_RATE, drop)
                for time in (clip.source_range.start_time, clip.source_range.end_time_exclusive())
            )
            names = tuple(filter(None, [*media, name, _reel(clip)]))
            yield ListEntry(
                event.place,
                names,
                start,
                end,
                event.clock,
                rate,
                math.inf if event.clock is Clock.WALL else _LABEL_RATE,
            )


def _events(path: Path, text: str) -> list[_Event]:
    events: list[_Event] = []
    # Before 0.7.3, PySceneDetect wrote real seconds as NON-DROP FRAME. At 29.97 they differ by 3.6 s an hour.
    version = re.search(r"CREATED WITH PYSCENEDETECT v?(\d+(?:\.\d+)*)", text[:200])
    wall = version is not None and tuple(map(int, version[1].split("."))) < (0, 7, 3)
    clock, notes = Clock.SOURCE, list[str]()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("FCM"):
            clock = Clock.SOURCE if "NON" in line.upper() else Clock.SOURCE_DROP
        elif not line[:1].isdigit():
            notes.append(line)
        elif not (edit := _EDIT.fullmatch(line)):
            raise ShotseekError(
                f"{path}, line {number}: cannot read the event. "
                "It needs a number, reel, channel, edit type and four timecodes (hh:mm:ss:ff)."
            )
        elif not _PICTURE_CHANNEL.fullmatch(edit[2]):
            notes = notes if events and events[-1].number == int(edit[1]) else []
        else:
            is_cut = line.split()[3] == "C"
            if is_cut or not events or events[-1].number != int(edit[1]):
                events.append(_Event(f"{path}, line {number}: ", int(edit[1]), clock))
            events[-1].edits.append(line)
            events[-1].clock = Clock.WALL if wall else clock
            notes = events[-1].notes
    return events


def read_otio(path: Path, text: str) -> Iterator[ListEntry]:
    import opentimelineio as otio

    _check_nesting(path, text)
    try:
        root = otio.core.deserialize_json_from_string(text)
    except (otio.exceptions.OTIOError, ValueError, KeyError, TypeError, IndexError, RuntimeError) as error:
        raise ShotseekError(f"{path} is not a valid OpenTimelineIO file ({str(error)[:200]}).") from error
    for number, clip in enumerate(_picture_clips(root), 1):
        place = f"{path}, clip {number}{f' ({clip.name})' if clip.name else ''}: "
        available = clip.media_reference.available_range
        used = clip.source_range or available
        if used is None:
            raise ShotseekError(f"{place}the clip has no source range.")
        speed = math.prod(effect.time_scalar for effect in clip.effects if hasattr(effect, "time_scalar"))
        if not 0 < speed < math.inf:  # editors disagree on which frames a frozen or reversed clip's range means
            continue
        start = _seconds(used.start_time, place) - (_seconds(available.start_time, place) if available else 0)
        end = start + _seconds(used.duration, place) * Fraction(speed)
        names = tuple(filter(None, [_media_path(clip), clip.name, _reel(clip)]))
        yield ListEntry(place, names, start, end, Clock.VIDEO if available else Clock.SOURCE)


def _check_nesting(path: Path, text: str) -> None:
    too_deep = ShotseekError(f"{path} is nested more than {DEEPEST_NESTING} levels deep.")
    try:
        level = [json.loads(text, parse_int=float)]
    except json.JSONDecodeError as error:
        raise ShotseekError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
    except RecursionError as error:
        raise too_deep from error
    for _ in range(DEEPEST_NESTING):
        parents = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [child for parent in parents for child in parent]
    if level:
        raise too_deep


def _picture_clips(item: Any) -> Iterator[Any]:
    from opentimelineio import core, schema

    if not getattr(item, "enabled", True) or (isinstance(item, schema.Track) and item.kind != schema.TrackKind.Video):
        return
    if isinstance(item, schema.Timeline):
        yield from _picture_clips(item.tracks)
    elif isinstance(item, core.Composition | schema.SerializableCollection):
        for child in item:
            yield from _picture_clips(child)
    elif isinstance(item, schema.Clip):
        media = item.media_reference
        if media is not None and not isinstance(media, schema.GeneratorReference):
            yield item


def _media_path(clip: Any) -> str:
    url: str = getattr(clip.media_reference, "target_url", "")
    return unquote(re.sub(r"^\w+://[^/]*", "", url)) if "://" in url else url


def _reel(clip: Any) -> str:
    notes = clip.metadata.get("cmx_3600")
    return str(notes.get("reel", "")) if hasattr(notes, "get") else ""


def _seconds(time: Any, place: str) -> Fraction:
    if not (abs(time.value) < 1e15 and 1e-3 < time.rate < 1e15):
        raise ShotseekError(f"{place}cannot read the time {time.value:g} at rate {time.rate:g}.")
    ntsc = Fraction(round(time.rate) * 1000, 1001)  # written as 23.98 or 29.97
    return Fraction(time.value) / (ntsc if ntsc > 20 and abs(time.rate - ntsc) < 0.005 else Fraction(time.rate))
