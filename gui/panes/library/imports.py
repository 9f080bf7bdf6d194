"""Importing what other programs have written about the footage."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from shotseek.engine.formats.reading.annotations import TABLES, import_subtitles
from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.formats.searches import SUFFIX, import_search
from shotseek.engine.indexing.indexer import import_cuts
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Video
from shotseek.engine.library.searches import turn_to_search
from shotseek.engine.progress import Progress
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.file_dialogs import FileDialogs


class ImportActions:
    def __init__(self, dialogs: FileDialogs, library: OpenLibrary, indexing: Indexing, searches: Searches) -> None:
        self._dialogs, self._library, self._indexing, self._searches = dialogs, library, indexing, searches

    def import_shots(self, video: Video | None) -> None:
        """`video` is the one that the list is for, if the list does not say."""

        def work(path: Path, library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            cuts = read_shot_list(path, library.catalogue(), str(video.path) if video else None)
            import_cuts(library, cuts, progress, report)

        self._import("Import Shot Boundaries", "Shot lists (*.csv *.tsv *.txt *.edl *.otio)", work)

    def import_table(self, kind: str) -> None:
        def work(path: Path, library: StoredLibrary, _: Progress, report: IndexReport) -> None:
            report.outcome = TABLES[kind](library, path)

        def forget_history(_: object) -> None:
            if kind in ("labels", "marks"):  # or an undo would take the imported ones with it
                self._library.history.clear()

        self._import(f"Import {kind.title()}", "Tables (*.csv *.tsv *.txt)", work, forget_history)

    def import_search(self) -> None:
        def work(path: Path, library: StoredLibrary, progress: Progress, report: IndexReport) -> None:
            search, report.outcome = import_search(library, path, progress)
            turn_to_search(library, search.id)

        self._import(
            "Import a Search", f"Saved searches (*{SUFFIX})", work, lambda _: self._searches.reload(turning=True)
        )

    def import_subtitles(self, video: Video | None) -> None:
        """Without a video, they go to the one that the file is named after."""

        def work(path: Path, library: StoredLibrary, _: Progress, report: IndexReport) -> None:
            report.outcome = import_subtitles(library, path, str(video.path) if video else None)

        title = f"Import Subtitles for {video.path.name}" if video else "Import Subtitles"
        self._import(title, "Subtitles (*.srt *.vtt *.ass *.ssa)", work)

    def _import(
        self,
        title: str,
        kinds: str,
        work: Callable[[Path, StoredLibrary, Progress, IndexReport], None],
        then: Callable[[None], object] = lambda _: None,
    ) -> None:
        self._dialogs.ask_for_file(title, kinds, lambda path: self._indexing.submit(partial(work, path), then))
