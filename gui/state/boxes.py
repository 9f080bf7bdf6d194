"""The actors in the player's picture, and the part of it that the person has chosen."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.boxes import STEP_SECONDS, Box, Region, Trail, actor_under, trails_in
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.loader import Loader
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.searches import Searches
from shotseek.gui.state.undoing import Undoable

_AT_ONCE_SECONDS = 30  # of a long take's actors are read
_LONG_SECONDS = 15


class Boxes(QObject):
    changed = Signal()
    refused = Signal(str)

    def __init__(self, lanes: Lanes, library: OpenLibrary, searches: Searches, player: Player) -> None:
        super().__init__(library)
        self._library, self._searches, self._player = library, searches, player
        self._trails: Loader[Span, list[Trail]] = Loader(lanes, capacity=20)
        self._trails.loaded.connect(self.changed)
        library.catalogue_changed.connect(self._forget)
        player.shot_changed.connect(lambda: self._near)  # so that they are there when the pointer comes
        searches.settings_changed.connect(self.changed)

    @property
    def seconds(self) -> float:
        """Of the frame on show."""
        return self._player.video.track.seconds(self._player.time) if self._player.video else 0

    @property
    def actors(self) -> list[Trail]:
        """Those in the frame on show."""
        return [each for each in self._near if each.is_there(self.seconds)]

    @property
    def followed(self) -> Trail | None:
        """The actor that the chosen box stands for."""
        return next((each for each in self._near if each.box == self._player.region), None)

    @property
    def zone(self) -> Box | None:
        zone, video = self._searches.settings.zone, self._player.video
        return Region.parsed(zone).shown_in(video.track.width, video.track.height) if zone and video else None

    def draw(self, box: Box) -> None:
        """Around somebody, it stands for them, wherever they go."""
        actor = actor_under(self._near, box, self.seconds)
        self._player.set_region(actor.box if actor else box, drawn=box)

    def choose_next(self) -> None:
        """After the last comes the whole picture."""
        boxes: list[Box | tuple[()]] = [*(each.box for each in self.actors), ()]
        now = boxes.index(self._player.region) if self._player.region in boxes else -1
        self._player.set_region(boxes[(now + 1) % len(boxes)])

    def keep_to_box(self) -> None:
        """The search's zone. With no box chosen, it takes the zone away."""
        settings, box = self._searches.settings, self._player.drawn or self._player.region
        if not box and not settings.zone:
            self.refused.emit("Drag a box on the picture first. The search then keeps to what moves in it.")
            return
        keep = partial(self._keep_to, self._searches.current.id)
        self._library.history.push(Undoable("Change the Zone", keep, settings.zone, box.written if box else None))
        self._player.set_region(())

    def keep_to_actors_time(self) -> None:
        """In a long take with no in or out point, the chosen actor stands for the time that they are followed."""
        video, span, actor = self._player.video, self._player.span, self.followed
        if not video or not span or not actor or self._player.part:
            return
        if video.track.seconds(span.end - span.start) > _LONG_SECONDS:
            start, end = map(video.track.ticks, (actor.seconds[0], actor.seconds[-1] + STEP_SECONDS))
            self._player.set_part(Span(video.id, max(start, span.start), min(end, span.end)))

    def _keep_to(self, number: int, zone: str | None) -> None:
        self._searches.turn_to(number)
        self._searches.set_settings(replace(self._searches.settings, zone=zone))

    @property
    def _near(self) -> list[Trail]:
        video, span = self._player.video, self._player.chosen
        if not video or not span or not self._library.holds(span):
            return []
        if span.end - span.start > (most := video.track.ticks(_AT_ONCE_SECONDS)):
            start = min(max(self._player.time, span.start), span.end - 1) // most * most
            span = Span(video.id, max(start, span.start), min(start + most, span.end))
        return self._trails.get(span) or []

    def _forget(self) -> None:
        catalogue = self._library.catalogue
        self._trails.use(partial(trails_in, catalogue) if catalogue else None)
