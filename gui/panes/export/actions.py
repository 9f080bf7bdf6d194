"""Exporting results, marks and labels: asking where, and writing in the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from shotseek.engine.formats.writing import annotations
from shotseek.engine.formats.writing.excerpts import Excerpt, Export, excerpts_of
from shotseek.engine.formats.writing.exporting import FORMATS, Format, write_export
from shotseek.engine.formats.writing.files import AlreadyThereError
from shotseek.engine.formats.writing.naming import file_stem
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span
from shotseek.gui.panes.export.dialog import ExportDialog, ExportOptions
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Listing
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.dialogs import confirm

Write = Callable[[Path, Progress, bool], str]  # given whether it may overwrite, returns what it did


class ExportActions(QObject):
    done = Signal(str)  # what was written; any further lines are things to know about it
    refused = Signal(str)

    def __init__(self, window: QWidget, lanes: Lanes, library: OpenLibrary, searches: Searches) -> None:
        super().__init__(window)
        self._window, self._library, self._searches = window, library, searches
        self._last, self._last_folder = ExportOptions(), Path.home()
        self.lane = lanes.add(after=[library.saving])

    def export(self, listing: Listing, selection: np.ndarray, playing: Span | None = None) -> None:
        """With no spans in `selection`, what is playing is offered in its place."""
        if not (library := self._library.stored) or not len(listing.rows):
            self.refused.emit("There are no shots here to export.")
            return
        topic = self._searches.current.name if listing.ranking else ""
        dialog = ExportDialog(self._window, listing, len(selection), playing is not None, self._last)
        selection = span_array([playing]) if playing and not len(selection) else selection

        def proceed() -> None:
            self._last = options = dialog.options
            kind, count = FORMATS[options.format], dialog.count.value()
            chosen = selection if dialog.takes_selection else None
            export = Export(library, [], topic or library.folder.name, options.handles if kind.handles else 0)

            def write(path: Path, progress: Progress, overwrite: bool) -> str:
                progress.report("Exporting")
                filled = replace(export, excerpts=_hits(listing, chosen, count, topic), notes=[])
                return "\n".join([write_export(filled, kind, path, progress, overwrite=overwrite), *filled.notes])

            self.ask_where(kind.title, export.title, kind, write)

        dialog.accepted.connect(proceed)
        dialog.open()

    def export_marks(self) -> None:
        if library := self._library.stored:
            write = partial(annotations.export_marks, library, search=self._searches.current.id)
            self._export_table("Marks", f"{self._searches.current.name} marks", write)

    def export_labels(self) -> None:
        if library := self._library.stored:
            self._export_table("Labels", f"{library.folder.name} labels", partial(annotations.export_labels, library))

    def _export_table(self, title: str, name: str, export_table: Callable[..., str]) -> None:
        def write(path: Path, progress: Progress, overwrite: bool) -> str:
            progress.report("Exporting")
            return export_table(path, overwrite=overwrite)

        self.ask_where(title, name, FORMATS["csv"], write)

    def ask_where(self, title: str, name: str, kind: Format, write: Write) -> None:
        def accept(chosen: str) -> None:
            """The dialog has asked about the name that was typed. If a suffix must be added, that is another file."""
            typed = Path(chosen)
            self._last_folder = typed if kind.split else typed.parent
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
        def work(progress: Progress) -> str | AlreadyThereError:
            try:
                return write(path, progress, overwrite)
            except AlreadyThereError as error:
                return error

        def finish(outcome: str | AlreadyThereError) -> None:
            if isinstance(outcome, str):
                self.done.emit(outcome)
            else:
                confirm(self._window, str(outcome), "&Replace", lambda: self._run(write, path, overwrite=True))

        self.lane.submit(work, finish)


def _hits(listing: Listing, chosen: np.ndarray | None, count: int, topic: str) -> list[Excerpt]:
    """The top ones go by rank, though the list may hold rows that were passed out of their order.

    A selection keeps its own times, and goes in the order of the list. What the list has lost comes last.
    """
    catalogue, ranking, places = listing.catalogue, listing.ranking, listing.places
    if chosen is None:
        if ranking and places is not None:
            return excerpts_of(ranking, np.sort(places)[:count], topic)
        chosen = listing.spans(np.arange(count))
    positions, hits = listing.positions_of(chosen), []
    for each in np.lexsort((chosen["start"], positions, positions < 0)):
        if catalogue.holds(span := Span(*chosen[each].item())):
            hit = Excerpt.of(catalogue, span, topic)
            if ranking and places is not None and positions[each] >= 0:
                hit = replace(excerpts_of(ranking, [places[positions[each]]], topic)[0], span=span, whole=hit.whole)
            hits.append(hit)
    return hits
