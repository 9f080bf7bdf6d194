"""The searches that the window is working on, one of which is on show. Every change is saved at once."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.library import searches as stored
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import MarkChanges, save_marks
from shotseek.engine.library.searches import Search
from shotseek.engine.search.query import Query
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.undoing import Change


class Searches(QObject):
    changed = Signal()  # in any way that a ranking depends on. This comes ahead of the signals below.
    turned = Signal()  # to another search
    marks_changed = Signal()
    terms_changed = Signal()
    settings_changed = Signal()
    list_changed = Signal()

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__(library)
        self._library = library
        self._came_from: dict[int, int] = {}  # for a search that a concept or words began, the one that was left
        self._take({0: Search("")}, 0)
        library.catalogue_changed.connect(self._follow_catalogue)
        library.outdated.connect(self.reload)

    # The library

    def adopt(self, searches: list[Search], shown: int) -> None:
        """Quietly. `announce` follows, once the rest of the window knows the library too."""
        self._came_from = {}
        self._take({search.id: self._held(search) for search in searches}, shown)

    def announce(self) -> None:
        for signal in (self.list_changed, self.marks_changed, self.settings_changed, self.terms_changed):
            signal.emit()

    def _follow_catalogue(self) -> None:
        self._show({number: self._held(search) for number, search in self.all.items()}, self.current.id)
        self.reload()

    def _held(self, search: Search) -> Search:
        return replace(search, marks={span: mark for span, mark in search.marks.items() if self._library.holds(span)})

    def reload(self, *, turning: bool = False) -> None:
        """Show what is really stored. With `turning`, that includes which search is open."""
        self._library.read(stored.load_searches, partial(self._reloaded, self.all, turning))

    def _reloaded(self, asked_at: dict[int, Search], turning: bool, loaded: tuple[list[Search], int]) -> None:
        if self.all is not asked_at:
            self.reload(turning=turning)
            return
        searches = {search.id: self._held(search) for search in loaded[0]}
        if self.all.keys() - searches.keys():
            self._library.history.clear()
        self._show(searches, loaded[1] if turning or self.current.id not in searches else self.current.id)

    def _save_if_able(self, work: Callable[[StoredLibrary], object]) -> None:
        """A read-only library can still be searched."""
        self._library.save(lambda library: os.access(library.folder, os.W_OK) and work(library))

    def _take(self, searches: dict[int, Search], shown: int) -> None:
        self.all, self.current = searches, searches[shown]
        like, unlike = (sorted(self.current.examples(wanted)) for wanted in (True, False))
        self.query = Query(like, unlike, **vars(self.current.subject))
        self.settings = Settings(**self.current.settings)

    def _show(self, searches: dict[int, Search], shown: int) -> None:
        before, listed, query, settings = self.current, self.all, self.query, self.settings
        self._take(searches, shown)
        turned = before.id != shown
        for signal, due in (
            (self.changed, turned or (self.query, self.settings) != (query, settings)),
            (self.marks_changed, self.current.marks != before.marks),
            (self.settings_changed, self.settings != settings),
            (self.terms_changed, self.query.terms != query.terms),
            (self.list_changed, searches != listed or turned),
            (self.turned, turned),
        ):
            if due:
                signal.emit()

    def _change(self, search: Search) -> None:
        if search != self.current:
            self._save_if_able(lambda library: stored.save_search(library, search))
            self._show(self.all | {search.id: search}, search.id)

    # The list

    def turn_to(self, number: int) -> None:
        if number != self.current.id:
            self._save_if_able(lambda library: stored.turn_to_search(library, number))
            self._show(self.all, number)

    def turn_by(self, step: int) -> None:
        numbers = list(self.all)
        self.turn_to(numbers[(numbers.index(self.current.id) + step) % len(numbers)])

    def add(self, *, as_copy: bool = False) -> None:
        self._begin(self.current if as_copy else Search(f"Search {len(self.all) + 1}"))

    def _begin(self, model: Search) -> None:
        """Its id is needed at once. One from the clock is not the id that another program gives out meanwhile."""
        name = stored.unused_name(model.name, (each.name for each in self.all.values()))
        search = replace(model, name=name, id=max(max(self.all) + 1, time.time_ns() // 10**6))
        self._save_if_able(lambda library: stored.turn_to_search(library, stored.add_search(library, search).id))
        self._show(self.all | {search.id: search}, search.id)

    def rename(self, number: int, name: str) -> None:
        """Raises `ShotseekError` for a name that cannot be used."""
        search = replace(
            self.all[number],
            name=stored.free_name(name, (each.name for each in self.all.values() if each.id != number)),
        )
        self._library.save(lambda library: stored.save_search(library, search))
        self._show(self.all | {number: search}, self.current.id)

    def rename_concept(self, old: str, new: str) -> None:
        """In every search that looks for it. Their marks are still for the same thing."""
        renamed = {
            number: replace(search, subject=replace(search.subject, concept=new))
            for number, search in self.all.items()
            if search.subject.concept == old
        }
        for search in renamed.values():
            self._save_if_able(partial(stored.save_search, search=search))
        self._show(self.all | renamed, self.current.id)

    def remove(self, number: int) -> None:
        self._library.save(lambda library: stored.remove_search(library, number))
        self.reload()

    # The search on show

    def toggle_mark(self, span: Span, positive: bool | None) -> None:
        """None takes a mark away, and so does giving a shot the mark that it has."""
        if positive is None or self.current.marks.get(span) is positive:
            self._change_marks({span: None}, "Unmark", span)
        else:
            changes = dict.fromkeys(self._corrected_by(span)) | {span: positive}
            self._change_marks(changes, "Mark as Wanted" if positive else "Mark as Not Wanted", span)

    def _corrected_by(self, span: Span) -> list[Span]:
        """The marks that are much the same range: they share over half of the longer of the two."""
        return [
            each
            for each in self.current.marks
            if each.video_id == span.video_id
            and 2 * (min(each.end, span.end) - max(each.start, span.start))
            > max(each.end - each.start, span.end - span.start)
        ]

    def clear_marks(self) -> None:
        self._change_marks(dict.fromkeys(self.current.marks), "Clear All Marks")

    def _change_marks(self, changes: MarkChanges, name: str, place: Span | None = None) -> None:
        before: MarkChanges = {span: self.current.marks.get(span) for span in changes}
        if before != changes:
            self._library.history.push(
                Change(name, partial(self._apply_marks, self.current.id), before, changes, place)
            )

    def _apply_marks(self, number: int, changes: MarkChanges) -> None:
        self.turn_to(number)
        self._library.save(lambda library: save_marks(library, changes, number))
        marks = {span: mark for span, mark in {**self.current.marks, **changes}.items() if mark is not None}
        self._show(self.all | {number: replace(self.current, marks=marks)}, number)

    def set_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self._change(replace(self.current, settings=asdict(settings)))

    def look_for(self, **parts: str) -> None:
        """Fields of the subject; an empty one is taken out. Marks that were for something else stay behind."""
        old, now = self.current.subject, self.current
        new = replace(old, **parts)
        if new == old:
            return
        left = self.left_behind
        narrowed = (new.concept and new.concept == old.concept) or (new.text and new.text == old.text)
        if not new or not now.marks or narrowed:
            self._change(replace(now, subject=new))
            if left and not new:
                self.turn_to(left.id)
            return
        spares = [each for each in self.all.values() if not each.marks and re.fullmatch(r"Search \d+", each.name)]
        if spares:
            self._save_if_able(lambda library: stored.turn_to_search(library, spares[-1].id))
            self._change(replace(spares[-1], subject=new))
        else:
            self._begin(Search(f"Search {len(self.all) + 1}", subject=new))
        self._came_from[self.current.id] = now.id
        self.marks_changed.emit()

    @property
    def left_behind(self) -> Search | None:
        """The search whose marks could be brought along, for as long as this one has none of its own."""
        return None if self.current.marks else self.all.get(self._came_from.get(self.current.id, 0))

    def bring_marks(self) -> None:
        if left := self.left_behind:
            self._change_marks(left.marks, "Use the Marks")
