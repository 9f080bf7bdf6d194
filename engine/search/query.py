"""A search by any mix of examples, a description, a concept and spoken words. All three fronts use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from shotseek.engine.concepts.scoring import column_of, shot_scores
from shotseek.engine.concepts.stored import require_report
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.labels import concept_name, is_labelled
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.ranking import RankedShots
from shotseek.engine.search.said import find_said
from shotseek.engine.search.search import passing_filters, rank
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.shown import Shown, check_text
from shotseek.engine.search.spans import seconds_of, shot_spans
from shotseek.engine.timeline import Span

_STAND_INS = 5
_TEXT_SAY, _LEAST_TEXT_SAY = 0.7, 0.25  # of a description, against 1 for the examples: with one, and with many


@dataclass(frozen=True)
class Query:
    like: Sequence[Span] = ()
    unlike: Sequence[Span] = ()
    concept: str = ""
    said: str = ""
    text: str = ""  # describes what is shown

    def __bool__(self) -> bool:
        """Whether there is anything to look for."""
        return bool(self.like or self.concept.strip() or self.said.strip() or self.text.strip())


def check_query(library: StoredLibrary, catalogue: Catalogue, query: Query) -> Examples:
    """Refuses whatever can be refused without ranking."""
    if not query:
        raise ShotseekError(
            "Give at least one example of what you want, a description, a concept, or words that are said."
        )
    if query.concept.strip():
        _check_concept(library, concept_name(query.concept))
    if query.text.strip():
        check_text(catalogue, query.text)
    return Examples.of(catalogue, query.like, query.unlike)


def _check_concept(library: StoredLibrary, name: str) -> None:
    report = require_report(library)
    if all(each.name != name for each in report.concepts) and is_labelled(library, name):
        raise ShotseekError(f'"{name}" was labelled after the last training. Train the concepts again.')
    column_of(report, name)


def answer(
    library: StoredLibrary, catalogue: Catalogue, query: Query, settings: Settings, progress: Progress
) -> RankedShots:
    """Spoken words narrow the search to the shots where they are said. The rest order it together."""
    # A long take may give a short hit.
    by_words = query.text and not (query.concept or query.said)
    inside = (query.like or by_words) and settings.applies("moments") and settings.moments is not False
    ranked = _answer(library, catalogue, query, replace(settings, max_seconds=None) if inside else settings, progress)
    if not settings.filters:
        return ranked
    seconds = catalogue.seconds[ranked.rows] if ranked.spans is None else seconds_of(catalogue, ranked.spans)
    return ranked.taking(settings.passing(seconds, catalogue.shots["face"][ranked.rows]))


def _answer(
    library: StoredLibrary, catalogue: Catalogue, query: Query, settings: Settings, progress: Progress
) -> RankedShots:
    examples, allowed = check_query(library, catalogue, query), passing_filters(catalogue, settings)
    scores, concept, notices = None, None, []
    if query.said.strip():
        said = find_said(library, catalogue, query.said)
        scores = np.full(len(catalogue.shots), np.nan)
        scores[said.rows] = said.scores
        allowed = ~np.isnan(scores) & (True if allowed is None else allowed)
        notices.append(said.notice)
    if query.concept.strip():
        scores = concept = shot_scores(library, catalogue, require_report(library), query.concept, progress)
    if shown := Shown.of(catalogue, query.text, progress) if query.text.strip() else None:
        scores = shown.of_shots() + (0 if concept is None else _as_normal(concept))
        notices.append(shown.notice)

    like, ranked = list(query.like), None
    if scores is not None and (not like or (allowed is not None and not allowed.any())):
        rows = np.arange(len(scores)) if allowed is None else np.flatnonzero(allowed)
        ranked = RankedShots(catalogue, examples, rows, scores[rows]).rescored(scores[rows])
        if shown:  # a concept and spoken words are known only of whole shots
            ranked = shown.as_hits(
                ranked, replace(settings, moments=False) if query.concept or query.said else settings
            )
        like = _stand_ins(ranked, only_matches=bool(shown)) if query.unlike else []
    if like:
        ranked = _refined(rank(catalogue, like, query.unlike, settings, progress, among=allowed), query, concept, shown)
    assert ranked
    if not query.like:
        ranked = replace(ranked, examples=examples, aligner=None, choices=None, direction=None)
    notice = " ".join(filter(None, [*notices, ranked.notice]))
    return replace(ranked, likeness=shown.over_time if shown else None, notice=notice)


def _stand_ins(ranked: RankedShots, *, only_matches: bool) -> list[Span]:
    """The best unmarked hits, which play the examples where the only marks are negative."""
    spans = shot_spans(ranked.catalogue, ranked.rows) if ranked.spans is None else ranked.spans
    places = np.flatnonzero(~ranked.examples.touch(spans, ranked.rows))[:_STAND_INS]
    if only_matches:
        places = places[: max(1, int(np.count_nonzero(ranked.scores[places] >= ranked.threshold)))]
    return [ranked.span(place) for place in places.tolist()]


def _refined(ranked: RankedShots, query: Query, concept: np.ndarray | None, shown: Shown | None) -> RankedShots:
    """A ranking by examples, with the concept's and the description's say."""
    like = ranked.examples.positives
    if concept is not None:
        normal = _as_normal(concept)
        marked = [row for span in like for row in ranked.catalogue.rows_under(span)]
        ranked = _fused(ranked, normal[ranked.rows] - normal[marked].mean())
    if shown:
        own = shown.of_shots()[ranked.rows] if ranked.spans is None else shown.of_spans(ranked.spans)
        say = max(_LEAST_TEXT_SAY, _TEXT_SAY / len(like) ** 0.5) if query.like else 1
        own = say * (own - shown.of_spans(span_array(like)).mean())
        marked_places = np.flatnonzero(np.isin(ranked.rows, ranked.examples.marked_rows)).tolist()
        if rejected := [place for place in marked_places if ranked.span(place) in query.unlike]:
            own[rejected] = own.min()  # the words brought them up, and must not again
        ranked = _fused(ranked, own)
    return ranked


def _as_normal(scores: np.ndarray) -> np.ndarray:
    """The standard normal scores that have the same ranks."""
    return ndtri(rankdata(scores) / (len(scores) + 1))


def _fused(ranked: RankedShots, others: np.ndarray) -> RankedShots:
    """`others` are standard scores, level at the examples. They are spread as widely as the ranking's own."""
    return ranked.rescored(ranked.scores + others * (ranked.scores.std() or 1))
