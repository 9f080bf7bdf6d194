"""Importing labels of any kind so that it can be undone, and exporting coding to BORIS and ELAN."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from shotseek.engine.api import Outcome, Progress
from shotseek.engine.api.options import CODING_FORMATS
from shotseek.engine.api.window import importing
from shotseek.engine.api.window.coding import Coding
from shotseek.engine.api.window.importing import CodingFile, Import, ImportOptions, TableText
from shotseek.engine.api.window.text_files import TextChoices, check_for
from shotseek.gui.panes.exchange.export_dialog import CodingExportDialog
from shotseek.gui.panes.exchange.import_dialog import ImportDialog
from shotseek.gui.panes.exchange.table_dialog import ask_how_to_read
from shotseek.gui.panes.export.actions import ExportActions
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.widgets.file_dialogs import FileDialogs

_KINDS = f"Labels, BORIS and ELAN ({' '.join(f'*{suffix}' for suffix in importing.SUFFIXES)})"


class ExchangeActions(QObject):
    done = Signal(Outcome)

    def __init__(
        self,
        window: QWidget,
        dialogs: FileDialogs,
        lanes: Lanes,
        library: OpenLibrary,
        coding: OpenCoding,
        exports: ExportActions,
    ) -> None:
        super().__init__(window)
        self._window, self._dialogs, self._exports = window, dialogs, exports
        self._library, self._coding = library, coding
        self._last_export = "boris", False  # the format, and whether the machine's segments went too
        self.lane = lanes.add()
        library.leaving.connect(self.lane.withdraw)

    def import_labels(self) -> None:
        def read(paths: list[Path], choices: TextChoices) -> None:
            self.lane.submit(lambda _: importing.read_files(paths, choices.reading()), self._take_file)

        def ask(paths: list[Path]) -> None:
            if catalogue := self._library.catalogue:
                check = check_for("labels", catalogue, paths)
                ask_how_to_read(self._window, self.lane, f"Import {paths[0].name}", check, partial(read, paths))

        self._dialogs.ask_for_files("Import Labels", _KINDS, ask)

    def _take_file(self, file: CodingFile | TableText) -> None:
        if isinstance(file, TableText):
            self._import(file, ImportOptions())
        elif catalogue := self._library.catalogue:
            dialog = ImportDialog(self._window, file, catalogue)
            dialog.options_changed.connect(partial(self._preview, dialog, file))
            dialog.finished.connect(self.lane.withdraw)
            dialog.finished.connect(lambda accepted: self._import(file, dialog.options) if accepted else None)
            self._preview(dialog, file)
            dialog.open()

    def _preview(self, dialog: ImportDialog, file: CodingFile) -> None:
        if catalogue := self._library.catalogue:
            coding, options = self._coding.current, dialog.options
            self.lane.replace(lambda _: importing.preview(catalogue, coding, file, options), dialog.show_preview)

    def _import(self, file: CodingFile | TableText, options: ImportOptions) -> None:
        def finish(planned_on: Coding, planned: Import) -> None:
            if self._coding.current is not planned_on:  # the person has coded meanwhile
                self._import(file, options)
                return
            self._coding.change("Import Labels", planned.changes)
            self.done.emit(Outcome(planned.summary, planned.notes if isinstance(file, TableText) else []))

        if catalogue := self._library.catalogue:
            coding = self._coding.current
            self.lane.submit(lambda _: importing.plan_import(catalogue, coding, file, options), partial(finish, coding))

    def export(self) -> None:
        if not (library := self._library.api):
            return
        dialog = CodingExportDialog(self._window, *self._last_export)

        def proceed() -> None:
            self._last_export = name, machine = dialog.format.currentData(), dialog.machine.isChecked()

            def write(path: Path, progress: Progress, overwrite: bool) -> Outcome:
                segments = library.segment(progress=progress) if machine else None
                progress.check()
                progress.report("Exporting")
                if segments is None:
                    return library.export_labels(path, format=name, overwrite=overwrite)
                return library.export_segments(segments, path, format=name, overwrite=overwrite)

            self._exports.ask_where(CODING_FORMATS[name].title, library.folder.name, CODING_FORMATS[name], write)

        dialog.accepted.connect(proceed)
        dialog.open()
