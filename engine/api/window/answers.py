"""A ranking of a snapshot, with all that is listed of it worked out beforehand."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.api.library import Library
from shotseek.engine.concepts.stored import ConceptReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.progress import Progress
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.scorers.concept import labelled_rows
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span

__all__ = ["Answer", "Question", "Tallies"]


Tallies = dict[int, tuple[int, float]]  # by video id: how many matches, and their seconds


@dataclass(frozen=True)
class Question:
    """All that an answer depends on."""

    library: Library
    catalogue: Catalogue
    query: Query
    settings: Settings
    training: ConceptReport | None = None  # these two are for a concept only
    labelled: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Answer:
    question: Question
    ranking: Ranking
    to_teach: np.ndarray  # places in the ranking
    labelled_rows: np.ndarray  # in a search for a concept, they are no news
    tallies: Tallies

    @classmethod
    def to(cls, question: Question, progress: Progress) -> "Answer":
        catalogue, rows = question.catalogue, np.empty(0, int)
        ranking = search(question.library._stored, catalogue, question.query, question.settings, progress)
        if question.labelled:
            rows = labelled_rows(catalogue, question.labelled)
        _ = ranking.rows, ranking.scores  # put in order here, and not on the GUI thread
        to_teach = ranking.teaching_places(leaving_out=rows)
        return cls(question, ranking, to_teach, rows, _tallies(ranking, None))

    def tallies_from(self, least: float) -> Tallies:
        return _tallies(self.ranking, least)


def _tallies(ranking: Ranking, least: float | None) -> Tallies:
    return ranking.tallies(least) if ranking.counts_moments else {}
