import json
from pathlib import Path

import pytest
from coded_takes import ranges

from shotseek.engine.api import Settings, ShotseekError
from shotseek.engine.library.coding import EVERY_LABEL, Coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.search import label_examples
from shotseek.engine.search.query import Query
from shotseek.engine.search.verdicts import LabelRanges


def spans(library, *names):
    return [library.shot(name).span for name in names]


def test_a_label_finds_its_action_in_a_new_take_with_no_training(coded):
    ranking = coded.search(label=" Rise ")
    new = [hit for hit in ranking if hit.shot.video.stem == "new"]
    assert sorted((hit.shot.start + hit.shot.end) // 6 for hit in new[:2]) == [2, 4]
    assert {hit.shot.span for hit in ranking if hit.mark == "wanted"} == set(
        spans(coded, *ranges("one", "rise"), *ranges("two", "rise"))
    )
    assert set(ranking.examples.negatives) == set(spans(coded, *ranges("one", "sink"), *ranges("two", "sink")))
    assert all(hit.mark is None for hit in ranking.to_teach(99))
    overruled = coded.search("one.mp4@3-6", "one.mp4@0-3", label="rise").matches(99)
    assert sorted(row["start"] for row in overruled if "one" in Path(row["video"]).stem) == [3, 9, 18]


def test_only_its_group_its_rejections_and_fully_coded_time_rule_a_label_out(coded):
    def at(times):
        return coded.shot(f"one.mp4@{times}").span

    labels = {at("0-3"): {"groom"}, at("3-6"): {"rear"}, at("6-9"): {"b: rear"}, at("0-21"): {"indoor"}}
    absences = {at("2-5"): {"groom"}, at("9-10"): {"rear"}, at("15-21"): {EVERY_LABEL}}
    frozen = ({span: frozenset(names) for span, names in each.items()} for each in (labels, absences))
    coding = Coding(*frozen, {"b: rear": Behaviour("Rear", "B")})
    found = LabelRanges.of(coded._stored.catalogue(), coding, "groom")
    assert found == LabelRanges([at("0-3")], [at("3-5")], [at("5-6"), at("15-21")])


def test_much_coding_gives_a_bounded_sample_and_all_of_it_still_counts(coded, monkeypatch):
    monkeypatch.setattr(label_examples, "_MOST_WANTED", 2)
    monkeypatch.setattr(label_examples, "_MOST_LACKING", 3)
    coded.label("new.mp4")  # looked at, and nothing is there
    ranking = coded.search(label="rise")
    assert (len(ranking.examples.positives), len(ranking.examples.negatives)) == (2, 3)
    assert max(hit.score for hit in ranking if hit.shot.video.stem == "new") < ranking.threshold
    assert len([hit for hit in ranking if hit.mark == "wanted" and hit.score >= ranking.threshold]) == 5
    rows = {Path(row["video"]).stem: row for row in ranking.per_video(-99)}
    assert (rows["one"]["confirmed"], rows["two"]["confirmed"], rows["new"]["count"]) == (3, 2, 0)


def test_a_point_event_is_learned_from_the_second_around_it_and_counted_once(coded):
    catalogue, (point, take) = coded._stored.catalogue(), spans(coded, "new.mp4@7.5-7.625", "new.mp4")
    query = label_examples.with_label_as_marks(catalogue, Query(label="peck"), LabelRanges([point], [], [take]))
    assert list(query.like) == spans(coded, "new.mp4@7-8.125") and len(query.unlike) == 17
    coded.label(point, "peck")
    found = coded.search(label="peck").matches(-99)
    assert [(row["start"], row["end"]) for row in found if "new" in row["shot"] and 7 <= row["start"] < 8] == [
        (7.5, 7.625)
    ]


def test_a_saved_search_follows_its_label_and_a_topic_can_name_one(coded, shotseek, tmp_path):
    assert shotseek("searches", "save", coded.folder, "Up", "--label", "RISE")[0] == 0
    change = coded.rename_concept("rise", "lift")
    coded.saved_search("Up").export(tmp_path / "up.shotseek-search")
    change.undo()
    assert coded.saved_search("Up").query.label == "rise"
    lifts = coded.import_search(tmp_path / "up.shotseek-search").search
    with pytest.raises(ShotseekError, match=r'Nothing is labelled "lift"\. The labels are:\n  rise\n  sink'):
        lifts.rank()
    (tmp_path / "topics").write_text('{"topic": "down", "label": "sink"}')
    output = shotseek("search", coded.folder, "--topics", tmp_path / "topics", "--per-video", "--json")[1]
    assert sum(json.loads(line)["confirmed"] for line in output.splitlines()) == 5


def test_a_label_is_measured_on_videos_that_its_ranker_never_saw(coded):
    query = coded.query(label="rise")
    evaluation = coded.evaluate(query)
    (trial,) = evaluation._comparison.trials
    for fold, held in zip(trial.folds, trial.videos, strict=True):
        assert not fold.label and fold.like and not {span.video_id for span in (*fold.like, *fold.unlike)} & held
    assert (evaluation.methods[0]["relevant"], "held out in 2 folds" in evaluation.truth) == (5, True)
    assert evaluation.methods[0]["ap"] > 0.9
    assert coded.evaluate(query, labels=True).truth == evaluation.truth
    coded.unlabel("two.mp4")
    assert "Only one video" in coded.evaluate(query, Settings(states=2), folds=2).notices[0]


@pytest.mark.parametrize("kind", ["labels", "qrels"])
def test_hits_in_the_training_videos_are_not_misses(coded, tmp_path, kind):
    line = {"labels": "{},rise", "qrels": "rise 0 {} 1"}[kind]
    truth = [line.format(each) for each in ranges("new", "rise")]
    (tmp_path / "truth").write_text("\n".join(["shot,concept"] * (kind == "labels") + truth))
    query = coded.query([ranges("one", "rise")[0], ranges("two", "rise")[0]])
    evaluation = coded.evaluate(query, **{kind: tmp_path / "truth"})
    assert evaluation.methods[0]["ap"] == 1 and "Left out: 2 videos" in evaluation.notices[0]
