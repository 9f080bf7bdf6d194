"""Marks and labels as the tables that `import` reads."""

from collections.abc import Iterator
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import as_item
from shotseek.engine.formats.reading.label_table import ALL_OTHERS, DETAILS
from shotseek.engine.formats.writing.excerpts import one_line
from shotseek.engine.formats.writing.files import new_file
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.formats.writing.table import write_table
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks
from shotseek.engine.library.names import as_url, videos_called
from shotseek.engine.library.records import Track, Video
from shotseek.engine.phrases import counted
from shotseek.engine.timeline import Span


def export_marks(library: StoredLibrary, path: Path, search: int | None = None, *, overwrite: bool = False) -> str:
    if not (marks := load_marks(library, search)):
        raise ShotseekError("The search has no marks to export.")
    catalogue = library.catalogue()
    rows = (
        (
            _span_name(catalogue, span.unboxed) + (f"#xywh={span.box.written}" if span.box else ""),
            "wanted" if mark else "unwanted",
        )
        for span, mark in marks.items()
    )
    refuse_library_files(library, [path])
    with new_file(path, overwrite=overwrite) as draft:
        write_table(draft, ("shot", "mark"), rows)
    return f"Exported {counted(len(marks), 'mark')} to {path}."


def write_labels(catalogue: Catalogue, coding: Coding, path: Path) -> None:
    """An absence leaves its concept empty, so that a reader of the first two columns never takes it for a label."""
    detailed = coding.absences or any(each != Behaviour(label) for label, each in coding.ethogram.items())
    headings = ("shot", "concept", *(DETAILS if detailed else ()))
    write_table(path, headings, (row[: len(headings)] for row in _label_rows(catalogue, coding)))


def _label_rows(catalogue: Catalogue, coding: Coding) -> Iterator[tuple[str, ...]]:
    for span in catalogue.in_order([*coding.labels, *coding.absences]):
        name = _span_name(catalogue, span)
        for label in sorted(coding.labels[span]) or [""] if span in coding.labels else []:
            own = coding.ethogram.get(label)
            details = (own.name, own.subject, own.group, "yes" * own.point, own.key) if own else ("",) * 5
            yield name, as_item(label), *details, ""
        for label in sorted(coding.absences.get(span, ())):
            yield name, *[""] * 6, f'"{ALL_OTHERS}"' if label == ALL_OTHERS else as_item(label) or ALL_OTHERS


def _span_name(catalogue: Catalogue, span: Span) -> str:
    """By file and time, which hold in another library of the same footage, as an id would not."""
    video = catalogue.videos[span.video_id]
    name = catalogue.derived(("shortest name", video.id), lambda: _video_name(catalogue, video))
    if video.track.is_one_frame and not name.isdigit():
        return name
    return f"{name}@{_time(video.track, span.start)}-{_time(video.track, span.end)}"


def _video_name(catalogue: Catalogue, video: Video) -> str:
    """The shortest end of its path that means no other video, as a URL if a table could not hold it as it is."""
    for length in range(1, len(video.path.parts) + 1):
        name = Path(*video.path.parts[-length:]).as_posix()
        if name != one_line(name).strip() or "\\" in name or name.lower().startswith("file:"):
            name = as_url(name)
        if videos_called(catalogue, name) == [video]:
            break
    return name


def _time(track: Track, ticks: int) -> str:
    """With as few digits as give the same tick back, and no fewer than a millisecond needs."""
    texts = (f"{track.seconds(ticks):.{digits}f}" for digits in range(3, 16))
    return next(text for text in texts if track.ticks(float(text)) == ticks).rstrip("0").rstrip(".")
