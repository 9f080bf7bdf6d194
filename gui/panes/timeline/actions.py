"""The commands of coding, and the timeline's own menu."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from shotseek.engine.api.window.claims import Claim, Kind, whole_video
from shotseek.engine.api.window.coding import Behaviour, CodingChanges, rules
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.wording import counted
from shotseek.gui.panes.timeline.bulk_dialog import BulkDialog
from shotseek.gui.panes.timeline.keys import LabelKeys
from shotseek.gui.panes.timeline.label_dialog import LabelDialog
from shotseek.gui.panes.timeline.label_rows import LabelRow
from shotseek.gui.panes.timeline.view import TimelineView
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.timeline.bouts import OpenBouts
from shotseek.gui.state.timeline.video_coding import VideoCoding
from shotseek.gui.widgets.dialogs import choose, confirm

_ON_SPANS = ("accept", "reject", "relabel")
_ON_LANES = ("select_lane", "edit_label", "remove_label", "new_label")
_ON_VIDEOS = ("review", "video_coded")


class CodingActions(QObject):
    refused = Signal(str)

    def __init__(
        self,
        library: OpenLibrary,
        coding: OpenCoding,
        video_coding: VideoCoding,
        bouts: OpenBouts,
        player: Player,
        view: TimelineView,
        keys: LabelKeys,
        commands: Mapping[str, QAction],
    ) -> None:
        super().__init__(view)
        self._library, self._coding, self._video_coding, self._player = library, coding, video_coding, player
        self._bouts, self._view, self._keys, self._commands = bouts, view, keys, commands
        view.label_opened.connect(self.edit_label)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._show_menu)

    # Spans

    def _selected(self, *kinds: Kind) -> Sequence[Claim]:
        if not (claims := [claim for claim in self._video_coding.selected if claim.kind in kinds]):
            what = "one of the machine's segments" if kinds == (Kind.MACHINE,) else "a segment"
            self.refused.emit(f"Select {what} first: click it on the timeline, or press Ctrl+↓.")
        return claims

    def accept(self) -> None:
        self._video_coding.accept(self._selected(Kind.MACHINE))

    def remove(self) -> None:
        self._video_coding.remove(self._selected(*Kind))

    def relabel(self) -> None:
        if not (claims := self._selected(Kind.PERSON, Kind.MACHINE)):
            return
        menu, view = self._menu(), self._view
        for _, labels in self._video_coding.headed_labels:
            menu.addSeparator()
            for label in labels:
                text = _menu_text(self._video_coding.behaviour(label))
                action = menu.addAction(text, partial(self._video_coding.relabel, claims, label))
                action.setEnabled(any(claim.label != label for claim in claims))
        x = view.scale.x(claims[0].span.start) if view.scale else 0
        menu.popup(view.mapToGlobal(QPoint(min(max(int(x), 0), view.width()), view.ruler.height)))

    def move_edge(self, *, start: bool) -> None:
        """To the frame on show. An edge that would pass the other leaves that one frame."""
        if (frame := self._player.frame) and (claims := self._selected(Kind.PERSON, Kind.MACHINE)):
            span = claims[-1].span
            first, last = (frame.start, span.end) if start else (span.start, frame.end)
            point = claims[-1].label and self._video_coding.behaviour(claims[-1].label).point
            self._video_coding.move(claims[-1], frame if point or first >= last else Span(span.video_id, first, last))

    def select_lane(self) -> None:
        self._video_coding.select(self._video_coding.claims_of(self._video_coding.label).all)

    def review(self) -> None:
        BulkDialog(self._view, self._video_coding).open()

    def toggle_video_coded(self) -> None:
        if (catalogue := self._library.catalogue) and (video := self._video_coding.video):
            self._toggle_coded(whole_video(catalogue, video.id))

    def toggle_part_coded(self) -> None:
        if part := self._player.part:
            self._toggle_coded(part)
        else:
            self.refused.emit("Set the in and out points first, with I and O.")

    def _toggle_coded(self, span: Span) -> None:
        """It asks, or whoever has just checked the machine's work would teach it that nothing is there."""
        self._bouts.end_all()
        toggle = partial(self._video_coding.toggle_fully_coded, span)
        if machines := self._video_coding.machines_under(span):
            question = (
                f"The machine has {counted(len(machines), 'segment')} here that you have not accepted."
                " In fully coded time, only your own labels count."
            )
            choose(self._view, question, {"&Accept Them": partial(toggle, machines), "&Drop Them": toggle})
        else:
            toggle()

    # Labels

    def _current(self) -> Behaviour | None:
        label = self._video_coding.label
        return self._video_coding.behaviour(label) if label in self._video_coding.labels else None

    def _chosen(self) -> Behaviour | None:
        """To be changed, which an open bout of it would miss."""
        self._bouts.end_all()
        if not (behaviour := self._current()):
            self.refused.emit("Click the label's lane on the timeline first.")
        return behaviour

    def new_label(self) -> None:
        self._ask(None, lambda new: self._define("New Label", rules.define(self._coding.current, new), new))

    def edit_label(self) -> None:
        def redefine(old: str, new: Behaviour) -> None:
            if catalogue := self._library.catalogue:
                self._define("Edit the Label", rules.redefine(catalogue, self._coding.current, old, new), new)

        if old := self._chosen():
            self._ask(old, partial(redefine, old.label))

    def remove_label(self) -> None:
        def remove(label: str) -> None:
            if catalogue := self._library.catalogue:
                self._coding.change("Remove the Label", rules.rename(catalogue, self._coding.current, label, ""))

        if not (old := self._chosen()):
            return
        if spans := self._coding.labelling.counts[old.label]:
            question = f"Remove {old.title}, with its {counted(spans, 'span')} in all videos?"
            confirm(self._view, question, "Remove", partial(remove, old.label))
        else:
            remove(old.label)

    def give_keys(self) -> None:
        behaviours = [self._video_coding.behaviour(label) for group in self._coding.groups for label in group.labels]
        given = zip((each for each in behaviours if not each.key), self._keys.unused(), strict=False)
        self._coding.change("Give Keys", CodingChanges(ethogram={b.label: replace(b, key=key) for b, key in given}))

    def _ask(self, old: Behaviour | None, then: Callable[[Behaviour], None]) -> None:
        known = {*self._coding.current.ethogram, *self._coding.labelling.counts}
        behaviours = [self._video_coding.behaviour(label) for label in sorted(known)]
        dialog = LabelDialog(self._view, self._keys, behaviours, old, self._current())
        dialog.chosen.connect(then)
        dialog.open()

    def _define(self, name: str, changes: CodingChanges, behaviour: Behaviour) -> None:
        self._coding.change(name, changes)
        self._video_coding.select((), behaviour.label)

    # The menu

    def _menu(self) -> QMenu:
        menu = QMenu(self._view)
        menu.setObjectName("floating")
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _show_menu(self, point: QPoint) -> None:
        spot, menu = self._view.spot(QPointF(point)), self._menu()
        lane = spot.row if isinstance(spot.row, LabelRow) else None
        if lane and spot.claim not in self._video_coding.selected:
            self._video_coding.select([spot.claim] if spot.claim else [], lane.label)
        machines = any(claim.kind is Kind.MACHINE for claim in self._video_coding.selected)
        on_spans = _ON_SPANS[not machines :] if spot.claim else ()
        for names in (on_spans, _ON_LANES if lane and lane.behaviour else _ON_LANES[-1:], _ON_VIDEOS):
            menu.addActions([self._commands[name] for name in names])
            menu.addSeparator()
        menu.popup(self._view.viewport().mapToGlobal(point))


def _menu_text(behaviour: Behaviour) -> str:
    """With its key as the mnemonic, which & marks."""
    key = f"&{behaviour.key}   " if len(behaviour.key) == 1 and behaviour.key.isalnum() else ""
    return key + behaviour.title.replace("&", "&&")
