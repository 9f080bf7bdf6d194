"""The transport: which frame of the selected shot is on show, and how it moves."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from shotseek.engine.api.window.boxes import Box
from shotseek.engine.api.window.footage import Catalogue, Span, Video
from shotseek.engine.api.window.pictures import Size, usual_frame
from shotseek.engine.api.window.selects import STILL_SECONDS
from shotseek.gui.state.playback.feed import Feed, FrameRequest, Picture
from shotseek.gui.state.playback.speaker import Speaker

_TICK_MILLISECONDS = 5
_FASTEST = 8
_MOST_LATE_SECONDS = 0.15  # past this the clock waits for the decoder, and the sound starts again


class Player(QObject):
    """Loops inside the shot's bounds, or else runs through its video. `rate` is 0 when paused, negative in reverse."""

    shot_changed = Signal()
    picture_changed = Signal()
    state_changed = Signal()
    crossed = Signal(Span)  # into another shot, while running through the video
    ran_out = Signal()  # of video, running forwards
    played_out = Signal()  # a clip that is to be played once
    failed = Signal(bool)  # to play it; and whether it was playing a clip once
    trimmed = Signal()  # a person has moved the in or the out point

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.video: Video | None = None
        self.span: Span | None = None
        self.part: Span | None = None  # from the in point to the out point
        self.region: Box | tuple[()] = ()  # the part of the picture that is chosen
        self.drawn: Box | None = None  # as it was drawn, where it now stands for an actor
        self.picture: Picture | None = None
        self.problem = ""
        self.rate = 0
        self.is_clip = False  # whether it plays only from the in to the out point
        self._once = False
        self._opening: int | None = None
        self._through: Catalogue | None = None  # has the cuts, while it runs through the video
        self._muted = False
        self._forward = True
        self._seeking = False  # the next picture is shown as soon as it comes
        self._sought = 0
        self._steps = 0  # frames still to move by, with their sign
        self._due: float | None = None  # when the picture on show has had its time
        self._feed, self._spare = Feed(), Feed()  # the second has the start of the next clip ready
        self._cued: FrameRequest | None = None
        self._speaker = Speaker(self)
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def close(self) -> None:
        self._timer.stop()
        self._feed.close()
        self._spare.close()
        self._speaker.close()

    def prepare_sound(self) -> None:
        """Or the first shot to be played is silent for as long as the sound's process takes to start."""
        self._speaker.start()

    @property
    def share(self) -> float:
        """How far through the shot the picture on show begins."""
        if not self.span or not self.picture:
            return 0.0
        return (self.picture.start - self.span.start) / (self.span.end - self.span.start)

    @property
    def time(self) -> int:
        """The tick of the picture on show, or of the one that is on its way."""
        return self.picture.start if self.picture and not self._seeking else self._sought

    @property
    def frame(self) -> Span | None:
        """The one on show. One that is on its way is taken to be of the usual length."""
        if not self.video:
            return None
        if self.picture and not self._seeking and not self._steps:
            return Span(self.video.id, self.picture.start, self.picture.end)
        track, bounds = self.video.track, self._bounds
        assert bounds
        ticks = self.time + round((self._steps + 0.5 * (not self._seeking)) / track.rate / track.time_base)
        return Span(self.video.id, *usual_frame(track, min(max(ticks, bounds.start), bounds.end - 1)))

    @property
    def runs_through(self) -> bool:
        return self._through is not None

    def load(self, video: Video | None, span: Span | None, opening: int | None = None) -> None:
        """It goes on playing, or stays paused. `opening` is the tick to begin at, in place of the start."""
        region, span = span.box if span else (), span.unboxed if span else None
        if (video, span) == (self.video, self.span) and not self.problem and not self.is_clip:
            if region:
                self.set_region(region)
            if opening is not None and opening != self._opening:
                self._opening = opening
                self.seek(opening)
            return
        self.is_clip = self._once = False
        self._opening, self.region, self.part = opening, region, None
        self._begin(video, span, opening or (span.start if span else 0))

    def load_clip(self, video: Video, around: Span, clip: Span, *, once: bool) -> None:
        """While it is paused, it reaches all that is `around`, so that a trim can be let out again."""
        self.is_clip, self._once = True, once
        self._opening, self.region, self.part = None, (), None if clip == around else clip
        self._begin(video, around, _first_tick(video, clip))

    def cue(self, video: Video, clip: Span) -> None:
        """Decodes the start of the clip that is to follow, so that the cut to it has no pause."""
        self._cued, self._spare.box = FrameRequest(video, clip, _first_tick(video, clip), forward=True), self._feed.box
        self._spare.request(self._cued)

    def _begin(self, video: Video | None, span: Span | None, ticks: int) -> None:
        self.video, self.span, self.picture, self.problem = video, span, None, ""
        self.rate, self._through, self.drawn = 1 if self.rate and span else 0, None, None
        self.seek(ticks)
        if self._once and self._advance():
            self._seeking = False
        for signal in (self.shot_changed, self.picture_changed, self.state_changed):
            signal.emit()

    def run_through(self, catalogue: Catalogue, video_id: int, ticks: int | None = None) -> None:
        """From that tick, or from where it is. Until a shot is loaded, it crosses cuts and stops at either end."""
        video = catalogue.videos[video_id]
        if ticks is None and self._through and video == self.video:
            return
        ticks = min(max(self.time if ticks is None else ticks, 0), video.track.duration - 1)
        if video != self.video or self.problem:
            self.load(video, shot := catalogue.whole(Span(video_id, ticks, ticks + 1)))
            self.crossed.emit(shot)
        self._through, self.is_clip, self._once = catalogue, False, False
        self.seek(ticks)

    def try_again(self) -> None:
        """If its video could not be played."""
        if self.problem:
            self._begin(self.video, self.span, self.time)

    def keep_to_shot(self) -> None:
        self._once = False
        if self._through:
            self._through = None
            self.seek(self.time)

    def seek(self, ticks: int) -> None:
        if self.is_clip and self.part and not self.part.start <= ticks < self.part.end:
            self.set_rate(0)
        self._steps = 0
        self._go_to(ticks, forward=self.rate >= 0)

    def skip(self, seconds: float) -> None:
        if self.video and self.picture:
            self.seek(self.time + self.video.track.ticks(seconds))

    @property
    def chosen(self) -> Span | None:
        """What a label is put on."""
        return self.part or self.span

    @property
    def aimed(self) -> Span | None:
        """What a mark is put on."""
        return replace(self.chosen, box=self.region) if self.chosen else None

    def set_region(self, region: Box | tuple[()], drawn: Box | None = None) -> None:
        self.region, self.drawn = region, drawn
        self.state_changed.emit()

    def set_part(self, part: Span | None) -> None:
        self.part = None if part == self.span else part
        self.state_changed.emit()

    def set_in(self) -> None:
        """At the frame on show. An out point before it is dropped."""
        if self.span and self.chosen and (frame := self.frame):
            start = min(max(frame.start, self.span.start), self.span.end - 1)
            self.trim(Span(self.span.video_id, start, self.chosen.end if self.chosen.end > start else self.span.end))

    def set_out(self) -> None:
        """After the frame on show."""
        if self.span and self.chosen and (frame := self.frame):
            end = max(min(frame.end, self.span.end), self.span.start + 1)
            self.trim(Span(self.span.video_id, self.chosen.start if self.chosen.start < end else self.span.start, end))

    def trim(self, part: Span | None) -> None:
        self.set_part(part)
        if self.is_clip and self.rate:
            self._go_to(self.time, forward=self.rate > 0)
        self.trimmed.emit()

    def seek_share(self, share: float) -> None:
        if self.span:
            self.seek(self.span.start + int(share * (self.span.end - self.span.start)))

    def toggle(self) -> None:
        self.set_rate(0 if self.rate else 1)

    def shuttle(self, direction: int) -> None:
        """Play that way, and faster each time that it is asked again."""
        self.set_rate(direction * min(_FASTEST, max(1, 2 * self.rate * direction)))

    def set_rate(self, rate: int) -> None:
        if self.span and rate != self.rate and not self.problem:
            if self._at_end(rate) and self._bounds:
                self._go_to(0 if rate > 0 else self._bounds.end, forward=rate > 0)
            bounds, self.rate, self._due = self._bounds, rate, None
            if self._bounds != bounds and self.part:
                inside = not rate or self.part.start <= self.time < self.part.end
                self._go_to(self.time if inside else self.part.start, forward=rate >= 0)
            elif not rate and self._feed.hurried:  # so that steps go by single frames
                self._go_to(self.time, forward=self._forward)
            self._speaker.stop()
            self._timer.start()
            self.state_changed.emit()

    def step(self, direction: int) -> None:
        """Pause, and move one frame. Past either end of a shot it comes round to the other, but not of a clip."""
        self.set_rate(0)
        self._steps += direction
        self._timer.start()

    def set_muted(self, muted: bool) -> None:
        self._muted, self._due = muted, None
        self._speaker.stop()

    def set_box(self, box: Size) -> None:
        """The size of the screen, in device pixels."""
        self._feed.box = box
        if self.picture and not self.rate and not self._seeking:
            self._go_to(self.picture.start, forward=self._forward)

    @property
    def _bounds(self) -> Span | None:
        if self._through and self.video:
            return Span(self.video.id, 0, self.video.track.duration)
        return self.chosen if self.is_clip and self.rate else self.span

    def _at_end(self, way: int) -> bool:
        """Whether it is running through the video, and has no more of it that way."""
        if not (self._through and self._bounds and self.picture and way) or self._seeking:
            return False
        return self.picture.end >= self._bounds.end if way > 0 else self.picture.start <= 0

    def _cannot_step(self) -> bool:
        if not (self.is_clip and self.video and self.span and self.picture):
            return self._at_end(self._steps)
        return self.picture.last if self._steps > 0 else self.picture.start <= _first_tick(self.video, self.span)

    def _go_to(self, ticks: int, *, forward: bool) -> None:
        self._forward, self._seeking, self._due = forward, True, None
        self._speaker.stop()
        if self.video and (bounds := self._bounds):
            self._sought = min(max(ticks, bounds.start), bounds.end - 1)
            request = FrameRequest(self.video, bounds, self._sought, forward)
            if self._cued and vars(self._cued) == vars(request):
                self._feed, self._spare, self._cued = self._spare, self._feed, None
            else:
                self._feed.request(request)
            self._timer.start()
        else:
            self._feed.request(None)

    def _tick(self) -> None:
        shown = self.picture
        while self._steps and self._heading(self._steps) and (self._cannot_step() or self._advance()):
            self._steps -= 1 if self._steps > 0 else -1
        if not self._steps and self._heading(self.rate) and self.rate:
            self._follow_clock()
        if not self.span or self.problem or not (self.rate or self._steps or self._seeking):
            self._timer.stop()
        if self.picture is not shown:
            self._follow_cuts()
            self.picture_changed.emit()

    def _follow_cuts(self) -> None:
        if self._through and self.span and self.picture:
            shot = self._through.whole(Span(self.span.video_id, self.picture.start, self.picture.end))
            if shot != self.span:
                self.span, self.part = shot, None
                self.shot_changed.emit()
                self.state_changed.emit()
                self.crossed.emit(shot)

    def _heading(self, way: int) -> bool:
        """Finish any seek, then turn the feed that way (0 is either). True once its next picture follows on."""
        if self._seeking and self._advance():
            self._seeking = False
        if not self._seeking and self.picture and way and (way > 0) != self._forward:
            self._go_to(self.picture.start, forward=way > 0)
        return not self._seeking

    def _follow_clock(self) -> None:
        now = time.monotonic()
        if self._due is None:
            self._due = now + self._showing_time()
            self._start_sound()
        while self.picture and now >= self._due:
            previous, rate = self.picture.start, self.rate
            if self._at_end(rate):
                self.set_rate(0)
                if rate > 0:
                    self.ran_out.emit()
                return
            if self._once and rate > 0 and self.picture.last:
                self.played_out.emit()
                return
            if not self._advance():
                self._feed.hurried = True
                return
            if now - self._due > _MOST_LATE_SECONDS or self.picture.start <= previous:
                self._due = now
                self._start_sound()
            self._due += self._showing_time()

    def _advance(self) -> bool:
        item = self._feed.take()
        if isinstance(item, str):
            self.problem, self.rate, in_a_reel = item, 0, self._once and self.rate > 0
            self._speaker.stop()
            self.state_changed.emit()
            QTimer.singleShot(0, self, lambda: self.failed.emit(in_a_reel))  # a listener may load another
        elif item:
            self.picture = item
        return isinstance(item, Picture)

    def _showing_time(self) -> float:
        assert self.video and self.picture
        if self._once and self.video.track.is_one_frame:
            return STILL_SECONDS
        return self.video.track.seconds(self.picture.end - self.picture.start) / abs(self.rate)

    def _start_sound(self) -> None:
        if self.rate == 1 and not self._muted and self.video and self._bounds and self.picture:
            track = self.video.track
            start, end = (track.seconds(track.origin + ticks) for ticks in (self.picture.start, self._bounds.end))
            self._speaker.play(self.video.path, start, end)


def _first_tick(video: Video, clip: Span) -> int:
    """Half a frame in, past one that the clip only brushes."""
    return min(clip.start + int(1 / (2 * video.track.rate * video.track.time_base)), clip.end - 1)
