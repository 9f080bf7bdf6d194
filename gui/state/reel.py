"""A bin's clips in the player: one at a time to be trimmed, or one after another as a reel."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.selects import StoredClip
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player

_WHOLE_SECONDS = 60  # a shot up to this long is all within reach of a clip's in and out points
_AROUND_SECONDS = 10  # in a longer one, this much on each side


class Reel(QObject):
    """A clip's trim is the player's in and out points, always: to move either is to move the other."""

    moved_on = Signal(object)  # to the clip with this id

    def __init__(self, library: OpenLibrary, bins: OpenBins, player: Player) -> None:
        super().__init__(library)
        self._library, self._bins, self._player = library, bins, player
        self._shown: int | None = None
        self._next: dict[int, int] = {}  # each clip's follower, while the reel is played
        player.trimmed.connect(self._trim)
        player.played_out.connect(self._go_on)
        player.failed.connect(self._pass_over)
        bins.changed.connect(self._follow_bin)

    @property
    def clip(self) -> StoredClip | None:
        """The one in the player."""
        return self._bins.stored.clips.get(self._shown or 0) if self._player.is_clip else None

    def show(self, clip: StoredClip) -> None:
        if clip != self.clip or self._player.problem:
            self._load(clip, once=False)

    def play(self, clips: Sequence[StoredClip]) -> None:
        """Until the last has ended, or another shot is chosen."""
        self._next = {clip.id: follower.id for clip, follower in pairwise(clips)}
        self._load(clips[0], once=True)
        self._player.set_rate(1)

    def reach(self, moment: Span) -> None:
        """Brings a time of the clip's video within reach of its in and out points."""
        if clip := self.clip:
            self._load(clip, once=False, reaching=moment)

    def _load(self, clip: StoredClip, *, once: bool, reaching: Span | None = None) -> None:
        catalogue, self._shown = self._library.catalogue, clip.id
        if not catalogue or not catalogue.holds(clip.span):
            return
        both = clip.span, reaching or clip.span
        around = self._around(Span(clip.span.video_id, min(s.start for s in both), max(s.end for s in both)))
        self._player.load_clip(catalogue.videos[clip.span.video_id], around, clip.span, once=once)
        if once:
            self.moved_on.emit(clip.id)
            if (follower := self._follower()) and catalogue.holds(follower.span):
                self._player.cue(catalogue.videos[follower.span.video_id], follower.span)

    def _around(self, span: Span) -> Span:
        catalogue = self._library.catalogue
        assert catalogue
        rows, track = catalogue.rows_under(span), catalogue.videos[span.video_id].track
        start, end = catalogue.span(rows[0]).start, catalogue.span(rows[-1]).end
        reach = track.ticks(_WHOLE_SECONDS if track.seconds(end - start) <= _WHOLE_SECONDS else _AROUND_SECONDS)
        return Span(span.video_id, max(start, span.start - reach), min(end, span.end + reach))

    def _follower(self) -> StoredClip | None:
        return self._bins.stored.clips.get(self._next.get(self._shown or 0, 0))

    def _go_on(self) -> None:
        if follower := self._follower():
            self._load(follower, once=True)
        else:
            self._player.set_rate(0)

    def _pass_over(self, in_a_reel: bool) -> None:
        """One clip that is offline does not end the reel."""
        if in_a_reel and self._player.problem and (follower := self._follower()):
            self._load(follower, once=True)
            self._player.set_rate(1)

    def _trim(self) -> None:
        if (clip := self.clip) and (chosen := self._player.chosen):
            self._bins.trim(clip.id, chosen)

    def _follow_bin(self) -> None:
        if (clip := self.clip) and clip.span != self._player.chosen:
            self._load(clip, once=False)
