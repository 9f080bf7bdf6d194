"""The one way to search: any mix of examples and words, for shots and moments alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.fusion import fuse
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
from shotseek.engine.timeline import Span

_STAND_INS = 5


def check_parts(library: StoredLibrary, query: Query) -> None:
    """Refuses one that could never be ranked in this library."""
    query.require_library(library.folder)
    if unknown := query.terms.keys() - SCORERS.keys():
        raise ShotseekError(f'A search cannot go by "{min(unknown)}". It goes by examples, {", ".join(SCORERS)}.')


def check_query(library: StoredLibrary, catalogue: Catalogue, query: Query) -> Examples:
    """Refuses whatever can be refused without ranking."""
    if not query:
        raise ShotseekError(
            "Give at least one example of what you want, a description, a concept, or words that are said."
        )
    check_parts(library, query)
    for name, words in query.terms.items():
        SCORERS[name].check(library, catalogue, words)
    return Examples.of(catalogue, query.like, query.unlike)


def search(
    library: StoredLibrary, catalogue: Catalogue, query: Query, settings: Settings, progress: Progress
) -> Ranking:
    """The examples are ranked with the rest. Where the only marks are unwanted, the best hits play the wanted ones."""
    request = Request(library, catalogue, check_query(library, catalogue, query), settings, progress)
    by_words = [kind(request, query.terms[name]) for name, kind in SCORERS.items() if name in query.terms]
    ranking = _ranked(query, request, by_words)
    if query.like or not query.unlike or not (like := _stand_ins(ranking, by_words[0])):
        return ranking
    refined = _ranked(query, replace(request, examples=Examples.of(catalogue, like, query.unlike)), by_words)
    return replace(refined, examples=request.examples, scorers=by_words)  # stand-ins explain nothing


def _ranked(query: Query, request: Request, by_words: Sequence[Scorer]) -> Ranking:
    possible = np.ones(len(request.catalogue.shots), bool)
    for scorer in by_words:
        possible &= ~np.isnan(scorer.shot_scores)
    scope, scorers = Scope.of(request, possible), list(by_words)
    if request.examples.positives:
        scorers.insert(0, ExampleScorer(request, scope) if request.settings.method == "auto" else PaperScorer(request))
    candidates, scores = fuse(request, scope, scorers, len(set(query.like)))
    notice = " ".join(scorer.notice for scorer in scorers if scorer.notice)
    threshold = scorers[0].threshold(scores) or 0.0
    return Ranking(query, request.settings, request.examples, candidates, scores, threshold, notice, scorers)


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
