"""The library that is open, and its footage as it was last read."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack

from shotseek.engine.api import Library
from shotseek.engine.api.window.footage import Catalogue, Span, catalogue_of
from shotseek.engine.api.window.upkeep import Damage, back_up_if_due
from shotseek.gui.state.lane import Lane, Result
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.unsaved import Save, Unsaved

_BACKUP_MILLISECONDS = 5 * 60_000


class OpenLibrary(QObject):
    leaving = Signal()  # the last chance to save to it
    opened = Signal()
    recut = Signal()  # shots were changed or taken away, so what was read of them may not hold
    catalogue_changed = Signal()  # after `recut`, and also when footage was only added
    refreshed = Signal(bool)  # the catalogue is up to date; and whether the work that was changing it has ended
    outdated = Signal()  # the searches, labels and transcripts that are stored may not be those on show
    damaged = Signal(Damage)  # of this library, or of one that was to be opened
    writer_due = Signal(Lane)  # see `take_turn`. Whoever may be writing makes that lane wait.

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self.api: Library | None = None  # its calls wait for the disk, so they belong in a lane
        self.catalogue: Catalogue | None = None
        self.history = QUndoStack(self)
        self.saving = lanes.add(saves=True)
        self.editing = lanes.add(after=[self.saving], saves=True)
        self.unsaved = Unsaved()
        self._backing_up = lanes.add(after=[self.saving], quiet=True)
        self.backup_timer = QTimer(self, interval=_BACKUP_MILLISECONDS)
        self.backup_timer.timeout.connect(self._back_up)
        self._refreshing = lanes.add()
        self.editing.busy_changed.connect(self._refreshing.cancel)
        self.editing.busy_changed.connect(self._reload_when_idle)

    def leave(self) -> None:
        self.leaving.emit()
        self.editing.cancel()

    def adopt(self, api: Library, catalogue: Catalogue) -> None:
        """Quietly, since the rest of the state must take it up before anything is shown."""
        self._refreshing.cancel()
        if previous := self.api:
            self.saving.submit(lambda _: previous.close())
        self.api, self.catalogue = api, catalogue
        self.history.clear()
        self.backup_timer.start()

    def holds(self, span: Span) -> bool:
        return self.catalogue is not None and self.catalogue.holds(span)

    def shot_at(self, moment: Span) -> Span | None:
        return self.catalogue.whole(moment) if self.catalogue and self.catalogue.holds(moment) else None

    def save(self, work: Callable[[Library], object]) -> None:
        """For a change that is on show already. If it fails, what is really stored takes its place."""

        def give_up() -> None:
            self.unsaved.forget(save)
            self.outdated.emit()

        if self.api:
            save = Save(self.api, work)
            self.saving.submit(lambda _: self.unsaved.attempt(save), otherwise=give_up)

    def read(self, work: Callable[[Library], Result], then: Callable[[Result], object]) -> None:
        """It sees every change that was made before it was asked for."""
        if api := self.api:
            self.saving.submit(lambda _: work(api), then, only_reads=True)

    def take_turn(self, lane: Lane) -> None:
        """Call before giving a lane a job that changes the footage or its features, as only one may at a time."""
        lane.wait_for(self.editing)
        self.writer_due.emit(lane)

    def show_edited(self, catalogue: Catalogue) -> None:
        """For what the `editing` lane has made: the one change of shots that the history outlasts."""
        self._show(catalogue)

    def show_added(self, catalogue: Catalogue) -> None:
        """Without waiting for the next refresh."""
        self._take_refreshed(True, catalogue)

    def watch(self, lane: Lane, milliseconds: int) -> None:
        """For a lane that changes the library: show its work this often, and all of it when it ends."""
        timer = QTimer(self, interval=milliseconds)
        timer.timeout.connect(lambda: None if self._refreshing.busy else self.refresh(ended=False))
        lane.busy_changed.connect(lambda busy: timer.start() if busy else timer.stop())
        lane.busy_changed.connect(self._reload_when_idle)

    def refresh(self, *, ended: bool = True) -> None:
        """Not during an edit, which would be taken for another program's, and would cost the history."""
        if (api := self.api) and not self.editing.busy:
            self._refreshing.replace(lambda _: catalogue_of(api), partial(self._take_refreshed, ended))

    def _back_up(self) -> None:
        if self.api and not self._backing_up.busy:
            self._backing_up.submit(partial(back_up_if_due, self.api))

    def _reload_when_idle(self, busy: bool) -> None:
        if not busy:
            self.refresh()
            self.outdated.emit()

    def _take_refreshed(self, ended: bool, catalogue: Catalogue) -> None:
        if self._show(catalogue):
            self.history.clear()
        self.refreshed.emit(ended)

    def _show(self, catalogue: Catalogue) -> bool:
        """Returns whether the footage was recut."""
        previous, self.catalogue = self.catalogue, catalogue
        if previous is None or catalogue is previous:
            return False
        if recut := not catalogue.extends(previous):
            self.recut.emit()
        self.catalogue_changed.emit()
        return recut
