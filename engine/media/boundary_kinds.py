"""The evidence for each kind of transition at one moment. A strength of 1 is enough at the usual sensitivity."""

from dataclasses import dataclass
from math import exp, sqrt

from shotseek.engine.media.boundary_evidence import Glimpse, Reel, change, detail, distance

CUT_REACH = 0.5  # seconds that `cut_at` looks on either side
_LEAST_STEP = 0.1
_LEAST_PROMINENCE, _FULL_PROMINENCE = 1.25, 9.0  # times the steps around
_STILL = 0.01  # a step that is only noise
_NEAR, _NEARER = 0.22, 0.12  # seconds; the first spans the repeated frames of 5 fps footage
_UNRELATED = 0.7  # `Match.unlike`
_USUAL_CUT = 0.65
_FLASH_SECONDS = 0.35

WIDE_REACH = 1.9  # seconds that `fade_at` and `blend_at` look on either side
_LONG_BLANK = 1.0  # seconds; a longer one is a shot
_BRIEF_BLANK = 0.4  # seconds; a longer one parts two shots even of the same scene
_FADE_SECONDS = 0.85
_LEAST_FADE = 0.4  # change between the picture and the blank
_CLEAR = 0.7  # of the contrast that a fade starts from

_HALF_SPANS = (0.1, 0.17, 0.27, 0.4, 0.6, 0.9)  # seconds
_LEAST_SIDE, _SIDE = 0.06, 0.5  # seconds beside a span, in which the shots' own pace is measured
_LEAST_BLEND = 0.2  # change between the ends
_MOST_DETOUR = 0.4
_LEAST_SHARE = 0.3  # of the distance between the ends, on each side of the middle
_MOST_JUMP = 0.7  # of the change between the ends, in one step
_MOST_PACE = 0.65
_FLOW_SECONDS = 0.08


@dataclass(frozen=True)
class Candidate:
    glimpse: Glimpse
    strength: float
    half_span: float = 0.0  # seconds


def cut_at(reel: Reel, index: int, least: float) -> Candidate | None:
    """A step that stands out from those around, that motion does not explain, and that lasts."""
    late = reel.glimpses[index]
    if index == 0 or late.step < _LEAST_STEP / sqrt(max(1 / least, 1)):
        return None
    early = reel.glimpses[index - 1]
    if early.blank or late.blank:
        return None
    strength = _step_strength(reel, index, _NEAR)
    if strength < least:
        quick = _step_strength(reel, index, _NEARER)
        strength = quick if quick >= least and reel.match(early, late).unlike >= _UNRELATED else 0
    before = reel.between(late.seconds - _FLASH_SECONDS, early.seconds)
    if strength < least or reel.returns(before, reel.between(late.seconds, late.seconds + _FLASH_SECONDS), late.step):
        return None
    return Candidate(late, strength)


def _step_strength(reel: Reel, index: int, near: float) -> float:
    glimpses, now = reel.glimpses, reel.glimpses[index].seconds
    first = max(1, min(index - 2, reel.index(now - near) + 1))
    last = max(index + 2, reel.index(now + near))
    around = [
        other
        for other in range(first, min(last + 1, len(glimpses)))
        if other != index
        and glimpses[other - 1].seconds >= now - CUT_REACH <= now + CUT_REACH >= glimpses[other].seconds
    ]
    # The largest step is passed over: it may be the next cut.
    usual = sorted(around, key=lambda other: -glimpses[other].step)[len(around) > 1 :][:2]
    prominence = glimpses[index].step / (_STILL + (glimpses[usual[0]].step if usual else 0))
    if prominence < _LEAST_PROMINENCE:
        return 0.0
    weight = sqrt(min(prominence, _FULL_PROMINENCE)) / _USUAL_CUT
    unlike = reel.match(glimpses[index - 1], glimpses[index]).unlike
    if weight * unlike < 0.5 or not usual:
        return weight * unlike
    return weight * (unlike - sum(reel.match(*glimpses[at - 1 : at + 1]).unlike for at in usual) / len(usual))


