"""Saving marks and labels so that it can be undone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from shotseek.engine.api.results import Change
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.labelling import LabelChanges, Labelling, Names
from shotseek.engine.library.labels import concept_name, load_labels, save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import MarkChanges, mark_changes, save_marks
from shotseek.engine.search.saved import SavedSearch, load_searches, save_search, with_concept_renamed
from shotseek.engine.timeline import Span

State = TypeVar("State")


def mark(library: StoredLibrary, search: SavedSearch, spans: Iterable[Span], wanted: bool | None) -> Change:
    """One after the other, as if by hand. None takes their marks away."""
    by_video = defaultdict[int, dict[Span, bool]](dict)
    for span, old in search.marks.items():
        by_video[span.video_id][span] = old
    changes: dict[Span, bool | None] = {}
    for span in spans:
        near = by_video[span.video_id]
        step: MarkChanges = {span: None} if wanted is None else mark_changes(near, span, wanted)
        by_video[span.video_id] = {each: new for each, new in {**near, **step}.items() if new is not None}
        changes |= step
    return _saved(lambda state: save_marks(library, state, search.id), *_differences(search.marks, changes))


def label(library: StoredLibrary, spans: Sequence[Span], concepts: Iterable[str]) -> Change:
    names, found = _names(concepts), load_labels(library, {span.video_id for span in spans})
    changes = {span: found.get(span, Names()) | names for span in spans}
    return _saved(partial(save_labels, library), *_differences(found, changes))


def unlabel(library: StoredLibrary, spans: Sequence[Span], concepts: Sequence[str]) -> Change:
    """With no concepts, the spans are forgotten."""
    names, found = _names(concepts), load_labels(library, {span.video_id for span in spans})
    labelling, changes = Labelling(found), dict[Span, Names | None]()
    for span in spans:
        labelling.apply(
            step := labelling.changes_without(span, names) if concepts else labelling.changes_for(span, None)
        )
        changes |= step
    return _saved(partial(save_labels, library), *_differences(found, changes))


def rename_concept(library: StoredLibrary, old: str, new: str) -> Change:
    """In the labels, and in the searches that look for it. An empty name takes it away."""
    old, new, found = concept_name(old), concept_name(new), load_labels(library)
    labelling = Labelling(found)
    followers = {each.id for each in with_concept_renamed(load_searches(library)[0], old, new)}
    if old not in labelling.counts and not followers:
        raise ShotseekError(f'No shot is labelled "{old}".')

    def save(state: tuple[LabelChanges, str]) -> None:
        labels, concept = state
        save_labels(library, labels)
        for search in load_searches(library)[0]:
            if search.id in followers:
                save_search(library, search.looking_for(concept=concept))

    before, after = _differences(found, labelling.changes_renaming(old, new))
    return _saved(save, (before, old), (after, new))


def _names(concepts: Iterable[str]) -> Names:
    return Names(map(concept_name, concepts)) - {""}


def _differences(
    found: Mapping[Span, State], changes: Mapping[Span, State | None]
) -> tuple[dict[Span, State | None], dict[Span, State | None]]:
    """Before and after, so that undoing touches nothing else."""
    after = {span: value for span, value in changes.items() if found.get(span) != value}
    return {span: found.get(span) for span in after}, after


def _saved(save: Callable[[State], object], before: State, after: State) -> Change:
    save(after)
    return Change(lambda _: _saved(save, after, before))
