"""A query with its truth: from judgements, or from its own marks by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.engine.comparison.truth import Truth, on_line
from shotseek.engine.errors import ShotseekError
from shotseek.engine.evaluation.overlap import clusters
from shotseek.engine.formats.reading.judgements import Judgements
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.labels import concept_name, load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import listed
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.timeline import Span

FOLDS = 5


class NothingToFindError(ShotseekError):
    """A topic cannot be measured, though others may be."""


@dataclass(frozen=True)
class Trial:
    truth: Truth
    folds: list[Query]  # what the ranker is given, once for each ranking
    about: str  # where the truth is from
    held_out: bool = False

    @classmethod
    def of_judgements(
        cls, library: StoredLibrary, catalogue: Catalogue, query: Query, judgements: Judgements, topic: str
    ) -> "Trial":
        seen = [*query.like, *query.unlike, *_taught(library, query)]
        truth = Truth.of(catalogue, judgements.relevant[topic], judgements.judged[topic], seen)
        about = f'"{topic}" in {judgements.source}'
        if not truth.relevant:
            cause = _all_seen(query) if judgements.relevant[topic] else "no shot is relevant."
            raise NothingToFindError(f"There is nothing to find for {about}: {cause}")
        return cls(truth, [query], about)

    @classmethod
    def of_marks(cls, library: StoredLibrary, catalogue: Catalogue, query: Query, folds: int = FOLDS) -> "Trial":
        """Marks that overlap are held out together, so no part of a held-out one reaches training."""
        like, unlike = catalogue.in_order(query.like), catalogue.in_order(query.unlike)
        groups = clusters(on_line(catalogue, span_array([*like, *unlike]))).tolist()
        count = min(folds, len(set(groups[: len(like)])))
        if count < 2:
            raise NothingToFindError(
                "Holding marks out needs at least two separate examples of what you want. "
                "Mark more, or measure against labels or qrels."
            )
        fold_of = {group: place % count for place, group in enumerate(dict.fromkeys(groups))}
        held = {span: fold_of[group] for span, group in zip([*like, *unlike], groups, strict=True)}
        truth = Truth.of(catalogue, like, unlike, _taught(library, query))
        if not truth.relevant:
            raise NothingToFindError(f"There is nothing to find among the marks: {_all_seen(query)}")

        def without(fold: int) -> Query:
            wanted, unwanted = ([span for span in spans if held[span] != fold] for spans in (like, unlike))
            return query.replace(like=wanted, unlike=unwanted)

        return cls(truth, list(map(without, range(count))), f"the marks, held out in {count} folds", held_out=True)

    def run(self, rank: Callable[[Query], Ranking], overlap: float) -> np.ndarray:
        """The numbers of the hits, best first.

        The folds make one ranking: each mark stands below as many unmarked hits as it did when it was held out.
        """
        if not self.held_out:
            return self.truth.judge(rank(self.folds[0]), overlap)[0]
        unmarked, marks = np.empty(0, int), list[tuple[int, float, int]]()
        for query in self.folds:
            numbers, scores = self.truth.without([*query.like, *query.unlike]).judge(rank(query), overlap)
            places = np.flatnonzero(numbers < len(self.truth.spans))
            marks += zip(places - np.arange(len(places)), -scores[places], -numbers[places], strict=True)
            unmarked = max(unmarked, np.delete(numbers, places), key=len)
        marks.sort()  # a tie goes against the relevant one
        return np.insert(unmarked, [above for above, _, _ in marks], [-number for _, _, number in marks])


def topic_for(judgements: Judgements, query: Query, name: str | None = None, *, hint: str | None = None) -> str:
    """The one that is named. Else the query's own name (`hint`) or concept, the only one, or most examples' label."""
    topics, kind = sorted(judgements.relevant), "concept" if judgements.are_labels else "topic"
    if not topics:
        raise NothingToFindError(f"No {kind} is named in {judgements.source}.")
    for each in [hint, concept_name(query.concept)] if name is None else [name]:
        if each and (topic := judgements.topic_called(each)):
            return topic
    if name is None and hint is None and len(topics) == 1:
        return topics[0]
    if name is None and judgements.are_labels and query.like:
        counts = [_covered(judgements.relevant[each], query.like) for each in topics]
        if counts.count(max(counts)) == 1 and 2 * max(counts) > len(query.like):
            return topics[counts.index(max(counts))]
    name = hint if name is None else name
    cause = f"Say with --relevant which {kind} is wanted" if name is None else f'There is no {kind} "{name}"'
    raise NothingToFindError(f"{cause}. These are in {judgements.source}:{listed(topics)}")


def _covered(relevant: set[Span], examples: Sequence[Span]) -> int:
    return sum(
        span in relevant
        or any(
            each.video_id == span.video_id and each.start <= span.start and span.end <= each.end for each in relevant
        )
        for span in examples
    )


def _taught(library: StoredLibrary, query: Query) -> list[Span]:
    """A concept's examples are the library's labels."""
    return list(load_labels(library)) if query.concept.strip() else []


def _all_seen(query: Query) -> str:
    if query.concept.strip():
        return (
            "every relevant shot is an example, or has a label that concepts are trained on. "
            "Use a file that judges other shots, or see the AP that training reports."
        )
    return "every relevant shot is an example."
