"""The library's bins and ratings. A change is on show at once, saved a moment later, and can be undone."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import Settings, ShotseekError
from shotseek.engine.api.window.drafts import unused_name
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.selects import BinChanges, RatingChanges, Selects, StoredClip, save_bins, save_ratings
from shotseek.engine.api.wording import counted
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.undoing import Place, Undoable

_FIRST_NAME = "Selects"


class OpenBins(QObject):
    """One bin is current: it is the one that is listed, and that shots are put in."""

    changed = Signal()
    turned = Signal()  # to another bin. This comes ahead of `changed`.
    rated = Signal()
    settings_changed = Signal()
    sought = Signal(object)  # the id of a clip to show, or None for any, as a change to the bin is undone or redone
    told = Signal(str)
    refused = Signal(str)

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self.adopt(Selects())
        library.outdated.connect(self.reload)
        library.recut.connect(self.reload)

    def adopt(self, selects: Selects) -> None:
        """Quietly."""
        self.stored, self.ratings = selects.bins, selects.ratings
        self.settings = Settings()  # only its filters count. They are not a search's, and are not saved.
        self._take(max(self.stored.names, default=0))

    def reload(self) -> None:
        """Show what is really stored."""
        self._library.read(Selects.of, partial(self._reloaded, self.stored, self.ratings))

    def _reloaded(self, bins: object, ratings: object, selects: Selects) -> None:
        if self.stored is not bins or self.ratings is not ratings:
            self.reload()
            return
        if selects.bins != self.stored:
            self.stored = selects.bins
            self._show(self.current)
        if selects.ratings.stars != self.ratings.stars:
            self.ratings = selects.ratings
            self.rated.emit()

    @property
    def name(self) -> str:
        return self.stored.names.get(self.current, "")

    @property
    def clips(self) -> list[StoredClip]:
        return self.stored.contents.get(self.current, [])

    def under(self, span: Span) -> list[Span]:
        """What the current bin has of it."""
        return [own for own in self._in_video.get(span.video_id, ()) if own.start < span.end and span.start < own.end]

    def set_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self.settings = settings
            self.settings_changed.emit()

    def turn_to(self, number: int) -> None:
        if number != self.current:
            self._show(number)

    def _take(self, number: int) -> None:
        self.current = number if number in self.stored.names else max(self.stored.names, default=0)
        self._in_video = defaultdict[int, list[Span]](list)
        for clip in self.clips:
            self._in_video[clip.span.video_id].append(clip.span)

    def _show(self, number: int) -> None:
        before = self.current
        self._take(number)
        if self.current != before:
            self.set_settings(Settings())
            self.turned.emit()
        self.changed.emit()

    # Bins

    def unused_name(self) -> str:
        return unused_name(_FIRST_NAME, self.stored.names.values())

    def create(self, name: str, spans: Sequence[Span] = ()) -> None:
        def rule() -> BinChanges:
            (number,) = names = self.stored.creating(name).names
            return BinChanges(names, self.stored.adding(number, spans).clips)

        if self._change("New Bin", rule) and spans:
            self.told.emit(f"Put {counted(len(self.clips), 'shot')} in the new bin “{self.name}”. Ctrl+4 shows it.")

    def rename(self, number: int, name: str) -> None:
        self._change("Rename the Bin", lambda: self.stored.renaming(number, name))

    def delete(self) -> None:
        if name := self.name:
            self._change("Delete the Bin", lambda: self.stored.deleting(self.current))
            self.told.emit(f"Deleted “{name}”. Ctrl+Z brings it back.")

    # Clips

    def add(self, spans: Sequence[Span], number: int | None = None) -> None:
        """To that bin, or to the current one, which is made if there is none."""
        if not self.current:
            self.create(self.unused_name(), spans)
            return
        self.turn_to(number or self.current)
        before = len(self.clips)
        if self._change("Put in the Bin", lambda: self.stored.adding(self.current, spans)):
            new = len(self.clips) - before
            what = f"Put {counted(new, 'shot')} in" if new else "That is already in"
            self.told.emit(f"{what} “{self.name}”, which has {len(self.clips):,}. Ctrl+4 shows it.")

    def remove(self, clip_ids: Sequence[int]) -> None:
        self._change("Take Out of the Bin", lambda: self.stored.removing(clip_ids))

    def move(self, clip_ids: Collection[int], before: int | None) -> None:
        """To just before that clip, or to the end."""
        order, moved = [clip.id for clip in self.clips], set(clip_ids)
        to = sum(each not in moved for each in order[: None if before is None else order.index(before)])
        self._change("Reorder the Bin", lambda: self.stored.moving(self.current, moved, to))

    def trim(self, clip_id: int, span: Span) -> None:
        if (clip := self.stored.clips.get(clip_id)) and clip.span != span:
            self._change("Trim", lambda: self.stored.trimming(clip_id, span))

    def set_note(self, clip_id: int, note: str) -> None:
        if (clip := self.stored.clips.get(clip_id)) and clip.note != note.strip():
            self._change("Note", lambda: self.stored.noting(clip_id, note))

    def _change(self, name: str, rule: Callable[[], BinChanges]) -> bool:
        """Returns whether the rule allowed it."""
        try:
            changes = rule()
        except ShotseekError as error:
            self.refused.emit(str(error))
            return False
        if changes:
            apply = partial(self._apply, next(iter(changes.names), self.current))
            place = partial(self.sought.emit, next(iter(changes.clips)) if len(changes.clips) == 1 else None)
            self._library.history.push(Undoable(name, apply, self.stored.undoing(changes), changes, place))
        return True

    def _apply(self, number: int, changes: BinChanges) -> None:
        self._library.save(lambda library: save_bins(library, changes))
        self.stored = self.stored.changed(changes)
        self._show(number)

    # Ratings

    def rate(self, spans: Sequence[Span], stars: int, place: Place = None) -> None:
        if changes := self.ratings.changes_for(spans, stars):
            before: RatingChanges = {span: self.ratings.stars.get(span) for span in changes}
            self._library.history.push(Undoable("Rate", self._apply_ratings, before, changes, place))

    def _apply_ratings(self, changes: RatingChanges) -> None:
        self._library.save(lambda library: save_ratings(library, changes))
        self.ratings = self.ratings.changed(changes)
        self.rated.emit()
