"""Importing what other programs have written about the footage."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from shotseek.engine.api import Library, Outcome, Progress
from shotseek.engine.api.options import FOOTAGE_SUFFIXES, SEARCH_SUFFIX
from shotseek.engine.api.window.drafts import search_with_id
from shotseek.engine.api.window.footage import Video
from shotseek.gui.state.guests import Guests
from shotseek.gui.state.indexing import Indexing, outcome_of
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.file_dialogs import FileDialogs


class ImportActions:
    def __init__(self, dialogs: FileDialogs, library: OpenLibrary, indexing: Indexing, searches: Searches) -> None:
        self._dialogs, self._library, self._indexing, self._searches = dialogs, library, indexing, searches

    def import_shots(self, video: Video | None) -> None:
        """`video` is the one that the list is for, if the list does not say."""

        def work(path: Path, library: Library, progress: Progress) -> Outcome:
            return outcome_of(library.import_shots(path, video.path if video else None, progress=progress))

        self._import("Import Shot Boundaries", "Shot lists (*.csv *.tsv *.txt *.edl *.otio)", work)

    def import_marks(self) -> None:
        number = self._searches.current.id
        self._import_table(
            "Marks", lambda library, path: search_with_id(library, number).import_marks(path), ends_history=True
        )

    def add_example(self, guests: Guests) -> None:
        kinds = f"Pictures and clips ({' '.join(f'*{suffix}' for suffix in sorted(FOOTAGE_SUFFIXES))})"
        self._dialogs.ask_for_file("Add an Example", kinds, lambda path: guests.add_files([path]))

    def import_transcripts(self) -> None:
        self._import_table("Transcripts", Library.import_transcripts)

    def import_sources(self) -> None:
        self._import_table("Sources", Library.import_sources)

    def import_search(self) -> None:
        def work(path: Path, library: Library, progress: Progress) -> Outcome:
            imported = library.import_search(path, progress=progress)
            imported.search.make_current()
            return imported

        turn = partial(self._searches.reload, turning=True)
        self._import("Import a Search", f"Saved searches (*{SEARCH_SUFFIX})", work, turn)

    def import_subtitles(self, video: Video | None) -> None:
        """Without a video, they go to the one that the file is named after."""

        def work(path: Path, library: Library, _: Progress) -> Outcome:
            return library.import_subtitles(path, video.path if video else None)

        title = f"Import Subtitles for {video.path.name}" if video else "Import Subtitles"
        self._import(title, "Subtitles (*.srt *.vtt *.ass *.ssa)", work)

    def _import_table(
        self, title: str, read: Callable[[Library, Path], Outcome], *, ends_history: bool = False
    ) -> None:
        """The history must end where an undo would take the imported rows with it."""
        then = self._library.history.clear if ends_history else lambda: None
        self._import(
            f"Import {title}", "Tables (*.csv *.tsv *.txt)", lambda path, library, _: read(library, path), then
        )

    def _import(
        self,
        title: str,
        kinds: str,
        work: Callable[[Path, Library, Progress], Outcome],
        then: Callable[[], object] = lambda: None,
    ) -> None:
        self._dialogs.ask_for_file(title, kinds, lambda path: self._indexing.submit(partial(work, path), then))
