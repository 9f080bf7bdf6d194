import io
import json
import shutil
import zipfile
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from coded_takes import TAKES, ranges

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.formats import models
from shotseek.engine.library.coding import load_coding
from shotseek.engine.segmenting.model_file import pack, unpack
from shotseek.engine.streams.registry import STREAMS


@pytest.fixture
def other(library):
    """Of the short clips, which the model has never seen, and with no labels."""
    with Library(library.folder) as opened:
        yield opened


def answer(library, video):
    return max(library.segment(video), key=lambda each: each.end - each.start).label


def answers(library):
    return answer(library, "rise3.mp4"), answer(library, "sink3.mp4")


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as file:
        members = {name: file.read(name) for name in file.namelist()}
    contents = json.loads(members["model.json"])
    change(contents, members)
    with zipfile.ZipFile(target, "w") as file:
        for name, data in (members | {"model.json": json.dumps(contents)}).items():
            file.writestr(name, data)
    return target


def test_a_library_with_no_labels_segments_by_the_model_until_that_is_undone(other, model_file):
    before = load_coding(other._stored)
    imported = other.coding.import_model(model_file)
    assert str(imported) == 'Imported "takes", a model of 2 behaviours learned from 2 videos.'
    assert [(each["name"], each["key"]) for each in other.coding.behaviours()] == [("Rise", "1"), ("sink", "")]
    assert answers(other) == ("rise", "sink")
    assert 'The imported model "takes" is in use.' in other.segment("rise3.mp4").notices
    assert other.coding.import_model(model_file).summary.startswith("Nothing changed")
    undone = imported.undo()
    assert load_coding(other._stored) == before
    undone.undo()
    removed = other.coding.remove_model()
    assert not other.coding.imported_model() and len(other.coding.behaviours()) == 2
    with pytest.raises(ShotseekError, match="nothing to learn from"):
        other.segment()
    removed.undo()
    assert [tuple(each.values()) for each in other.coding.imported_model()] == [
        ("takes", "rise", 5, 15),
        ("takes", "sink", 5, 15),
    ]


def test_what_is_fully_coded_travels_as_none_of_the_labels(coded, model_file):
    coded.remove(["one.mp4", "two.mp4"], with_marks=True)
    coded.coding.import_model(model_file)
    found = coded.segment("new.mp4")
    middles = [3 * place + 1.5 for place in range(len(TAKES["new"]))]
    assert [next((each.label for each in found if each.start <= at < each.end), "back") for at in middles] == TAKES[
        "new"
    ]


def test_the_persons_own_definitions_and_keys_stand(other, model_file):
    other.coding.define("SINK", group="Down")
    other.coding.define("Hop", key="1", point=True)
    other.coding.import_model(model_file)
    entries = [(each["name"], each["group"], each["key"]) for each in other.coding.behaviours()]
    assert entries == [("Rise", "", ""), ("SINK", "Down", ""), ("Hop", "", "1")]
    found = other.segment("sink3.mp4")
    assert {each.group for each in found if each.label == "sink"} == {"Down"}
    doubts = sorted(each.span for each in other.segment().least_certain(200))
    assert doubts and all((one.video_id, one.end) <= (two.video_id, two.start) for one, two in pairwise(doubts))
    assert any("no example of them:\n  hop" in each for each in found.notices)


def test_it_follows_labels_that_are_renamed_merged_or_removed(other, model_file):
    other.coding.import_model(model_file)
    other.rename_concept("rise", "up")
    assert answers(other) == ("up", "sink")
    merged = other.rename_concept("sink", "up")
    assert answers(other) == ("up", "up")
    merged.undo()
    other.remove_concept("up")
    assert [each["label"] for each in other.coding.imported_model()] == ["sink"]
    assert answer(other, "sink3.mp4") == "sink"


def test_the_coding_here_adds_to_it_and_is_exported_with_it(other, model_file, tmp_path):
    other.coding.import_model(model_file)
    other.rename_concept("rise", "up")
    other.coding.label("rise0.mp4@0-1", "up")
    other.coding.label("sink0.mp4@0-1", "fall")
    other.coding.export_model(again := tmp_path / "again.shotseek-model")
    assert other.coding.import_model(again).notes == [
        'It takes the place of "takes".',
        "It learned from 2 videos that you have coded here too, so both codings count.",
    ]
    assert {each["label"]: each["count"] for each in other.coding.imported_model()} == {"fall": 1, "sink": 5, "up": 6}


def test_labels_that_overlap_where_they_were_coded_may_overlap_elsewhere(coded, other, tmp_path):
    coded.label(ranges("one", "rise"), "lit")
    coded.coding.export_model(path := tmp_path / "lit.shotseek-model")
    other.coding.import_model(path)
    groups = {each["label"]: each["group"] for each in other.coding.behaviours()}
    assert groups == {"rise": "", "sink": "", "lit": "Group 2"}


def test_it_is_tested_only_on_coded_videos_that_it_has_not_seen_and_one_is_enough(coded, model_file):
    def tested():
        rows = coded.study().agreement()
        return [each["video"].rpartition("/")[2] for each in rows if each["scope"] == "video"], rows[0]["accuracy"]

    coded.coding.import_model(model_file)
    assert tested()[0] == ["one.mp4", "two.mp4"]
    for kind in ("rise", "sink"):
        coded.coding.label(ranges("new", kind), kind)
    assert tested()[0] == ["new.mp4"]
    coded.remove(["one.mp4", "two.mp4"], with_marks=True)
    videos, accuracy = tested()
    assert videos == ["new.mp4"] and accuracy > 0.7
    for kind in ("rise", "sink"):
        coded.coding.unlabel("new.mp4", kind)
    assert "Code one for it to be tested on" in coded.study().estimate


