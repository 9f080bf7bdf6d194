"""Fades and cuts through a blank picture."""

from itertools import takewhile

from shotseek.engine.media.boundary_evidence import Glimpse, RecentGlimpses, change

_LONG_BLANK = 1.0  # seconds; a longer one is a shot
_BRIEF_BLANK = 0.4  # seconds; a longer one parts two shots even of the same scene
_FADE_SECONDS = 0.85  # searched for a clear picture, on each side of the blank
FADE_REACH = _LONG_BLANK + _FADE_SECONDS
_LEAST_FADE = 0.25  # change between the picture and the blank
_FADE_PACE = 0.2  # of the full contrast a second, at the least
_OTHER_SCENE = 0.5  # the usual change between unrelated pictures
_CLEAR = 0.7  # of the contrast that a fade starts from


def fade_at(reel: RecentGlimpses, index: int) -> Glimpse | None:
    """The middle of a short run of blank pictures, or either end of a long one."""
    glimpse = reel.glimpses[index]
    after_blank = index > 0 and reel.glimpses[index - 1].blank
    if index == 0 or glimpse.blank == after_blank:
        return None
    now = glimpse.seconds
    if after_blank:
        run = reel.glimpses[reel.index(now - _LONG_BLANK) : index]
        long = run[0].seconds <= now - _LONG_BLANK and all(each.blank for each in run)
        return glimpse if long and _clear(reel.between(now, now + _FADE_SECONDS), run) else None

    ahead = reel.between(now, now + _LONG_BLANK)
    run = list(takewhile(lambda each: each.blank, ahead))
    early = _clear(reel.glimpses[reel.index(now - _FADE_SECONDS) : index][::-1], run)
    end = ahead[len(run)] if len(run) < len(ahead) else None
    if end is None:
        return glimpse if early and reel.glimpses[-1].seconds >= now + _LONG_BLANK else None
    late = _clear(reel.between(end.seconds, end.seconds + _FADE_SECONDS), run)
    if not (early or late):
        return None
    if end.seconds - now < _BRIEF_BLANK:
        if not (early and late):
            return None
        before = reel.between(now - _FADE_SECONDS, early.seconds)
        after = reel.between(late.seconds, end.seconds + _FADE_SECONDS)
        if reel.returns(before, after, _OTHER_SCENE):
            return None
    return reel.at((now + end.seconds) / 2)


def _clear(side: list[Glimpse], run: list[Glimpse]) -> Glimpse | None:
    """The nearest picture that is well out of the fade, if the side is more than a dim flicker."""
    fullest = max(side, key=lambda each: each.contrast)
    if fullest.blank or max(change(fullest, blank) for blank in run) < _LEAST_FADE:
        return None
    return next(each for each in side if each.contrast >= _CLEAR * fullest.contrast)


def fades_out(first: Glimpse, second: Glimpse, onward: list[Glimpse]) -> bool:
    """Whether the contrast falls from `first` to `second`, and keeps falling until the picture is blank."""
    falling = takewhile(
        lambda each: (
            each.contrast <= second.contrast - _FADE_PACE * abs(each.seconds - second.seconds) * first.contrast
        ),
        onward,
    )
    return second.contrast < first.contrast and any(each.blank for each in falling)
