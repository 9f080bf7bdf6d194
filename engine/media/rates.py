"""The rate that a video's frames really have."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import numpy as np

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.container import open_container

_FASTEST = 240  # a container that claims more may be stating its time base
_PROBED = 30  # packets
_ENOUGH = 4  # gaps, to doubt a rate that is not absurd
_KEPT_SHARE = 0.1  # of the gaps: a screen recording or a poor capture skips most of its frames
_DRIFT = 0.025  # a phone's clock wanders that far, and 24 is further from 25


def true_rate(stated: Fraction, gaps: Sequence[int], time_base: Fraction) -> Fraction:
    """`gaps` are the ticks from each frame to the next."""
    if len(gaps) < (1 if stated > _FASTEST else _ENOUGH):
        return stated
    ticks, period = np.array(gaps, float), float(1 / stated / time_base)
    near = ticks[np.abs(ticks - period) < max(period / 4, 1)]
    if len(near) >= _KEPT_SHARE * len(ticks) and abs(near.mean() - period) <= _DRIFT * period + 0.5 / len(near):
        return stated
    short = np.quantile(ticks, 0.25, method="lower")
    usual = ticks[(ticks > 0.6 * short - 1) & (ticks < 1.6 * short + 1)]  # less the held and the doubled frames
    rate = 1 / (usual.mean() * float(time_base))
    if abs(rate / stated - 1) <= _DRIFT or (rate < 1 and stated <= _FASTEST):  # or a slide show
        return stated
    return _named_rate(rate, error=max(np.ptp(usual), 1) / usual.sum())


def doubts_rate(path: Path, stated: Fraction) -> bool:
    """By the stamps of its first packets, which need no decoding."""
    with suppress(av.FFmpegError, UnreadableVideoError, IndexError), open_container(path) as container:
        track = container.streams.video[0]
        stamps = sorted({each.pts for each in islice(container.demux(track), _PROBED) if each.pts is not None})
        return true_rate(stated, np.diff(stamps).tolist(), track.time_base or 1 / stated) != stated
    return False


def _named_rate(rate: float, error: float) -> Fraction:
    """The whole or NTSC rate that is within that share of it, or else the simplest fraction that is."""
    whole = max(1, round(rate))
    usual = [Fraction(whole), *[Fraction(whole * 1000, 1001)] * (whole % 24 == 0 or whole % 30 == 0)]
    simplest = [Fraction(rate).limit_denominator(most) for most in (2, 10, 100, 1000)]
    nearest = sorted(usual, key=lambda each: abs(each - rate))
    return next((each for each in (*nearest, *simplest) if abs(each / rate - 1) <= error), simplest[-1] or usual[0])
