"""Finding what typed words describe, by the keyframes' embeddings."""

from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.appearance import Appearance, Runs, means_over
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.neural.host import INSTALLING, has_extra
from shotseek.engine.neural.models import IMAGE_MODEL
from shotseek.engine.neural.words import embed_words
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.search.moments.scope import TAKE_SECONDS
from shotseek.engine.search.ranking import RankedShots
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.spans import shot_spans
from shotseek.engine.timeline import Span

LONGEST_TEXT = 1000  # characters
_WINDOW = 4  # keyframes, or about 10 s: a long shot scores as its best such run
_ASKED_SECONDS = 5.0  # the shortest shot that is searched inside, where moments are asked for
_STANDING_OUT = 1.0  # from a take's median to its best keyframe, or else the take is one hit
_MATCH = 0.6  # of the best hit's score


def check_text(catalogue: Catalogue, text: str) -> Appearance:
    if len(text) > LONGEST_TEXT:
        raise ShotseekError(f"A description can have {LONGEST_TEXT:,} characters at most.")
    if not any(map(str.isalnum, text)):
        raise ShotseekError("A description needs at least one word.")
    appearance = Appearance.of(catalogue)
    if not has_extra():
        turning_on = "" if appearance else ", and then `shotseek index LIB --neural`"
        raise ShotseekError(f"Searching by description needs the neural extra: {INSTALLING}{turning_on}.")
    if not appearance:
        raise ShotseekError(
            "Searching by description needs embeddings: tick Neural, or run `shotseek index LIB --neural`."
        )
    if not appearance.network.reads_words:
        raise ShotseekError(
            f"This library's image model, {appearance.network.name}, cannot read words: "
            f"choose one that can, such as {IMAGE_MODEL}."
        )
    return appearance


@dataclass(frozen=True)
class Shown:
    """Scores are in standard deviations from the mean of the library's keyframes."""

    catalogue: Catalogue
    appearance: Appearance
    keyframes: np.ndarray  # the score of each
    notice: str

    @classmethod
    def of(cls, catalogue: Catalogue, text: str, progress: Progress) -> "Shown":
        appearance = check_text(catalogue, text)
        if len(catalogue.shots) == appearance.lacking > 0:
            raise ShotseekError("No shot has an embedding yet. Search again when some are ready.")
        vector, whole = embed_words(
            appearance.network, " ".join(text.encode(errors="ignore").decode().split()), progress
        )
        products, notices = appearance.products(vector), []
        if not whole:
            notices.append("The description is too long for the model, which read only its start.")
        if appearance.lacking:
            notices.append(f"Words cannot yet find {counted(appearance.lacking, 'shot')}, for lack of embeddings.")
        return cls(catalogue, appearance, products / (products.std() + 1e-6 if len(products) else 1), " ".join(notices))

    def of_shots(self) -> np.ndarray:
        """(shots,). Those with no embedding come last."""
        runs = self.appearance.in_shots
        return np.where(np.less(*runs), self._best(runs), self.keyframes.min(initial=0) - 1)

    def of_spans(self, spans: np.ndarray) -> np.ndarray:
        """One with no embedding scores 0."""
        return self._best(self.appearance.in_spans(spans))

    def over_time(self, span: Span) -> tuple[np.ndarray, np.ndarray]:
        """A ranking's `Likeness`."""
        edges, scores = self._course(span)
        return edges * float(self.catalogue.videos[span.video_id].track.time_base), scores

    def _course(self, span: Span) -> tuple[np.ndarray, np.ndarray]:
        """In ticks. A keyframe stands for the time that is nearer to it than to another."""
        (first,), (end,) = self.appearance.in_spans(span_array([span]))
        times = self.appearance.times[first:end]
        return np.array([span.start, *(times[:-1] + times[1:] + 1) // 2, span.end]), self.keyframes[first:end]

    def _best(self, runs: Runs) -> np.ndarray:
        scores, (firsts, ends) = means_over(self.keyframes, runs), runs
        if len(long := np.flatnonzero(ends - firsts > _WINDOW)):
            windows = np.append(np.convolve(self.keyframes, np.full(_WINDOW, 1 / _WINDOW), "valid"), 0)
            long = long[np.argsort(firsts[long])]
            edges = np.column_stack([firsts[long], ends[long] - _WINDOW + 1]).ravel()
            scores[long] = np.maximum.reduceat(windows, edges)[::2]
        return scores

    def as_hits(self, ranked: RankedShots, settings: Settings) -> RankedShots:
        """A ranking with no examples gets a threshold, and its long takes give way to the parts that stand out."""
        catalogue = self.catalogue
        ranked = replace(ranked, threshold=_MATCH * float(ranked.scores.max(initial=0)))
        if settings.moments is False:
            return ranked
        takes = catalogue.seconds[ranked.rows[: settings.candidates]] > (
            _ASKED_SECONDS if settings.moments else TAKE_SECONDS
        )
        parts = {
            place: part for place in np.flatnonzero(takes).tolist() if len(part := self._parts(ranked.span(place)))
        }
        if not parts:
            return ranked
        rest, moments = np.delete(np.arange(len(ranked.rows)), list(parts)), np.concatenate(list(parts.values()))
        rows = np.append(ranked.rows[rest], ranked.rows[list(parts)].repeat([len(each) for each in parts.values()]))
        scores = np.append(ranked.scores[rest], self.of_spans(moments))
        spans = np.concatenate([shot_spans(catalogue, ranked.rows[rest]), moments])
        return replace(ranked, rows=rows, spans=spans, threshold=_MATCH * float(scores.max())).rescored(scores)

    def _parts(self, take: Span) -> np.ndarray:
        """Runs of keyframes that are nearer to the take's best than to its median."""
        edges, scores = self._course(take)
        if not len(scores) or scores.max() - np.median(scores) < _STANDING_OUT:
            return span_array([])
        changes = np.flatnonzero(np.diff(scores > (scores.max() + np.median(scores)) / 2, prepend=0, append=0))
        return span_array([Span(take.video_id, *pair) for pair in edges[changes].reshape(-1, 2).tolist()])
