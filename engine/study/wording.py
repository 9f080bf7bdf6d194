"""A study's figures as people read them, and a time bin as they type it."""

import math

from shotseek.engine.errors import ShotseekError
from shotseek.engine.timeline import clock
from shotseek.engine.times import parse_seconds

SHORTEST_BIN = 0.1  # seconds

_SHARES = {"share", "accuracy", "baseline", "precision"}


def figure_text(column: str, value: object) -> str:
    """A cell of one of a study's tables."""
    if not isinstance(value, float):
        return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
    if column in _SHARES:
        return _percent(value)
    if column in ("count_error", "duration_error"):
        return "<1%" if 1e-9 < value < 0.01 else f"{value:.0%}"
    if column in ("start", "end"):
        return clock(value).removesuffix(".0")
    if column == "per_minute" and 0 < value < 0.1:
        return f"{value:.2g}"
    return f"{value:z.2f}" if column in ("kappa", "f1", "per_minute", "mean_seconds") else f"{value:,.1f}"


def _percent(share: float) -> str:
    """Never rounded to all or nothing."""
    return ">99.9%" if 0.999 < share < 1 - 1e-9 else "<0.1%" if 1e-9 < share < 0.001 else f"{share:.1%}"


def typed_bin(text: str) -> float:
    if (seconds := parse_seconds(text.strip())) is None:
        raise ShotseekError(f'"{text.strip()[:40]}" is not a length of time. Write one as 30, 2.5 or 5:00.')
    check_bin(float(seconds))
    return float(seconds)


def check_bin(seconds: float) -> None:
    if not SHORTEST_BIN <= seconds < math.inf:
        raise ShotseekError(f"A time bin must last {SHORTEST_BIN:g} s or more.")
