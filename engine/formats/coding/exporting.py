"""Exporting coding, and the machine's segments with it."""

from collections.abc import Collection, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.coding import boris_project, boris_table, elan
from shotseek.engine.formats.coding.bouts import Bouts
from shotseek.engine.formats.writing.annotations import write_labels
from shotseek.engine.formats.writing.files import folder_for_files, new_file, new_files
from shotseek.engine.formats.writing.naming import paths_for
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding, load_coding
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import counted
from shotseek.engine.segmenting.segments import LabelledSpan

Exported = tuple[str, list[str]]  # what was done, and notes


@dataclass(frozen=True)
class CodingFormat:
    title: str
    suffixes: tuple[str, ...]  # the usual one first
    purpose: str
    split: bool = False  # it has a file for each video


CODING_FORMATS = {
    "csv": CodingFormat("Table of labels", (".csv",), "All of your own coding, to import into another library."),
    "boris": CodingFormat("BORIS project", (".boris",), "An observation for each video, with the ethogram."),
    "aggregated": CodingFormat("BORIS aggregated events", (".csv", ".tsv"), "One row a bout, in BORIS's columns."),
    "elan": CodingFormat("ELAN", (".eaf",), "A folder with one file a video, and a tier for each group.", split=True),
}


def export_labels(library: StoredLibrary, path: Path, name: str | None = None, *, overwrite: bool = False) -> Exported:
    name, catalogue, coding = format_name(path, name), library.catalogue(), load_coding(library)
    if not coding.labels and not coding.absences:
        raise ShotseekError("The library has no labels to export.")
    if name != "csv":
        segments = [LabelledSpan(span, label) for span, labels in coding.labels.pairs() for label in labels]
        videos = [video_id for video_id in coding.absences.by_video if coding.fully_coded(video_id)]
        return export_bouts(library, catalogue, coding, segments, videos, path, name, overwrite=overwrite)
    refuse_library_files(library, [path])
    with new_file(path, overwrite=overwrite) as draft:
        write_labels(catalogue, coding, draft)
    labels = [label for _, own in coding.labels.pairs() for label in own]
    unused = [coding.ethogram[label].title for label in sorted(set(coding.ethogram) - set(labels))]
    notes = [f"Behaviours that were never coded have no row: {', '.join(unused)[:200]}."] if unused else []
    return f"Exported {counted(len(labels), 'label')} on {counted(len(coding.labels), 'shot')} to {path}.", notes


def export_bouts(
    library: StoredLibrary,
    catalogue: Catalogue,
    coding: Coding,
    segments: Collection[LabelledSpan],
    video_ids: Iterable[int],
    path: Path,
    name: str,
    *,
    overwrite: bool = False,
) -> Exported:
    """For BORIS or ELAN. `video_ids` are listed even if nothing happens in them."""
    if not segments:
        raise ShotseekError("There are no labels or segments to export.")
    bouts, place = Bouts.of(library.folder.name, catalogue, coding, segments, video_ids), str(path)
    if name == "elan":
        place = _write_documents(library, bouts, path, overwrite)
    else:
        refuse_library_files(library, [path])
        with new_file(path, overwrite=overwrite) as draft:
            if name == "boris":
                boris_project.write(bouts, draft)
            else:
                boris_table.write(bouts, draft, "\t" if path.suffix.lower() == ".tsv" else ",")
    sure = [bout.confidence is None for take in bouts.takes for bout in take.bouts]
    whose = f" ({sum(sure):,} yours, {len(sure) - sum(sure):,} the machine's)" * (not all(sure))
    notes = (
        ["This format cannot say what is fully coded or rejected. A table of labels can."] if coding.absences else []
    )
    return f"Exported {counted(len(sure), 'event')}{whose} of {counted(len(bouts.takes), 'video')} to {place}.", notes


def _write_documents(library: StoredLibrary, bouts: Bouts, path: Path, overwrite: bool) -> str:
    folder, paths = paths_for(path, [take.name for take in bouts.takes], CODING_FORMATS["elan"].suffixes)
    refuse_library_files(library, paths)
    with folder_for_files(folder) if folder else nullcontext(), new_files(paths, overwrite=overwrite) as drafts:
        for take, draft in zip(bouts.takes, drafts, strict=True):
            elan.write(bouts, take, draft)
    return f"{counted(len(paths), 'file')} in {folder}" if folder else str(path)


def format_name(path: Path, name: str | None) -> str:
    if name is None:
        return {".boris": "boris", ".eaf": "elan"}.get(path.suffix.lower(), "csv")
    if name not in CODING_FORMATS:
        raise ShotseekError(f"Labels cannot be exported as {name}. The formats are {', '.join(CODING_FORMATS)}.")
    return name
