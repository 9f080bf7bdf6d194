import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.topics import read_topics

CLEAN = [{"topic": "plongée", "like": ["a.mp4", 7], "unlike": ["b.mp4@2"]}, {"topic": 2, "like": ["c.mp4"]}]
LINES = [json.dumps(topic, ensure_ascii=False) for topic in CLEAN]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("topics") / "topics.jsonl"

    def from_bytes(data):
        path.write_bytes(data)
        return [(name, *shots) for name, shots in read_topics(path, lambda *shots, **_: shots).items()]

    return from_bytes


@pytest.mark.parametrize(
    "data",
    [
        "\n".join(LINES).encode(),
        "\r\n\r\n".join(LINES).encode("utf-8-sig"),
        "\r".join(LINES).encode("utf-16"),
        "\n".join(["# dives", *LINES, ""]).encode(),
        json.dumps(CLEAN, indent=2).encode(),
        f'{LINES[0]}\n{{"Topic": 2, " LIKE": "c.mp4", "unlike": null}}'.encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, data):
    assert read(data) == [("plongée", ["a.mp4", "7"], ["b.mp4@2"]), (2, ["c.mp4"], [])]


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        ('{"topic": "x", "like": [}', "not valid JSON"),
        ('{"topic": "x", "likes": []}', 'unknown key "likes"'),
        ('{"like": []}', '"topic" must'),
        ('{"topic": "x", "like": [1.5]}', '"like" must be a list'),
        ('"a.mp4"', "a topic looks like"),
        ('{"a":' * 100_000, "nested too deeply"),
        (LINES[0], "the topic plongée appears twice"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_line(read, second_line, message):
    with pytest.raises(ShotseekError, match=f"line 2: {message}"):
        read(f"{LINES[0]}\n{second_line}".encode())


@given(st.dictionaries(st.text(), st.lists(st.text(), max_size=3), min_size=1, max_size=4))
def test_any_topics_read_back(read, topics):
    data = "\n".join(json.dumps({"topic": name, "like": like}) for name, like in topics.items())
    assert read(data.encode()) == [(name, like, []) for name, like in topics.items()]
