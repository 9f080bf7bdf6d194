"""Shotseek from Python. The names in `__all__` are the public API; see docs/python.md."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from shotseek.engine.concepts.detector import Concept
from shotseek.engine.concepts.explaining import BlockMap, map_blocks
from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.stored import ConceptReport, load_report, require_report, train_concepts
from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.indexing.neural import NeuralChoice, index_with_neural
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embeddings import chosen_networks
from shotseek.engine.library.labels import add_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.records import Shot
from shotseek.engine.progress import Progress
from shotseek.engine.search.alignment import Alignment
from shotseek.engine.search.choices import Choices
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Hit, Ranking, ShotName, span_of
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span

__all__ = [
    "Alignment",
    "BlockMap",
    "CancelledError",
    "Choices",
    "Concept",
    "ConceptReport",
    "ConceptSettings",
    "Hit",
    "IndexReport",
    "Library",
    "Progress",
    "Ranking",
    "Settings",
    "Shot",
    "ShotseekError",
]


class Library:
    """A library's folder. With `create`, it is made if it is not there."""

    def __init__(self, folder: str | os.PathLike[str], *, create: bool = False) -> None:
        self._stored = StoredLibrary(folder, create=create)

    @property
    def folder(self) -> Path:
        return self._stored.folder

    def index(
        self,
        *paths: str | os.PathLike[str],
        whole_files: bool = False,
        sensitivity: float | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        neural: bool | None = None,
        image_model: str | None = None,
        speech_model: str | None = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Add files and folders. Files that cannot be read are listed in the report, not raised."""
        choice, progress = NeuralChoice(neural, image_model, speech_model), progress or Progress()
        networks = None if choice.on is None else choice.networks(chosen_networks(self._stored), progress)
        options = {"whole_files": whole_files, "sensitivity": sensitivity, "workers": workers, "scheduler": scheduler}
        return index_with_neural(self._stored, paths, networks, progress, **options)

    def shots(self) -> list[Shot]:
        """In order of path, then time."""
        catalogue = self._stored.catalogue()
        return [catalogue.shot(row) for row in range(len(catalogue.shots))]

    def search(
        self,
        like: ShotName | Iterable[ShotName] | None = None,
        unlike: ShotName | Iterable[ShotName] | None = None,
        *,
        text: str = "",
        concept: str = "",
        said: str = "",
        settings: Settings | None = None,
        progress: Progress | None = None,
    ) -> Ranking:
        """Rank the shots by any of: examples, a description, a concept, and words that are said. Nothing is stored."""
        catalogue = self._stored.catalogue()
        positives, negatives = (_spans(catalogue, () if shots is None else shots) for shots in (like, unlike))
        query = Query(positives, negatives, text=text, concept=concept, said=said)
        return search(self._stored, catalogue, query, settings or Settings(), progress or Progress())

    def label(self, shots: ShotName | Iterable[ShotName], *concepts: str) -> None:
        """Add concepts to shots' labels. With none, it records that the shots were looked at."""
        add_labels(self._stored, dict.fromkeys(_spans(self._stored.catalogue(), shots), frozenset(concepts)))

    def train_concepts(
        self, settings: ConceptSettings | None = None, *, progress: Progress | None = None
    ) -> ConceptReport:
        return train_concepts(self._stored, settings or ConceptSettings(), progress or Progress())

    def concepts(self) -> ConceptReport | None:
        """From the last training, if there was one."""
        return load_report(self._stored)

    def block_map(self, shot: ShotName, concept: str) -> BlockMap:
        """Where in a shot's best keyframe the HMM sees a concept."""
        catalogue = self._stored.catalogue()
        if found := map_blocks(
            self._stored, catalogue, require_report(self._stored), concept, span_of(catalogue, shot)
        ):
            return found
        raise ShotseekError("The system that was trained last has no HMM.")

    def close(self) -> None:
        self._stored.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _spans(catalogue: Catalogue, shots: ShotName | Iterable[ShotName]) -> list[Span]:
    if isinstance(shots, str) or not isinstance(shots, Iterable):
        shots = [shots]
    return [span_of(catalogue, shot) for shot in shots]
