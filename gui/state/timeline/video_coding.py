"""The claims on the video in the player, the ones that are selected, and the corrections that can be made to them."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api.window import claims as rules
from shotseek.engine.api.window.claims import Claim, Kind
from shotseek.engine.api.window.coding import EVERY_LABEL, Behaviour, CodingChanges, labels_on_parts
from shotseek.engine.api.window.footage import Span, Video
from shotseek.engine.api.wording import counted
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.segmenting import Segmenting
from shotseek.gui.state.timeline.intervals import Intervals


class LabelClaims:
    """One label's, in order."""

    def __init__(self, claims: Sequence[Claim] = ()) -> None:
        self.all = claims

    @cached_property
    def times(self) -> Intervals:
        return Intervals.of([claim.span for claim in self.all])

    @cached_property
    def times_by_kind(self) -> dict[Kind, Intervals]:
        return {kind: Intervals.of([claim.span for claim in self.all if claim.kind is kind]) for kind in Kind}

    def at(self, tick: float, slack: float) -> Claim | None:
        return None if (place := self.times.nearest(tick, slack)) is None else self.all[place]

    def under(self, span: Span) -> list[Claim]:
        return [self.all[place] for place in self.times.between(span.start, span.end)]


class VideoCoding(QObject):
    changed = Signal()  # the video, its claims or the ethogram
    selection_changed = Signal()
    told = Signal(str)
    revisited = Signal(Span)  # where a correction has been undone or redone

    def __init__(self, library: OpenLibrary, coding: OpenCoding, segmenting: Segmenting, player: Player) -> None:
        super().__init__(library)
        self._library, self._coding, self._segmenting, self._player = library, coding, segmenting, player
        self.video: Video | None = None
        self.label = EVERY_LABEL  # of the current lane
        self._selected: Sequence[Claim] = ()
        self._selected_by_label: dict[str, LabelClaims] = {}
        self.selection_changed.connect(self._selected_by_label.clear)
        self._claims: dict[str, LabelClaims] | None = None  # worked out when asked for, which a hidden timeline is not
        player.shot_changed.connect(self._follow_player)
        for signal in (coding.changed, segmenting.changed, library.catalogue_changed):
            signal.connect(self._renew)

    def _follow_player(self) -> None:
        if self._player.video != self.video:
            self.video, self._selected = self._player.video, ()
            self._renew()

    def _renew(self) -> None:
        self._claims = None
        self.changed.emit()
        self.selection_changed.emit()

    # What is said

    @property
    def claims(self) -> dict[str, LabelClaims]:
        if self._claims is None:
            catalogue, found = self._library.catalogue, {}
            if catalogue and self.video and self.video.id in catalogue.videos:
                found = rules.claims_in(catalogue, self._coding.current, self._segmenting.segments, self.video.id)
            self._claims = {label: LabelClaims(own) for label, own in found.items()}
            self._selected = [now for before in self._selected if (now := self._successor(before))]
        return self._claims

    def claims_of(self, label: str) -> LabelClaims:
        return self.claims.get(label) or LabelClaims()

    def behaviour(self, label: str) -> Behaviour:
        return self._coding.current.behaviour(label)

    @property
    def headed_labels(self) -> list[tuple[str, Sequence[str]]]:
        """In the order of their lanes. A label that is in no group has one only in the videos that have it."""
        groups = self._coding.groups
        points = [label for group in groups if group.point for label in group.labels]
        others = sorted(self.claims.keys() - {EVERY_LABEL}.union(*(group.labels for group in groups)))
        lasting = [(group.name, group.labels) for group in groups if not group.point]
        return [each for each in (*lasting, ("Point events", points), ("On whole shots", others)) if each[1]]

    @property
    def labels(self) -> list[str]:
        return [label for _, labels in self.headed_labels for label in labels]

    @property
    def has_behaviours(self) -> bool:
        catalogue, coding = self._library.catalogue, self._coding.current
        return bool(coding.ethogram or (catalogue and labels_on_parts(catalogue, coding)))

    def machines(self, *, everywhere: bool) -> list[Claim]:
        """In this video, or in all."""
        catalogue, coding, segments = self._library.catalogue, self._coding.current, self._segmenting.segments
        if not catalogue:
            return []
        videos = [each for each in catalogue.videos if everywhere or (self.video and each == self.video.id)]
        return [claim for each in videos for claim in rules.machines_claims(catalogue, coding, segments, each)]

    # The selection

    @property
    def selected(self) -> Sequence[Claim]:
        return self._selected if self.claims else ()

    def selected_of(self, label: str) -> LabelClaims:
        if label not in self._selected_by_label:
            own = {claim.span.start: claim for claim in self.selected if claim.label == label}
            self._selected_by_label[label] = LabelClaims([own[start] for start in sorted(own)])
        return self._selected_by_label[label]

    def select(self, claims: Iterable[Claim], label: str | None = None) -> None:
        """The current lane becomes the label's, or else the last claim's."""
        self._selected = list(claims)
        self.label = label if label is not None else self._selected[-1].label if self._selected else self.label
        self.selection_changed.emit()

    def _successor(self, before: Claim) -> Claim | None:
        """Retraining moves a segment's edges a little, and it stays selected."""
        span = before.span
        return self.claims_of(before.label).at((span.start + span.end) / 2, 0)

    # Corrections

    def put(self, span: Span, label: str) -> None:
        """In any video."""
        if (catalogue := self._library.catalogue) and catalogue.holds(span):
            changes = rules.putting(catalogue, self._coding.current, [span], label)
            self._change("Label" if label else "Mark as Fully Coded", changes, [Claim(span, label)])

    def move(self, claim: Claim, span: Span) -> None:
        if (catalogue := self._library.catalogue) and span != claim.span:
            rejecting = self._segmenting.segments is not None
            changes = rules.moving(catalogue, self._coding.current, claim, span, rejecting=rejecting)
            self._change("Move the Edge", changes, [claim])
            self.select_at(span, claim.label)

    def relabel(self, claims: Sequence[Claim], label: str) -> None:
        if claims and (catalogue := self._library.catalogue):
            self._change("Relabel", rules.relabelling(catalogue, self._coding.current, claims, label), claims)
            self.select_at(claims[0].span, label)

    def accept(self, claims: Sequence[Claim]) -> None:
        if claims and (catalogue := self._library.catalogue):
            self._change("Accept", rules.accepting(catalogue, self._coding.current, claims), claims)
            self.told.emit(f"Accepted {counted(len(claims), 'segment')}.")

    def remove(self, claims: Sequence[Claim]) -> None:
        """The machine's are rejected."""
        if claims:
            name, done = (
                ("Reject", "Rejected") if all(c.kind is Kind.MACHINE for c in claims) else ("Delete", "Deleted")
            )
            self._change(name, rules.removing(self._coding.current, claims), claims)
            self.select(())
            self.told.emit(f"{done} {counted(len(claims), 'segment')}.")

    def machines_under(self, span: Span) -> list[Claim]:
        """Cut to it."""
        return [
            claim._replace(span=Span(span.video_id, max(claim.span.start, span.start), min(claim.span.end, span.end)))
            for own in self.claims.values()
            for claim in own.under(span)
            if claim.kind is Kind.MACHINE
        ]

    def toggle_fully_coded(self, span: Span, accepted: Sequence[Claim] = ()) -> None:
        """Any other segment of the machine's there is overruled."""
        if not (catalogue := self._library.catalogue) or not catalogue.holds(span):
            return
        if not self._coding.current.fully_coded(span.video_id).outside(span):
            claims = [Claim(span, EVERY_LABEL)]
            self._change("Unmark as Fully Coded", rules.removing(self._coding.current, claims), claims)
            self.told.emit("Not fully coded: time with no label is unknown there.")
            return
        changes = rules.accepting(catalogue, self._coding.current, accepted)
        changes = changes.then(rules.putting(catalogue, self._coding.current.changed(changes), [span], EVERY_LABEL))
        self._change("Mark as Fully Coded", changes, [Claim(span, EVERY_LABEL)])
        self.told.emit("Fully coded: time with no label has none there.")

    def select_at(self, span: Span, label: str) -> None:
        self.select(self.claims_of(label).under(span)[:1], label)

    def _change(self, name: str, changes: CodingChanges, claims: Sequence[Claim]) -> None:
        self._coding.change(name, changes, partial(self.revisited.emit, claims[0].span) if len(claims) == 1 else None)
