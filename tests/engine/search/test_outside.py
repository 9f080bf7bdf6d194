"""Examples that are not footage, the end of the list, and copies."""

import json
import shutil

import cv2
import pytest
from footage import action, scenery, write_video

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.indexing import guests


@pytest.fixture
def api(library):
    with Library(library.folder) as opened:
        yield opened


def names(hits):
    return [hit.shot.video.stem for hit in hits]


def test_a_clip_from_outside_is_an_example_and_no_footage(api, tmp_path, shotseek, monkeypatch):
    clip, before = write_video(tmp_path / "mine" / "rise0.mp4", action("sink", 99)), (api.videos(), api.shots())
    hits = [
        json.loads(line)
        for line in shotseek("search", api.folder, "--like", clip, "--top", 0, "--json")[1].splitlines()
    ]
    assert len(hits) == len(before[1]) and all("sink" in hit["video"] for hit in hits[:5])
    api.create_search("Mine").mark(f"{clip}@0.2-1.4")
    assert (api.videos(), api.shots()) == before and api.shot("rise0.mp4").video != clip
    assert len(api.saved_search("Mine").rank().per_video()) == len(before[0])
    clip.unlink()
    api.close()
    with Library(shutil.move(api.folder, tmp_path / "moved")) as moved:
        assert names(moved.saved_search("Mine").rank())[0].startswith("sink") and not moved.check().remaining
        monkeypatch.setattr(guests, "_KEPT_SECONDS", -1)
        for seed in (1, 2):
            cv2.imwrite(str(tmp_path / "still.png"), scenery(seed))
            moved.search(tmp_path / "still.png")
        assert sorted(path.name for path in moved.folder.glob("examples/*/*")) == ["rise0.mp4", "still.png"]


def test_a_still_is_matched_by_its_looks_and_gives_no_slivers(api, tmp_path):
    pictures = [scenery(200 + number // 20) for number in range(80)]
    api.index(write_video(tmp_path / "take.mp4", pictures, rate=2), whole_files=True, workers=1)
    cv2.imwrite(str(tmp_path / "seen.jpg"), pictures[50])
    ranking = api.search(tmp_path / "seen.jpg")
    assert [(hit.shot.start, hit.shot.end) for hit in ranking if hit.shot.video.stem == "take"] == [(20, 30)]
    assert names(ranking)[0] == "take" and ranking.choices.weights["scene"] == 1


def test_a_file_that_is_no_picture_is_refused_and_leaves_nothing(api, tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(ShotseekError, match=r"Cannot use .*notes\.mp4 as an example"):
        api.search(tmp_path / "notes.mp4")
    assert not list(api.folder.glob("examples/*"))


def test_the_line_falls_after_the_matches_or_says_that_there_are_none(api, shotseek):
    like = [f"rise{take}.mp4" for take in range(3)]
    assert sorted(row["video"][-9:-5] for row in api.search(like).matches()) == ["rise"] * 5
    assert "About 2 more probably match." in shotseek("search", api.folder, "--like", *like)[2]
    api.remove(["rise3.mp4", "rise4.mp4"])
    assert len(api.search(like).matches()) == 3
    assert "Probably nothing else matches." in shotseek("search", api.folder, "--like", *like)[2]


def test_copies_and_other_encodings_fold_into_one_row(api, clips, tmp_path, shotseek):
    (tmp_path / "more").mkdir()
    shutil.copy(clips / "rise3.mp4", tmp_path / "more" / "copy.mp4")
    larger = (cv2.resize(each, (240, 180)) for each in action("rise", 13, frames=45))
    write_video(tmp_path / "more" / "proxy.mp4", larger, crf="24")
    api.index(tmp_path / "more", workers=1)
    ranking = api.search(["rise0.mp4", "rise1.mp4"])
    groups = [{names(ranking)[rank - 1] for rank in (first, *rest)} for first, rest in ranking.copies().items()]
    assert groups == [{"rise3", "copy", "proxy"}]
    lines = shotseek("search", api.folder, "--like", "rise0.mp4", "rise1.mp4", "--fold", "--top", 5, "--json")[1]
    assert sorted(json.loads(line)["copies"] for line in lines.splitlines()) == [0, 0, 0, 0, 2]


def test_a_take_and_its_proxy_fold_moment_by_moment_and_a_still_makes_no_slivers_of_them(api, tmp_path):
    pictures = [each for turn in range(14) for each in action(("rise", "sink", "back")[turn % 3], 50 + turn, 16)]
    for name, quality in ("take", "18"), ("proxy", "25"):
        write_video(tmp_path / "more" / f"{name}.mp4", pictures, rate=8, crf=quality)
    api.index(tmp_path / "more", whole_files=True, workers=1)
    cv2.imwrite(str(tmp_path / "seen.png"), pictures[5])
    ranking = api.search(["rise0.mp4", "rise1.mp4"])
    pairs = [[ranking[rank - 1].shot for rank in (first, *rest)] for first, rest in ranking.copies().items()]
    assert len(pairs) > 4 and all(a.video != b.video and abs(a.start - b.start) < 0.5 for a, b in pairs)

    mixed = api.search([tmp_path / "seen.png", "rise0.mp4"])
    assert min(hit.shot.end - hit.shot.start for hit in mixed if hit.shot.video.stem == "take") > 0.5


def test_a_file_here_is_not_taken_for_footage_of_its_name_and_a_lost_copy_comes_back(api, tmp_path, monkeypatch):
    monkeypatch.chdir(write_video(tmp_path / "card" / "rise0.mp4", action("sink", 99)).parent)
    assert names(api.search("./rise0.mp4"))[0].startswith("sink") and names(api.search("rise0.mp4"))[0] == "rise0"
    shutil.rmtree(api.folder / "examples")
    (search := api.create_search("Mine")).mark("./rise0.mp4")
    search.export(tmp_path / "mine.shotseek-search")
    assert not api.check().remaining


def test_rejecting_wrong_hits_leaves_the_line_after_the_matches(api):
    like = [f"rise{take}.mp4" for take in range(3)]
    wrong = [hit for hit in api.search(like) if "rise" not in hit.shot.video.name][:4]
    assert sorted(row["video"][-9:-5] for row in api.search(like, wrong).matches()) == ["rise"] * 5
