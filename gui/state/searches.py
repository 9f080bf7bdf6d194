"""The searches that the window is working on, one of which is on show. Every change is saved at once."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from shotseek.engine.api import Library, Settings
from shotseek.engine.api.window.boxes import marks_on
from shotseek.engine.api.window.drafts import (
    MarkChanges,
    SavedSearch,
    add_search,
    delete_search,
    free_name,
    load_searches,
    mark_changes,
    new_search,
    save_marks,
    save_search,
    search_for,
    search_with_id,
    self_named,
    terms_naming,
    unused_name,
    unused_search,
)
from shotseek.engine.api.window.footage import Span, is_writable
from shotseek.gui.state.library import OpenLibrary
from shotseek.gui.state.undoing import Undoable

_Listed = Mapping[int, SavedSearch | None]  # by id. None takes one away.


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
        self._take({0: SavedSearch("")}, 0)
        library.catalogue_changed.connect(self._follow_catalogue)
        library.outdated.connect(self.reload)

    # The library

    def adopt(self, searches: list[SavedSearch], shown: int) -> None:
        """Quietly. `announce` follows, once the rest of the window knows the library too."""
        self._came_from = {}
        self._take({search.id: self._held(search) for search in searches}, shown)

    def announce(self) -> None:
        for signal in (self.list_changed, self.marks_changed, self.settings_changed, self.terms_changed):
            signal.emit()

    def _follow_catalogue(self) -> None:
        self._show({number: self._held(search) for number, search in self.all.items()}, self.current.id)
        self.reload()

    def _held(self, search: SavedSearch) -> SavedSearch:
        return replace(search, marks={span: mark for span, mark in search.marks.items() if self._library.holds(span)})

    def reload(self, *, turning: bool = False) -> None:
        """Show what is really stored. With `turning`, that includes which search is open."""
        self._library.read(load_searches, partial(self._reloaded, self.all, turning))

    def _reloaded(self, asked_at: dict[int, SavedSearch], turning: bool, loaded: tuple[list[SavedSearch], int]) -> None:
        if self.all is not asked_at:
            self.reload(turning=turning)
            return
        searches = {search.id: self._held(search) for search in loaded[0]}
        if self.all.keys() - searches.keys():
            self._library.history.clear()
        self._show(searches, loaded[1] if turning or self.current.id not in searches else self.current.id)

    def _save_if_able(self, work: Callable[[Library], object]) -> None:
        """A read-only library can still be searched."""
        self._library.save(lambda library: is_writable(library) and work(library))

    def _take(self, searches: dict[int, SavedSearch], shown: int) -> None:
        self.all, self.current = searches, searches[shown]
        self.query = self.current.query
        self.settings = Settings(**self.current.settings)

    def _show(self, searches: dict[int, SavedSearch], shown: int) -> None:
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

    def _change(self, search: SavedSearch) -> None:
        """Saves it, and puts it on show. It may be a new one."""
        write, turning = save_search if search.id in self.all else add_search, search.id != self.current.id

        def save(library: Library) -> None:
            write(library, search)
            if turning:
                search_with_id(library, search.id).make_current()

        search = self._named(search)
        if search != self.current:
            self._save_if_able(save)
            self._show(self.all | {search.id: search}, search.id)

    def _named(self, search: SavedSearch) -> SavedSearch:
        return self_named(search, self.all.values(), self._library.catalogue) if self._library.catalogue else search

    # The list

    def turn_to(self, number: int) -> None:
        if number != self.current.id:
            self._save_if_able(lambda library: search_with_id(library, number).make_current())
            self._show(self.all, number)

    def turn_by(self, step: int) -> None:
        numbers = list(self.all)
        self.turn_to(numbers[(numbers.index(self.current.id) + step) % len(numbers)])

    def add(self, *, as_copy: bool = False) -> None:
        self._change(new_search(self.all.values(), self.current if as_copy else None))

    def rename(self, number: int, name: str) -> None:
        """Raises `ShotseekError` for a name that cannot be used."""
        search = replace(
            self.all[number],
            name=free_name(name, (each.name for each in self.all.values() if each.id != number), "search"),
            named=True,
        )
        self._library.save(lambda library: save_search(library, search))
        self._show(self.all | {number: search}, self.current.id)

    def rename_concept(self, old: str, new: str) -> None:
        def look_for(concept: str) -> None:
            changed: dict[int, SavedSearch] = {}
            for number, term in followers:
                if number in self.all:
                    changed[number] = changed.get(number, self.all[number]).looking_for(**{term: concept})
            for search in changed.values():
                self._save_if_able(partial(save_search, search=search))
            self._show(self.all | changed, self.current.id)

        followers = terms_naming(self.all.values(), old)
        self._library.history.push(Undoable("Change the Searches' Concept", look_for, old, new))

    def remove(self, number: int) -> None:
        """The last one leaves an empty one in its place."""
        gone, others = self.all[number], [each for each in self.all.values() if each.id != number]
        spare = {} if others else {(new := new_search([gone])).id: new}
        before: _Listed = {number: gone, **dict.fromkeys(spare)}
        self._library.history.push(Undoable("Delete the Search", self._relist, before, {**spare, number: None}))

    def _relist(self, changes: _Listed) -> None:
        """One that comes back takes another name if its own has been given away."""
        searches, steps = dict(self.all), list[Callable[[Library], object]]()
        for number, search in changes.items():
            if search:
                name = unused_name(search.name, (each.name for each in searches.values()))
                searches[number] = self._held(replace(search, name=name))
                steps.append(partial(add_search, search=searches[number]))
            elif searches.pop(number, None):
                steps.append(partial(delete_search, number=number))
        shown = next((number for number, search in changes.items() if search), self.current.id)
        shown = shown if shown in searches else max((each for each in searches if each < shown), default=min(searches))
        steps.append(lambda library: search_with_id(library, shown).make_current())
        self._library.save(lambda library: [step(library) for step in steps])
        self._show(dict(sorted(searches.items())), shown)

    def begin_with(self, examples: Iterable[Span]) -> None:
        """Another search, unless this one is empty."""
        if self.current.marks or self.current.terms:
            self._change(unused_search(self.all.values(), {}))
        self.add_wanted(examples)

    # The search on show

    def toggle_mark(self, span: Span, positive: bool | None) -> None:
        """None takes a mark away, and so does giving a shot the mark that it has."""
        if positive is None or self.mark_on(span) is positive:
            self._change_marks(dict.fromkeys(marks_on(self.current.marks, span)), "Unmark", span)
        else:
            changes = mark_changes(self.current.marks, span, positive)
            self._change_marks(changes, "Mark as Wanted" if positive else "Mark as Not Wanted", span)

    def mark_on(self, span: Span) -> bool | None:
        """A shot is wanted if anybody in it is."""
        return self.current.by_range.get(span) if not span.box else self.current.marks.get(span)

    def add_wanted(self, spans: Iterable[Span]) -> None:
        self._change_marks(dict.fromkeys(spans, True), "Add Examples")

    def clear_marks(self) -> None:
        self._change_marks(dict.fromkeys(self.current.marks), "Clear All Marks")

    def _change_marks(self, changes: MarkChanges, name: str, place: Span | None = None) -> None:
        before: MarkChanges = {span: self.current.marks.get(span) for span in changes}
        if before != changes:
            self._library.history.push(
                Undoable(name, partial(self._apply_marks, self.current.id), before, changes, place)
            )

    def _apply_marks(self, number: int, changes: MarkChanges) -> None:
        self.turn_to(number)
        self._library.save(lambda library: save_marks(library, number, changes))
        marked = self._named(self.current.marked(changes))
        if marked.name != self.current.name:
            self._save_if_able(lambda library: save_search(library, marked))
        self._show(self.all | {number: marked}, number)

    def set_settings(self, settings: Settings) -> None:
        if settings != self.settings:
            self._change(replace(self.current, settings=asdict(settings)))

    def look_for(self, **terms: str) -> None:
        """An empty one is taken out. Taking the last out of a search that words began goes back to the one before."""
        before, left = self.current, self.left_behind
        search = search_for(self.all.values(), before, **terms)
        if search.id != before.id:
            self._came_from[search.id] = before.id
        self._change(search)
        if left and before.terms and not search.terms:
            self.turn_to(left.id)

    @property
    def left_behind(self) -> SavedSearch | None:
        """The search whose marks could be brought along, for as long as this one has none of its own."""
        return None if self.current.marks else self.all.get(self._came_from.get(self.current.id, 0))

    def bring_marks(self) -> None:
        if left := self.left_behind:
            self._change_marks(left.marks, "Use the Marks")
