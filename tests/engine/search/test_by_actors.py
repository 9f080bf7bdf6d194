"""Searching among small subjects, several at once."""

import csv
import json
import shutil

import numpy as np
import pytest
from wide_scenes import PLACES, SCENES, WIDE, box_at, place_of

from shotseek.engine.api import Library, Progress, Settings, ShotseekError
from shotseek.engine.library.actors import Actors

WHOLE = Settings(moments=False, max_seconds=5)


def scenes(way):
    return [name for name in SCENES if way in name]


def boxed(name, way):
    return f"scene {name}.mp4#xywh={box_at(name.index(way))}"


def named(hit):
    return hit.shot.video.stem.removeprefix("scene ")


@pytest.mark.parametrize("way", "adzs")
@pytest.mark.parametrize("with_boxes", [True, False])
def test_the_examples_actor_is_found_wherever_it_is(wide, way, with_boxes):
    given = scenes(way)[::2]
    like = [boxed(name, way) if with_boxes else f"scene {name}.mp4" for name in given]
    ranking = wide.search(like, settings=WHOLE)
    assert ranking.choices.by_actors and {named(hit) for hit in ranking[:6]} == set(scenes(way))
    assert [place_of(hit.box) for hit in ranking[:6]] == [named(hit).index(way) for hit in ranking[:6]]
    assert len(ranking.align(ranking[5]).states) == 10


def test_the_glow_is_on_the_actor_that_counted(wide):
    ranking = wide.search([boxed(name, "a") for name in scenes("a")[::2]], settings=WHOLE)
    hit = next(hit for hit in ranking if not hit.mark)
    heat = ranking.glow.heat(hit.shot.span, Progress()).maps.sum(axis=0)
    x, y = (np.array(PLACES[named(hit).index("a")]) + 10) / WIDE * heat.shape[::-1]
    rows, columns = np.indices(heat.shape)
    assert heat[np.hypot(columns - x, rows - y) < 10].sum() > 0.95 * heat.sum() > 0


def test_a_zone_keeps_to_what_moves_in_it(wide, shotseek):
    like = [boxed(name, "a") for name in scenes("a")[::2]]
    lines = shotseek("search", wide.folder, "--like", *like, "--zone", box_at(2), "--no-moments", "--json")[
        1
    ].splitlines()
    hits = [json.loads(line) for line in lines]
    found = [hit["video"][-7:-4] for hit in hits]
    assert set(found) == {name for name in SCENES if name[2] != "-"}
    assert {place_of(hit["box"]) for hit in hits if not hit["mark"]} == {2}
    others = [name for name, hit in zip(found, hits, strict=True) if not hit["mark"]]
    assert others[0][2] == "a"


def test_moments_follow_one_actor_through_a_take(wide):
    ranking = wide.search([boxed(name, "a") for name in scenes("a")[:3]], settings=Settings(moments=True))
    found = sorted(
        (hit.shot.start, hit.shot.end, place_of(hit.box))
        for hit in [hit for hit in ranking if named(hit) == "take"][:3]
    )
    for (start, end, place), (begins, true_place) in zip(found, [(3, 0), (9, 1), (18, 1)], strict=True):
        assert begins - 0.2 < start < end - 1.8 < begins + 1.4 and place == true_place  # the examples last 2 s
    again = wide.search(f"take.mp4@3-6#xywh={box_at(0)}")
    assert sorted(round(hit.shot.start / 3) for hit in [hit for hit in again if named(hit) == "take"][:3]) == [1, 3, 6]


def test_segments_see_small_actors(wide):
    wide.coding.label([f"scene {name}.mp4" for name in scenes("a")], "across")
    wide.coding.set_fully_coded([f"scene {name}.mp4" for name in SCENES])
    found = [(each.start, each.end) for each in wide.segment("take.mp4")]
    np.testing.assert_allclose(found, [(3, 6), (9, 12), (18, 21)], atol=1)


