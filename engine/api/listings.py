"""What a library holds, as tables. Times are seconds."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from shotseek.engine.api.arguments import shot_at
from shotseek.engine.deferring import deferred_imports
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.file_facts import FileFacts
from shotseek.engine.library.inventory import Inventory
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import Marks
from shotseek.engine.library.offline import offline_ids
from shotseek.engine.library.records import Shot, Video
from shotseek.engine.library.transcripts import load_transcript
from shotseek.engine.progress import Progress
from shotseek.engine.search.conditions import Conditions, listed_conditions
from shotseek.engine.search.fields import FIELDS, column_name, recorded
from shotseek.engine.search.filtering import Filter
from shotseek.engine.search.video_order import in_order, sort_keys
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span

with deferred_imports():
    from rich.filesize import decimal

_VIDEO_COLUMNS = (
    *("video", "shots", "seconds", "width", "height", "recorded", "size", "rate", "timecode", "offline"),
    *("camera", "codec", "reel", "sound", "channels", "sound_tracks"),
    *("stored_width", "stored_height", "pixel_aspect", "rotation", "field_order"),
)


def videos(library: StoredLibrary, where: Conditions | None, sort: str | None, *, reverse: bool) -> Table:
    """What is not known is None."""
    catalogue, inventory = library.catalogue(), Inventory.of(library)
    ids = Filter.of(library, catalogue, listed_conditions(where)).video_ids
    keys = {each: place for place, each in enumerate(ids)} if sort is None else sort_keys(catalogue, inventory, sort)
    chosen = [catalogue.videos[each] for each in in_order(ids, keys, descending=reverse)]
    offline = offline_ids(chosen, Progress())

    def row(video: Video) -> tuple:
        track, facts = video.track, inventory.facts.get(video.id)
        return (
            *(str(video.path), len(catalogue.rows_of(video.id)), track.seconds(track.duration)),
            *(track.width, track.height, recorded(video, facts) or None, video.source.size),
            *(float(track.rate), track.timecode, video.id in offline),
            *(_fact_cells(facts) if facts else [None] * len(_fact_cells(FileFacts()))),
            *(cells.get(video.id) or None for cells in inventory.columns.values()),
        )

    described = (column_name(heading, [*FIELDS, *_VIDEO_COLUMNS]) for heading in inventory.columns)
    return Table((*_VIDEO_COLUMNS, *described), map(row, chosen))


def _fact_cells(facts: FileFacts) -> tuple:
    return (
        *(facts.camera or None, facts.codec, facts.reel or None),
        *(len(facts.sound), sum(track.channels for track in facts.sound), sound_text(facts) or None),
        *(facts.stored_width, facts.stored_height, float(facts.pixel_aspect), facts.rotation),
        facts.field_order or None,
    )


def shots(library: StoredLibrary, where: Conditions | None) -> Iterator[Shot]:
    catalogue = library.catalogue()
    passing = Filter.of(library, catalogue, listed_conditions(where)).shots[: catalogue.listed]
    return map(catalogue.shot, passing.nonzero()[0].tolist())


def sound_text(facts: FileFacts) -> str:
    """Such as "aac stereo, 2 × pcm_s24le mono"."""
    layouts = {0: "", 1: "mono", 2: "stereo"}
    tracks = (
        f"{each.codec or 'undecodable'} {layouts.get(each.channels, f'{each.channels} channels')}".strip()
        for each in facts.sound
    )
    runs = ((text, len(list(alike))) for text, alike in groupby(tracks))
    return ", ".join(text if count == 1 else f"{count} × {text}" for text, count in runs)


def rate_text(rate: float) -> str:
    return f"{rate:.5g}"


def size_text(size: int) -> str:
    return decimal(size)


def labels(library: StoredLibrary) -> Table:
    catalogue, found = library.catalogue(), load_labels(library)
    spans = catalogue.in_order(list(filter(catalogue.holds, found)))
    return of_spans(
        catalogue, "concept", ((span, name or None) for span in spans for name in sorted(found[span]) or [""])
    )


def marks(catalogue: Catalogue, found: Marks) -> Table:
    held = {span: mark for span, mark in found.items() if catalogue.holds(span)}
    table, tracks = (
        of_spans(catalogue, "wanted", held.items()),
        (catalogue.videos[span.video_id].track for span in held),
    )
    boxes = (
        span.box.in_pixels(track.width, track.height) if span.box else None
        for span, track in zip(held, tracks, strict=True)
    )
    return Table((*table.columns, "box"), ((*row.values(), box) for row, box in zip(table, boxes, strict=True)))


def transcript(library: StoredLibrary, video: Video) -> Table:
    seconds = video.track.seconds
    rows = ((seconds(cue.start), seconds(cue.end), cue.text) for cue in load_transcript(library, video.id))
    return Table(("start", "end", "text"), rows)


def of_spans(catalogue: Catalogue, column: str, values: Iterable[tuple[Span, Any]]) -> Table:
    shots = ((shot_at(catalogue, span), value) for span, value in values)
    rows = ((shot.id, str(shot.video), shot.start, shot.end, value) for shot, value in shots)
    return Table(("id", "video", "start", "end", column), rows)
