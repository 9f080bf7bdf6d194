"""Naming, deleting and passing on the search that is on show."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shotseek.engine.api import Outcome, Progress, ShotseekError
from shotseek.engine.api.options import FORMATS, SEARCH_SUFFIX
from shotseek.engine.api.window.drafts import search_with_id
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.dialogs import ask_for_name

_FILE = replace(FORMATS["csv"], title="Saved search", suffixes=(SEARCH_SUFFIX,))


class SearchActions(QObject):
    refused = Signal(str)
    told = Signal(str)

    def __init__(self, window: QWidget, library: OpenLibrary, searches: Searches, exports: ExportActions) -> None:
        super().__init__(window)
        self._window, self._library, self._searches, self._exports = window, library, searches, exports

    def rename(self) -> None:
        search, question = self._searches.current, "Searches are saved as you work. Call this one:"
        ask_for_name(self._window, "Name This Search", question, search.name, partial(self._rename, search.id))

    def _rename(self, number: int, name: str) -> None:
        try:
            self._searches.rename(number, name)
        except ShotseekError as error:
            self.refused.emit(str(error))

    def export(self) -> None:
        if library := self._library.api:
            search = self._searches.current

            def write(path: Path, progress: Progress, overwrite: bool) -> Outcome:
                return search_with_id(library, search.id).export(path, overwrite=overwrite, progress=progress)

            self._exports.ask_where("This Search", search.name, _FILE, write)

    def remove(self) -> None:
        search = self._searches.current
        self._searches.remove(search.id)
        self.told.emit(f"Deleted “{search.name}”. Ctrl+Z brings it back.")
