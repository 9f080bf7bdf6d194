"""Saving marks, labels, bins and ratings so that it can be undone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from shotseek.engine.api.results import Change
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.bins import BinChanges, load_bins, save_bins
from shotseek.engine.library.coding import Coding, CodingChanges, load_coding, save_coding
from shotseek.engine.library.coding_rules import rename
from shotseek.engine.library.labelling import Labelling, Names
from shotseek.engine.library.labels import concept_name, is_labelled
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import Marks, mark_changes, save_marks
from shotseek.engine.library.ratings import load_ratings, save_ratings
from shotseek.engine.search.query import LABEL_TERMS
from shotseek.engine.search.saved import load_search, load_searches, save_search, terms_naming
from shotseek.engine.timeline import Span

Value = TypeVar("Value")
Key = TypeVar("Key")

_CHANGED_SINCE = "What that changed has been changed again since. Undo the later changes first."


@dataclass(frozen=True)
class Step(Generic[Key, Value]):
    """A change to one kind of thing that is stored. None stands for one that is not there."""

    load: Callable[[], Mapping[Key, Value]]
    save: Callable[[Mapping[Key, Value | None]], object]
    changes: Mapping[Key, Value | None]
    expected: Mapping[Key, Value | None] | None = None  # for an undoing: what the change that it undoes left

    def take(self) -> "Step[Key, Value]":
        """Returns the step that undoes it."""
        found = self.load()
        if self.expected and any(found.get(key) != value for key, value in self.expected.items()):
            raise ShotseekError(_CHANGED_SINCE)
        changes = {key: value for key, value in self.changes.items() if found.get(key) != value}
        self.save(changes)
        return Step(self.load, self.save, {key: found.get(key) for key in changes}, changes)


@dataclass(frozen=True)
class _CodingStep:
    """The same, for labels, absences and the ethogram together."""

    library: StoredLibrary
    changes: CodingChanges
    expected: CodingChanges | None = None

    def take(self) -> "_CodingStep":
        found = load_coding(self.library, self.changes.video_ids)
        if self.expected and found.news_in(self.expected):
            raise ShotseekError(_CHANGED_SINCE)
        save_coding(self.library, changes := found.news_in(self.changes))
        return _CodingStep(self.library, found.undoing(changes), changes)


@dataclass(frozen=True)
class _BinStep:
    """The same, for bins and their clips together."""

    library: StoredLibrary
    changes: BinChanges
    expected: BinChanges | None = None

    def take(self) -> "_BinStep":
        found = load_bins(self.library)
        if self.expected and found.undoing(self.expected) != self.expected:
            raise ShotseekError(_CHANGED_SINCE)
        save_bins(self.library, self.changes)
        return _BinStep(self.library, found.undoing(self.changes), self.changes)


def change_bins(library: StoredLibrary, changes: BinChanges) -> Change:
    return saved(library, _BinStep(library, changes))


def rate(library: StoredLibrary, spans: Iterable[Span], stars: int) -> Change:
    with library.database.as_one():
        changes = load_ratings(library).changes_for(spans, stars)
        return saved(library, Step(lambda: load_ratings(library).stars, partial(save_ratings, library), changes))


def mark(library: StoredLibrary, search: int, spans: Iterable[Span], wanted: bool | None) -> Change:
    """One after the other, as if by hand. None takes away the marks that another mark would replace."""

    def load() -> Marks:
        return load_search(library, search).marks

    with library.database.as_one():
        by_video = defaultdict[int, dict[Span, bool]](dict)
        for span, old in load().items():
            by_video[span.video_id][span] = old
        changes: dict[Span, bool | None] = {}
        for span in spans:
            near = by_video[span.video_id]
            step = {**mark_changes(near, span, bool(wanted)), span: wanted}
            by_video[span.video_id] = {each: new for each, new in {**near, **step}.items() if new is not None}
            changes |= step
        return saved(library, Step(load, partial(save_marks, library, search=search), changes))


def label(library: StoredLibrary, spans: Sequence[Span], concepts: Iterable[str]) -> Change:
    names = _names(concepts)
    with library.database.as_one():
        found = load_coding(library, {span.video_id for span in spans}).labels
        return save_coding_changes(library, CodingChanges({span: found.get(span, Names()) | names for span in spans}))


def unlabel(library: StoredLibrary, spans: Sequence[Span], concepts: Sequence[str]) -> Change:
    """With no concepts, the spans are forgotten."""
    names, changes = _names(concepts), dict[Span, Names | None]()
    with library.database.as_one():
        coding = load_coding(library, {span.video_id for span in spans})
        labelling = Labelling(coding.labels)
        for span in spans:
            step = labelling.changes_without(span, names if concepts else None)
            if not names.isdisjoint(coding.ethogram):  # a bout that was left empty would be fully coded
                step = {part: own or None for part, own in step.items()}
            labelling.apply(step)
            changes |= step
        return save_coding_changes(library, CodingChanges(changes))


def rename_concept(library: StoredLibrary, old: str, new: str) -> Change:
    """In the labels, and in the searches that look for it. An empty name takes it away."""

    def load_concepts() -> dict[tuple[int, str], str]:
        return {(each.id, term): each.terms.get(term, "") for each in load_searches(library)[0] for term in LABEL_TERMS}

    def save_concepts(concepts: Mapping[tuple[int, str], str | None]) -> None:
        for (number, term), concept in concepts.items():
            save_search(library, load_search(library, number).looking_for(**{term: concept or ""}))

    old, spelling, new = concept_name(old), new, concept_name(new)
    with library.database.as_one():
        coding = load_coding(library)
        followers = dict.fromkeys(terms_naming(load_searches(library)[0], old), new)
        if not followers and old not in coding.ethogram and not is_labelled(library, old):
            raise ShotseekError(f'No shot is labelled "{old}".')
        in_coding = _CodingStep(library, rename(library.catalogue(), coding, old, spelling))
        return saved(library, in_coding, Step(load_concepts, save_concepts, followers))


def code(library: StoredLibrary, rule: Callable[[Coding], CodingChanges]) -> Change:
    """What a rule makes of the coding as it is now."""
    with library.database.as_one():
        return save_coding_changes(library, rule(load_coding(library)))


def save_coding_changes(library: StoredLibrary, changes: CodingChanges) -> Change:
    return saved(library, _CodingStep(library, changes))


def _names(concepts: Iterable[str]) -> Names:
    return Names(map(concept_name, concepts)) - {""}


def saved(library: StoredLibrary, *steps: Step[Any, Any] | _CodingStep | _BinStep) -> Change:
    with library.database.as_one():
        undoing = [step.take() for step in steps]
    return Change(lambda _: saved(library, *undoing))
