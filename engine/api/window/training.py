"""Concepts as they are stored, and training them where it cannot stall the window."""

from dataclasses import dataclass
from pathlib import Path

from shotseek.engine.api.library import Library
from shotseek.engine.child import Child
from shotseek.engine.concepts.scoring import keyframe_scores
from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.stored import ConceptReport, is_from
from shotseek.engine.concepts.training import NO_EMBEDDINGS
from shotseek.engine.library.labelling import Names
from shotseek.engine.library.labels import load_labels
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

__all__ = ["NO_EMBEDDINGS", "StoredConcepts", "read_scores", "train_apart"]


@dataclass(frozen=True)
class StoredConcepts:
    report: ConceptReport | None = None
    trained_on: dict[Span, Names] | None = None  # None unless they are the labels of now

    @classmethod
    def of(cls, library: Library) -> "StoredConcepts":
        if not (report := library.concepts()):
            return cls()
        labels = load_labels(library._stored)
        return cls(report, labels if is_from(report, labels) else None)


def train_apart(library: Library, settings: ConceptSettings, progress: Progress) -> ConceptReport:
    """In another process, so that it never holds Python's lock. Every shot is scored too."""
    with Child() as child:
        return child.run(progress, _train, library.folder, settings, reports=True)


def read_scores(library: Library, report: ConceptReport, progress: Progress) -> None:
    """Into memory, so that picking a concept is instant."""
    keyframe_scores(library._stored, library._stored.catalogue(), report, progress)


def _train(folder: Path, settings: ConceptSettings, progress: Progress) -> ConceptReport:
    with Library(folder) as library:
        return library.train_concepts(settings, score=True, progress=progress)
