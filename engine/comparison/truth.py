"""One topic's judged ranges, and a ranking seen through them."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.evaluation.measures import trec_order
from shotseek.engine.evaluation.overlap import match, touching
from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.search.ranking import Ranking
from shotseek.engine.timeline import Span

_MARGIN_SECONDS = 0.05  # off each end of an example, so that a rounded time does not take a neighbour with it


@dataclass(frozen=True)
class Truth:
    """Each judged range has a number, the relevant ones first. Any other hit's is their count plus its row,
    and plus the number of shots too if it is a miss in time that was judged.
    """

    catalogue: Catalogue
    spans: np.ndarray
    rows: np.ndarray  # of those that are whole shots, and -1 for the rest
    relevant: int  # how many
    left_out: np.ndarray  # ranges on the line: what the ranker was told about
    judged_time: np.ndarray  # ranges on the line
    videos: np.ndarray | None = None  # the ids of those that are measured, unless all are

    @classmethod
    def of(
        cls, catalogue: Catalogue, relevant: Collection[Span], judged: Collection[Span], seen: Collection[Span]
    ) -> "Truth":
        """What touches a `seen` range counts neither way."""
        wanted = _by_shot(catalogue, _array(catalogue, relevant))
        unwanted = _by_shot(catalogue, _array(catalogue, judged))
        judged_time = on_line(catalogue, np.concatenate([wanted, unwanted]))
        unwanted = unwanted[~touching(_cores(catalogue, unwanted), _cores(catalogue, wanted))]
        left_out = _cores(catalogue, _array(catalogue, seen))
        known = touching(on_line(catalogue, wanted), left_out)
        spans = np.concatenate([wanted[~known], unwanted[~touching(on_line(catalogue, unwanted), left_out)]])
        left_out = np.concatenate([left_out, _cores(catalogue, wanted[known])])
        shots, own = _shots_on_line(catalogue), on_line(catalogue, spans)
        rows = shots[:, 0].searchsorted(own[:, 0], "right") - 1
        rows[(shots[rows] != own).any(axis=1)] = -1
        return cls(catalogue, spans, rows, int((~known).sum()), left_out, judged_time)

    def without(self, seen: Collection[Span]) -> "Truth":
        """With the same numbers, for a ranking that was trained on some of the judged ranges."""
        cores = _cores(self.catalogue, _array(self.catalogue, seen))
        return replace(self, left_out=np.concatenate([self.left_out, cores]))

    def within(self, video_ids: Collection[int]) -> "Truth":
        """With the same numbers. Hits in other videos count neither way."""
        return replace(self, videos=np.fromiter(video_ids, np.int64))

    def is_judged(self, numbers: np.ndarray) -> np.ndarray:
        return (numbers < len(self.spans)) | (numbers >= len(self.spans) + len(self.catalogue.shots))

    def span(self, number: int) -> Span:
        return Span(*self.spans[number].item())

    def judge(self, ranked: Ranking, overlap: float) -> tuple[np.ndarray, np.ndarray]:
        """The numbers and scores of the hits that count, best first.

        A judged range is found by the best hit that overlaps it enough, and its other hits are misses. A judged shot
        counts once, at its best hit, and so does every shot if only whole shots are judged.
        """
        catalogue, count = self.catalogue, len(self.spans)
        order = trec_order(ranked.scores, catalogue.shots["id"][ranked.rows])
        hits = on_line(catalogue, spans := ranked.spans())
        if self.videos is not None:
            order = order[np.isin(spans["video_id"][order], self.videos)]
        order = order[~touching(hits, self.left_out)[order]]
        own = on_line(catalogue, self.spans)
        unseen = ~touching(own, self.left_out)
        shots, ranges = np.flatnonzero(unseen & (self.rows >= 0)), np.flatnonzero(unseen & (self.rows < 0))

        by_row = np.arange(len(catalogue.shots)) + count
        by_row[self.rows[shots]] = shots
        numbers = by_row[ranked.rows[order]]
        if len(ranges):
            middles = hits[order].sum(axis=1, keepdims=True) // 2 + [0, 1]
            numbers[(numbers >= count) & touching(middles, self.judged_time)] += len(catalogue.shots)
            found = match(hits[order], own[ranges], overlap)
            numbers[found >= 0] = ranges[found[found >= 0]]
        if ranked.has_moments:
            single = np.flatnonzero((numbers < count) | (self.rows >= 0).all())
            again = np.delete(single, np.unique(numbers[single], return_index=True)[1])
            numbers, order = np.delete(numbers, again), np.delete(order, again)
        return numbers, ranked.scores[order]


def on_line(catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    """(spans, 2): starts and ends with the videos laid end to end, in the order of the shots."""
    return np.column_stack(JoinedTimeline.of(catalogue).edges(spans))


def _shots_on_line(catalogue: Catalogue) -> np.ndarray:
    return catalogue.derived("shots on a line", lambda: on_line(catalogue, catalogue.shots))


def _array(catalogue: Catalogue, spans: Collection[Span]) -> np.ndarray:
    return np.fromiter(((each.video_id, each.start, each.end) for each in spans if catalogue.holds(each)), SPAN_TYPE)


def _cores(catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    ids, places = np.unique(spans["video_id"], return_inverse=True)
    margins = np.array([catalogue.videos[each].track.ticks(_MARGIN_SECONDS) for each in ids.tolist()], np.int64)
    trims = np.minimum(margins[places], (spans["end"] - spans["start"]) // 4)
    return on_line(catalogue, spans) + trims[:, None] * [1, -1]


def _by_shot(catalogue: Catalogue, spans: np.ndarray) -> np.ndarray:
    """In order and without repeats. No hit crosses a cut, so a range over several shots stands for those shots."""
    shots, ranges = _shots_on_line(catalogue), on_line(catalogue, spans)
    middles = shots.sum(axis=1) // 2
    firsts, ends = middles.searchsorted(ranges.T)
    several = ends - firsts > 1
    rows = [row for pair in zip(firsts[several], ends[several], strict=True) for row in range(*pair)]
    spans = np.concatenate([spans[~several], catalogue.shots[["video_id", "start", "end"]][rows].astype(SPAN_TYPE)])
    ranges = on_line(catalogue, spans)
    order = np.lexsort(ranges.T[::-1])
    return spans[order[np.diff(ranges[order], axis=0, prepend=-1).any(axis=1)]]
