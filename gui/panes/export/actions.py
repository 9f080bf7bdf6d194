"""Exporting results, marks and labels: asking where, and writing in the background."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from shotseek.engine.api import Outcome, Progress
from shotseek.engine.api.options import FORMATS, CodingFormat, Format
from shotseek.engine.api.refusals import AlreadyThereError
from shotseek.engine.api.window.answers import Matches
from shotseek.engine.api.window.drafts import search_with_id
from shotseek.engine.api.window.footage import Span, span_array
from shotseek.engine.api.window.selects import StoredClip, clips_of
from shotseek.engine.api.wording import file_stem
from shotseek.gui.panes.export.dialog import MATCHES, SELECTION, ExportDialog, ExportOptions
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Listing
from shotseek.gui.state.preferences import Preferences
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.dialogs import confirm

Write = Callable[[Path, Progress, bool], Outcome]  # given whether it may overwrite


class ExportActions(QObject):
    done = Signal(Outcome)
    refused = Signal(str)

    def __init__(
        self, window: QWidget, lanes: Lanes, library: OpenLibrary, searches: Searches, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window, self._library, self._searches = window, library, searches
        self._preferences, kind = preferences, preferences.get("export format", str)
        self._last = ExportOptions(kind) if kind in FORMATS else ExportOptions()
        self._last_folder = Path(preferences.get("export folder", str) or Path.home())
        self.lane = lanes.add(after=[library.saving])

    def export(
        self, listing: Listing, selection: np.ndarray, playing: Span | None = None, matches: Matches | None = None
    ) -> None:
        """With no spans in `selection`, what is playing is offered in its place."""
        if not (library := self._library.api) or not len(listing.rows):
            self.refused.emit("There are no shots here to export.")
            return
        topic = self._searches.current.name if listing.ranking else ""
        matching = len(matches) if matches and listing.ranking else 0
        dialog = ExportDialog(self._window, listing, len(selection), playing is not None, matching, self._last)
        selection = span_array([playing]) if playing and not len(selection) else selection

        def proceed() -> None:
            options = self._remember(dialog.options)
            kind, title = FORMATS[options.format], topic or library.folder.name
            count, taking = dialog.count.value(), dialog.taking
            threshold = matches.threshold if matches and taking == MATCHES else None

            def write(path: Path, progress: Progress, overwrite: bool) -> Outcome:
                progress.report("Exporting")
                if taking == SELECTION:
                    spans = listing.in_order(selection)
                else:
                    spans = (listing if kind.keeps_unwanted else listing.without_unwanted()).best(count)
                return library.export(
                    spans if listing.ranking is None else {topic: listing.ranking},
                    path,
                    format=options.format,
                    only=None if listing.ranking is None or taking == MATCHES else spans,
                    threshold=threshold,
                    title=title,
                    handles=options.handles if kind.handles else 0,
                    overwrite=overwrite,
                    progress=progress,
                )

            self.ask_where(kind.title, title, kind, write)

        dialog.accepted.connect(proceed)
        dialog.open()

    def export_bin(self, name: str, listing: Listing, selected: list[StoredClip]) -> None:
        """As it is listed."""
        if not (library := self._library.api) or not len(listing.rows):
            self.refused.emit("The bin has no clips to export.")
            return
        dialog = ExportDialog(self._window, listing, len(selected), False, 0, self._last, bin_name=name)

        def proceed() -> None:
            options = self._remember(dialog.options)
            kind, chosen = FORMATS[options.format], selected if dialog.taking == SELECTION else listing.clips_at()

            def write(path: Path, progress: Progress, overwrite: bool) -> Outcome:
                progress.report("Exporting")
                handles = options.handles if kind.handles else 0
                return library.export(
                    clips_of(library, chosen),
                    path,
                    format=options.format,
                    title=name,
                    handles=handles,
                    overwrite=overwrite,
                    progress=progress,
                )

            self.ask_where(kind.title, name, kind, write)

        dialog.accepted.connect(proceed)
        dialog.open()

    def _remember(self, options: ExportOptions) -> ExportOptions:
        self._last = options
        self._preferences.set("export format", options.format)
        return options

    def export_marks(self) -> None:
        if library := self._library.api:
            search = self._searches.current
            self._export_table("Marks", f"{search.name} marks", search_with_id(library, search.id).export_marks)

    def export_labels(self) -> None:
        if library := self._library.api:
            self._export_table("Labels", f"{library.folder.name} labels", library.export_labels)

    def _export_table(self, title: str, name: str, export_table: Callable[..., Outcome]) -> None:
        def write(path: Path, progress: Progress, overwrite: bool) -> Outcome:
            progress.report("Exporting")
            return export_table(path, overwrite=overwrite)

        self.ask_where(title, name, FORMATS["csv"], write)

    def ask_where(self, title: str, name: str, kind: Format | CodingFormat, write: Write) -> None:
        def accept(chosen: str) -> None:
            """The dialog has asked about the name that was typed. If a suffix must be added, that is another file."""
            typed = Path(chosen)
            self._last_folder = typed if kind.split else typed.parent
            self._preferences.set("export folder", str(self._last_folder))
            if kind.split or typed.suffix.lower() in kind.suffixes:
                self._run(write, typed, overwrite=not kind.split)
            else:
                self._run(write, Path(chosen + kind.suffixes[0]), overwrite=False)

        dialog = QFileDialog(self._window, f"Export {title}", str(self._last_folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if kind.split:
            dialog.setFileMode(QFileDialog.FileMode.Directory)
            dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        else:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setNameFilter(f"{kind.title} ({' '.join(f'*{suffix}' for suffix in kind.suffixes)})")
            dialog.selectFile(file_stem(name) + kind.suffixes[0])
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Export")
        dialog.fileSelected.connect(accept)
        dialog.open()

    def _run(self, write: Write, path: Path, *, overwrite: bool) -> None:
        def work(progress: Progress) -> Outcome | AlreadyThereError:
            try:
                return write(path, progress, overwrite)
            except AlreadyThereError as error:
                return error

        def finish(outcome: Outcome | AlreadyThereError) -> None:
            if isinstance(outcome, Outcome):
                self.done.emit(outcome)
            else:
                confirm(self._window, str(outcome), "&Replace", lambda: self._run(write, path, overwrite=True))

        self.lane.submit(work, finish)
