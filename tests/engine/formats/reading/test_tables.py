from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import as_item, items
from shotseek.engine.formats.reading.tables import read_table


def table(text):
    columns = {"label": ["label", "tag"], "start": ["start time", "start"]}
    return read_table(Path("t.csv"), text, columns, numeric=["start"])


@pytest.mark.parametrize(
    "text",
    [
        "label,start\ndive,1234.5",
        'Labels, March\r\n\r\nSTART_TIME;Note;Tag\r\n;;\r\n1234,5;"a;\nb";dive\r\n\x1a',
        "label\tstart\t\rdive\t1 234,5\t\r# checked\r",
        'sep=,\n label , start\n dive, "1,234.5"\nlabel,start\n',
        "label;start\ndive;1.234,5\n",
        "\x1b[1mlabel\x1b[0m,start\n\x1b[1;32mdive\x1b[0m\0\0,1234.5\n",
    ],
)
def test_spellings_of_one_table(text):
    assert [row.cells for row in table(text)] == [{"label": "dive", "start": "1234.5"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row"),
        ("dive,1\n", "no header row with the columns label and start"),
        ("label\ndive\n", 'line 1: the header has no start column, only "label"'),
        ("label,start,Start\n", 'line 1: two columns are called "start"'),
        ('label,start\n"a\nb",1\n\ndive,1,5\n', "line 5: the row has 3 cells"),
        ('start,label\n1,"dive\n2,swim', "line 2: a quote is not closed"),
        ('label,start\na,900.5\nb,"1,234"\n', 'line 3: "1,234" could be a decimal or thousands'),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ShotseekError, match=message):
        table(text)


@given(st.lists(st.text("a ,;\"'").map(str.strip).filter(bool)))
def test_any_items_survive_a_cell(texts):
    assert items(", ".join(map(as_item, texts))) == texts
