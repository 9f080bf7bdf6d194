from fractions import Fraction

import pytest

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.names import typed_seconds
from shotseek.engine.times import parse_time

SPELLINGS = ["62.5", "62,5", "+62.5", "6.25E1", "625e-1", "62.5s", "62.5 Secs", "62.5 seconds", "1:02.5", "0:1:2,5 s"]


@pytest.mark.parametrize("text", [*SPELLINGS, pytest.param("62.5" + "0" * 5000, id="long")])
def test_a_name_and_a_table_take_the_same_spellings(text):
    assert typed_seconds(text) == 62.5
    assert parse_time(text, "", "start") == Fraction(125, 2)


def test_more_than_59_seconds_after_a_colon_can_be_typed_but_is_refused_in_a_table():
    assert typed_seconds("1:75") == 135
    with pytest.raises(ShotseekError, match="cannot read the start"):
        parse_time("1:75", "", "start")
