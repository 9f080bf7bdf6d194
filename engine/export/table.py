"""Results as CSV, for spreadsheets and scripts."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from shotseek.engine.exchange.cells import as_text
from shotseek.engine.export.hits import Job
from shotseek.engine.export.timecodes import FrameClock
from shotseek.engine.progress import Progress

_HEADINGS = ("topic", "rank", "id", "video", "start", "end", "score", "timecode_in", "timecode_out")


def write(job: Job, path: Path, progress: Progress) -> None:
    write_table(path, _HEADINGS, _rows(job, progress))


def write_table(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(headings)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text = table.getvalue()
    # Excel takes a file for UTF-8 only if it has a byte-order mark, which trips other readers.
    path.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig", "backslashreplace"))


def _rows(job: Job, progress: Progress) -> Iterator[Sequence[object]]:
    clocks: dict[int, FrameClock] = {}
    for hit in job.hits:
        progress.check()
        video, (start, end) = hit.video, hit.seconds
        clock = clocks.get(video.id) or clocks.setdefault(video.id, FrameClock.of(video.track))
        frames = clock.frames(video.track, hit.span.start, hit.span.end)
        labels = clock.label(frames.start), clock.label(frames.stop)
        yield hit.topic, hit.rank, hit.shot_id, str(video.path), round(start, 6), round(end, 6), hit.score, *labels
