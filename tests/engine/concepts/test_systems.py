"""Training from labels and ranking, through the API. Rankings are judged on stills that have no labels."""

import numpy as np
import pytest
from concept_footage import HEARD, LABELLED, SEEN, precision_on_unlabelled, shown, still_name, with_concept

from shotseek.engine.api import ConceptSettings, Library, ShotseekError
from shotseek.engine.concepts.settings import SYSTEMS


def train(library, system, **settings):
    return library.train_concepts(ConceptSettings(system=system, gaussians=4, **settings))


@pytest.mark.parametrize(
    ("system", "settings"),
    [
        *((system, {}) for system in SYSTEMS if system != "auto"),
        ("rows", {"row_gaussians": True}),
        ("svm", {"features": "CT"}),
        ("maxent", {"features": "C"}),
    ],
)
def test_every_system_finds_what_is_seen(labelled, system, settings):
    report = train(labelled, system, **settings)
    assert [(each.name, each.labels, each.system) for each in report.concepts] == [
        (name, 12, system) for name in sorted([*SEEN, HEARD])
    ]
    assert min(precision_on_unlabelled(labelled, name) for name in SEEN) > 0.85


def test_auto_finds_what_is_seen_and_what_is_heard_and_its_check_agrees(trained):
    assert min(precision_on_unlabelled(trained, name) for name in (*SEEN, HEARD)) > 0.85
    assert trained.concepts().mean_average_precision > 0.8


def test_text_helps_where_only_words_tell(labelled):
    precisions = []
    for system in ("baseline", "text", "svm"):
        train(labelled, system)
        precisions.append(precision_on_unlabelled(labelled, HEARD))
    assert min(precisions[1:]) > precisions[0] + 0.1


def test_a_shot_rises_when_it_is_given_the_source_that_has_the_concept(bare, shotseek, tmp_path):
    def score():
        return sum(hit.score for hit in bare.search(concept="news") if hit.shot.video.name == "reel.mp4")

    (tmp_path / "sources.csv").write_text(
        "video,source\n" + "\n".join(f"{still_name(n)},Late News" for n in LABELLED[1::2])
    )
    shotseek("import", bare.folder, "--sources", tmp_path / "sources.csv")
    bare.label(map(still_name, LABELLED[1::2]), "news")
    bare.label(map(still_name, LABELLED[::2]))
    train(bare, "source")
    before = score()
    (tmp_path / "sources.csv").write_text("video,source\nreel.mp4,Late News")
    shotseek("import", bare.folder, "--sources", tmp_path / "sources.csv")
    assert score() > 1.01 * before


def test_a_subset_changes_the_scores_and_edges_alone_find_a_fence(labelled):
    scores = {}
    for features in ("E", "CE"):
        report = train(labelled, "baseline", features=features)
        assert report.settings.features == features
        assert precision_on_unlabelled(labelled, "fence") > 0.85
        scores[features] = [hit.score for hit in labelled.search(concept="sun")]
    assert scores["E"] != pytest.approx(scores["CE"], abs=1e-3)


@pytest.mark.parametrize("system", ["baseline", "auto"])
@pytest.mark.parametrize(
    ("with_it", "without", "least"), [(6, 6, 0.85), (12, 0, 0.85), (1, 0, 0.6)], ids=["dozen", "no negatives", "one"]
)
def test_a_single_concept_and_a_few_labels(bare, system, with_it, without, least):
    bare.label(with_concept("sun", reversed(LABELLED))[:with_it], "sun")
    bare.label([still_name(number) for number in LABELLED if "sun" not in shown(number)][:without])
    report = train(bare, system)
    assert precision_on_unlabelled(bare, "sun") > least  # chance is about 0.43
    assert (report.mean_average_precision is None) == (with_it == 1)
    assert any(("too few labels" if with_it == 1 else "may be too low") in notice for notice in report.notices)


def test_a_stream_that_the_library_lacks_drops_out_with_a_notice(bare):
    bare.label(with_concept("sun", LABELLED[::2]), "sun")
    notices = " ".join(train(bare, "source").notices)
    assert "text stream is left out" in notices and "source stream is left out" in notices
    assert precision_on_unlabelled(bare, "sun") > 0.85


def test_a_concept_that_every_shot_has_is_pointed_out(bare):
    bare.label(bare.shots(), "footage")
    assert 'Every shot is labelled "footage"' in train(bare, "svm").notices[0]
    assert np.isfinite([hit.score for hit in bare.search(concept="footage")]).all()


def test_a_block_map_shows_where_each_concept_is(trained_folder):
    with Library(trained_folder) as library:
        water, fence = library.block_map("reel.mp4@1.5", "water"), library.block_map("reel.mp4@3.5", "Fence")
    assert 1 <= water.seconds < 2
    assert water.posteriors.shape == (5, 7)
    assert water.posteriors[3:, 4:].mean() > 0.5 > water.posteriors[:2].mean()
    assert {name for row in water.aligned[3:] for name in row[4:]} == {"water"}
    assert [row[0] for row in fence.aligned] == ["fence"] * 5
    assert sum(row[4:].count("fence") for row in fence.aligned) < 5


def test_a_system_with_no_hmm_has_no_block_map(labelled):
    train(labelled, "maxent")
    with pytest.raises(ShotseekError, match="has no HMM"):
        labelled.block_map("still00.png", "sun")
