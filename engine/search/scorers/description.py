"""What typed words describe, by the keyframes' embeddings."""

from functools import cached_property

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.embedding_rows import EmbeddingRows, means_over
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.rows import Runs
from shotseek.engine.neural.host import INSTALLING, has_extra
from shotseek.engine.neural.models import IMAGE_MODEL
from shotseek.engine.neural.words import embed_words
from shotseek.engine.phrases import counted
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.request import Request
from shotseek.engine.search.scorers.keyframes import KeyframeScores
from shotseek.engine.search.scorers.scorer import TermScorer

LONGEST_TEXT = 1000  # characters
_WINDOW = 4  # keyframes, or about 10 s: a long span scores as its best such run
_MATCH = 0.6  # of the best hit's score
_SAY, _LEAST_SAY = 0.7, 0.25  # with one example, and with many


class DescriptionScorer(TermScorer):
    """Scores are in standard deviations from the mean of the library's keyframes."""

    name = "text"

    @classmethod
    def check(cls, library: StoredLibrary, catalogue: Catalogue, words: str) -> None:
        if len(words) > LONGEST_TEXT:
            raise ShotseekError(f"A description can have {LONGEST_TEXT:,} characters at most.")
        if not any(map(str.isalnum, words)):
            raise ShotseekError("A description needs at least one word.")
        appearance = EmbeddingRows.in_use(catalogue)
        if not has_extra():
            turning_on = "" if appearance else ", and then `shotseek index LIB --neural`"
            need = "Searching by description needs the neural extra, which also transcribes speech"
            raise ShotseekError(f"{need}: {INSTALLING}{turning_on}.")
        if not appearance:
            raise ShotseekError(
                "Searching by description needs embeddings: tick Neural, or run `shotseek index LIB --neural`."
            )
        if not appearance.network.reads_words:
            raise ShotseekError(
                f"This library's image model, {appearance.network.name}, cannot read words: "
                f"choose one that can, such as {IMAGE_MODEL}."
            )

    def __init__(self, request: Request, words: str) -> None:
        super().__init__(request, words)
        appearance = EmbeddingRows.in_use(self.catalogue)
        assert appearance
        if len(self.catalogue.shots) == appearance.lacking > 0:
            raise ShotseekError("No shot has an embedding yet. Search again when some are ready.")
        text = " ".join(words.encode(errors="ignore").decode().split())
        vector, whole = embed_words(appearance.network, text, request.progress)
        products, notices = appearance.products(vector), []
        if not whole:
            notices.append("The description is too long for the model, which read only its start.")
        if appearance.lacking:
            notices.append(f"Words cannot yet find {counted(appearance.lacking, 'shot')}, for lack of embeddings.")
        scores = products / (products.std() + 1e-6 if len(products) else 1)
        self._embedded, self._keyframes = appearance, KeyframeScores(self.catalogue, appearance, scores)
        self.notice, self.likeness = " ".join(notices), self._keyframes.over_time

    def score(self, spans: np.ndarray) -> np.ndarray:
        """One with no embedding scores 0."""
        return self._best(self._embedded.runs(spans))

    @cached_property
    def shot_scores(self) -> np.ndarray:
        """Those with no embedding come last."""
        runs = self._embedded.in_shots
        return np.where(runs.lengths > 0, self._best(runs), self._keyframes.scores.min(initial=0) - 1)

    def propose(self, takes: np.ndarray) -> np.ndarray:
        return self._keyframes.standing_out(best_first(self.shot_scores, self.request.settings.candidates, takes))

    def standard(self, scores: np.ndarray) -> np.ndarray:
        return scores

    def say(self, examples: int) -> float:
        return max(_LEAST_SAY, _SAY / examples**0.5) if examples else 1.0

    def threshold(self, scores: np.ndarray) -> float:
        return _MATCH * float(scores.max(initial=0))

    def _best(self, runs: Runs) -> np.ndarray:
        own = self._keyframes.scores
        scores, firsts, ends = means_over(own, runs), runs.firsts, runs.ends
        if len(long := np.flatnonzero(ends - firsts > _WINDOW)):
            windows = np.append(np.convolve(own, np.full(_WINDOW, 1 / _WINDOW), "valid"), 0)
            long = long[np.argsort(firsts[long])]
            edges = np.column_stack([firsts[long], ends[long] - _WINDOW + 1]).ravel()
            scores[long] = np.maximum.reduceat(windows, edges)[::2]
        return scores
