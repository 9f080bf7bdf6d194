"""Marks and labels as the tables that `import` reads."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import as_item
from shotseek.engine.formats.writing.excerpts import Excerpt, one_line
from shotseek.engine.formats.writing.files import new_file
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.formats.writing.table import write_table
from shotseek.engine.formats.writing.timecodes import is_one_frame
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks
from shotseek.engine.library.names import find_video
from shotseek.engine.library.records import Track, Video
from shotseek.engine.phrases import counted
from shotseek.engine.timeline import Span


def export_marks(library: StoredLibrary, path: Path, search: int | None = None, *, overwrite: bool = False) -> str:
    if not (marks := load_marks(library, search)):
        raise ShotseekError("The search has no marks to export.")
    rows = [(span, "wanted" if mark else "unwanted") for span, mark in marks.items()]
    _write(library, path, "mark", rows, overwrite)
    return f"Exported {counted(len(marks), 'mark')} to {path}."


def export_labels(library: StoredLibrary, path: Path, *, overwrite: bool = False) -> str:
    if not (labels := load_labels(library)):
        raise ShotseekError("The library has no labels to export.")
    rows = [
        (span, as_item(name))
        for span in library.catalogue().in_order(list(labels))
        for name in sorted(labels[span]) or [""]
    ]
    _write(library, path, "concept", rows, overwrite)
    return f"Exported {counted(sum(map(len, labels.values())), 'label')} on {counted(len(labels), 'shot')} to {path}."


def _write(library: StoredLibrary, path: Path, heading: str, rows: Iterable[tuple[Span, str]], overwrite: bool) -> None:
    catalogue = library.catalogue()
    refuse_library_files(library, [path])
    with new_file(path, overwrite=overwrite) as draft:
        write_table(draft, ("shot", heading), ((_span_name(catalogue, span), text) for span, text in rows))


def _span_name(catalogue: Catalogue, span: Span) -> str:
    """By file and time, which hold in another library of the same footage, as an id would not."""
    video = catalogue.videos[span.video_id]
    name = catalogue.derived(("shortest name", video.id), lambda: _video_name(catalogue, video))
    if not name and (excerpt := Excerpt.of(catalogue, span)).whole:
        return str(excerpt.shot_id)
    if name and is_one_frame(video.track) and not name.isdigit():
        return name
    return f"{name or video.path}@{_time(video.track, span.start)}-{_time(video.track, span.end)}"


def _video_name(catalogue: Catalogue, video: Video) -> str:
    """The shortest end of its path that a table can hold and that means no other video. Empty if there is none."""
    for length in range(1, len(video.path.parts) + 1):
        name = Path(*video.path.parts[-length:]).as_posix()
        with suppress(ShotseekError):
            if name == one_line(name).strip() and find_video(catalogue, name) == video:
                return name
    return ""


def _time(track: Track, ticks: int) -> str:
    """With as few digits as give the same tick back, and no fewer than a millisecond needs."""
    texts = (f"{track.seconds(ticks):.{digits}f}" for digits in range(3, 16))
    return next(text for text in texts if track.ticks(float(text)) == ticks).rstrip("0").rstrip(".")
