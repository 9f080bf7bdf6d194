"""What a condition can be about: facts of a file, what a person has said of a span, and a catalogue's columns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.file_facts import FileFacts
from shotseek.engine.library.inventory import Inventory
from shotseek.engine.library.records import Video
from shotseek.engine.library.spelling import heading_key
from shotseek.engine.search import comparisons as kinds
from shotseek.engine.search.comparisons import Kind, Test
from shotseek.engine.search.conditions import Condition

Values = Callable[[Catalogue, Inventory], list[Any]]  # for each of the catalogue's videos; None where not yet read


@dataclass(frozen=True)
class Field:
    name: str  # as it is written in a condition
    heading: str
    kind: Kind
    values: Values | None = None  # None where each span has its own
    needs_facts: bool = False

    def test(self, condition: Condition) -> Test:
        """For the operator without any ! before it."""
        try:
            if condition.operator not in self.kind.operators:
                raise ShotseekError(f"It takes one of {' '.join(self.kind.operators)}.")
            if not condition.value.strip() and condition.operator not in ("=", "!="):
                raise ShotseekError(f"It needs a value after {condition.operator}.")
            return cache(self.kind.test(condition.operator.removeprefix("!"), condition.value))
        except ShotseekError as error:
            raise ShotseekError(f'Cannot use the condition "{condition}". {error}') from None


def _of_video(name: str, heading: str, kind: Kind, read: Callable[[Video], Any]) -> Field:
    def values(catalogue: Catalogue, _: Inventory) -> list[Any]:
        return catalogue.derived(("field", name), lambda: list(map(read, catalogue.videos.values())))

    return Field(name, heading, kind, values)


def _of_facts(name: str, heading: str, kind: Kind, read: Callable[[FileFacts], Any]) -> Field:
    def values(catalogue: Catalogue, inventory: Inventory) -> list[Any]:
        return [None if facts is None else read(facts) for facts in map(inventory.facts.get, catalogue.videos)]

    return Field(name, heading, kind, values, needs_facts=True)


def recorded(video: Video, facts: FileFacts | None) -> str | None:
    """An earlier release kept the day alone."""
    return facts.recorded if facts else video.track.recorded


def _dates(catalogue: Catalogue, inventory: Inventory) -> list[str | None]:
    return [recorded(video, inventory.facts.get(video.id)) for video in catalogue.videos.values()]


NAME = _of_video("name", "Name", kinds.NAME, lambda video: video.path.name)
LABEL = Field("label", "Label", kinds.TEXT)
RATING = Field("rating", "Rating", kinds.STARS)
SECONDS = Field("seconds", "Length", kinds.SECONDS)
FIELDS = {
    heading_key(field.name): field
    for field in (
        NAME,
        _of_video("folder", "Folder", kinds.FOLDER, lambda video: video.path.parent.as_posix()),
        Field("recorded", "Recorded", kinds.DATE, _dates, needs_facts=True),
        _of_facts("camera", "Camera", kinds.CAMERA, lambda facts: facts.camera),
        _of_facts("codec", "Codec", kinds.CODEC, lambda facts: facts.codec),
        _of_video("size", "File size", kinds.SIZE, lambda video: video.source.size),
        _of_video("width", "Width", kinds.PIXELS, lambda video: video.track.width),
        _of_video("height", "Height", kinds.PIXELS, lambda video: video.track.height),
        _of_video("rate", "Frame rate", kinds.RATE, lambda video: float(video.track.rate)),
        _of_facts("sound", "Sound tracks", kinds.COUNT, lambda facts: len(facts.sound)),
        _of_facts("channels", "Sound channels", kinds.COUNT, lambda facts: sum(each.channels for each in facts.sound)),
        _of_video("timecode", "Start timecode", kinds.TIMECODE, lambda video: video.track.timecode or ""),
        _of_facts("reel", "Reel", kinds.TEXT, lambda facts: facts.reel),
        _of_facts("rotation", "Rotation", kinds.COUNT, lambda facts: facts.rotation),
        _of_facts("field_order", "Field order", kinds.TEXT, lambda facts: facts.field_order),
        LABEL,
        RATING,
        SECONDS,
    )
}


def column_name(heading: str, taken: Iterable[str] = FIELDS) -> str:
    """A catalogue's column is told from one of Shotseek's own that has the same name."""
    return f"catalogue {heading}" if heading_key(heading) in map(heading_key, taken) else heading


def known_fields(inventory: Inventory) -> list[Field]:
    """Shotseek's own, then the catalogue's columns."""
    return [*FIELDS.values(), *map(_of_column, inventory.columns)]


def find_field(name: str, inventory: Inventory) -> Field:
    if own := FIELDS.get(key := heading_key(name)):
        return own
    columns = {heading_key(prefix + heading): heading for prefix in ("catalogue ", "") for heading in inventory.columns}
    if key in columns:
        return _of_column(columns[key])
    names = [field.name for field in known_fields(inventory)]
    near = get_close_matches(name, names, n=1, cutoff=0.7)
    hint = f' Did you mean "{near[0]}"?' if near else ""
    raise ShotseekError(f'There is no field called "{name}".{hint} The fields are {", ".join(names)}.')


def checked(text: str) -> Condition:
    """Refuses what is wrong in any library. A field that is not Shotseek's own may be a catalogue's column."""
    condition = Condition.parsed(text)
    if condition.field:
        FIELDS.get(heading_key(condition.field), _of_column(condition.field)).test(condition)
    return condition


def _of_column(heading: str) -> Field:
    def values(catalogue: Catalogue, inventory: Inventory) -> list[str]:
        cells = inventory.columns[heading]
        return [cells.get(video_id, "") for video_id in catalogue.videos]

    return Field(column_name(heading), heading, kinds.CELL, values)
