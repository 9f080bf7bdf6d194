"""Cuts, dissolves, wipes and fades, found as the frames go by."""

from fractions import Fraction
from math import ceil, inf

import numpy as np

from shotseek.engine.media.boundary_blends import BLEND_REACH, blend_at
from shotseek.engine.media.boundary_cuts import CUT_REACH, cut_at
from shotseek.engine.media.boundary_evidence import Candidate, RecentGlimpses
from shotseek.engine.media.boundary_fades import FADE_REACH, fade_at

GLIMPSE_SIZE = (64, 36)
REACH_SECONDS = 3.0  # a boundary depends on no frame further from it than this, and is reported by then
USUAL_SENSITIVITY = 0.5
_STRENGTH_RANGE = 3.0  # the evidence needed at sensitivity 0, over that needed at 1
_TRIES_PER_SECOND = 12  # moments tried as the middle of a dissolve or wipe
_SHORTEST_SHOT = 0.12  # seconds
_RIVALRY = 0.85  # seconds; candidates further apart than this are different transitions
_BLEND_MARGIN = 0.25  # seconds of plain picture, without which a blend is part of its neighbour
_OFF_FRAME = 1e-4  # seconds; keeps round moments off round frame times, where rounding would choose the frame


class CutDetector:
    """Takes every frame in order, and answers with the starts of shots. A higher sensitivity, 0 to 1, finds more."""

    def __init__(self, time_base: Fraction, sensitivity: float = USUAL_SENSITIVITY) -> None:
        self._tick = float(time_base)
        self._least = _STRENGTH_RANGE ** (USUAL_SENSITIVITY - sensitivity)
        self._reel = RecentGlimpses()
        self._next_cut = self._next_fade = 0  # places in the reel
        self._next_try = 0
        self._reported = -inf  # seconds up to which everything is decided
        self._cuts: list[Candidate] = []
        self._fades: list[Candidate] = []
        self._blends: list[Candidate] = []

    def push(self, start: int, picture: np.ndarray) -> list[int]:
        """Take the next frame, at `GLIMPSE_SIZE`. Returns the boundaries that are now certain."""
        now = start * self._tick
        self._reel.add(start, now, picture)
        found = self._advance(now)
        if now - self._reel.glimpses[0].seconds > 2 * REACH_SECONDS:
            dropped = self._reel.forget(now - BLEND_REACH - REACH_SECONDS)
            self._next_cut -= dropped
            self._next_fade -= dropped
            for kind in (self._cuts, self._fades, self._blends):
                kind[:] = [each for each in kind if each.glimpse.seconds >= self._reel.glimpses[0].seconds]
        return found

    def finish(self) -> list[int]:
        """The boundaries still unreported when the frames end."""
        return self._advance(inf) if self._reel.glimpses else []

    def _advance(self, now: float) -> list[int]:
        reel, glimpses = self._reel, self._reel.glimpses
        while self._next_cut < len(glimpses) and glimpses[self._next_cut].seconds + CUT_REACH <= now:
            if cut := cut_at(reel, self._next_cut, self._least):
                self._cuts.append(cut)
            self._next_cut += 1
        while self._next_fade < len(glimpses) and glimpses[self._next_fade].seconds + FADE_REACH <= now:
            if fade := fade_at(reel, self._next_fade):
                self._fades.append(Candidate(fade, inf))
            self._next_fade += 1
        self._try_blends(min(now - BLEND_REACH, glimpses[-1].seconds))

        since, self._reported = self._reported, now - BLEND_REACH - _RIVALRY
        due = [
            each.glimpse.start
            for kind in (self._cuts, self._fades, self._blends)
            for each in kind
            if since < each.glimpse.seconds <= self._reported and self._stands(each)
        ]
        return sorted(set(due))

    def _try_blends(self, until: float) -> None:
        reel = self._reel
        self._next_try = max(self._next_try, ceil(reel.glimpses[0].seconds * _TRIES_PER_SECOND))
        while (moment := self._next_try / _TRIES_PER_SECOND + _OFF_FRAME) <= until:
            cuts = [cut.glimpse.seconds for cut in self._cuts]
            first = max((cut for cut in cuts if cut <= moment), default=reel.glimpses[0].seconds)
            last = min((cut - _OFF_FRAME for cut in cuts if cut > moment), default=reel.glimpses[-1].seconds)
            if blend := blend_at(reel, moment, (first, last), self._least):
                self._blends.append(blend)
            self._next_try += 1

    def _stands(self, candidate: Candidate) -> bool:
        """Of the candidates for one transition, a fade beats a cut, a cut a blend, and then the strongest wins."""

        def rank(each: Candidate) -> tuple[bool, float, int]:
            return not each.half_span, each.strength, -each.glimpse.start

        def is_rival(other: Candidate) -> bool:
            spans = candidate.half_span + other.half_span
            if not spans:
                reach = _SHORTEST_SHOT
            elif other in self._cuts:
                reach = spans + _SHORTEST_SHOT
            else:
                reach = spans + _BLEND_MARGIN
            return abs(other.glimpse.seconds - candidate.glimpse.seconds) < min(reach, _RIVALRY)

        return not any(
            rank(other) > rank(candidate) and is_rival(other) for other in (*self._cuts, *self._fades, *self._blends)
        )
