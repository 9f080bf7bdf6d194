"""Importing and exporting a person's coding, and the machine's segments."""

from pathlib import Path

from shotseek.engine.api import changes
from shotseek.engine.api.results import ImportedLabels, Outcome
from shotseek.engine.formats.coding import exporting
from shotseek.engine.formats.coding.importing import plan_import, read_files
from shotseek.engine.formats.coding.placing import ImportOptions
from shotseek.engine.formats.reading.columns import Reading
from shotseek.engine.formats.writing.files import new_file
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.formats.writing.table import write_rows
from shotseek.engine.library.coding import load_coding
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import counted
from shotseek.engine.study.segmentation import Segmentation


def import_labels(
    library: StoredLibrary, path: Path, options: ImportOptions, reading: Reading | None = None
) -> ImportedLabels:
    with (reading := reading or Reading()).explaining():
        file = read_files([path], reading)
    with library.database.as_one():
        planned = plan_import(library.catalogue(), load_coding(library), file, options)
        change = changes.save_coding_changes(library, planned.changes)
    return ImportedLabels(planned.summary, [*planned.left_out, *planned.notes, *planned.hints], _change=change)


def export_segments(
    library: StoredLibrary, segments: Segmentation, path: Path, name: str | None, *, overwrite: bool
) -> Outcome:
    if not isinstance(segments, Segmentation):
        raise TypeError(f"segments are what Library.segment gives, and not a {type(segments).__name__}")
    if (name := exporting.format_name(path, name)) == "csv":
        refuse_library_files(library, [path])
        with new_file(path, overwrite=overwrite) as draft:
            write_rows(draft, segments.table())
        return Outcome(
            f"Exported {counted(len(segments), 'segment')} of {counted(len(segments.videos), 'video')} to {path}."
        )
    found = [each for video in segments.videos for each in segments.shown_in(video)]
    video_ids = [video.id for video in segments.videos]
    done = exporting.export_bouts(
        library, segments.catalogue, segments.coding, found, video_ids, path, name, overwrite=overwrite
    )
    return Outcome(*done)