def test_a_library_that_lacks_a_stream_says_so_and_learns_from_its_own_coding(coded, model_file):
    with coded._stored.database.writing() as connection:
        assert connection.execute("DELETE FROM extents WHERE store LIKE 'pose%'").rowcount
        connection.execute("UPDATE state SET revision = revision + 1")
    assert coded.coding.import_model(model_file).notes[-1].endswith("has added these streams:\n  pose")
    found = coded.segment("new.mp4")
    assert len(found) and "cannot be used until `shotseek check`" in found.notices[-1]


def test_a_model_that_a_later_release_cannot_use_is_left_out_and_can_be_removed(other, model_file, monkeypatch):
    other.coding.import_model(model_file)
    monkeypatch.setitem(STREAMS, "pose", replace(STREAMS["pose"], version=STREAMS["pose"].version + 1))
    with pytest.raises(ShotseekError, match=r'The imported model "takes" .* measures footage differently'):
        other.segment()
    other.coding.remove_model()


def test_an_empty_library_takes_a_model_but_has_none_to_give(model_file, tmp_path):
    with Library(tmp_path / "empty", create=True) as library:
        with pytest.raises(ShotseekError, match="no model to export"):
            library.coding.export_model(tmp_path / "none")
        assert library.coding.import_model(model_file).notes == [] and not (tmp_path / "none").exists()
        with pytest.raises(ShotseekError):
            library.segment()


def test_unpacking_and_packing_give_the_same_bytes(model_file):
    assert pack(unpack(model_file.read_bytes(), "It")) == model_file.read_bytes()


def filled(name, value):
    return lambda _, members: members.update({name: np.full(len(members[name]) // 4, value, "<f4").tobytes()})


FAULTS = [
    (lambda contents, _: contents.update(version=2), "newer Shotseek"),
    (lambda contents, _: contents.update(phases=3), "measures footage differently"),
    (lambda contents, _: contents["windows"].reverse(), "measures footage differently"),
    (lambda contents, _: contents["views"][0].update(version=99), "measures footage differently"),
    (lambda contents, _: contents["views"][0].update(stream="local motion"), "measures footage differently"),
    (lambda contents, _: contents.pop("kind"), "damaged"),
    (lambda contents, _: contents.update(groups=[]), "damaged"),
    (lambda contents, _: contents.update(videos=[[]]), "damaged"),
    (lambda contents, _: contents["views"][0].update(size=10**9), "damaged"),
    (lambda contents, _: contents["views"][0].update(quiet=0), "damaged"),
    (lambda contents, _: contents["groups"][0].update(caution=float("nan")), "damaged"),
    (lambda contents, _: contents["groups"][0]["behaviours"].pop(), "damaged"),
    (lambda contents, _: contents["groups"][0]["behaviours"][1].update(name="RISE"), "damaged"),
    (lambda contents, _: contents["groups"][0]["behaviours"][1].update(name=""), "damaged"),
    (lambda contents, _: contents["groups"][0]["behaviours"][1].update(point="yes"), "damaged"),
    (lambda _, members: members.pop("views/0/axes"), "damaged"),
    (filled("views/0/centre", np.inf), "damaged"),
    (filled("groups/0/between", np.nan), "damaged"),
    (filled("groups/0/between", -1e6), "damaged"),
    (filled("groups/0/follows", -1), "damaged"),
]


def test_a_damaged_or_foreign_file_is_refused_and_changes_nothing(other, model_file, tmp_path, monkeypatch):
    before, path, whole = load_coding(other._stored), tmp_path / "bad.shotseek-model", model_file.read_bytes()

    def refused(file, message):
        with pytest.raises(ShotseekError, match=message):
            other.coding.import_model(file)

    for change, message in FAULTS:
        refused(rewritten(model_file, path, change), message)
    np.savez(foreign := io.BytesIO(), weights=np.ones(3))
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    for data in (b"", b"label,start,end", whole[:-100], whole[100:], bytes(flipped), foreign.getvalue()):
        path.write_bytes(data)
        refused(path, "not a model that Shotseek exported, or it is damaged")
    refused(tmp_path / "absent", "Cannot read")
    refused(tmp_path, "not a file")
    monkeypatch.setattr(models, "LARGEST_BYTES", len(whole) - 1)
    refused(model_file, "at most")
    assert load_coding(other._stored) == before


def test_the_command_line(shotseek, coded, other, model_file, tmp_path):
    path = shutil.copy(model_file, tmp_path / "hens.shotseek-model")
    status, _, said = shotseek("coding", "export-model", coded.folder, path)
    assert status == 2 and "--overwrite" in said
    assert shotseek("coding", "export-model", coded.folder, path, "--overwrite")[0] == 0
    assert shotseek("coding", "import-model", other.folder, path)[0] == 0
    status, shown, said = shotseek("coding", "imported-model", other.folder)
    assert '"hens"' in said and [line.split()[::2] for line in shown.splitlines()[1:]] == [["5", "rise"], ["5", "sink"]]
    first = json.loads(shotseek("coding", "imported-model", other.folder, "--json")[1].splitlines()[0])
    assert first == {"model": "hens", "label": "rise", "count": 5, "seconds": 15}
    assert 'model "hens" is in use' in shotseek("segment", other.folder, "--video", "rise3.mp4")[2]
    assert [shotseek("coding", "remove-model", other.folder)[0] for _ in range(2)] == [0, 2]
