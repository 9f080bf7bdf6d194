"""What a library holds, as tables. Times are seconds."""

from collections.abc import Iterable
from typing import Any

from shotseek.engine.api.arguments import shot_at
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import Marks
from shotseek.engine.library.records import Video
from shotseek.engine.library.transcripts import load_transcript
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span


def videos(catalogue: Catalogue) -> Table:
    def row(video: Video) -> tuple:
        track = video.track
        return (
            str(video.path),
            len(catalogue.rows_of(video.id)),
            track.seconds(track.duration),
            track.width,
            track.height,
        )

    return Table(("video", "shots", "seconds", "width", "height"), map(row, catalogue.footage.values()))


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
