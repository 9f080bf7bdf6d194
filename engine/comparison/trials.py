"""A query with its truth: from judgements, or from its own marks or label by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from shotseek.engine.comparison.truth import Truth, on_line
from shotseek.engine.errors import ShotseekError
from shotseek.engine.evaluation.overlap import clusters
from shotseek.engine.formats.reading.judgements import Judgements
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.coding import Coding, load_coding
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import counted, listed
from shotseek.engine.search.label_examples import with_label_as_marks
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.verdicts import LabelRanges
from shotseek.engine.timeline import Span

FOLDS = 5


class NothingToFindError(ShotseekError):
    """A topic cannot be measured, though others may be."""


@dataclass(frozen=True)
class Trial:
    truth: Truth
    folds: list[Query]  # what the ranker is given, once for each ranking
    about: str  # where the truth is from
    held_out: bool = False  # whether each fold is ranked without some of the marks
    videos: list[set[int]] = field(default_factory=list)  # the ids that each fold is ranked without, and measured on
    notice: str = ""

    @classmethod
    def of_judgements(
        cls, library: StoredLibrary, catalogue: Catalogue, query: Query, judgements: Judgements, topic: str
    ) -> "Trial":
        if judgements.coding and query.label and topic == query.labels[0]:
            return cls.of_own(library, catalogue, query, judgements.coding)
        seen = [*query.like, *query.unlike, *_taught(library, query), *_coded(library, catalogue, query)]
        truth = Truth.of(catalogue, judgements.relevant[topic], judgements.judged[topic], seen)
        about = f'"{topic}" in {judgements.source}'
        if not truth.relevant:
            cause = _all_seen(query) if judgements.relevant[topic] else "no shot is relevant."
            raise NothingToFindError(f"There is nothing to find for {about}: {cause}")
        if not (unknown := _unknown_videos(truth, judgements, seen)):
            return cls(truth, [query], about)
        notice = f"Left out: {counted(len(unknown), 'video')} with nothing in {judgements.source}."
        return cls(truth.within(catalogue.videos.keys() - unknown), [query], about, notice=notice)

    @classmethod
    def of_own(
        cls, library: StoredLibrary, catalogue: Catalogue, query: Query, coding: Coding, folds: int = FOLDS
    ) -> "Trial":
        """Its marks, or its label's ranges. Those are held out by whole videos, where two or more have the label."""
        if not query.label:
            return cls.of_marks(library, catalogue, query, folds)
        coded = LabelRanges.of(catalogue, coding, query.labels[0]).apart_from(catalogue, query)
        wanted, unwanted = [*query.like, *coded.having], [*query.unlike, *coded.rejected, *coded.lacking]
        having = list(dict.fromkeys(span.video_id for span in catalogue.in_order(wanted)))
        if len(having) < 2:
            trial = cls.of_marks(library, catalogue, with_label_as_marks(catalogue, query, coded), folds)
            notice = "Only one video has the label, so its ranges were held out in turn. New videos will do worse."
            about = f"its own ranges, held out in {len(trial.folds)} folds"
            return replace(trial, truth=trial.truth.within(having), about=about, notice=notice)
        videos = list(dict.fromkeys([*having, *(span.video_id for span in catalogue.in_order(unwanted))]))
        count = min(folds, len(having))
        held = [set(videos[fold::count]) for fold in range(count)]

        def without(video_ids: set[int]) -> Query:
            like, unlike, *rest = (
                [span for span in spans if span.video_id not in video_ids]
                for spans in (query.like, query.unlike, coded.having, coded.rejected, coded.lacking)
            )
            return with_label_as_marks(catalogue, query.replace(like=like, unlike=unlike), LabelRanges(*rest))

        truth = Truth.of(catalogue, wanted, unwanted, _taught(library, query))
        if not truth.relevant:
            raise NothingToFindError(f"There is nothing to find among the label's ranges: {_all_seen(query)}")
        about = f'"{query.labels[0]}" in {len(videos):,} coded videos, held out in {count} folds'
        return cls(truth, list(map(without, held)), about, videos=held)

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
        Folds of whole videos share no hit, and are merged by score.
        """
        if self.videos:
            pairs = zip(self.folds, self.videos, strict=True)
            found = [self.truth.within(videos).judge(rank(query), overlap) for query, videos in pairs]
            numbers, scores = map(np.concatenate, zip(*found, strict=True))
            return numbers[np.argsort(-scores, kind="stable")]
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
    for each in [hint, *query.labels] if name is None else [name]:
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


def notices_of(library: StoredLibrary, judgements: Judgements, measured: Sequence[str]) -> list[str]:
    coding = load_coding(library)
    return judgements.notices(measured, {*coding.ethogram}.union(*coding.labels.values()))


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


def _coded(library: StoredLibrary, catalogue: Catalogue, query: Query) -> list[Span]:
    """All that a search by label is told of."""
    coded = LabelRanges.of(catalogue, load_coding(library), query.labels[0]) if query.label else LabelRanges()
    return [*coded.having, *coded.rejected, *coded.lacking]


def _unknown_videos(truth: Truth, judgements: Judgements, seen: Sequence[Span]) -> set[int]:
    """Those in which a hit must not be called a miss, since the truth never mentions them.

    Labels on ranges are a coding of some videos. Any other truth is taken to list all that there is to find, but a
    truth for testing does not cover the videos that were trained on.
    """
    videos, judged = truth.catalogue.videos, {id(spans): spans for spans in judgements.judged.values()}
    absent = videos.keys() - {span.video_id for spans in judged.values() for span in spans}
    if judgements.are_labels and (truth.rows[: truth.relevant] < 0).any():
        return absent
    return {
        span.video_id
        for span in seen
        if span.video_id in absent and span.end - span.start < videos[span.video_id].track.duration
    }


def _all_seen(query: Query) -> str:
    if query.concept.strip():
        return (
            "every relevant shot is an example, or has a label that concepts are trained on. "
            "Use a file that judges other shots, or see the AP that training reports."
        )
    if query.label:
        return "every relevant range is coded in the library. Name no truth, and coded videos are held out in turn."
    return "every relevant shot is an example."
