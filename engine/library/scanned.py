"""The stores of bytes that a search by example reads from end to end, all seen in one way."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from shotseek.engine.library.actors import Actors
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embedding_rows import CloseupEmbeddings, EmbeddingRows
from shotseek.engine.library.reader import NETWORKS
from shotseek.engine.library.sound_rows import SoundSummaries
from shotseek.engine.library.stores import Store
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.streams import appearance, sound
from shotseek.engine.streams.actors import described
from shotseek.engine.streams.local import local_motion

CODES = "codes"  # stands for the shares that are in the pieces' vectors
UNUSED = -1


@dataclass(frozen=True)
class Scanned:
    share: str
    store: Store
    values: np.ndarray  # (rows, size)
    seen: Callable[[np.ndarray], np.ndarray]  # from rows to float32, in the units of a search's direction
    used: Callable[[], tuple[np.ndarray, np.ndarray]]  # the rows in use, and the shots that they are in

    @cached_property
    def shots(self) -> np.ndarray:
        """(rows,): each one's row in the catalogue, or UNUSED."""
        found, (rows, shots) = np.full(len(self.values), UNUSED, np.int32), self.used()
        found[rows] = shots
        return found


def scanned_stores(catalogue: Catalogue) -> list[Scanned]:
    return catalogue.derived("scanned stores", lambda: _scanned_stores(catalogue))


def _scanned_stores(catalogue: Catalogue) -> list[Scanned]:
    actors, found = Actors.of(catalogue), []
    pieces, as_stored = actors.pieces, partial(np.asarray, dtype=np.float32)

    def add(share: str, store: str, values: np.ndarray, seen: Callable, used: Callable) -> None:
        if len(values):
            found.append(Scanned(share, catalogue.stores[store], values, seen, used))

    def of_actors(places: np.ndarray, some: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return places[some], pieces.shots_of(actors.owners[some])

    def in_units(codes: np.ndarray) -> np.ndarray:
        return codes * pieces.vocabulary.code_worths

    wide, close = (store_of(each.STREAM, each.CODES, catalogue.vocabulary) for each in (local_motion, described))
    add(CODES, wide, pieces.codes, in_units, lambda: (pieces.rows, pieces.shots_of(np.arange(len(pieces.rows)))))
    add(CODES, close, actors.codes, in_units, lambda: of_actors(actors.rows, actors.close))
    if len(catalogue.mapped(store := store_of(sound.STREAM, sound.SUMMARIES))):
        heard = SoundSummaries.in_use(catalogue)
        add(sound.STREAM.name, store, heard.values, heard.as_seen, heard.places_and_shots)
    for share, kind in NETWORKS.items():
        if rows := EmbeddingRows.in_use(catalogue, kind):
            add(share, rows.network.store, rows.values, as_stored, rows.places_and_shots)
    if own := CloseupEmbeddings.in_use(catalogue):
        add(
            appearance.STREAM.name,
            own.network.store,
            own.values,
            as_stored,
            lambda: of_actors(own.places, own.places >= 0),
        )
    return found
