"""A search by any mix of examples, a concept and spoken words. The window, the command line and the API all use it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from shotseek.engine.concepts.scoring import column_of, shot_scores
from shotseek.engine.concepts.stored import require_report
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labels import concept_name, is_labelled
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.ranking.examples import Examples
from shotseek.engine.ranking.ranked import RankedShots
from shotseek.engine.ranking.said import find_said
from shotseek.engine.ranking.search import passing_filters, rank
from shotseek.engine.ranking.settings import Settings
from shotseek.engine.ranking.spans import seconds_of
from shotseek.engine.timeline import Span

_STAND_INS = 5  # of the best shots, which play the examples where the only marks are negative


@dataclass(frozen=True)
class Query:
    like: Sequence[Span] = ()
    unlike: Sequence[Span] = ()
    concept: str = ""
    said: str = ""

    def __bool__(self) -> bool:
        """Whether there is anything to look for."""
        return bool(self.like or self.concept.strip() or self.said.strip())


def check_query(library: StoredLibrary, catalogue: Catalogue, query: Query) -> Examples:
    """Refuses whatever can be refused without ranking."""
    if not query:
        raise ShotseekError("Give at least one example of what you want, a concept, or words that are said.")
    if query.concept.strip():
        _check_concept(library, concept_name(query.concept))
    return Examples.of(catalogue, query.like, query.unlike)


def _check_concept(library: StoredLibrary, name: str) -> None:
    report = require_report(library)
    if all(each.name != name for each in report.concepts) and is_labelled(library, name):
        raise ShotseekError(f'"{name}" was labelled after the last training. Train the concepts again.')
    column_of(report, name)


def answer(
    library: StoredLibrary, catalogue: Catalogue, query: Query, settings: Settings, progress: Progress
) -> RankedShots:
    """Words narrow the search to the shots where they are said. A concept and examples order it, with an equal say."""
    # A long take may give a short hit.
    inside = query.like and settings.applies("moments") and settings.moments is not False
    ranked = _answer(library, catalogue, query, replace(settings, max_seconds=None) if inside else settings, progress)
    if not settings.filters:
        return ranked
    seconds = catalogue.seconds[ranked.rows] if ranked.spans is None else seconds_of(catalogue, ranked.spans)
    return ranked.taking(settings.passing(seconds, catalogue.shots["face"][ranked.rows]))


def _answer(
    library: StoredLibrary, catalogue: Catalogue, query: Query, settings: Settings, progress: Progress
) -> RankedShots:
    examples, allowed = check_query(library, catalogue, query), passing_filters(catalogue, settings)
    scores, concept, notice = None, None, ""
    if query.said.strip():
        said = find_said(library, catalogue, query.said)
        scores, notice = np.full(len(catalogue.shots), np.nan), said.notice
        scores[said.rows] = said.scores
        allowed = ~np.isnan(scores) & (True if allowed is None else allowed)
    if query.concept.strip():
        scores = concept = shot_scores(library, catalogue, require_report(library), query.concept, progress)

    like = list(query.like)
    if scores is not None:
        rows = np.arange(len(scores)) if allowed is None else np.flatnonzero(allowed)
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        if query.unlike and not like:
            like = [catalogue.span(row) for row in rows[~np.isin(rows, examples.marked_rows)][:_STAND_INS]]
        if not like or not len(rows):
            return RankedShots(catalogue, examples, rows, scores[rows], notice=notice)

    ranked = rank(catalogue, like, query.unlike, settings, progress, among=allowed)
    if concept is not None:
        ranked = _fused(ranked, concept)
    if not query.like:
        ranked = replace(ranked, examples=examples, aligner=None, choices=None, direction=None)
    return replace(ranked, notice=f"{notice} {ranked.notice}".strip())


def _fused(ranked: RankedShots, concept: np.ndarray) -> RankedShots:
    """The concept's ranks become normal scores, as widely spread as the examples' scores, and level at the examples."""
    normal = ndtri(rankdata(concept) / (len(concept) + 1))
    level = np.mean([normal[row] for span in ranked.examples.positives for row in ranked.catalogue.rows_under(span)])
    return ranked.rescored(ranked.scores + (normal[ranked.rows] - level) * (ranked.scores.std() or 1))
