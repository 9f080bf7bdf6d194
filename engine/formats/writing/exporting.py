"""Choosing a format, and the one function that exports in any of them."""

from contextlib import nullcontext
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.excerpts import Export
from shotseek.engine.formats.writing.files import folder_for_files, new_files
from shotseek.engine.formats.writing.naming import paths_for
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.formats.writing.registry import FORMATS, Format
from shotseek.engine.phrases import counted
from shotseek.engine.progress import InnerProgress, Progress

LONGEST_HANDLES = 3600  # seconds


def implied_format(path: Path) -> str | None:
    return next((name for name, each in FORMATS.items() if each.implied and path.suffix.lower() in each.suffixes), None)


def format_for(path: Path, name: str | None = None) -> Format:
    """By its name, or else by the path's suffix."""
    if chosen := FORMATS.get(name or implied_format(path) or ""):
        return chosen
    choices = ", ".join(f"{key} ({each.suffixes[0]})" for key, each in FORMATS.items())
    problem = f"There is no format called {name}" if name else f"The name {path} implies no format, so give --format"
    raise ShotseekError(f"{problem}. The formats are {choices}.")


def check_handles(seconds: float, kind: Format) -> None:
    if not 0 <= seconds <= LONGEST_HANDLES:
        raise ShotseekError(f"Handles must be from 0 to {LONGEST_HANDLES} seconds.")
    if seconds and not kind.handles:
        taking = ", ".join(name for name, each in FORMATS.items() if each.handles)
        raise ShotseekError(f"Handles go with these formats only: {taking}.")


def write_export(export: Export, kind: Format, path: Path, progress: Progress, *, overwrite: bool = False) -> str:
    """Returns what was done, in one line. `export.notes` has the rest."""
    check_handles(export.handles, kind)
    if not export.excerpts:
        raise ShotseekError("There are no shots to export.")
    parts, folder = {path: export}, None
    if kind.split:
        stems = kind.split(export)
        folder, paths = paths_for(path, list(stems), kind.suffixes)
        parts = dict(zip(paths, stems.values(), strict=True))
    if kind.suffix_of:
        parts = {file.with_suffix(kind.suffix_of(part)): part for file, part in parts.items()} if folder else parts
        if not folder and path.suffix.lower() != (suffix := kind.suffix_of(export)):
            raise ShotseekError(f"This copy must be a {suffix} file. Name it so, or name a folder.")
    refuse_library_files(export.library, parts)
    with folder_for_files(folder) if folder else nullcontext(), new_files(list(parts), overwrite=overwrite) as drafts:
        for number, (draft, part) in enumerate(zip(drafts, parts.values(), strict=True)):
            progress.report("Exporting", number / len(parts) if folder else None)
            kind.write(part, draft, _share(progress, number, len(parts)))
        progress.check()
    place = f"{counted(len(parts), 'file')} in {folder}" if folder else path
    return f"Exported {counted(len(export.excerpts), 'shot')} to {place}."


def _share(whole: Progress, number: int, count: int) -> Progress:
    """One file's progress, reported as part of the whole."""
    return InnerProgress(whole, lambda stage, share: whole.report(stage, (number + (share or 0)) / count))
