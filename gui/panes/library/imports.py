"""Importing what other programs have written about the footage."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from shotseek.engine.api import Library, Outcome, Progress
from shotseek.engine.api.options import FOOTAGE_SUFFIXES, SEARCH_SUFFIX
from shotseek.engine.api.window.drafts import search_with_id
from shotseek.engine.api.window.footage import Video
from shotseek.engine.api.window.text_files import TextChoices, check_for
from shotseek.gui.panes.exchange.table_dialog import ask_how_to_read
from shotseek.gui.state.archive import Archive
from shotseek.gui.state.guests import Guests
from shotseek.gui.state.indexing import Indexing, outcome_of
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.file_dialogs import FileDialogs

_TABLES = "Tables (*.csv *.tsv *.txt)"

Work = Callable[[Path, TextChoices, Library, Progress], Outcome]


class ImportActions:
    def __init__(
        self,
        window: QWidget,
        dialogs: FileDialogs,
        lanes: Lanes,
        library: OpenLibrary,
        indexing: Indexing,
        searches: Searches,
    ) -> None:
        self._dialogs, self._library, self._indexing, self._searches = dialogs, library, indexing, searches
        self._window, self._lane = window, lanes.add()
        library.leaving.connect(self._lane.withdraw)

    def import_shots(self, video: Video | None) -> None:
        """`video` is the one that the list is for, if the list does not say."""

        def work(path: Path, how: TextChoices, library: Library, progress: Progress) -> Outcome:
            name = video.path if video else None
            return outcome_of(library.import_shots(path, name, progress=progress, **how._asdict()))

        kinds = "Shot lists (*.csv *.tsv *.txt *.edl *.otio)"
        self._ask("shots", "Import Shot Boundaries", kinds, partial(self._submit, work), video)

    def import_marks(self) -> None:
        """The history must end, since an undo would take the imported rows with it."""
        number = self._searches.current.id

        def work(path: Path, how: TextChoices, library: Library, _: Progress) -> Outcome:
            return search_with_id(library, number).import_marks(path, **how._asdict())

        self._ask("marks", "Import Marks", _TABLES, partial(self._submit, work, then=self._library.history.clear))

    def import_catalogue(self, archive: Archive) -> None:
        self._ask("catalogue", "Import a Catalogue", _TABLES, archive.import_catalogue)

    def add_example(self, guests: Guests) -> None:
        kinds = f"Pictures and clips ({' '.join(f'*{suffix}' for suffix in sorted(FOOTAGE_SUFFIXES))})"
        self._dialogs.ask_for_file("Add an Example", kinds, lambda path: guests.add_files([path]))

    def import_transcripts(self) -> None:
        self._import_table("transcripts", Library.import_transcripts)

    def import_sources(self) -> None:
        self._import_table("sources", Library.import_sources)

    def import_search(self) -> None:
        def work(path: Path, library: Library, progress: Progress) -> Outcome:
            imported = library.import_search(path, progress=progress)
            imported.search.make_current()
            return imported

        turn = partial(self._searches.reload, turning=True)
        kinds = f"Saved searches (*{SEARCH_SUFFIX})"
        self._dialogs.ask_for_file(
            "Import a Search", kinds, lambda path: self._indexing.submit(partial(work, path), turn)
        )

    def import_subtitles(self, video: Video | None) -> None:
        """Without a video, they go to the one that the file is named after."""

        def work(path: Path, how: TextChoices, library: Library, _: Progress) -> Outcome:
            return library.import_subtitles(path, video.path if video else None, encoding=how.encoding)

        title = f"Import Subtitles for {video.path.name}" if video else "Import Subtitles"
        self._ask("subtitles", title, "Subtitles (*.srt *.vtt *.ass *.ssa)", partial(self._submit, work))

    def _import_table(self, kind: str, read: Callable[..., Outcome]) -> None:
        def work(path: Path, how: TextChoices, library: Library, _: Progress) -> Outcome:
            return read(library, path, **how._asdict())

        self._ask(kind, f"Import {kind.capitalize()}", _TABLES, partial(self._submit, work))

    def _ask(
        self, kind: str, title: str, kinds: str, then: Callable[[Path, TextChoices], object], video: Video | None = None
    ) -> None:
        def look(path: Path) -> None:
            if catalogue := self._library.catalogue:
                check = check_for(kind, catalogue, [path], video)
                ask_how_to_read(self._window, self._lane, f"Import {path.name}", check, partial(then, path))

        self._dialogs.ask_for_file(title, kinds, look)

    def _submit(self, work: Work, path: Path, how: TextChoices, then: Callable[[], object] = lambda: None) -> None:
        self._indexing.submit(partial(work, path, how), then)
