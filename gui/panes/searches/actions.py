"""Naming, deleting and passing on the search that is on show."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from shotseek.engine.formats.searches import SUFFIX, export_search
from shotseek.engine.formats.writing.exporting import FORMATS
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.search.saved import SavedSearch
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.state.session import Session
from shotseek.gui.widgets.dialogs import ask_for_name, confirm

_FILE = replace(FORMATS["csv"], title="Saved search", suffixes=(SUFFIX,))


class SearchActions(QObject):
    def __init__(self, window: QWidget, session: Session, exports: ExportActions) -> None:
        super().__init__(window)
        self._window, self._session, self._exports = window, session, exports

    def rename(self) -> None:
        work, question = self._session.search, "Searches are saved as you work. Call this one:"
        rename = partial(work.rename, work.current.id)
        ask_for_name(self._window, "Name This Search", question, work.current.name, rename, self._session.failed.emit)

    def export(self) -> None:
        if library := self._session.library:
            search = self._session.search.current

            def write(path: Path, progress: Progress, overwrite: bool) -> str:
                saved = SavedSearch(search.name, search.marks, vars(search.subject), search.settings)
                return export_search(library, saved, path, progress, overwrite=overwrite)

            self._exports.ask_where("This Search", search.name, _FILE, write)

    def remove(self) -> None:
        search = self._session.search.current
        if search.marks:
            question = f"Delete “{search.name}”? Its {counted(len(search.marks), 'mark')} will be lost."
            confirm(self._window, question, "Delete", lambda: self._session.search.remove(search.id))
        else:
            self._session.search.remove(search.id)
