import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.boxes import Region
from shotseek.engine.errors import ShotseekError


@given(st.integers(0, 3000), st.integers(0, 2000), st.integers(1, 840), st.integers(1, 160))
def test_pixels_come_back_through_percent(x, y, width, height):
    box = Region.parsed(f"{x},{y},{width},{height}").in_picture(3840, 2160)
    assert Region.parsed(box.written).in_picture(3840, 2160).in_pixels(3840, 2160) == (x, y, width, height)


@pytest.mark.parametrize(
    "text", ["percent:25,50,25,50", " PIXEL: 40, 60 ,40,60", "#xywh=40,60,40,600", "40.0,60,40,60"]
)
def test_the_ways_of_writing_one(text):
    assert Region.parsed(text).in_picture(160, 120) == (0.25, 0.5, 0.5, 1)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1,2,3",
        "-1,2,3,4",
        "1,2,0,4",
        "percent:100,0,5,5",
        "nan,1,1,1",
        "0.1,0.1,0.5,0.5",
        "160,0,5,5",
        "9" * 400 + ",1,1,1",
    ],
)
def test_what_is_no_part_of_the_picture_is_refused(text):
    with pytest.raises(ShotseekError, match="box"):
        Region.parsed(text).in_picture(160, 120)
