"""Fixing the streams' shares by hand."""

from dataclasses import replace

from shotseek.engine.library.reader import NETWORKS
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.registry import stream_of
from shotseek.engine.streams.stream import Source

__all__ = ["can_count", "with_share"]


def can_count(ranking: Ranking, share: str) -> bool:
    """Whether giving it more would change the ranking, and not be refused."""
    catalogue, stream = ranking.catalogue, stream_of(share)
    if stream.source is Source.NETWORK:
        at_hand = bool(catalogue.embedding_runs.get(NETWORKS[stream.name]))
    else:
        at_hand = stream.source is not Source.SOUND or bool(len(catalogue.mapped(store_of(stream))))
    return at_hand and share in ranking.settings.weighted


def with_share(settings: Settings, name: str, share: float) -> Settings | None:
    """The share just set holds, and other fixed ones give way to it if they must. None if nothing would count."""
    others = {other: value for other, value in settings.weights.items() if other != name}
    room = min(1.0, (1 - share) / (sum(others.values()) or 1))
    weights = {other: value * room for other, value in others.items()} | {name: share}
    return (
        replace(settings, weights=weights) if len(weights) < len(settings.weighted) or any(weights.values()) else None
    )
