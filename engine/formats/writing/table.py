"""Results as CSV, for spreadsheets and scripts."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shotseek.engine.formats.cells import as_item, as_text
from shotseek.engine.formats.writing.excerpts import Excerpt, Export
from shotseek.engine.formats.writing.logs import Log, column_headings, logs_of
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.progress import Progress
from shotseek.engine.table import Table, rounded

_HEADINGS = (
    "topic",
    "rank",
    "id",
    "video",
    "start",
    "end",
    "score",
    "timecode_in",
    "timecode_out",
    "opens_at",
    "mark",
    "box",
    "match",
    "note",
    "rating",
    "labelled",  # an import would take "labels" in place of a column of tags that a person adds
    "partly_labelled",
)


def write(export: Export, path: Path, progress: Progress) -> None:
    logs = logs_of(export)
    columns = column_headings(logs, ("shot", *_HEADINGS))
    write_table(path, [*_HEADINGS, *map(as_text, columns.values())], _rows(export, logs, list(columns), progress))


def write_rows(path: Path, table: Table) -> None:
    write_table(path, table.columns, (list(rounded(row).values()) for row in table))


def write_table(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    table = io.StringIO()
    writer = csv.writer(table, delimiter=delimiter)
    writer.writerow(headings)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text = table.getvalue()
    # Excel takes a file for UTF-8 only if it has a byte-order mark, which trips other readers.
    path.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace"))


def _rows(export: Export, logs: list[Log], columns: list[str], progress: Progress) -> Iterator[Sequence[object]]:
    clocks: dict[int, FrameClock] = {}
    for excerpt, log in zip(export.excerpts, logs, strict=True):
        progress.check()
        video, (start, end) = excerpt.video, excerpt.seconds
        clock = clocks.get(video.id) or clocks.setdefault(video.id, FrameClock.of(video.track))
        frames = clock.frames(video.track, excerpt.span.start, excerpt.span.end)
        labels = clock.label(frames.start), clock.label(frames.stop)
        yield (
            excerpt.topic,
            excerpt.rank,
            excerpt.shot_id,
            str(video.path),
            round(start, 6),
            round(end, 6),
            excerpt.score,
            *labels,
            round(start if excerpt.opens_at is None else excerpt.opens_at, 6),
            excerpt.mark,
            excerpt.written_box,
            excerpt.match,
            log.note,
            log.rating or None,
            ", ".join(as_item(label.name) for label in log.labels if label.whole),
            _partial_labels(excerpt, log),
            *(log.columns.get(heading) for heading in columns),
        )


def _partial_labels(excerpt: Excerpt, log: Log) -> str:
    seconds = excerpt.video.track.seconds
    return ", ".join(
        as_item(f"{name}@{seconds(span.start):.3f}-{seconds(span.end):.3f}")
        for name, span, whole in log.labels
        if not whole
    )
