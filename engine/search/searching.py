"""The one way to search: any mix of examples and words, for shots and moments alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding, load_coding
from shotseek.engine.library.labels import require_label
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.boxed import looks_of, with_others_open
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.filtering import Filter
from shotseek.engine.search.fusion import fuse
from shotseek.engine.search.label_examples import with_label_as_marks
from shotseek.engine.search.matches import as_printed
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.request import Request
from shotseek.engine.search.scope import Scope
from shotseek.engine.search.scorers.examples import ExampleScorer
from shotseek.engine.search.scorers.paper import PaperScorer
from shotseek.engine.search.scorers.registry import SCORERS
from shotseek.engine.search.scorers.scorer import Scorer
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.spans import rows_holding
from shotseek.engine.search.stills import by_looks_alone, for_looks
from shotseek.engine.search.verdicts import UNWANTED, WANTED, Verdicts
from shotseek.engine.timeline import Span

_STAND_INS = 5
_UNWANTED_SCORE = -1.0


def check_parts(library: StoredLibrary, query: Query) -> None:
    """Refuses one that could never be ranked in this library."""
    query.require_library(library.folder)
    if unknown := query.terms.keys() - {"label", *SCORERS}:
        raise ShotseekError(
            f'A search cannot go by "{min(unknown)}". It goes by examples, label, {", ".join(SCORERS)}.'
        )


def check_query(library: StoredLibrary, catalogue: Catalogue, query: Query) -> Examples:
    """Refuses whatever can be refused without ranking."""
    if query.label:
        require_label(library, query.label)
    return _marks_of(library, catalogue, query)


def search(
    library: StoredLibrary,
    catalogue: Catalogue,
    query: Query,
    settings: Settings,
    progress: Progress,
    coding: Coding | None = None,
    *,
    exact: bool = False,
) -> Ranking:
    """The examples are ranked with the rest. Where the only marks are unwanted, the best hits play the wanted ones.

    A `coding` takes the place of the one that is stored, though conditions go by the stored labels and ratings.
    """
    where = Filter.of(library, catalogue, settings.where) if settings.where else None
    if coding is None:
        examples, coding = check_query(library, catalogue, query), load_coding(library) if query.labels else Coding()
    else:
        examples = _marks_of(library, catalogue, query)
    verdicts = Verdicts.of(catalogue, query, coding)
    if query.label:
        by_marks = with_label_as_marks(catalogue, query, verdicts.coded)
        examples = Examples.of(catalogue, by_marks.like, by_marks.unlike)
    examples = replace(examples, looks=looks_of(library, catalogue, examples, progress))
    used = for_looks(settings) if by_looks_alone(catalogue, examples) else settings
    request = Request(library, catalogue, examples, used, progress, coding, verdicts, where, exact)
    by_words = [kind(request, query.terms[name]) for name, kind in SCORERS.items() if name in query.terms]
    ranking = replace(_ranked(query, request, by_words, len(examples.positives)), settings=settings)
    if examples.positives or not query.unlike or not (like := _stand_ins(ranking, by_words[0])):
        return ranking
    refined = _ranked(query, replace(request, examples=Examples.of(catalogue, like, query.unlike)), by_words, 0)
    return replace(refined, examples=request.examples, scorers=by_words)  # stand-ins explain nothing


def _marks_of(library: StoredLibrary, catalogue: Catalogue, query: Query) -> Examples:
    if not query:
        raise ShotseekError(
            "Give at least one example of what you want, a label, a description, a concept, or words that are said."
        )
    check_parts(library, query)
    for name, words in query.terms.items():
        if name in SCORERS:
            SCORERS[name].check(library, catalogue, words)
    return Examples.of(catalogue, query.like, query.unlike)


def _ranked(query: Query, request: Request, by_words: Sequence[Scorer], marked: int) -> Ranking:
    """`marked` is how many of the wanted examples are a person's."""
    possible = np.ones(len(request.catalogue.shots), bool)
    for scorer in by_words:
        possible &= ~np.isnan(scorer.shot_scores)
    scope, scorers = Scope.of(request, possible), list(by_words)
    if request.examples.positives and request.settings.method == "auto":
        scorers.insert(0, by_examples := ExampleScorer(request, scope, may_narrow=not (by_words or request.exact)))
        scope = by_examples.scope
    elif request.examples.positives:
        scorers.insert(0, PaperScorer(request))
    candidates, scores, notice = fuse(request, scope, scorers, marked)
    left_out = request.where.notice if request.where else ""
    notice = " ".join(filter(None, [*(scorer.notice for scorer in scorers), notice, left_out]))
    threshold = as_printed(scorers[0].threshold(scores) or 0.0)
    if query.label:  # the model was told of only some of the coding
        verdicts = request.verdicts.among(candidates)
        scores = np.where(verdicts == WANTED, np.maximum(scores.astype(float), threshold), scores)
        scores = np.where(verdicts == UNWANTED, np.minimum(scores, _UNWANTED_SCORE), scores)
    found = request.examples, with_others_open(request, scorers[0].actors), candidates, scores
    return Ranking(query, request.settings, *found, threshold, notice, scorers, np.flatnonzero(scope.takes))


def _stand_ins(ranking: Ranking, lead: Scorer) -> list[Span]:
    """The best unmarked hits: as many as are matches, where that can be told, and at least one."""
    best, unmarked = np.arange(min(len(ranking), _STAND_INS)), np.empty(0, int)
    while len(best) and len(unmarked) < _STAND_INS:
        spans = ranking.spans(best)
        unmarked = np.append(unmarked, best[~ranking.examples.touch(spans, rows_holding(ranking.catalogue, spans))])
        best = np.arange(best[-1] + 1, min(len(ranking), 4 * (best[-1] + 1)))
    hits = ranking.hits(unmarked[:_STAND_INS])
    least = lead.threshold(ranking.candidate_scores)
    return [hit.shot.span for hit in hits if hit is hits[0] or least is None or hit.score >= least]
