"""Topics files: several independent queries, one JSON object a line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.media.text import read_text

_KEYS = ("topic", "like", "unlike", "concept", "said", "text")
_BETWEEN = re.compile(r"(?:[\s,\[\]\x1a]|(?:#|//)[^\r\n]*)*")  # so that an array, or comments, read too
_LINE_END = re.compile(r"\r\n?")


@dataclass(frozen=True)
class Topic:
    name: str | int | None
    like: list[str]
    unlike: list[str]
    concept: str = ""
    said: str = ""
    text: str = ""
    place: str = ""  # where it was written, as the start of a message


def read_topics(path: Path) -> list[Topic]:
    topics: dict[str, Topic] = {}
    for line, entry in _entries(path):
        topic = _topic(entry, f"{path}, line {line}: ")
        if topics.setdefault(str(topic.name), topic) is not topic:
            raise ShotseekError(f"{topic.place}the topic {topic.name} appears twice.")
    if not topics:
        raise ShotseekError(f"{path} has no topics.")
    return list(topics.values())


def _entries(path: Path) -> Iterator[tuple[int, Any]]:
    text = _LINE_END.sub("\n", read_text(path))
    decoder = json.JSONDecoder()
    line, counted_to, position = 1, 0, 0
    while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
        line += text.count("\n", counted_to, gap.end())
        counted_to = gap.end()
        try:
            entry, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise ShotseekError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from error
        except (RecursionError, ValueError) as error:
            raise ShotseekError(f"{path}, line {line}: nested too deeply, or a number is too long.") from error
        yield line, entry


def _topic(entry: Any, place: str) -> Topic:
    if not isinstance(entry, dict):
        raise ShotseekError(f'{place}a topic looks like {{"topic": "dives", "like": ["a.mp4"]}}.')
    fields = {key.strip().lower(): value for key, value in entry.items() if value is not None}
    if unknown := [key for key in fields if key not in _KEYS]:
        raise ShotseekError(f'{place}unknown key "{unknown[0]}". The keys are {", ".join(_KEYS)}.')
    if type(fields.get("topic")) not in (str, int):
        raise ShotseekError(f'{place}"topic" must give the topic a name.')
    like, unlike = (_shots(fields, key, place) for key in ("like", "unlike"))
    concept, said, text = (_words(fields, key, place) for key in ("concept", "said", "text"))
    return Topic(fields["topic"], like, unlike, concept, said, text, place)


def _words(fields: dict[str, Any], key: str, place: str) -> str:
    if type(value := fields.get(key, "")) not in (str, int):
        raise ShotseekError(f'{place}"{key}" must be text.')
    return str(value)


def _shots(fields: dict[str, Any], key: str, place: str) -> list[str]:
    value = fields.get(key, [])
    shots = value if isinstance(value, list) else [value]
    if any(type(shot) not in (str, int) for shot in shots):
        raise ShotseekError(f'{place}"{key}" must be a list of shot ids or names.')
    return [str(shot) for shot in shots]
