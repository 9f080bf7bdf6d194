"""Moving the segment model between libraries."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shotseek.engine.api import Outcome, Progress, ShotseekError
from shotseek.engine.api.options import MODEL_FORMAT
from shotseek.engine.api.window import models
from shotseek.engine.api.window.coding import Coding
from shotseek.engine.api.wording import clock, counted, listed
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lane import Lane
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.widgets.dialogs import confirm
from shotseek.gui.widgets.file_dialogs import FileDialogs

_SHOWN = 20  # labels


class ModelActions(QObject):
    done = Signal(Outcome)
    refused = Signal(str)

    def __init__(
        self,
        window: QWidget,
        dialogs: FileDialogs,
        lane: Lane,
        library: OpenLibrary,
        coding: OpenCoding,
        exports: ExportActions,
    ) -> None:
        super().__init__(window)
        self._window, self._dialogs, self._lane, self._exports = window, dialogs, lane, exports
        self._library, self._coding = library, coding

    def export(self) -> None:
        if library := self._library.api:

            def write(path: Path, progress: Progress, overwrite: bool) -> Outcome:
                return library.coding.export_model(path, overwrite=overwrite, progress=progress)

            self._exports.ask_where("the Model", library.folder.name, MODEL_FORMAT, write)

    def choose(self) -> None:
        self._dialogs.ask_for_file(
            "Import a Model", f"{MODEL_FORMAT.title} (*{MODEL_FORMAT.suffixes[0]})", self._import
        )

    def _import(self, path: Path) -> None:
        def finish(planned_on: Coding, planned: models.ModelImport) -> None:
            if self._coding.current is not planned_on:  # the person has coded meanwhile
                self._import(path)
                return
            self._coding.change("Import a Model", planned.changes)
            self.done.emit(Outcome(planned.summary, planned.notes))

        if catalogue := self._library.catalogue:
            coding = self._coding.current
            self._lane.submit(lambda _: models.plan_import(catalogue, coding, path), partial(finish, coding))

    def show(self) -> None:
        def ask(description: str) -> None:
            question = f"{description}\n\nIf you remove it, its behaviours and your own coding stay."
            confirm(self._window, question, "&Remove the Model", self._remove)

        if (coding := self._coding.current).model:
            self._lane.submit(lambda _: _described(coding), ask)
        else:
            self.refused.emit("The library has no imported model.")

    def _remove(self) -> None:
        if model := self._coding.current.model:
            self._coding.change("Remove the Model", models.removing_model(self._coding.current))
            self.done.emit(Outcome(f'Removed the model "{model.name}".'))


def _described(coding: Coding) -> str:
    """One that this release cannot use can still be removed."""
    try:
        table = models.model_table(coding)
    except ShotseekError as error:
        return str(error)
    lines = [f"{each['label']}: {counted(each['count'], 'bout')}, {clock(each['seconds'])}" for each in table]
    return f'The imported model "{coding.model.name}" learned from:{listed(lines, _SHOWN)}'
