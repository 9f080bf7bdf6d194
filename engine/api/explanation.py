"""Why a ranking is as it is."""

import numpy as np

from shotseek.engine.api.arguments import instant_in, shot_at
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.records import Shot
from shotseek.engine.progress import Progress
from shotseek.engine.search.ranking import Ranking, ShotName, span_of
from shotseek.engine.table import Table


class Explanation:
    """What the window shows of a ranking's reasons, beyond `Ranking.align`."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking, self._catalogue = ranking, ranking.catalogue

    def heat(self, shot: ShotName, at: float | None = None, *, progress: Progress | None = None) -> np.ndarray:
        """(rows, columns) over the frame, from 0 to 1: where the motion that raised the score was."""
        if not (glow := self._ranking.glow):
            raise ShotseekError("Nothing that counted in this ranking has a place in the frame.")
        instant = instant_in(self._catalogue, shot, at)
        if not (piece := glow.piece_at(instant)):
            raise ShotseekError("That shot has no up-to-date features. `shotseek check` rebuilds them.")
        track = self._catalogue.videos[instant.video_id].track
        return glow.heat(piece, progress or Progress()).at(track.seconds(instant.start))

    def likeness(self, shot: ShotName) -> Table:
        """Of each part of a shot to the description, in standard deviations from the library's mean."""
        if not (likeness := self._ranking.likeness):
            raise ShotseekError("This ranking has no description.")
        edges, scores = (each.tolist() for each in likeness(span_of(self._catalogue, shot)))
        return Table(("start", "end", "likeness"), zip(edges, edges[1:], scores, strict=False))

    def state_frames(self, count: int = 3) -> Table:
        """For each of the positive HMM's states, the frame that shows it best in each of up to `count` examples."""
        rows = []
        for state, moments in enumerate(self._ranking.require_aligner().typical_moments(count)):
            for moment in moments:
                video = self._catalogue.videos[moment.example.video_id]
                rows.append((state, str(video.path), video.track.seconds(moment.time)))
        return Table(("state", "video", "seconds"), rows)

    def odd_example(self, *, progress: Progress | None = None) -> Shot | None:
        """The wanted example that is far less like the others than they are like each other, if there is one."""
        from shotseek.engine.comparison.examples import align_examples

        examples = align_examples(self._ranking.require_aligner(), progress or Progress())
        return next((shot_at(self._catalogue, each.span) for each in examples if each.odd), None)
