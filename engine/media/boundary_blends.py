"""Dissolves and wipes."""

from dataclasses import dataclass
from math import exp, inf, sqrt

from shotseek.engine.media.boundary_evidence import (
    UNRELATED,
    Candidate,
    Glimpse,
    RecentGlimpses,
    change,
    correlation,
    detail,
    distance,
    patchwork,
)
from shotseek.engine.media.boundary_fades import fades_out

BLEND_REACH = 1.9  # seconds that `blend_at` looks on either side
_HALF_SPANS = (0.1, 0.17, 0.27, 0.4, 0.6, 0.9)  # seconds
_LEAST_SIDE, _SIDE = 0.06, 0.5  # seconds beside a span, in which the shots' own pace is measured
_LEAST_BLEND = 0.2  # change between the ends
_MOST_DETOUR = 0.45  # of the distance between the ends
_LEAST_SHARE = 0.3  # of the distance between the ends, on each side of the middle
_MOST_JUMP = 0.7  # of the change between the ends, in one step
_MOST_PACE = 0.65  # of the pace inside the span, on the quieter side
_FLOW_SECONDS = 0.08
_FAST_STEP = 0.15  # change
_FLOW_PLACES = (-0.4, 0, 0.4)  # in half spans from the middle


@dataclass(frozen=True)
class _Clue:
    """One term of a blend's log strength. Values beyond `useful` count as its ends."""

    neutral: float
    weight: float
    useful: tuple[float, float] = (-inf, inf)

    def __call__(self, value: float) -> float:
        return self.weight * (min(max(value, self.useful[0]), self.useful[1]) - self.neutral)


_DETOUR = _Clue(0.25, -2)
_PACE = _Clue(0.45, -1)
_CHANGE = _Clue(0.35, 2, (0, 0.45))
_DETAIL = _Clue(0.85, -1.2, (0.5, 0.85))
_PATCHWORK = _Clue(0.3, 1)
_CORRELATION = _Clue(0.6, -5, (0.6, 1))
_UNLIKE = _Clue(UNRELATED, 4, (0, UNRELATED))
_UNEXPLAINED = _Clue(0.9, 2.5, (0, 0.9))


def blend_at(reel: RecentGlimpses, now: float, shot: tuple[float, float], least: float) -> Candidate | None:
    """A dissolve or wipe centred on `now`. `shot` holds the first and last times that no cut parts from it."""
    best = None
    for half in _HALF_SPANS:
        if now - half < shot[0] or now + half > shot[1]:
            break
        strength = _blend_strength(reel, now, half, shot, best.strength if best else least)
        if strength:
            best = Candidate(reel.at(now), strength, half)
    if best is None:
        return None
    early, late = reel.at(now - best.half_span), reel.at(now + best.half_span)
    before, after = reel.between(now - BLEND_REACH, early.seconds), reel.between(late.seconds, now + BLEND_REACH)
    if fades_out(late, early, before[::-1]) or fades_out(early, late, after):
        return None
    return None if reel.returns(before, after, change(early, late)) else best


def _blend_strength(reel: RecentGlimpses, now: float, half: float, shot: tuple[float, float], least: float) -> float:
    """0 if it is under `least`. The cheap evidence comes first, and the flow can only count against it."""
    early, middle, late = reel.at(now - half), reel.at(now), reel.at(now + half)
    whole = change(early, late)
    if whole < _LEAST_BLEND:
        return 0.0
    # In a dissolve or a wipe each pixel stays between its two ends. With motion it makes a detour.
    apart, legs = distance(early, late), (distance(early, middle), distance(middle, late))
    detour = sum(legs) / apart - 1
    if detour > _MOST_DETOUR or min(legs) < _LEAST_SHARE * apart:
        return 0.0
    side = min(2 * half, _SIDE)
    sides = (reel.at(max(now - half - side, shot[0])), early), (late, reel.at(min(now + half + side, shot[1])))
    paces = [
        distance(first, last) / apart * sqrt(2 * half / (last.seconds - first.seconds))
        for first, last in sides
        if last.seconds - first.seconds >= _LEAST_SIDE
    ] or [1.0]
    inside = reel.between(early.seconds, late.seconds)
    if min(paces) > _MOST_PACE or any(each.blank for each in inside):
        return 0.0
    if max(each.step for each in inside[1:]) > _MOST_JUMP * whole:
        return 0.0
    dip = 2 * detail(middle) / (detail(early) + detail(late))
    score = _DETOUR(detour) + _PACE(sum(paces) / len(paces)) + _CHANGE(whole)
    score += max(_DETAIL(dip), _PATCHWORK(patchwork(early, middle, late)))
    if exp(score) > least:
        score += _CORRELATION(correlation(early, late))
    if exp(score) > least:
        score += _UNLIKE(reel.match(early, late).unlike)
    if exp(score) > least:
        pairs = [_pair_at(reel, now + place * half) for place in _FLOW_PLACES]
        moved = sum(distance(*pair) for pair in pairs)
        score += _UNEXPLAINED(sum(reel.match(*pair).left for pair in pairs) / moved if moved else 0)
    return exp(score) if exp(score) > least else 0.0


def _pair_at(reel: RecentGlimpses, now: float) -> tuple[Glimpse, Glimpse]:
    """Far enough apart to differ by more than noise, and near enough for the flow to follow."""
    first, last = reel.index(now - _FLOW_SECONDS / 2), reel.index(now + _FLOW_SECONDS / 2)
    if first == last or reel.glimpses[last].step > _FAST_STEP:
        first = max(0, last - 1)
    return reel.glimpses[first], reel.glimpses[last]
