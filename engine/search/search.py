"""Rank a library by examples."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.ranker import rank_adaptively
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.moments.finder import with_moments
from shotseek.engine.search.moments.scope import searched_inside
from shotseek.engine.search.paper.ranker import rank_as_published
from shotseek.engine.search.ranking import RankedShots
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span


def rank(
    catalogue: Catalogue,
    like: Sequence[Span],
    unlike: Sequence[Span],
    settings: Settings,
    progress: Progress | None = None,
    *,
    among: np.ndarray | None = None,
) -> RankedShots:
    """Every shot that passes the filters is ranked, the examples among them. `among` takes the filters' place."""
    if not like:
        raise ShotseekError("Mark at least one shot as an example of what you want.")
    allowed = passing_filters(catalogue, settings) if among is None else among
    examples, progress = Examples.of(catalogue, like, unlike), progress or Progress()
    if settings.method != "auto":
        return rank_as_published(catalogue, examples, allowed, settings, progress)
    ranked = rank_adaptively(catalogue, examples, allowed, settings, progress)
    inside = searched_inside(catalogue, examples, allowed, settings)
    return ranked if inside is None else with_moments(ranked, inside, settings, progress)


def passing_filters(catalogue: Catalogue, settings: Settings) -> np.ndarray | None:
    """Which shots pass the filters, or None if there is no filter."""
    return settings.passing(catalogue.seconds, catalogue.shots["face"]) if settings.filters else None
