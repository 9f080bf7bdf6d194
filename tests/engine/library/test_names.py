import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span


@pytest.fixture(scope="module")
def catalogue(indexed):
    with StoredLibrary(indexed) as library:
        return library.catalogue()


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("2", 1),
        ("back0.mp4", 3),
        (" BACK0.MP4 ", 3),
        ("a-reel.mp4@0", 0),
        ("a-reel.mp4@1.19", 0),
        ("a-reel.mp4@1.2", 1),
        ("a-reel.mp4 @ 1,5s", 1),
        ("a-reel.mp4@0:00:03", 2),
        ("a-reel.mp4@1.2-2.2", 1),
        ("a-reel.mp4@2.2-99", 2),
    ],
)
def test_ways_to_name_a_shot(catalogue, name, row):
    assert find_span(catalogue, name) == catalogue.span(row)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("999", "no shot with id 999"),
        ("nothing.mp4", "no video called nothing.mp4"),
        ("a-reel.mp4", r"3 shots(.|\n)*a-reel.mp4@1.200 \(id 2"),
        ("a-reel.mp4@3.6", "past the end"),
        ("a-reel.mp4@2-1", "must end after"),
        ("a-reel.mp4@soon", "FILE@SECONDS"),
        ("a-reel.mp4@00:00:01:10", "is timecode"),
    ],
)
def test_a_wrong_name_says_what_is_wrong(catalogue, name, message):
    with pytest.raises(ShotseekError, match=message):
        find_span(catalogue, name)


@given(st.sampled_from(["", "a-reel.mp4@", "x/"]), st.text("0123456789.,:-@ /\0²٣") | st.text())
def test_any_text_gives_a_range_of_the_library_or_a_message(catalogue, prefix, text):
    try:
        assert catalogue.holds(find_span(catalogue, prefix + text))
    except ShotseekError as error:
        assert str(error)


def test_files_of_one_name_are_told_apart_by_their_folders(empty_library, clips, tmp_path):
    for folder in ("monday", "tuesday"):
        (tmp_path / "days" / folder).mkdir(parents=True)
        shutil.copy(clips / "rise0.mp4", tmp_path / "days" / folder / "take@2.mp4")
    index_footage(empty_library, [tmp_path / "days"], workers=1)
    catalogue = empty_library.catalogue()
    with pytest.raises(ShotseekError, match=r"monday.*\n.*tuesday"):
        find_span(catalogue, "take@2.mp4")
    assert find_span(catalogue, "tuesday\\take@2.mp4") == catalogue.span(1)
    assert find_span(catalogue, f"{tmp_path}/days/monday/take@2.mp4@1") == catalogue.span(0)
