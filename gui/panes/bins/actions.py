"""Making and filling bins, and playing and ordering the one on show."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QMenu, QWidget

from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.bins.table import BinTable
from shotseek.gui.panes.shots.browser import Browser
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.reel import Reel
from shotseek.gui.widgets.dialogs import ask_for_name


class BinActions(QObject):
    refused = Signal(str)

    def __init__(self, window: QWidget, bins: OpenBins, reel: Reel, browser: Browser, table: BinTable) -> None:
        super().__init__(window)
        self._window, self._bins, self._reel, self._browser, self._table = window, bins, reel, browser, table
        table.opened.connect(lambda: browser.show_page(browser.bin))
        table.doubleClicked.connect(self.rename)
        for page in browser.pages:
            page.drag.moved.connect(table.show_target)
            page.drag.dropped.connect(self._drop)

    def create(self, spans: list[Span] | None = None) -> None:
        create = partial(self._bins.create, spans=spans or ())
        ask_for_name(self._window, "New Bin", "Call it:", self._bins.unused_name(), create)

    def rename(self) -> None:
        if name := self._bins.name:
            ask_for_name(
                self._window, "Name This Bin", "Call it:", name, partial(self._bins.rename, self._bins.current)
            )

    def put(self, number: int | None = None) -> None:
        """The selection, or what is in the player."""
        if spans := self._browser.targets():
            page = self._browser.page
            self._bins.add(spans, number)
            page.picks.set()

    def fill_menu(self, menu: QMenu) -> None:
        for number, name in self._bins.stored.names.items():
            menu.addAction(name.replace("&", "&&"), partial(self.put, number))
        menu.addSeparator()
        menu.addAction("A New Bin…", lambda: self.create(self._browser.targets()))

    def take_out(self) -> None:
        if self._browser.page is self._browser.bin:
            self._bins.remove([clip.id for clip in self._browser.bin.chosen])
            self._browser.bin.picks.set()

    def move(self, step: int) -> None:
        if self._browser.page is self._browser.bin:
            self._browser.bin.move_chosen(step)

    def play(self) -> None:
        """From the current clip if the bin is on show, but from the start if that is its last."""
        page = self._browser.bin
        first = page.position if self._browser.page is page and page.position != page.shots.count - 1 else 0
        self._browser.show_page(page)
        if clips := page.listing.clips_at()[first:] if page.listing else []:
            self._reel.play(clips)
        else:
            self.refused.emit("The bin has nothing to play. Press P on a shot to put it in.")

    def _drop(self, point: QPoint) -> None:
        if (number := self._table.bin_at(point)) is not None:
            self.put(number)
