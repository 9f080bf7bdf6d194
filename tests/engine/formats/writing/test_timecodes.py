from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from opentimelineio import opentime

from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.records import Track

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)
MODES = [(FILM, False), (Fraction(25), False), (NTSC, False), (NTSC, True), (2 * NTSC, True), (Fraction(50), False)]


def track(rate, timecode=None):
    return Track(Fraction(1, 1000), 0, 10**9, 160, 120, Fraction(rate), timecode)


@pytest.mark.parametrize(("rate", "drop"), MODES)
@given(minute=st.integers(0, 1438), offset=st.integers(-5, 5) | st.integers(0, 1400))
@example(minute=1, offset=-1)
@example(minute=10, offset=0)
def test_labels_agree_with_opentimelineio_and_read_back(rate, drop, minute, offset):
    frame = max(0, FrameClock(rate, drop).from_label(60 * minute).first + offset)
    label = FrameClock(rate, drop).label(frame)
    assert str(label) == opentime.to_timecode(opentime.RationalTime(frame, float(rate)), float(rate), drop)
    assert FrameClock.of(track(rate, str(label))) == FrameClock(rate, drop, frame)


@given(st.sampled_from(MODES), st.integers(0, 10**7))
def test_a_timestamp_rounded_to_the_millisecond_names_its_frame(mode, frame):
    video = track(mode[0])
    assert FrameClock.of(video).frame(video, round(frame * 1000 / video.rate)) == frame


def test_labels_start_again_at_midnight():
    assert str(FrameClock.of(track(NTSC, "23:59:59;29")).label(2)) == "00:00:00;01"


@pytest.mark.parametrize(
    ("rate", "counted"),
    [("29.97", NTSC), ("23.98", FILM), (15, 15), ("12.5", 25), ("29.83", NTSC), (4 * NTSC, 2 * NTSC), (1000, 50)],
)
def test_rates_that_timecode_cannot_count_get_a_usual_one(rate, counted):
    clock = FrameClock.of(track(rate, "01:00:00:00"), fastest=60)
    assert (clock.rate, str(clock.label(0))) == (counted, "01:00:00:00")
