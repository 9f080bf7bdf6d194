"""What can be done to the shot in the player, or to the selection."""

from collections.abc import Callable, Set
from dataclasses import replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.window.drafts import Names, read_names, write_names
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.timecodes import timecode_at
from shotseek.engine.api.wording import counted
from shotseek.gui.panes.shots.browser import Browser
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.boxes import Boxes
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.searches import Searches
from shotseek.gui.state.undoing import Undoable
from shotseek.gui.widgets.dialogs import ask_for_name
from shotseek.gui.widgets.file_dialogs import reveal


class ShotActions(QObject):
    told = Signal(str)
    refused = Signal(str)

    def __init__(
        self,
        library: OpenLibrary,
        searches: Searches,
        concepts: Concepts,
        bins: OpenBins,
        player: Player,
        boxes: Boxes,
        browser: Browser,
    ) -> None:
        super().__init__(browser)
        self._library, self._searches, self._concepts = library, searches, concepts
        self._bins = bins
        self._player, self._boxes, self._browser = player, boxes, browser

    def mark(self, positive: bool | None) -> None:
        """From the in to the out point, and in the box, if they are set. None unmarks it."""
        self._boxes.keep_to_actors_time()
        if span := self._player.aimed:
            self._browser.mark(span, positive)

    def choose_whole(self) -> None:
        self._player.set_region(())
        self._player.trim(None)

    def undo(self) -> None:
        stack = self._library.history
        self._step(stack.undo, stack.command(stack.index() - 1))

    def redo(self) -> None:
        stack = self._library.history
        self._step(stack.redo, stack.command(stack.index()))

    def _step(self, take: Callable[[], None], change: object) -> None:
        """Nothing is changed out of sight."""
        take()
        place = change.place if isinstance(change, Undoable) else None
        if callable(place):
            place()
        elif place and place not in (self._player.chosen, self._player.aimed):
            self._browser.reveal(place)

    def add_labels(self, names: Set[str]) -> None:
        concepts, spans = self._concepts, self._browser.targets()
        if spans and (new := Names(names) - {""}):
            if len(spans) == 1:
                concepts.label(spans[0], new | concepts.labelling.throughout(spans[0]))
            else:
                concepts.add_to_all(spans, new)
                self.told.emit(f"Labelled {counted(len(spans), 'shot')} “{write_names(new)}”.")
            concepts.last_given = new

    def label_selection(self) -> None:
        def add(text: str) -> None:
            try:
                self.add_labels(read_names(text))
            except ShotseekError as error:
                self.refused.emit(str(error))

        question = f"Add to {counted(len(self._browser.page.picks.spans), 'selected shot')}, with commas between:"
        ask_for_name(self._browser, "Label the Selection", question, write_names(self._concepts.last_given), add)

    def rate(self, stars: int) -> None:
        spans = self._browser.targets()
        self._bins.rate(spans, stars, spans[0] if len(spans) == 1 else None)

    def find_similar(self) -> None:
        """In a new search."""
        if spans := self._browser.targets():
            self._searches.begin_with([self._player.aimed] if len(spans) == 1 and self._player.aimed else spans)
            self._browser.rank_and_show()

    def show_in_video(self) -> None:
        """Among its video's shots, playing on past its end."""
        if (span := self._player.chosen) and (catalogue := self._library.catalogue):
            self._browser.show_page(self._browser.everything)
            self._browser.reveal(catalogue.whole(span))
            self._player.run_through(catalogue, span.video_id, span.start)

    def reveal_file(self) -> None:
        if video := self._player.video:
            reveal(video.path)

    def copy_timecode(self) -> None:
        if (video := self._player.video) and (frame := self._player.frame):
            QGuiApplication.clipboard().setText(text := timecode_at(video.track, frame.start))
            self.told.emit(f"Copied {text}.")

    def forget_labels(self) -> None:
        if span := self._player.chosen:
            self._concepts.label(span, None)

    def show_example(self, step: int) -> None:
        """The next one, or the one before, in the tray's order."""
        search = self._searches.current
        if spans := [span for wanted in (True, False) for span in reversed(search.examples(wanted))]:
            shown = replace(self._player.span, box=self._player.region) if self._player.span else None
            now = spans.index(shown) if shown in spans else -(step > 0)
            self._browser.reveal(spans[(now + step) % len(spans)])

    def show_whole_shot(self) -> None:
        """With the in and out points on the moment that was playing, so that it can be corrected."""
        if (moment := self._player.span) and (shot := self._library.shot_at(moment)) and shot != moment:
            self._player.load(self._player.video, shot)
            self._player.set_part(Span(shot.video_id, moment.start, min(moment.end, shot.end)))
            self._player.seek(moment.start)

    def go_to(self, moment: Span) -> None:
        """Paused, and without leaving what is in the player if it holds that time."""
        self._player.set_rate(0)
        if self._browser.reach(moment):
            self._player.seek(moment.start)
        else:
            self.show_time(moment)

    def show_time(self, moment: Span) -> None:
        if shot := self._library.shot_at(moment):
            self._browser.reveal(shot)
            self._player.seek(moment.start)
