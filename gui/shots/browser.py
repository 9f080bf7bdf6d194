"""The middle of the window: tabs for every shot, the ranking, and the shots that would teach it most."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from shotseek.engine.phrases import counted
from shotseek.engine.timeline import Span
from shotseek.gui.controls import popover
from shotseek.gui.labels import plain_label
from shotseek.gui.playback.player import Player
from shotseek.gui.session import Session
from shotseek.gui.shots.listing import Listing
from shotseek.gui.shots.model import Entry
from shotseek.gui.shots.notes import about_ranking, why_no_results, why_no_shots
from shotseek.gui.shots.page import ShotPage
from shotseek.gui.side_list import SideList
from shotseek.gui.text_box import TextBox
from shotseek.gui.why.choices import ChoicesPage


class Browser(QWidget):
    page_changed = Signal()

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        self._session, self._player = session, player
        self._video_id: int | None = None
        self._wants_top = False  # whether the next ranking was asked for, and so is shown from its start
        self.everything = ShotPage(session, player, "All shots")
        self.results = ShotPage(session, player, "Results")
        self.teach = ShotPage(session, player, "Teach")
        self.choices = ChoicesPage(session)
        self._adjust = popover("Adjust…", self.choices)
        self._adjust.setObjectName("small")
        self.hide_marked = QCheckBox("Hide marked")
        self.hide_marked.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.earlier_marks = QCheckBox()
        self.earlier_marks.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.earlier_marks.setToolTip("Marks from before you chose this concept or these words are set aside.")
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.note = plain_label(style="quiet", wrap=True)
        self._failure = ""
        self._stack = QStackedWidget()
        self._pages = (self.everything, self.results, self.teach)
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
        self._note_bar = QFrame()
        self._note_bar.setObjectName("tray")
        notes = QHBoxLayout(self._note_bar)
        notes.setContentsMargins(10, 4, 10, 4)
        notes.addWidget(self.note, 1)
        notes.addWidget(self.earlier_marks)
        notes.addWidget(self._adjust)
        self.note.setMinimumHeight(self._adjust.sizeHint().height())
        column.addWidget(self._note_bar)
        column.addWidget(self._stack, 1)

        self._tabs.currentChanged.connect(self._turn_page)
        self.hide_marked.toggled.connect(lambda: self._list_results(from_top=False))
        session.opened.connect(self._start_afresh)
        session.catalogue_changed.connect(self._show_catalogue)
        session.ranking_changed.connect(self._show_ranking)
        session.search.settings_changed.connect(self._want_top)
        session.search.subject_changed.connect(self._show_subject)
        self.earlier_marks.clicked.connect(session.search.use_earlier_marks)
        session.ranking.failed.connect(self._remember_failure)
        session.concepts.training.busy_changed.connect(self._explain)
        for signal in (session.ranking.busy_changed, session.indexing.busy_changed, session.search.marks_changed):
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

    def _show_subject(self) -> None:
        self._want_top()
        if self._session.search.subject:
            self.show_page(self.results)
        elif not self._session.query:
            self.show_page(self.everything)
        self._explain()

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
        self._list_teaching(from_top=True)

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
        self.show_page(self.results if self._session.search.current.examples(True) else self.everything)
        self._turn_page()

    def _show_catalogue(self) -> None:
        catalogue, playing = self._session.catalogue, self._player.video
        if catalogue and playing and catalogue.videos.get(playing.id) != playing:
            self._player.load(None, None)
        self._list_everything(from_top=False)
        if not self._player.span and (current := self.page.current):
            self._load(current)

    def _show_ranking(self) -> None:
        self._list_results(from_top=self._wants_top or self.page is not self.results)
        self._list_teaching(from_top=self.page is not self.teach)
        self._wants_top = False

    def _list_everything(self, *, from_top: bool) -> None:
        catalogue = self._session.catalogue
        self._fill(self.everything, Listing.of_library(catalogue) if catalogue else None, from_top)

    def _list_results(self, *, from_top: bool) -> None:
        listing = Listing.of_ranking(self._session.ranked) if self._session.ranked else None
        if listing and self.hide_marked.isChecked():
            selected = None if from_top or not self.results.current else self.results.current.span
            listing = listing.without(span for span in self._session.search.current.marks if span != selected)
        self._fill(self.results, listing, from_top)

    def _list_teaching(self, *, from_top: bool) -> None:
        listing, ranked = None, self._session.ranked
        if ranked:
            passed = None if from_top or not self.teach.current else self.teach.listing
            kept = passed.rows_in(ranked.catalogue, self.teach.currentIndex().row() + 1) if passed else None
            listing = Listing.of_teaching(ranked, self._session.to_teach, kept)
        self._fill(self.teach, listing, from_top)

    def _fill(self, page: ShotPage, listing: Listing | None, from_top: bool) -> None:
        if listing and self._video_id is not None:
            listing = listing.only(self._video_id)
        page.show_listing(listing, from_top=from_top)
        count = f"  {len(listing.rows):,}" if listing and page is not self.teach else ""
        self._tabs.setTabText(self._pages.index(page), page.name + count)
        if page is self.page and not page.current:
            page.select(0)
        self._explain()

    def _turn_page(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.hide_marked.setVisible(self.page is self.results)
        self.page.select(self.page.currentIndex().row())
        if current := self.page.current:
            self._load(current)
        if not isinstance(self.window().focusWidget(), SideList | TextBox):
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
        if session.ranking.busy or not session.query or session.awaits_training:
            self._failure = ""
        self.note.setText(self._failure or self._about_page())
        self._note_bar.setVisible(bool(self.note.text()))
        self._adjust.setVisible(self.page is self.results and bool(session.ranked and session.ranked.choices))
        earlier = session.search.current.earlier_marks
        self.earlier_marks.setText(f"Use {counted(earlier, 'earlier mark')}")
        self.earlier_marks.setChecked(session.search.subject.with_earlier)
        self.earlier_marks.setVisible(earlier > 0)
        self.everything.empty_text = why_no_shots(session)
        self.results.empty_text = text = "" if self._failure else why_no_results(session)
        nothing = "There is nothing new to ask about." if self._video_id is None else "Choose All videos to see these."
        self.teach.empty_text = nothing if self.results.shots.rowCount() else text
        self.page.viewport().update()

    def _about_page(self) -> str:
        ranked, listing = self._session.ranked, self.page.listing
        if self.page is self.everything or not ranked or not listing:
            return ""
        if self._session.out_of_date:
            return "This is from before your last change. Enter ranks again."
        if self.page is self.teach:
            return "Marking these helps most. Press + or −, then ↓ for the next."
        if listing.held:
            return "The rows that you had passed keep their places. Enter sorts them all."
        return about_ranking(self._session)
