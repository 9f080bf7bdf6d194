"""A ranking, with all that the window shows of it worked out in the background. No Qt."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.timed_rows import keyframe_blocks
from shotseek.engine.progress import Progress
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span


@dataclass(frozen=True)
class Answer:
    query: Query
    settings: Settings
    ranked: Ranking
    to_teach: np.ndarray  # places in the ranking
    labelled_rows: np.ndarray  # in a search for a concept, they are no news
    tallies: dict[int, tuple[int, float]]  # where there are moments

    @classmethod
    def to(
        cls,
        library: StoredLibrary,
        catalogue: Catalogue,
        query: Query,
        settings: Settings,
        labelled: list[Span],
        progress: Progress,
    ) -> "Answer":
        ranked, rows = search(library, catalogue, query, settings, progress), np.empty(0, int)
        if labelled := list(filter(catalogue.holds, labelled)):
            described = keyframe_blocks(catalogue)
            rows = described.shots_of(described.runs(span_array(labelled)).firsts)
        _ = ranked.rows, ranked.scores  # put in order here, and not on the GUI thread
        to_teach = ranked.teaching_places(leaving_out=rows)
        return cls(query, settings, ranked, to_teach, rows, ranked.tallies() if ranked.counts_moments else {})
