from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from shotseek.engine.api.window.claims import Claim, Kind
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.timeline import Span
from shotseek.gui.panes.timeline.drags import Frames
from shotseek.gui.panes.timeline.label_rows import LabelRow
from shotseek.gui.panes.timeline.scale import Scale
from shotseek.gui.state.timeline.intervals import Intervals
from shotseek.gui.state.timeline.video_coding import LabelClaims

TEN_HOURS = Track(Fraction(1, 90_000), 0, 36_000 * 90_000, 640, 360, Fraction(30_000, 1001))
WHOLE = Scale.of_whole(Video(1, SourceFile(Path("night.mp4"), "", 0, 0), TEN_HOURS), 0, 1000)


@given(st.lists(st.tuples(st.integers(0, 80), st.integers(1, 20)), max_size=8), st.integers(0, 99))
def test_intervals_agree_with_counting_ticks(pairs, tick):
    times, covered = Intervals.of([Span(1, start, start + length) for start, length in sorted(pairs)]), np.zeros(100)
    for start, length in pairs:
        covered[start : start + length] = 1
    assert times.shares(np.arange(0, 101, 5.0)) == pytest.approx(covered.reshape(20, 5).mean(1))
    assert (times.nearest(tick + 0.5, 0) is not None) == covered[tick]
    assert (times.nearest(tick + 0.5, 3) is not None) == covered[max(0, tick - 3) : tick + 4].any()


@given(st.lists(st.tuples(st.floats(0.01, 100), st.integers(0, 1000)), max_size=12))
def test_zooming_never_leaves_the_video_and_zooming_in_keeps_the_tick_under_the_pointer(turns):
    scale = WHOLE
    for factor, x in turns:
        under, scale = scale.tick(x), scale.zoomed(factor, scale.tick(x))
        assert scale.first >= 0 and scale.last <= TEN_HOURS.duration + 1e-3 and scale.length > 20 * 3003
        assert factor < 1 or scale.x(under) == pytest.approx(x, abs=0.01)


def test_an_edge_goes_to_a_frame_that_was_shown_or_else_by_the_rate():
    frames = Frames(WHOLE, [Span(1, 10_000, 19_000)])
    assert [frames.edge_near(tick) for tick in (12_100, 15_000, 3003 * 10**6 + 1400)] == [10_000, 19_000, 3003 * 10**6]


class CountingPainter:
    def __init__(self, painter):
        self.painter, self.calls = painter, Counter()

    def __getattr__(self, name):
        self.calls[name] += 1
        return getattr(self.painter, name)


def painted(claims, scale):
    image = QImage(1000, 18, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        LabelRow(Behaviour("walk"), claims).paint(counting := CountingPainter(painter), QRectF(image.rect()), scale)
    return np.frombuffer(image.constBits(), np.uint8).reshape(18, 1000, 4)[..., 3].copy(), counting.calls.total()


def test_painting_goes_by_what_is_in_sight_and_tells_the_machine_s_spans_apart_without_colour(themed):
    kinds = [Kind.PERSON] * 25_000 + [Kind.MACHINE] * 25_000
    claims = LabelClaims([Claim(Span(1, 64_800 * n, 64_800 * n + 30_000), "walk", k, 0.5) for n, k in enumerate(kinds)])
    for factor in (1, 30, 260, 1000, 2000):
        alpha, calls = painted(claims, WHOLE.zoomed(factor, TEN_HOURS.duration / 2))
        assert calls < 2000 and alpha[5, :500].mean() > 2 * alpha[5, 500:].mean() and alpha[:, 500:].any()
