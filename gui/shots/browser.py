"""The middle of the window: every shot on one tab, and the ranking on another."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from shotseek.engine.phrases import counted
from shotseek.engine.timeline import Span
from shotseek.gui.labels import plain_label
from shotseek.gui.playback.player import Player
from shotseek.gui.session import Session
from shotseek.gui.shots.listing import Listing
from shotseek.gui.shots.model import Entry
from shotseek.gui.shots.strips import StripList


class ShotPage(StripList):
    """A list that keeps its place when its contents change."""

    selected = Signal(Entry)

    def __init__(self, session: Session, player: Player, name: str) -> None:
        super().__init__(session, player)
        self.name = name
        self.listing: Listing | None = None
        self._restoring = False
        self.setAccessibleName(name)

    @property
    def current(self) -> Entry | None:
        return self.shots.entry(self.currentIndex().row()) if self.currentIndex().isValid() else None

    def select(self, position: int) -> None:
        if count := self.shots.rowCount():
            self.setCurrentIndex(self.shots.index(min(max(position, 0), count - 1)))

    def show_listing(self, listing: Listing | None, *, from_top: bool) -> None:
        """Unless `from_top`, the selected shot stays selected, and stays where it is on the screen."""
        current, before = None if from_top else self.current, self.currentIndex().row()
        scrolled = 0 if from_top else self.verticalScrollBar().value()
        if listing and listing.ranked and self.listing and current:
            listing = listing.following(self.listing, before + 1)
        self.listing, self._restoring = listing, True
        self.shots.reset(*((len(listing.rows), listing.entry) if listing else (0, self.shots.entry)))
        self.updateGeometries()
        if listing and current and (position := listing.position(current.span)) is not None:
            self.select(position)
            scrolled += (position - before) * self.verticalHeader().defaultSectionSize()
        self.verticalScrollBar().setValue(scrolled)
        self._restoring = False

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        if current.isValid() and not self._restoring:
            self.selected.emit(self.shots.entry(current.row()))


class Browser(QWidget):
    page_changed = Signal()

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._video_id: int | None = None
        self._wants_top = False  # whether the next ranking was asked for, and so is shown from its start
        self.everything = ShotPage(session, player, "All shots")
        self.results = ShotPage(session, player, "Results")
        self.hide_marked = QCheckBox("Hide marked")
        self.hide_marked.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.note = plain_label(style="note", wrap=True)
        self._failure = ""
        self._stack = QStackedWidget()
        self._pages = (self.everything, self.results)
        for page in self._pages:
            self._tabs.addTab(page.name)
            self._stack.addWidget(page)
            page.selected.connect(self._load)
            page.opened.connect(self._play)

        header = QHBoxLayout()
        header.setContentsMargins(0, 0, 10, 0)
        header.addWidget(self._tabs, 1)
        header.addWidget(self.hide_marked)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(header)
        column.addWidget(self.note)
        column.addWidget(self._stack, 1)

        self._tabs.currentChanged.connect(self._turn_page)
        self.hide_marked.toggled.connect(lambda: self._list_results(from_top=False))
        session.opened.connect(self._start_afresh)
        session.catalogue_changed.connect(lambda: self._list_everything(from_top=False))
        session.ranking_changed.connect(self._show_ranking)
        session.settings_changed.connect(self._want_top)
        session.ranking.failed.connect(self._remember_failure)
        for signal in (session.ranking.busy_changed, session.indexing.busy_changed, session.marks_changed):
            signal.connect(self._explain)

    @property
    def page(self) -> ShotPage:
        return self._pages[self._tabs.currentIndex()]

    def show_page(self, page: ShotPage) -> None:
        self._tabs.setCurrentIndex(self._pages.index(page))

    def rank_and_show(self) -> None:
        self._want_top()
        self.show_page(self.results)
        self._session.rank()

    def _want_top(self) -> None:
        self._wants_top = True

    def _remember_failure(self, message: str) -> None:
        self._failure = message

    def move_selection(self, by: int) -> None:
        index = self.page.currentIndex()
        self.page.select(index.row() + by if index.isValid() else 0)

    def show_video(self, video_id: int | None) -> None:
        """None shows every video."""
        self._video_id = video_id
        self._list_everything(from_top=True)
        self._list_results(from_top=True)

    def reveal(self, span: Span) -> None:
        """Play a range, and select its row if the page has one."""
        if self.page.listing and (position := self.page.listing.position(span)) is not None:
            self.page.select(position)
        else:
            self.page.clearSelection()
        if catalogue := self._session.catalogue:
            self._player.load(catalogue.videos[span.video_id], span)

    def _start_afresh(self) -> None:
        self._player.load(None, None)
        for page in self._pages:
            page.show_listing(None, from_top=True)
        self._video_id = None
        self.show_page(self.results if self._session.examples(True) else self.everything)
        self._turn_page()

    def _show_ranking(self) -> None:
        self._list_results(from_top=self._wants_top or self.page is not self.results)
        self._wants_top = False

    def _list_everything(self, *, from_top: bool) -> None:
        catalogue = self._session.catalogue
        self._fill(self.everything, Listing.of_library(catalogue) if catalogue else None, from_top)

    def _list_results(self, *, from_top: bool) -> None:
        listing = Listing.of_ranking(self._session.ranked) if self._session.ranked else None
        if listing and self.hide_marked.isChecked():
            selected = None if from_top or not self.results.current else self.results.current.span
            listing = listing.without(span for span in self._session.marks if span != selected)
        self._fill(self.results, listing, from_top)

    def _fill(self, page: ShotPage, listing: Listing | None, from_top: bool) -> None:
        if listing and self._video_id is not None:
            listing = listing.only(self._video_id)
        page.show_listing(listing, from_top=from_top)
        self._tabs.setTabText(self._pages.index(page), f"{page.name}  {len(listing.rows):,}" if listing else page.name)
        if page is self.page and not page.current:
            page.select(0)
        self._explain()

    def _turn_page(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.hide_marked.setVisible(self.page is self.results)
        self.page.select(self.page.currentIndex().row())
        if current := self.page.current:
            self._load(current)
        self.page.setFocus()
        self._explain()
        self.page_changed.emit()

    def _load(self, entry: Entry) -> None:
        self._player.load(entry.video, entry.span)

    def _play(self, entry: Entry, share: float | None) -> None:
        self._load(entry)
        if share is None:
            self._player.set_rate(1)
        else:
            self._player.seek_share(share)

    def _explain(self) -> None:
        """Say why a list is empty, out of date or out of order."""
        session = self._session
        if session.ranking.busy or not session.examples(True):
            self._failure = ""
        note = self._failure
        if not note and self.page is self.results and self.results.listing:
            if session.out_of_date:
                note = "This ranking is from before your last change. Enter ranks again."
            elif self.results.listing.held:
                note = "The rows that you had passed keep their places. Enter sorts them all."
            else:
                note = f"Ranked from {counted(len(session.marks), 'mark')}."
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.everything.empty_text = (
            "Indexing. Shots appear here as each video is finished."
            if session.indexing.busy
            else "This library is empty.\n\nDrop videos or folders here, or choose Add Footage."
        )
        if not session.examples(True):
            text = (
                "Nothing is marked as wanted yet.\n\nUnder All shots, find one that shows what you want, and press +."
            )
        elif session.ranking.busy:
            text = "Ranking…"
        elif session.ranked:
            text = "The filters leave no shots."
        else:
            text = "Press Enter to rank."
        self.results.empty_text = text
        self.page.viewport().update()
