"""The files' facts, the catalogue's text, conditions on both, and what is offline or has just arrived.

`inventory_of`, `offline_ids` and a watcher's `look` read the disk. The rest is pure, and takes the window's snapshots.

    inventory = inventory_of(library)
    passing = Filter(catalogue, inventory, labels, ratings, settings.where)  # ShotseekError for an unknown field
    passing.shots, passing.spans(array), passing.video_ids, passing.notice

`checked(text)` parses a condition, and refuses a wrong operator or value in words for the person. A form writes one
as `str(Condition(field.name, operator, value))`, or as `str(Condition.of_words(text))`.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from shotseek.engine.api.library import Library
from shotseek.engine.api.listings import rate_text, size_text, sound_text
from shotseek.engine.indexing.watching import SETTLING_SECONDS, Watcher
from shotseek.engine.library import offline
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.file_facts import FileFacts
from shotseek.engine.library.inventory import Inventory
from shotseek.engine.library.ratings import MOST_STARS
from shotseek.engine.library.records import Video
from shotseek.engine.library.spelling import natural_key
from shotseek.engine.progress import Progress
from shotseek.engine.search import comparisons
from shotseek.engine.search.conditions import Condition
from shotseek.engine.search.fields import LABEL, NAME, RATING, Field, checked, known_fields, recorded
from shotseek.engine.search.filtering import Filter, having_words, stars_of
from shotseek.engine.search.video_order import in_order, sort_keys
from shotseek.engine.timeline import clock

__all__ = [
    "SORTS",
    "Condition",
    "FieldChoices",
    "Filter",
    "Inventory",
    "Watcher",
    "checked",
    "details",
    "field_choices",
    "in_order",
    "inventory_of",
    "lacks_facts",
    "natural_key",
    "offline_ids",
    "sort_keys",
    "stars_of",
    "videos_found",
    "watcher_of",
]

# For a menu: the heading of each usual `column` of `sort_keys`, which takes any other field too.
SORTS = {"name": "Name", "recorded": "Date", "seconds": "Length", "size": "Size", "camera": "Camera"}
_MOST_VALUES = 200


@dataclass(frozen=True)
class FieldChoices:
    name: str  # for a `Condition`
    heading: str
    operators: tuple[str, ...]
    values: tuple[str, ...]  # to suggest, in natural order: the commonest, where there are very many


def inventory_of(library: Library) -> Inventory:
    """Load it again when the catalogue changes, and after a catalogue's table is imported or that is undone."""
    inventory = Inventory.of(library._stored)
    _ = inventory.columns, inventory.words  # worked out here, and not on the GUI thread
    return inventory


def lacks_facts(catalogue: Catalogue) -> bool:
    """If so, `Library.catch_up` reads those of the files in reach. That part of it needs no turn as the writer."""
    return bool(catalogue.lacking_facts)


def offline_ids(catalogue: Catalogue, progress: Progress) -> frozenset[int]:
    """The footage with no file at its path."""
    return offline.offline_ids(catalogue.footage.values(), progress)


def watcher_of(library: Library, settling_seconds: float = SETTLING_SECONDS) -> Watcher:
    """Keep it, and give what each `look` finds to `Library.index`, which cuts new files as their folder says."""
    return Watcher(library._stored, settling_seconds)


def videos_found(catalogue: Catalogue, inventory: Inventory, text: str) -> list[int]:
    """The footage that has every word in its name or its description, in order. Any text will do; blank finds all."""
    having = having_words(catalogue, inventory, text).tolist()
    return [video_id for video_id, found in zip(catalogue.footage, having, strict=False) if found]


def details(video: Video, inventory: Inventory) -> list[tuple[str, str]]:
    """Headings and plain text: the file's facts, then the catalogue's columns. What is not known is left out."""
    track, read = video.track, inventory.facts.get(video.id)
    facts, moves = read or FileFacts(), not track.is_one_frame
    stored = (facts.stored_width, facts.stored_height)
    turns = [f"{facts.rotation}° clockwise"] * bool(facts.rotation) + ["mirrored"] * facts.mirrored
    pairs = {
        "Name": video.path.name,
        "Folder": str(video.path.parent),
        "Recorded": recorded(video, read),
        "Camera": facts.camera,
        "Length": moves and clock(track.seconds(track.duration)),
        "Start timecode": track.timecode,
        "Reel": facts.reel,
        "Picture size": f"{track.width}×{track.height}",
        "Stored size": read and stored != (track.width, track.height) and "{}×{}".format(*stored),
        "Pixel aspect": facts.pixel_aspect != 1 and "{}:{}".format(*facts.pixel_aspect.as_integer_ratio()),
        "Rotation": ", ".join(turns),
        "Frame rate": moves and f"{rate_text(float(track.rate))} fps",
        "Field order": moves and facts.field_order,
        "Codec": facts.codec,
        "Sound": moves and read and (sound_text(facts) or "none"),
        "File size": size_text(video.source.size),
    }
    cells = inventory.descriptions.get(video.id, {})
    return [(heading, text) for heading, text in (*pairs.items(), *cells.items()) if text and isinstance(text, str)]


def field_choices(catalogue: Catalogue, inventory: Inventory, labels: Iterable[str] = ()) -> list[FieldChoices]:
    """Every field that a condition may name. It reads every value, so call it in the background."""

    def values(field: Field) -> Iterable[str]:
        if field is LABEL:
            return labels
        if field is RATING:
            return map(str, range(MOST_STARS + 1))
        if not field.values or field is NAME or field.kind in (comparisons.SIZE, comparisons.TIMECODE):
            return ()
        own = [each for each in field.values(catalogue, inventory)[: len(catalogue.footage)] if each not in (None, "")]
        if field.kind is comparisons.DATE:
            return (each[: len("YYYY-MM-DD")] for each in own)
        return map(rate_text if field.kind is comparisons.RATE else str, own)

    def commonest(field: Field) -> tuple[str, ...]:
        return tuple(sorted((text for text, _ in Counter(values(field)).most_common(_MOST_VALUES)), key=natural_key))

    return [
        FieldChoices(each.name, each.heading, each.kind.operators, commonest(each)) for each in known_fields(inventory)
    ]
