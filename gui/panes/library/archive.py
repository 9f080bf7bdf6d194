"""Looking after the archive: offline footage, watched folders, and files that were passed over."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QWidget

from shotseek.engine.api import Library, Outcome, Progress
from shotseek.engine.api.wording import counted
from shotseek.gui.panes.library.cuttings import CuttingGroup
from shotseek.gui.state.browsing import Browsing
from shotseek.gui.state.indexing import Indexing
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.offline import Offline
from shotseek.gui.state.watching import Watching
from shotseek.gui.widgets.buttons import command_button
from shotseek.gui.widgets.dialogs import ask_for_choice
from shotseek.gui.widgets.file_dialogs import FileDialogs
from shotseek.gui.widgets.labels import ElidedLabel

_MOST_LISTED = 5000


class OfflineBar(QFrame):
    """It is there for as long as any footage is offline, or until it is dismissed."""

    def __init__(
        self, library: OpenLibrary, offline: Offline, browsing: Browsing, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._library, self._offline, self._browsing = library, offline, browsing
        self.setObjectName("notice")
        self.message = ElidedLabel()
        self.only, dismiss = QToolButton(), QToolButton()
        self.only.setCheckable(True)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 4, 10, 4)
        row.addWidget(self.message, 1)
        row.addWidget(command_button(actions["relink"], "Relink…", "small"))
        for button, text in ((self.only, "Show Them"), (dismiss, "Dismiss")):
            button.setText(text)
            button.setObjectName("small")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            row.addWidget(button)
        self.only.toggled.connect(lambda on: browsing.look(only_offline=on))
        dismiss.clicked.connect(self._dismiss)
        offline.changed.connect(self._show)
        self.hide()

    def _dismiss(self) -> None:
        self.only.setChecked(False)
        self.hide()

    def _show(self) -> None:
        count = len(self._offline.ids)
        verb, pronoun = ("is", "it") if count == 1 else ("are", "they")
        self.message.setText(f"{counted(count, 'video')} {verb} offline, so {pronoun} can be searched but not played.")
        if count:
            self.show()
        else:
            self._dismiss()


class ArchiveActions(QObject):
    reported = Signal(Outcome)
    refused = Signal(str)

    def __init__(
        self,
        window: QWidget,
        dialogs: FileDialogs,
        indexing: Indexing,
        watching: Watching,
        cuttings: CuttingGroup,
    ) -> None:
        super().__init__(window)
        self._window, self._dialogs, self._cuttings = window, dialogs, cuttings
        self._indexing, self._watching = indexing, watching

    def relink(self) -> None:
        def work(folder: Path, library: Library, progress: Progress) -> Outcome:
            report = library.relink(folder, progress=progress)
            if not report.relinked:
                return Outcome(
                    f"None of the offline videos is in {folder}.", ["Files are known by content, not by name."]
                )
            left = f" {len(report.missing):,} still offline." if report.missing else ""
            return Outcome(f"Relinked {counted(len(report.relinked), 'video')}.{left}")

        self._dialogs.ask_for_folder(
            "Where Is the Footage Now?", lambda folder: self._indexing.submit(partial(work, folder))
        )

    def watch(self) -> None:
        cutting = self._cuttings.chosen
        watch = partial(self._watching.watch, whole_files=cutting.whole_files, sensitivity=cutting.sensitivity)
        self._dialogs.ask_for_folder("Add a Folder, and Watch It for More", watch)

    def unwatch(self) -> None:
        if folders := {str(each): each for each in self._watching.folders}:
            question = "Stop watching this folder. Its videos stay in the library."
            ask_for_choice(self._window, "Watched Folders", question, folders, self._watching.unwatch)
        else:
            self.refused.emit("No folder is being watched.")

    def list_passed_over(self) -> None:
        passed = list(self._indexing.passed_over.items())
        lines = [f"{path}: {cause}" for path, cause in passed[:_MOST_LISTED]]
        more = [f"and {len(passed) - len(lines):,} more"] * (len(passed) > len(lines))
        summary = f"{counted(len(passed), 'file')} passed over in the footage added since the library was opened."
        self.reported.emit(Outcome(summary, lines + more))