def fade_at(reel: Reel, index: int) -> Glimpse | None:
    """The middle of a short run of blank pictures, or either end of a long one."""
    glimpse = reel.glimpses[index]
    after_blank = index > 0 and reel.glimpses[index - 1].blank
    if index == 0 or glimpse.blank == after_blank:
        return None
    now = glimpse.seconds
    if after_blank:
        run = reel.glimpses[reel.index(now - _LONG_BLANK) : index]
        long = run[0].seconds <= now - _LONG_BLANK and all(each.blank for each in run)
        return glimpse if long and _clear(reel.between(now, now + _FADE_SECONDS), run[-1]) else None

    early = _clear(reel.glimpses[reel.index(now - _FADE_SECONDS) : index][::-1], glimpse)
    end = next((each for each in reel.between(now, now + _LONG_BLANK) if not each.blank), None)
    if end is None:
        return glimpse if early and reel.glimpses[-1].seconds >= now + _LONG_BLANK else None
    late = _clear(reel.between(end.seconds, end.seconds + _FADE_SECONDS), glimpse)
    if not (early and late):
        return None
    if end.seconds - now < _BRIEF_BLANK:
        before = reel.between(now - _FADE_SECONDS, early.seconds)
        after = reel.between(late.seconds, end.seconds + _FADE_SECONDS)
        if reel.returns(before, after, 0.5):
            return None
    return reel.at((now + end.seconds) / 2)


def _clear(side: list[Glimpse], blank: Glimpse) -> Glimpse | None:
    """The nearest picture that is well out of the fade, if the side is more than a dim flicker."""
    fullest = max(side, key=lambda each: each.contrast)
    if fullest.blank or change(fullest, blank) < _LEAST_FADE:
        return None
    return next(each for each in side if each.contrast >= _CLEAR * fullest.contrast)


def blend_at(reel: Reel, now: float, shot: tuple[float, float], least: float) -> Candidate | None:
    """A dissolve or wipe centred on `now`. `shot` holds the first and last times that no cut parts from it."""
    best = None
    for half in _HALF_SPANS:
        if now - half < shot[0] or now + half > shot[1]:
            break
        strength = _blend_strength(reel, now, half, shot, best.strength if best else least)
        if strength:
            best = Candidate(reel.at(now), strength, half)
    if best:
        before = reel.between(now - WIDE_REACH, now - best.half_span)
        after = reel.between(now + best.half_span, now + WIDE_REACH)
        if reel.returns(before, after, change(reel.at(now - best.half_span), reel.at(now + best.half_span))):
            return None
    return best


def _blend_strength(reel: Reel, now: float, half: float, shot: tuple[float, float], least: float) -> float:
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
    score = (
        2 * (0.25 - detour)
        + (0.45 - sum(paces) / len(paces))
        + 2 * (min(whole, 0.45) - 0.35)
        + 1.2 * (0.85 - min(max(dip, 0.5), 0.85))
    )
    if exp(score) <= least:
        return 0.0
    score -= 3 * max(0, _UNRELATED - reel.match(early, late).unlike)
    if exp(score) <= least:
        return 0.0
    pairs = [_pair_at(reel, now + share * half) for share in (-0.4, 0, 0.4)]
    unexplained = sum(reel.match(*pair).left for pair in pairs) / (sum(distance(*pair) for pair in pairs) + 0.01)
    score -= 2.5 * max(0, 0.9 - unexplained)
    return exp(score) if exp(score) > least else 0.0


def _pair_at(reel: Reel, now: float) -> tuple[Glimpse, Glimpse]:
    index = reel.index(now + _FLOW_SECONDS / 2)
    return reel.glimpses[max(0, min(index - 1, reel.index(now - _FLOW_SECONDS / 2)))], reel.glimpses[index]
