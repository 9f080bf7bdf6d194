"""Topics files: several independent queries, one JSON object a line."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.names import LONGEST_NAME
from shotseek.engine.media.text import Decoding, as_typed, read_text, without_controls
from shotseek.engine.search.query import Query

_TERMS = ("label", "concept", "said", "text")
_KEYS = ("topic", "like", "unlike", *_TERMS)
_BETWEEN = re.compile(r"(?:[\s,\[\]\x1a]|(?:#|//)[^\r\n]*)*")  # so that an array, or comments, read too
_LINE_END = re.compile(r"\r\n?")


TopicName = str | int | None  # None for a query that stands alone


class Topics(dict[TopicName, Query]):
    """Queries by name."""

    def __init__(self, queries: Mapping[TopicName, Query] | None = None) -> None:
        super().__init__(queries or {})
        self.places: dict[TopicName, str] = {}  # where each was written, as the start of a message
        self.notes: list[str] = []  # of how their file was read

    @classmethod
    def of(cls, queries: Query | Mapping[TopicName, Query]) -> "Topics":
        return (
            queries if isinstance(queries, Topics) else cls({None: queries} if isinstance(queries, Query) else queries)
        )


def read_topics(path: Path, query_of: Callable[..., Query], decoding: Decoding | None = None) -> Topics:
    """`query_of` is given each topic's `like` and `unlike` as shots' names, and its terms as keywords."""
    topics, seen = Topics(), set()
    topics.notes = (decoding := decoding or Decoding()).notes
    for line, entry in _entries(path, decoding):
        place = f"{path}, line {line}: "
        try:
            fields = _fields(entry)
            if str(name := fields["topic"]) in seen:
                raise ShotseekError(f"the topic {name} appears twice.")
            terms = {key: _words(fields, key) for key in _TERMS}
            topics[name] = query_of(_shots(fields, "like"), _shots(fields, "unlike"), **terms)
        except ShotseekError as error:
            raise ShotseekError(f"{place}{error}") from error
        topics.places[name] = place
        seen.add(str(name))
    if not topics:
        raise ShotseekError(f"{path} has no topics.")
    return topics


def _entries(path: Path, decoding: Decoding) -> Iterator[tuple[int, Any]]:
    text = _LINE_END.sub("\n", read_text(path, decoding))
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


def _fields(entry: Any) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise ShotseekError('a topic looks like {"topic": "dives", "like": ["a.mp4"]}.')
    fields = {key.strip().lower(): value for key, value in entry.items() if value is not None}
    if unknown := [key for key in fields if key not in _KEYS]:
        raise ShotseekError(f'unknown key "{unknown[0]}". The keys are {", ".join(_KEYS)}.')
    if type(fields.get("topic")) not in (str, int):
        raise ShotseekError('"topic" must give the topic a name.')
    return fields


def _words(fields: dict[str, Any], key: str) -> str:
    if type(value := fields.get(key, "")) not in (str, int):
        raise ShotseekError(f'"{key}" must be text.')
    return as_typed(without_controls(str(value))).strip()


def _shots(fields: dict[str, Any], key: str) -> list[str]:
    value = fields.get(key, [])
    shots = value if isinstance(value, list) else [value]
    if any(type(shot) not in (str, int) for shot in shots):
        raise ShotseekError(f'"{key}" must be a list of shot ids or names.')
    if any(len(str(shot)) > LONGEST_NAME for shot in shots):
        raise ShotseekError(f"a shot's name can have {LONGEST_NAME:,} characters at most.")
    return [str(shot) for shot in shots]
