"""What can be done to the shot in the player."""

from collections.abc import Callable, Set
from dataclasses import replace

from PySide6.QtCore import QObject

from shotseek.engine.api.window.drafts import Names
from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.shots.browser import Browser
from shotseek.gui.state.boxes import Boxes
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.searches import Searches
from shotseek.gui.state.undoing import Undoable


class ShotActions(QObject):
    def __init__(
        self,
        library: OpenLibrary,
        searches: Searches,
        concepts: Concepts,
        player: Player,
        boxes: Boxes,
        browser: Browser,
    ) -> None:
        super().__init__(browser)
        self._library, self._searches, self._concepts = library, searches, concepts
        self._player, self._boxes, self._browser = player, boxes, browser

    def mark(self, positive: bool | None) -> None:
        """From the in to the out point, and in the box, if they are set. None unmarks it."""
        self._boxes.keep_to_actors_time()
        if span := self._player.aimed:
            self._browser.mark(span, positive)

    def choose_whole(self) -> None:
        self._player.set_region(())
        self._player.set_part(None)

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
        concepts = self._concepts
        if (span := self._player.chosen) and (new := Names(names) - {""}):
            concepts.label(span, new | concepts.labelling.throughout(span))
            concepts.last_given = new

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

    def show_time(self, moment: Span) -> None:
        if shot := self._library.shot_at(moment):
            self._browser.reveal(shot)
            self._player.seek(moment.start)
