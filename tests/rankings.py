"""Rankings for tests: by a search, or in a given order."""

import numpy as np

from shotseek.engine.library.catalogue import span_array
from shotseek.engine.progress import Progress
from shotseek.engine.search.candidates import Candidates
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.query import Query
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.verdicts import Verdicts


def rank(library, like=(), unlike=(), settings=None, progress=None, **terms):
    query = Query(like, unlike, **terms)
    return search(library, library.catalogue(), query, settings or Settings(), progress or Progress())


def ranking_of(catalogue, spans, scores):
    candidates = Candidates(catalogue, span_array(spans), np.zeros(len(spans), bool), np.empty(0, int))
    unmarked = Examples.of(catalogue, [], []), Verdicts(catalogue)
    return Ranking(Query(), Settings(), *unmarked, candidates, np.asarray(scores, float))
