"""Which ranges an export holds."""

from collections.abc import Mapping
from typing import Any

from shotseek.engine.api.arguments import Shots, each_of, spans_of
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.excerpts import Excerpt, chosen_excerpts, excerpts_of
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.ranking import Hit, Ranking, span_of

Results = Ranking | Mapping[Any, Ranking] | Shots


def excerpts_for(
    catalogue: Catalogue, results: Results, top: int | None, only: Shots | None, usual: int
) -> list[Excerpt]:
    """`usual` is how many hits a ranking gives unless told."""
    if top is not None and top < 0:
        raise ShotseekError("The number of hits to export must be 0 or more.")
    if only is not None and top is not None:
        raise ShotseekError("Export the top hits or only some, not both.")
    if not isinstance(results, Ranking | Mapping):
        if only is not None or top is not None:
            raise ShotseekError("Only a ranking has hits to choose from. These shots are exported as they are given.")
        return _as_given(catalogue, results)
    excerpts, chosen = [], spans_of(catalogue, only)
    for name, ranking in {None: results}.items() if isinstance(results, Ranking) else results.items():
        topic = "" if name is None else str(name)
        if only is None:
            excerpts += excerpts_of(ranking, range(len(ranking))[: (usual if top is None else top) or None], topic)
        else:
            excerpts += chosen_excerpts(ranking, chosen, topic)
    return excerpts


def _as_given(catalogue: Catalogue, shots: Shots) -> list[Excerpt]:
    """Without repeats. A hit keeps its rank and score."""
    hits = {span_of(catalogue, each): each if isinstance(each, Hit) else None for each in each_of(shots)}
    return [Excerpt.of(catalogue, span, hit=hit) for span, hit in hits.items()]
