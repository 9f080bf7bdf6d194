"""A library's files as an archive."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from shotseek.engine.api.arguments import FilePath, Videos, path_of, video_ids_of
from shotseek.engine.api.changes import Step, saved
from shotseek.engine.api.results import Change, ImportedLabels, Outcome
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.catalogues import merged, read_catalogue
from shotseek.engine.formats.reading.columns import Headings, Reading
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.discovery import absolute
from shotseek.engine.library.descriptions import Description, load_descriptions, save_descriptions
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.offline import offline_ids
from shotseek.engine.library.watched import WatchedFolder, forget_watched, load_watched, save_watched
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress
from shotseek.engine.search.conditions import Conditions, listed_conditions
from shotseek.engine.search.filtering import Filter
from shotseek.engine.table import Table


@dataclass(frozen=True, kw_only=True)
class CatalogueOutcome(ImportedLabels):
    unmatched: list[str]  # the file or identifier of each row that describes no video


class LibraryArchive:
    def __init__(self, library: StoredLibrary) -> None:
        self._library = library

    def import_catalogue(
        self, file: FilePath, *, encoding: str | None = None, columns: Headings | None = None
    ) -> CatalogueOutcome:
        """A table with a file or identifier column. Its columns replace those of the same name, and others stay."""
        catalogue = self._library.catalogue()
        with Reading.of(encoding, columns).explaining() as reading:
            table = read_catalogue(path_of(file), catalogue, reading)
        with self._library.database.as_one():
            old = load_descriptions(self._library)
            new = {each: merged(old.get(each, {}), cells) for each, cells in table.descriptions.items()}
            change = self._describe(new)
        if not new:
            summary = "Nothing changed: no row is for a video in this library."
        elif all(old.get(each) == cells for each, cells in new.items()):
            summary = f"Nothing changed: the library already has this for {counted(len(new), 'video')}."
        else:
            headings = ", ".join(next(iter(table.descriptions.values())))
            summary = f"Described {len(new):,} of {counted(len(catalogue.footage), 'video')}, with {headings}."
        return CatalogueOutcome(summary, reading.notes + table.notes, _change=change, unmatched=table.unmatched)

    def remove_catalogue(self, videos: Videos | None = None) -> CatalogueOutcome:
        """What imported catalogues said of these videos or folders, or of all."""
        ids = None if videos is None else video_ids_of(self._library.catalogue(), videos)
        with self._library.database.as_one():
            change = self._describe(gone := dict.fromkeys(load_descriptions(self._library, ids)))
        removed = f"Removed the catalogue's text from {counted(len(gone), 'video')}."
        summary = removed if gone else "Nothing changed: there is no catalogue's text to remove."
        return CatalogueOutcome(summary, _change=change, unmatched=[])

    def notice_for(self, where: Conditions | None) -> str:
        """Why some conditions may leave out more than was meant, as when a label is misspelt. It is usually empty."""
        return Filter.of(self._library, self._library.catalogue(), listed_conditions(where)).notice

    def offline(self, *, progress: Progress | None = None) -> list[Path]:
        """The videos that are out of reach. `Library.relink` finds those that have moved."""
        videos = self._library.catalogue().footage.values()
        missing = offline_ids(videos, progress or Progress())
        return [video.path for video in videos if video.id in missing]

    def watch(self, folder: FilePath, *, whole_files: bool = False, sensitivity: float | None = None) -> Outcome:
        """From now on, `Library.index` with no paths adds what arrives there, cut this way. So does the window."""
        Cutting.asked_for(whole_files, sensitivity)
        path = watchable(folder)
        save_watched(self._library, WatchedFolder(path, whole_files, sensitivity))
        return Outcome(f"Watching {path}.")

    def unwatch(self, folder: FilePath) -> Outcome:
        """Its videos stay. It need not exist any more."""
        if forget_watched(self._library, path := absolute(folder)):
            return Outcome(f"No longer watching {path}.")
        others = [str(each.path) for each in load_watched(self._library)]
        raise ShotseekError(f"{path} is not watched. " + (f"These are:{listed(others)}" if others else "No folder is."))

    def watched(self) -> Table:
        rows = ((str(each.path), each.whole_files, each.sensitivity) for each in load_watched(self._library))
        return Table(("folder", "whole_files", "sensitivity"), rows)

    def _describe(self, changes: Mapping[int, Description | None]) -> Change:
        library = self._library
        return saved(library, Step(partial(load_descriptions, library), partial(save_descriptions, library), changes))


def watchable(folder: FilePath) -> Path:
    if not (path := absolute(folder)).is_dir():
        raise ShotseekError(f"There is no folder at {path}. Only a folder can be watched.")
    return path
