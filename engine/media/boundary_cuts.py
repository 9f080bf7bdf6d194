"""Hard cuts."""

from math import sqrt

from shotseek.engine.media.boundary_evidence import UNRELATED, Candidate, RecentGlimpses

CUT_REACH = 0.5  # seconds that `cut_at` looks on either side
_LEAST_STEP = 0.1  # change, at the usual sensitivity
_LEAST_PROMINENCE, _FULL_PROMINENCE = 1.1, 8.0  # times the steps around
_STILL = 0.01  # a step that is only noise
_NEAR, _NEARER = 0.22, 0.12  # seconds; the first spans the repeated frames of 5 fps footage
_USUAL_CUT = 0.75  # the evidence that makes a strength of 1
_FLASH_SECONDS = 0.35


def cut_at(reel: RecentGlimpses, index: int, least: float) -> Candidate | None:
    """A step that stands out from those around, that motion does not explain, and that lasts."""
    late = reel.glimpses[index]
    if index == 0 or late.step < _LEAST_STEP * least:
        return None
    early = reel.glimpses[index - 1]
    if early.blank or late.blank:
        return None
    strength = _step_strength(reel, index, _NEAR)
    if strength < least:
        quick = _step_strength(reel, index, _NEARER)
        strength = quick if quick >= least and reel.match(early, late).unlike >= UNRELATED else 0
    before = reel.between(late.seconds - _FLASH_SECONDS, early.seconds)
    if strength < least or reel.returns(before, reel.between(late.seconds, late.seconds + _FLASH_SECONDS), late.step):
        return None
    return Candidate(late, strength)


def _step_strength(reel: RecentGlimpses, index: int, near: float) -> float:
    """How far the step stands out from those within `near` seconds, in size and in what motion leaves of it."""
    glimpses, now = reel.glimpses, reel.glimpses[index].seconds
    first = max(min(index - 2, reel.index(now - near)), reel.index(now - CUT_REACH)) + 1
    last = min(max(index + 1, reel.index(now + near)), reel.index(now + CUT_REACH))
    sides = [
        sorted((glimpses[other].step, other) for other in side if glimpses[other].step > _STILL)
        for side in (range(first, index), range(index + 1, last + 1))
    ]
    # The largest step around is passed over: it may be the next cut.
    usual = sorted([0, 0, *(step for side in sides for step, _ in side)])[-2]
    prominence = glimpses[index].step / (usual + _STILL)
    if prominence < _LEAST_PROMINENCE:
        return 0.0
    typical = [index, *(side[(len(side) - 1) // 2][1] for side in sides if side)]
    unlike, *around = (reel.match(glimpses[at - 1], glimpses[at]).unlike for at in typical)
    return sqrt(min(1 + prominence, _FULL_PROMINENCE)) * (unlike - sum(around) / 2) / _USUAL_CUT
