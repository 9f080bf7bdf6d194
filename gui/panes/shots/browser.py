"""The middle of the window: tabs for every shot, the ranking, the shots that would teach it most, and a bin."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.concepts.label_box import LabelBox
from shotseek.gui.panes.shots.bin_page import BinPage
from shotseek.gui.panes.shots.header import NoteBar, TabsBar
from shotseek.gui.panes.shots.notes import ListNotes
from shotseek.gui.panes.shots.page import ShotPage
from shotseek.gui.panes.shots.painter import ShotPainter
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.listing import Entry, Listing
from shotseek.gui.state.lists import Lists
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.reel import Reel
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.side_list import SideList
from shotseek.gui.widgets.text_box import TextBox


class Browser(QWidget):
    page_changed = Signal()

    def __init__(
        self,
        library: OpenLibrary,
        searches: Searches,
        results: Results,
        lists: Lists,
        bins: OpenBins,
        reel: Reel,
        player: Player,
        painter: ShotPainter,
        notes: ListNotes,
        top: TabsBar,
        actions: Mapping[str, QAction],
    ) -> None:
        super().__init__()
        self._library, self._searches, self._results, self._lists = library, searches, results, lists
        self._bins, self._reel, self._player, self._notes = bins, reel, player, notes
        self._enter_pending = False  # whether the next ranking was asked for, and so is shown from its start
        self._search_id = 0  # whose results are listed
        self._left_at: dict[int, Span] = {}  # by search id: the current result, until its ranking is back on show
        self._opened = frozenset[Span]()  # the results whose copies are shown
        self.everything, self.results, self.teach = (
            ShotPage(painter, player, lists.picks, name) for name in ("All shots", "Results", "Teach")
        )
        self.bin = BinPage(painter, player, lists.bin_picks, bins)
        self.pages = [self.everything, self.results, self.teach, self.bin]
        self.top, self.notes = top, NoteBar(searches, results, actions)
        self._tabs, self._stack = self.top.tabs, QStackedWidget()
        for page in self.pages:
            self._tabs.addTab(page.name)
            self._stack.addWidget(page)
            page.selected.connect(partial(self._load, page))
            page.marked.connect(self.mark)
            page.opened.connect(self._play)
            actions["grid"].toggled.connect(page.show_as_grid)
        actions["grid"].toggled.connect(lambda: self._explain())
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for part in (self.top, self.notes, self._stack):
            column.addWidget(part, int(part is self._stack))

        self._tabs.currentChanged.connect(self._turn_page)
        self.top.hide_marked.toggled.connect(lambda: self._list_results(from_top=False))
        self.results.unfolded.connect(self.toggle_copies)
        results.matches_changed.connect(self._draw_line)
        library.opened.connect(self._start_afresh)
        library.catalogue_changed.connect(self._show_catalogue)
        results.changed.connect(self._show_ranking)
        lists.everything_changed.connect(lambda: self._list_everything(from_top=False))
        lists.labelled_changed.connect(lambda: self._list_results(from_top=False))
        lists.bin_changed.connect(self._list_bin)
        lists.narrowed.connect(self._list_afresh)
        bins.turned.connect(lambda: self.bin.show_listing(None, from_top=True))
        bins.sought.connect(self._show_clip)
        reel.moved_on.connect(self._follow_reel)
        searches.terms_changed.connect(self._show_terms)
        searches.turned.connect(self._show_search)
        notes.changed.connect(self._explain)
        player.crossed.connect(self._follow_player)

    @property
    def page(self) -> ShotPage:
        return self.pages[self._tabs.currentIndex()]

    @property
    def _labelling(self) -> bool:
        """The player must not move on from a shot while its labels are being typed."""
        return isinstance(self.window().focusWidget(), LabelBox)

    def show_page(self, page: ShotPage) -> None:
        self._tabs.setCurrentIndex(self.pages.index(page))

    def rank_and_show(self) -> None:
        self.show_page(self.results)
        self._results.rank()
        self._library.refresh()  # if another program has changed it, that ranks again
        self._enter_pending = self._results.lane.busy
        if not self._enter_pending:
            self._list_results(from_top=True)

    def targets(self) -> list[Span]:
        """What a command is for: the selection in its order, or else what is in the player."""
        page = self.page
        if page.listing and len(page.picks.spans):
            part = None if page is self.bin else self._player.part
            return page.listing.in_order(page.picks.with_part(page.listing, page.position, part))
        return [self._player.chosen] if self._player.chosen else []

    def _list_afresh(self) -> None:
        self._list_everything(from_top=True)
        self._list_results(from_top=True)
        self._list_teaching(from_top=True)

    def reveal(self, span: Span) -> None:
        """Play a range, and select its row if the page has one."""
        if self.page is self.bin:
            if (clip := self._reel.clip) and clip.span == span:
                return
            self.show_page(self.everything)
        if self.page.listing and (position := self.page.listing.position(span)) is not None:
            self.page.restore(position)
        else:
            self.page.clearSelection()
        if (catalogue := self._library.catalogue) and catalogue.holds(span):
            self._player.load(catalogue.videos[span.video_id], span)

    def reach(self, moment: Span) -> bool:
        """Whether the player holds that time. A clip's reach is widened to any time of its video."""
        if not (span := self._player.span) or span.video_id != moment.video_id:
            return False
        if not (inside := span.start <= moment.start < span.end):
            self._reel.reach(moment)
        return inside or self._player.is_clip

    def _show_clip(self, clip_id: int | None) -> None:
        """The bin comes forward only for a change that the other lists do not show."""
        if self.bin.listing and (position := self.bin.listing.position_of_clip(clip_id)) is not None:
            self.bin.restore(position)
            self.show_page(self.bin)
            self._load(self.bin, self.bin.shots.entry(position))

    def _follow_reel(self, clip_id: int) -> None:
        if self.bin.listing and (position := self.bin.listing.position_of_clip(clip_id)) is not None:
            self.bin.restore(position)

    def _list_bin(self) -> None:
        before = self.bin.position
        self._fill(self.bin, self._lists.bin(), from_top=False, first=before or 0)
        if self.page is self.bin and not self.bin.shots.count:
            self._player.load(None, None)

    def _follow_player(self, shot: Span) -> None:
        """Through a video. The place in a ranking is kept, to be gone on from."""
        page = self.everything
        if page.listing and (position := page.listing.position(shot)) is not None:
            page.restore(position)
        if self.page is not page or not page.current or page.current.span != shot:
            self.page.clearSelection()

    def mark(self, span: Span, positive: bool | None) -> None:
        """To want a result that shows a box is to want that actor."""
        ranking, is_new = self._results.ranking, positive and not span.box and self._searches.mark_on(span) is None
        if is_new and ranking and ranking.choices and ranking.choices.by_actors:
            span = replace(span, box=found.box if (found := self._results.trail(span)) else ())
        self._searches.toggle_mark(span, positive)

    def toggle_copies(self) -> None:
        """Of the current result."""
        if (entry := self.results.current) and entry.copies and self.page is self.results:
            self._opened ^= {entry.span}
            self._list_results(from_top=False)

    def pick_matches(self) -> None:
        """All of them, even those that the list is hiding."""
        self.show_page(self.results)
        if (matches := self._results.matches) is not None:
            self.results.picks.set(matches.spans)

    def _start_afresh(self) -> None:
        self._player.load(None, None)
        for page in self.pages:
            page.show_listing(None, from_top=True)
        self._left_at, self._search_id = {}, self._searches.current.id
        self._show_search()
        self._turn_page()

    def _show_search(self) -> None:
        self._enter_pending = False
        self.show_page(self.results if self._searches.query else self.everything)

    def _show_terms(self) -> None:
        if self._searches.query.terms:
            self.show_page(self.results)
        elif not self._searches.query:
            self.show_page(self.everything)

    def _show_catalogue(self) -> None:
        catalogue, playing = self._library.catalogue, self._player.video
        if catalogue and playing and catalogue.videos.get(playing.id) != playing:
            self._player.load(None, None)
        self._list_everything(from_top=False)
        self._list_bin()
        if not self._player.span and (current := self.page.current):
            self._load(self.page, current)

    def _show_ranking(self) -> None:
        """A ranking from more marks keeps the user's place. One that was asked for, or set otherwise, does not."""
        search_id, ranking = self._searches.current.id, self._results.ranking
        listing, current = self.results.listing, self.results.current
        turned = search_id != self._search_id
        recut = listing and ranking is None and listing.catalogue is not self._library.catalogue
        if current and (turned or recut):
            self._left_at[self._search_id] = current.span
        if turned:
            for page in (self.results, self.teach):
                page.show_listing(None, from_top=True)
        before = listing.ranking if listing else None
        asked = self._enter_pending or bool(before and ranking and before.settings != ranking.settings)
        self._search_id, self._enter_pending = search_id, False
        self._list_results(from_top=(asked and not self._labelling) or self.page is not self.results)
        self._list_teaching(from_top=self.page is not self.teach)
        if self.results.listing and (position := self.results.listing.position(self._left_at.pop(search_id, None))):
            (self.results.select if self.page is self.results else self.results.restore)(position)

    def _list_everything(self, *, from_top: bool) -> None:
        self._fill(self.everything, self._lists.everything(), from_top)

    def _list_results(self, *, from_top: bool) -> None:
        answer, query = self._results.answer, self._searches.query
        listing = Listing.of_ranking(answer.ranking) if answer else self._lists.labelled()
        if answer and listing and self.top.hide_marked.isChecked():
            selected = None if from_top or not self.results.current else self.results.current.span
            listing = listing.without({span.unboxed for span in (*query.like, *query.unlike)}, keeping=selected)
        self._fill(self.results, listing, from_top)
        self._draw_line()

    def _draw_line(self) -> None:
        listing = self.results.listing
        self.results.show_line(listing.line_at(self._results.line) if listing else None)
        self._explain()

    def _list_teaching(self, *, from_top: bool) -> None:
        listing, answer, position = None, self._results.answer, self.teach.position
        if answer:
            passed = 0 if from_top or position is None else position + 1
            listing = Listing.of_teaching(
                answer.ranking, answer.to_teach, self.teach.listing if passed else None, passed
            )
        self._fill(self.teach, listing, from_top)

    def _fill(self, page: ShotPage, listing: Listing | None, from_top: bool, first: int = 0) -> None:
        """`first` is the position to go to if the current shot is gone."""
        if listing and page is not self.bin:
            listing = self._lists.narrow(listing)
        if listing and listing.ranking is not None and page is self.results:
            listing = listing.folded(self._opened)
        page.show_listing(listing, from_top=from_top)
        count = f"  {len(listing.rows):,}" if listing and page is not self.teach else ""
        self.top.name_tab(self.pages.index(page), page.name, count)
        if page is self.page and not page.current and not self._labelling:
            page.select(first)
        self._explain()

    def _turn_page(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.page.select(self.page.position or 0)
        if current := self.page.current:
            self._load(self.page, current)
        if not isinstance(self.window().focusWidget(), SideList | TextBox):
            self.page.setFocus()
        self._explain()
        self.page_changed.emit()

    def _load(self, page: ShotPage, entry: Entry) -> None:
        if entry.clip:
            self._reel.show(entry.clip)
        else:
            self._player.load(entry.video, entry.span, page.listing.opening(entry) if page.listing else None)

    def _play(self, entry: Entry, share: float | None) -> None:
        self._load(self.page, entry)
        if share is None:
            self._player.set_rate(1)
        else:
            self._player.seek_share(share)

    def _explain(self) -> None:
        """Say why a list is empty, out of date or out of order."""
        notes, page = self._notes, self.page
        if page is self.bin:
            text = notes.about_bin(page.listing, len(page.picked))
        else:
            text = notes.about(page.listing, len(page.picked), teaching=page is self.teach, grid=page.parts.grid)
        self.notes.tell(text, of_results=page is self.results, of_bin=page is self.bin)
        self.top.fit(of_results=page is self.results, of_bin=page is self.bin)
        self.everything.empty_text, self.bin.empty_text = notes.why_no_shots(), notes.why_no_clips()
        self.results.empty_text = text = notes.why_no_results()
        nothing = "Choose All videos to see these." if self._lists.is_narrowed else "There is nothing new to ask about."
        self.teach.empty_text = nothing if self.results.shots.count else text
        page.viewport().update()
