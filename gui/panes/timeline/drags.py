"""What dragging in a lane does: it draws a span, moves an edge or a point event, or takes a span to another lane."""

from dataclasses import dataclass, field

from shotseek.engine.api.window.claims import Claim
from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.timeline.label_rows import LabelRow
from shotseek.gui.panes.timeline.scale import Scale
from shotseek.gui.state.timeline.video_coding import VideoCoding


@dataclass
class Frames:
    """Those that the player has shown since the button went down. Any other is placed by the nominal rate."""

    scale: Scale
    shown: list[Span] = field(default_factory=list)

    def at(self, tick: float) -> Span:
        seen = (frame for frame in reversed(self.shown) if frame.start <= tick < frame.end)
        return next(seen, None) or self.scale.nominal_frame(tick)

    def edge_near(self, tick: float) -> int:
        frame = self.at(tick)
        return min(frame.start, frame.end, key=lambda edge: abs(edge - tick))


@dataclass
class Drag:
    row: LabelRow  # where the result would go
    claim: Claim | None  # that is being changed
    frames: Frames
    tick: float  # under the pointer

    @property
    def span(self) -> Span:
        raise NotImplementedError

    @property
    def frame_to_show(self) -> float | None:
        return self.tick

    def finish(self, video_coding: VideoCoding) -> None:
        if self.claim:
            video_coding.move(self.claim, self.span)
        else:
            video_coding.put(self.span, self.row.label)
            video_coding.select_at(self.span, self.row.label)


@dataclass
class EdgeDrag(Drag):
    fixed: int  # the other edge
    snapped: int | None = None  # to a neighbour's edge, which need not be a frame's

    @property
    def frame_to_show(self) -> float:
        """The first or the last inside the span."""
        half, tick = self.frames.scale.frame_length / 2, self.tick if self.snapped is None else self.snapped
        return tick + half if tick < self.fixed else max(tick - half, self.fixed)

    @property
    def span(self) -> Span:
        frame = self.frames.at(self.frame_to_show)
        moving = self.snapped if self.snapped is not None else frame.start if self.tick < self.fixed else frame.end
        return frame if moving == self.fixed else Span(frame.video_id, min(moving, self.fixed), max(moving, self.fixed))


class PointDrag(Drag):
    @property
    def span(self) -> Span:
        return self.frames.at(self.tick)


@dataclass
class LaneDrag(Drag):
    claim: Claim

    @property
    def span(self) -> Span:
        return self.claim.span

    @property
    def frame_to_show(self) -> None:
        return None

    def finish(self, video_coding: VideoCoding) -> None:
        video_coding.relabel([self.claim], self.row.label)
