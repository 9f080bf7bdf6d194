"""BORIS's project files, which are JSON, in the layout of its format 7.0."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.coding.bouts import Bouts, Take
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
    read_bytes,
)
from shotseek.engine.formats.writing.timelines import sound_channels
from shotseek.engine.media.text import Decoding, decoded

LARGEST_BYTES = 128 << 20  # unpacked; about a million events

Json = dict[str, Any]


def read(path: Path, decoding: Decoding | None = None) -> CodingFile:
    try:
        project = json.loads(decoded(path, read_bytes(path, LARGEST_BYTES), decoding or Decoding()))
    except (ValueError, RecursionError) as error:
        raise ShotseekError(f"{path} is not a BORIS project, or is damaged: {error}.") from error
    if not isinstance(project, dict) or "observations" not in project:
        raise ShotseekError(f"{path} is not a BORIS project: it has no observations.")
    place, observations, undefined = "its ethogram", [], set[str]()
    try:
        codes = _codes(project["behaviors_conf"].values())
        defined = (each["name"] for each in project.get("subjects_conf", {}).values() if "name" in each)
        subjects = Spellings(defined, _subjects(project))
        for name, stored in project["observations"].items():
            place = f'the observation "{name[:80]}"'
            observations.append(_observation(name, stored, codes, subjects, undefined))
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise ShotseekError(f"{path} is damaged: {place} is not as BORIS writes it.") from error
    used = {event.code.name for each in observations for event in (*each.events, *each.unpaired)}
    unknown = ", ".join(sorted(undefined))[:200]
    notes = [f"Left out events of behaviours that the project's ethogram lacks: {unknown}."] if undefined else []
    return CodingFile(path, "observation", observations, [codes[name] for name in codes if name not in used], notes)


def _subjects(project: Json) -> Iterator[str]:
    """Damage is left for the observation's own reading to name."""
    with suppress(LookupError, TypeError):
        for stored in project["observations"].values():
            yield from (_text(event[1]) for event in stored["events"])


def _codes(entries: Iterable[Json]) -> dict[str, Code]:
    by_name = {_text(entry["code"]): entry for entry in entries if entry["code"].strip()}
    points = {name for name, entry in by_name.items() if "point" in entry["type"].lower()}
    groups = _groups({name: entry for name, entry in by_name.items() if name not in points})
    return {
        name: Code(name, "", groups.get(name, ""), name in points, _text(entry.get("key", "")))
        for name, entry in by_name.items()
    }


def _groups(states: dict[str, Json]) -> dict[str, str]:
    """Behaviours that the exclusion matrix links are one group, named after their category if they share one.

    Most projects leave the matrix empty, which says nothing. Nor does a category say what can happen at once.
    """
    linked = {name: {name} for name in states}
    for name, entry in states.items():
        for other in entry.get("excluded", "").split(","):
            if other in linked and linked[other] is not linked[name]:
                merged = linked[name] | linked[other]
                linked |= dict.fromkeys(merged, merged)
    members = sorted({id(each): sorted(each) for each in linked.values()}.values(), key=lambda each: (-len(each), each))
    groups: dict[str, str] = {}
    for names in members if len(members) < len(states) else []:
        categories = {_text(states[name].get("category", "")) for name in names}
        shared = categories.pop() if len(categories) == 1 else ""
        groups |= dict.fromkeys(names, names[0] if shared in groups.values() else shared)
    return groups


def _observation(
    name: str, stored: Json, codes: dict[str, Code], subjects: Spellings, undefined: set[str]
) -> Observation:
    offset = _seconds(stored.get("time offset") or 0)  # BORIS adds it to each event as that is coded
    observation = Observation(name, _players(name, stored, offset))
    if stored.get("type") == "IMAGES":
        observation.doubt = "it is of still images"
        return observation
    first, last = map(_seconds, stored.get("observation time interval") or (0, 0))
    if first or last:
        observation.interval = first + offset, last + offset if last else math.inf
    edges, names = [], Spellings(codes)
    for time, subject, behaviour, modifiers, comment, *_ in stored["events"]:
        if names[behaviour] not in codes:
            undefined.add(_text(behaviour))
            continue
        code, at = codes[names[behaviour]]._replace(subject=subjects[subject]), _seconds(time)
        edges.append((Event(code, at, at, modifiers_in([modifiers]), comment.startswith(MACHINE_COMMENT)), None))
    pair(observation, edges)
    return observation


