"""A ranking of a snapshot, with all that is listed of it worked out beforehand."""

from dataclasses import dataclass, field

import numpy as np

from shotseek.engine.api.library import Library
from shotseek.engine.concepts.stored import ConceptReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.progress import Progress
from shotseek.engine.search.matches import DECIMALS, Matches, Tally
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings

__all__ = ["DECIMALS", "Answer", "Matches", "Question", "Tally"]


@dataclass(frozen=True)
class Question:
    """All that an answer depends on."""

    library: Library
    catalogue: Catalogue
    query: Query
    settings: Settings
    training: ConceptReport | None = None  # for a concept only
    coding: Coding = field(default_factory=Coding)  # for a label or a concept only
    sifted: tuple[object, ...] = ()  # snapshots of what the conditions go by, if there are any


@dataclass(frozen=True)
class Answer:
    question: Question
    ranking: Ranking
    to_teach: np.ndarray  # places in the ranking
    matches: Matches  # from the ranking's own threshold

    @classmethod
    def to(cls, question: Question, progress: Progress) -> "Answer":
        asked = question.library._stored, question.catalogue, question.query, question.settings
        ranking = search(*asked, progress, question.coding)
        _ = (
            ranking.rows,
            ranking.scores,
            ranking.known,
            ranking.originals,
        )  # put in order here, and not on the GUI thread
        return cls(question, ranking, ranking.teaching_places(), ranking.matching())
