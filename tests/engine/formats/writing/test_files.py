from pathlib import Path

import pytest

from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.formats.writing.files import AlreadyThereError, folder_for_files, new_file, new_files


@pytest.fixture(params=["links", "no links"])
def folder(request, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    if request.param == "no links":
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    return tmp_path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_file_appears_whole_and_is_replaced_only_when_asked(folder):
    with new_file(folder / "a") as draft:
        draft.write_text("old")
        assert not (folder / "a").exists()
    with pytest.raises(AlreadyThereError), new_file(folder / "a"):
        pytest.fail("refused before the work")
    with pytest.raises(CancelledError), new_file(folder / "a", overwrite=True) as draft:
        draft.write_text("half")
        raise CancelledError
    assert contents(folder) == {"a": "old"}
    with new_file(folder / "a", overwrite=True) as draft:
        draft.write_text("new")
    assert contents(folder) == {"a": "new"}


def test_a_name_taken_meanwhile_keeps_its_file_and_undoes_the_rest(folder):
    with pytest.raises(AlreadyThereError), new_files([folder / "a", folder / "b"]):
        (folder / "b").write_text("theirs")
    assert contents(folder) == {"b": "theirs"}


def test_a_full_disk_is_explained_and_leaves_nothing(tmp_path):
    with (
        pytest.raises(ShotseekError, match=r"Cannot write .*a: No space"),
        folder_for_files(tmp_path / "new"),
        new_file(tmp_path / "new/a"),
    ):
        raise OSError(28, "No space left on device")
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "is a folder"), ("no/a", "no folder"), ("link", "is a link"), ("x" * 300, "too long")]
)
def test_places_that_cannot_be_written(tmp_path, name, cause):
    (tmp_path / "link").symlink_to("elsewhere")
    with pytest.raises(ShotseekError, match=cause), new_file(tmp_path / name, overwrite=True):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["link"]
