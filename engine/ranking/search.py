"""Rank a library by examples."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.progress import Progress
from shotseek.engine.ranking.auto.ranker import rank_adaptively
from shotseek.engine.ranking.examples import Examples
from shotseek.engine.ranking.paper import rank_as_published
from shotseek.engine.ranking.ranked import RankedShots
from shotseek.engine.ranking.settings import Settings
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
    ranker = rank_adaptively if settings.method == "auto" else rank_as_published
    allowed = passing_filters(catalogue, settings) if among is None else among
    return ranker(catalogue, Examples.of(catalogue, like, unlike), allowed, settings, progress or Progress())


def passing_filters(catalogue: Catalogue, settings: Settings) -> np.ndarray | None:
    """Which shots pass the filters, or None if there is no filter."""
    if not settings.no_faces and not settings.min_seconds:
        return None
    return (catalogue.seconds >= settings.min_seconds) & ~(catalogue.shots["face"] & settings.no_faces)