def test_boxed_marks_are_kept_told_apart_and_carried(wide, wide_folder, tmp_path):
    name, search = SCENES[0], wide.create_search("Across")
    search.mark(boxed(name, "a"))
    search.mark(boxed(name, "d"), wanted=False)
    search.mark(f"scene {name}.mp4#xywh=60,50,44,44")  # much the same box as the first
    expected = [(False, (365, 55, 50, 50)), (True, (60, 50, 44, 44))]
    assert [(row["wanted"], row["box"]) for row in search.marks()] == expected
    assert {named(hit): hit.mark for hit in search.rank() if hit.mark} == {name: "wanted"}
    search.export_marks(tmp_path / "marks.csv")
    search.export(tmp_path / "a.shotseek-search")
    with Library(shutil.copytree(wide_folder, tmp_path / "other")) as other:
        other.saved_search().import_marks(tmp_path / "marks.csv")
        for each in other.saved_search(), other.import_search(tmp_path / "a.shotseek-search").search:
            assert sorted((row["wanted"], row["box"]) for row in each.marks()) == expected
    search.unmark(f"scene {name}.mp4")
    assert not search.marks()


def test_a_hits_box_is_exported_and_a_label_takes_none(wide, tmp_path):
    ranking = wide.search([boxed(name, "a") for name in scenes("a")[::2]], settings=WHOLE)
    wide.export(ranking, tmp_path / "hits.csv", top=3)
    rows = csv.DictReader((tmp_path / "hits.csv").read_text().splitlines())
    assert [row["box"] for row in rows] == [",".join(map(str, hit.box)) for hit in ranking[:3]]
    with pytest.raises(ShotseekError, match="Only a mark or an example can have a box"):
        wide.label(boxed(SCENES[0], "a"), "across")


def test_a_box_in_which_nothing_moves_is_told(wide):
    assert (
        "No actor is known in the box of 1 example"
        in wide.search(f"scene {SCENES[0]}.mp4#xywh=200,10,40,40", settings=WHOLE).notice
    )


def test_with_the_neural_extra_a_box_is_also_seen_by_its_looks(wide, models):
    wide.index(neural=True, speech_model="none")
    before = models.pictures
    ranking = wide.search(f"scene {SCENES[0]}.mp4#xywh=200,10,40,40", settings=WHOLE)
    assert models.pictures == before + 1 and not ranking.notice and ranking.choices.weights["motion"] == 0
    close = wide.search(boxed(SCENES[0], "a"), settings=Settings(moments=False, weights={"appearance": 1}))
    assert named(close[0]) == SCENES[0] and place_of(close[0].box) == SCENES[0].index("a")


def test_actors_follow_a_shot_edit_and_its_undoing(wide):
    def seen():
        actors, span = Actors.of(wide._stored.catalogue()), wide.shot("take.mp4@18.5-20.5").span
        return sorted(place_of(actors.trail(each[None], span).box.in_pixels(*WIDE)) for each in actors.during(span))

    change = wide.split_shot("take.mp4", 7.3)
    assert seen() == [0, 1] and not wide.check().mended
    best = wide.search(f"take.mp4@9-12#xywh={box_at(1)}")
    assert any(abs(hit.shot.start - 18) < 0.8 and place_of(hit.box) == 1 for hit in best[:9] if named(hit) == "take")
    change.undo()
    assert seen() == [0, 1]


def test_a_wanted_hit_keeps_its_actor_and_a_rejected_bystander_leaves_it_a_match(wide):
    like = [boxed(name, "a") for name in scenes("a")[::2]]
    hit = next(hit for hit in wide.search(like, settings=WHOLE) if not hit.mark)
    (other,) = set(name := named(hit)) - set("a-")
    again = {named(each): each for each in wide.search(like, boxed(name, other), settings=WHOLE)}[name]
    assert (again.mark, again.match, again.box) == (None, True, hit.box)
    both = wide.search(like, [boxed(name, "a"), boxed(name, other)], settings=WHOLE)
    assert {named(each): each.mark for each in both}[name] == "unwanted"
    (search := wide.create_search("Kept")).mark(hit)
    assert [row["box"] for row in search.marks()] == [hit.box]
