"""Parts of the picture in a search: its zone, and examples' boxes in which nothing moves."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.actors import NOBODY, Actors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embedding_rows import EmbeddingRows
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.pictures import still
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.media.geometry import cropped
from shotseek.engine.neural.host import has_extra
from shotseek.engine.neural.words import embed_picture
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.request import Request
from shotseek.engine.search.verdicts import Verdicts
from shotseek.engine.streams.actors import described
from shotseek.engine.timeline import Span


def in_zone(catalogue: Catalogue, zone: str, spans: np.ndarray) -> np.ndarray:
    """Whether an actor is in it during each."""
    if catalogue.videos and store_of(described.STREAM, described.TABLE, catalogue.vocabulary) not in catalogue.stores:
        raise ShotseekError("A zone cannot count until `shotseek check` has found the footage's actors.")
    positions, (starts, ends) = Actors.of(catalogue).in_zone(zone)[1], JoinedTimeline.of(catalogue).edges(spans)
    return positions.searchsorted(starts) < positions.searchsorted(ends)


def looks_of(
    library: StoredLibrary, catalogue: Catalogue, examples: Examples, progress: Progress
) -> dict[Span, np.ndarray]:
    """With the neural extra, the embeddings of the boxes in which nothing moves."""
    empty = _empty(catalogue, [*examples.positives, *examples.negatives])
    if not empty or not (embedded := EmbeddingRows.in_use(catalogue)) or not embedded.usable or not has_extra():
        return {}

    def picture(span: Span) -> np.ndarray:
        whole = still(library, Span(span.video_id, middle := (span.start + span.end) // 2, middle + 1), None)
        if whole is None or not span.box:
            raise ShotseekError(f"Cannot read {catalogue.videos[span.video_id].path}, to see what is in its box.")
        return cropped(whole, span.box)[..., ::-1].copy()

    keys = {span: f"{catalogue.videos[span.video_id].source.fingerprint} {span}" for span in empty}
    return {span: embed_picture(embedded.network, key, partial(picture, span), progress) for span, key in keys.items()}


def empty_boxes(request: Request) -> str:
    """A notice, if there are any that could not be used."""
    if count := len(set(_empty(request.catalogue, request.examples.positives)) - request.examples.looks.keys()):
        return (
            f"No actor is known in the box of {counted(count, 'example')}, so the whole frame stands in. "
            "The neural extra can match what keeps still by its looks."
        )
    return ""


def with_others_open(request: Request, earned_by: Callable[[Span], np.ndarray]) -> Verdicts:
    """To reject one actor in a shot says nothing of the shot, where another has earned its score."""
    catalogue, rejected = request.catalogue, defaultdict(list)
    for span in request.examples.negatives:
        rejected[span.unboxed].append(Actors.of(catalogue).in_box(span) if span.box else NOBODY)
    reopened = Counter(
        {
            shot: len(actors)
            for shot, actors in rejected.items()
            if NOBODY not in actors and shot == catalogue.whole(shot)
            if len(own := earned_by(shot)) and not np.isin(own, actors).any()
        }
    )
    return replace(request.verdicts, unwanted=list((Counter(request.verdicts.unwanted) - reopened).elements()))


def _empty(catalogue: Catalogue, spans: list[Span]) -> list[Span]:
    return [span for span in spans if span.box and Actors.of(catalogue).in_box(span) == NOBODY]
