"""Coding with keys while the video plays: the bouts that have been started and not yet stopped."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from shotseek.engine.api.window.coding import CodingChanges, rules
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.coding import OpenCoding
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.timeline.video_coding import VideoCoding

_SAVING_MILLISECONDS = 1000  # the most of an open bout that a crash loses


@dataclass
class _Bout:
    first_frame: Span
    end: int  # the playhead, as it last was at or after the start

    @property
    def span(self) -> Span:
        first = self.first_frame
        return Span(first.video_id, first.start, max(self.end, first.end))


class OpenBouts(QObject):
    """A bout stays open through pauses and seeks. Going to another shot, video or library ends it where it was."""

    changed = Signal()

    def __init__(self, library: OpenLibrary, coding: OpenCoding, video_coding: VideoCoding, player: Player) -> None:
        super().__init__(library)
        self._library, self._coding, self._video_coding, self._player = library, coding, video_coding, player
        self._open: dict[str, _Bout] = {}
        player.picture_changed.connect(self._follow_player)
        player.shot_changed.connect(lambda: None if player.runs_through else self.end_all())
        player.ran_out.connect(self._end_with_video)
        library.leaving.connect(self.end_all)
        self._saving = QTimer(self, singleShot=True, interval=_SAVING_MILLISECONDS)
        self._saving.timeout.connect(self._save_draft)
        for signal in (self.changed, coding.changed):
            signal.connect(self._save_draft)

    @property
    def spans(self) -> dict[str, Span]:
        return {label: bout.span for label, bout in self._open.items()}

    def press(self, label: str) -> None:
        """Starts a bout, which ends the others of its group, or stops it. A point event is put at once."""
        player, catalogue = self._player, self._library.catalogue
        if label in self._open:
            self._follow_player()
            self._end(label)
        elif catalogue and player.video and (frame := player.frame):
            player.run_through(catalogue, player.video.id)
            if self._coding.current.behaviour(label).point:
                self._video_coding.put(frame, label)
            else:
                self._end_rivals(label, frame)
                self._open[label] = _Bout(frame, frame.start)
        self._video_coding.select((), label)
        self.changed.emit()

    def end_all(self) -> None:
        for label in list(self._open):
            self._end(label)

    def end_latest(self) -> None:
        """So that Undo takes back the last key that was pressed."""
        for label in list(self._open)[-1:]:
            self._end(label)

    def _end_rivals(self, label: str, frame: Span) -> None:
        """One that began on this very frame was a slip of the finger."""
        self._follow_player()
        for group in self._coding.groups:
            for other in self._open.keys() & (group.labels if label in group.labels else ()):
                if self._open[other].first_frame.start == frame.start:
                    del self._open[other]
                else:
                    self._end(other)

    def _end(self, label: str) -> None:
        self._video_coding.put(self._open.pop(label).span, label)
        self.changed.emit()

    def _end_with_video(self) -> None:
        if video := self._player.video:
            for bout in self._open.values():
                bout.end = video.track.duration
        self.end_all()

    def _follow_player(self) -> None:
        for bout in self._open.values():
            if self._player.time >= bout.first_frame.start:
                bout.end = self._player.time
                if not self._saving.isActive():
                    self._saving.start()

    def _save_draft(self) -> None:
        self._saving.stop()
        catalogue, draft = self._library.catalogue, CodingChanges()
        for label, span in self.spans.items():
            if catalogue and catalogue.holds(span):
                draft = draft.then(rules.put_label(catalogue, self._coding.current.changed(draft), [span], label))
        self._coding.save_draft(draft)
