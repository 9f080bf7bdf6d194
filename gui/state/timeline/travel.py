"""Going from one video, lane, segment or doubt to the next."""

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window.claims import Claim, Kind
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.segmenting import Segmenting
from shotseek.gui.state.timeline.bouts import OpenBouts
from shotseek.gui.state.timeline.video_coding import VideoCoding


class Travel(QObject):
    """A jump ends any open bout first, as nobody has watched the time that it passes over."""

    arrived = Signal(Span)  # at something to bring into sight
    told = Signal(str)

    def __init__(
        self, library: OpenLibrary, segmenting: Segmenting, video_coding: VideoCoding, bouts: OpenBouts, player: Player
    ) -> None:
        super().__init__(library)
        self._library, self._segmenting, self._video_coding = library, segmenting, video_coding
        self._bouts, self._player = bouts, player
        self._seen: list[Span] = []  # the doubts that have been gone to. Retraining does not bring them round again.
        self._awaits_doubts = False
        self._playing: Span | None = None  # a doubt, at whose end the player pauses
        player.picture_changed.connect(self._pause_after_doubt)
        segmenting.changed.connect(self._go_when_ready)
        bouts.changed.connect(self._stop_waiting)
        library.opened.connect(self._seen.clear)

    def seek(self, ticks: float) -> None:
        """In the video that is playing."""
        self._playing, self._awaits_doubts = None, False
        if self._library.catalogue and self._player.video:
            self._player.run_through(self._library.catalogue, self._player.video.id, int(ticks))

    def go_to(self, span: Span) -> None:
        if (catalogue := self._library.catalogue) and catalogue.holds(span):
            self._bouts.end_all()
            self._playing, self._awaits_doubts = None, False
            if self._player.part in self._seen:
                self._player.set_part(None)
            self._player.run_through(catalogue, span.video_id, span.start)

    def to_video(self, step: int) -> None:
        if self._library.catalogue and self._player.video:
            videos = list(self._library.catalogue.footage)
            if (place := videos.index(self._player.video.id) + step) in range(len(videos)):
                self.go_to(Span(videos[place], 0, 1))
            else:
                self.told.emit(f"This is the {'last' if step > 0 else 'first'} video.")

    def to_lane(self, step: int) -> None:
        if labels := self._video_coding.labels:
            current = self._video_coding.label
            place = labels.index(current) + step if current in labels else min(step, 0)
            self._video_coding.select((), labels[place % len(labels)])

    def to_segment(self, step: int) -> None:
        """Of any lane, counting from the selected one if the playhead is in it."""
        time, labels = self._player.time, self._video_coding.labels
        here = (time, -step * len(labels))
        for claim in self._video_coding.selected:
            if claim.label in labels and self._holds_playhead(claim.span):
                here = claim.span.start, labels.index(claim.label)
        found: dict[tuple[int, int], Claim] = {}
        for lane, label in enumerate(labels):
            own = self._video_coding.claims_of(label)
            first = int(own.times.starts.searchsorted(here[0]))
            for claim in own.all[first:] if step > 0 else reversed(own.all[: first + 1]):
                order = claim.span.start, lane
                if claim.kind is not Kind.REJECTED and (order > here if step > 0 else order < here):
                    found[order] = claim
                    break
        if not found:
            self.told.emit(f"This video has no {'later' if step > 0 else 'earlier'} segment.")
            return
        claim = found[min(found) if step > 0 else max(found)]
        self.go_to(claim.span)
        self._video_coding.select([claim])

    def _holds_playhead(self, span: Span) -> bool:
        frame = self._player.frame
        return frame is not None and span.start < frame.end and frame.start < span.end

    def to_doubt(self) -> None:
        """Plays the least certain place that has not been seen, with the in and out points on it."""
        segmenting = self._segmenting
        if not (segmenting.segments and segmenting.started):
            self._awaits_doubts = True
            self.told.emit("Going to the least certain place once the machine has finished…")
            if not segmenting.lane.busy:
                segmenting.start()
            return
        if not (doubts := segmenting.doubts):
            self.told.emit("The machine has no doubts to ask about.")
            return
        if not (unseen := [each for each in doubts if not any(_overlap(each, seen) for seen in self._seen)]):
            self._seen.clear()
        self._seen.append(doubt := (unseen or doubts)[0])
        self.go_to(doubt)
        self._player.set_part(doubt)
        self._player.set_rate(1)
        self._playing = doubt
        near = [claim for own in self._video_coding.claims.values() for claim in own.under(doubt)]
        machines = [claim for claim in near if claim.kind is Kind.MACHINE]
        self._video_coding.select(sorted(machines, key=lambda claim: claim.confidence)[:1])
        self.arrived.emit(doubt)
        self.told.emit("The machine is unsure here. Correct it or accept it, and press Q for the next place.")

    def _pause_after_doubt(self) -> None:
        doubt, frame = self._playing, self._player.frame
        if doubt and frame and (frame.end >= doubt.end or not _overlap(frame, doubt)):
            self._playing = None
            if self._player.part == doubt and not self._bouts.spans:
                self._player.set_rate(0)

    def _stop_waiting(self) -> None:
        self._awaits_doubts = False

    def _go_when_ready(self) -> None:
        if self._awaits_doubts and not self._segmenting.lane.busy:
            self._awaits_doubts = False
            if self._segmenting.up_to_date:
                self.to_doubt()


def _overlap(one: Span, other: Span) -> bool:
    return one.video_id == other.video_id and one.start < other.end and other.start < one.end