def _players(name: str, stored: Json, offset: float) -> list[list[Medium]]:
    files, about = stored.get("file") or {}, stored.get("media_info") or {}
    if isinstance(files, list):  # before format 1, with one file for each player
        files = {str(number): [file] for number, file in enumerate(files, 1)}
    delays = {"2": stored.get("time offset second player", 0), **about.get("offset", {})}
    created = about.get("media_creation_time", {}) if stored.get("media_creation_date_as_offset") else {}

    def medium(player: str, file: str) -> Medium:
        length = _seconds(about.get("length", {}).get(file) or 0) or None
        delay = _seconds(delays.get(player) or 0) if player != "1" else 0  # the first player keeps the clock
        return Medium((_text(file),), length, offset + delay + _seconds(created.get(file, 0)))

    players = [[medium(player, file) for file in own] for player, own in sorted(files.items()) if own]
    return players or [[Medium((), None, offset)]]


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _seconds(value: Any) -> float:
    if not abs(seconds := float(value)) < 1e12:
        raise ValueError
    return seconds


def write(bouts: Bouts, path: Path) -> None:
    now = datetime.now().astimezone().replace(tzinfo=None).isoformat(timespec="seconds")
    entries = _entries(bouts)
    points = {entry["code"] for entry in entries if entry["type"] == "Point event"}
    subjects = sorted({each.subject for each in bouts.behaviours.values()} - {""})
    categories = sorted({entry["category"] for entry in entries} - {""})
    project = {
        "time_format": "hh:mm:ss",
        "project_date": now,
        "project_name": bouts.title,
        "project_description": "",
        "project_format_version": "7.0",
        "subjects_conf": _numbered({"key": "", "name": name, "description": ""} for name in subjects),
        "behaviors_conf": _numbered(entries),
        "observations": {take.name: _stored(take, points, now) for take in bouts.takes},
        "behavioral_categories": categories,
        "behavioral_categories_config": _numbered({"name": name} for name in categories),
        "independent_variables": {},
        "coding_map": {},
        "behaviors_coding_map": [],
        "converters": {},
    }
    path.write_text(json.dumps(project), encoding="ascii")  # BORIS reads it in the computer's own code page


def _entries(bouts: Bouts) -> list[Json]:
    """BORIS has one ethogram for all subjects."""
    alike, excluded = defaultdict(list), defaultdict[str, set[str]](set)
    for behaviour in bouts.behaviours.values():
        alike[behaviour.name].append(behaviour)
    for group in bouts.groups:
        names = {bouts.behaviours[label].name for label in group.labels if label in bouts.behaviours}
        for name in names:
            excluded[name] |= names - {name}
    return [
        {
            "type": "Point event" if all(each.point for each in own) else "State event",
            "key": max(each.key for each in own),
            "code": name,
            "description": "",
            "color": "",
            "category": own[0].group,
            "modifiers": {},
            "excluded": ",".join(sorted(excluded[name])),
            "coding map": "",
        }
        for name, own in sorted(alike.items())
    ]


def _stored(take: Take, points: set[str], now: str) -> Json:
    file, track = str(take.video.path), take.video.track
    edges = [
        ([time / 1000, bout.behaviour.subject, bout.behaviour.name, "", bout.comment], starts)
        for bout in take.bouts
        for time, starts in [(bout.start, True), (bout.end, False)][: 1 if bout.behaviour.name in points else 2]
    ]
    edges.sort(key=lambda edge: (edge[0][:3], edge[1]))  # as BORIS sorts them, with a stop before the next start
    return {
        "file": {str(player): [file] if player == 1 else [] for player in range(1, 9)},
        "type": "MEDIA",
        "date": now,
        "description": "",
        "time offset": 0.0,
        "events": [event for event, _ in edges],
        "observation time interval": [0, 0],
        "independent_variables": {},
        "visualize_spectrogram": False,
        "visualize_waveform": False,
        "close_behaviors_between_videos": False,
        "scan_sampling_time": 0,
        "media_info": {
            "length": {file: take.length / 1000},
            "fps": {file: round(float(track.rate), 3)},
            "hasVideo": {file: True},
            "hasAudio": {file: bool(sound_channels(take.video))},
            "offset": {"1": 0.0},
        },
    }


def _numbered(entries: Iterable[Json]) -> Json:
    return {str(number): entry for number, entry in enumerate(entries)}
