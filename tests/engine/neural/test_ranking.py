"""Descriptions and appearance in rankings and concepts, with stand-ins for the networks."""

import json

import numpy as np
import pytest

from shotseek.engine.api import ConceptSettings, Library, Settings, ShotseekError
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.embedding_rows import EmbeddingRows, means_over
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.timeline import Span

SHOTS = Settings(moments=False)


@pytest.fixture
def library(embedded):
    with Library(embedded) as opened:
        yield opened


def names(ranking, count):
    return [hit.shot.video.stem[:-1] for hit in ranking if hit.shot.video.stem != "take"][:count]


def test_a_description_finds_shots_and_the_part_of_a_take_that_shows_it(library):
    matches = [hit.shot for hit in library.search(text="something red") if hit.score > 1]
    assert sorted(shot.video.stem[:3] for shot in matches) == ["red"] * 4 + ["tak"]
    (moment,) = (shot for shot in matches if shot.video.stem == "take")
    assert (moment.start, moment.end) == pytest.approx((10, 15), abs=1.3)
    assert [hit.shot.end - hit.shot.start for hit in library.search(text="red", settings=SHOTS)].count(30) == 1
    assert len(library.search(text="red", settings=Settings(max_seconds=10))) == 13


def test_marks_refine_a_description_and_its_words_still_count(library):
    marks = ["green-rise0.mp4", "blue-rise0.mp4"], ["green-back0.mp4"]
    for colour in ("red", "blue"):
        ranking = names(library.search(*marks, text=colour, settings=SHOTS), 12)
        unmarked = [name for name in ranking if name.startswith(colour)]
        assert unmarked == [f"{colour}-rise"] * 2 + [f"{colour}-back"] * 2
        assert next(name for name in ranking if name.endswith("back")) == f"{colour}-back"


def test_an_unwanted_mark_alone_refines_it_too(library):
    best = library.search(text="red", settings=SHOTS)[0]
    ranking = library.search(unlike=best, text="red", settings=SHOTS)
    assert {name[:3] for name in names(ranking, 3)} == {"red"}
    assert next(hit.rank for hit in ranking if hit.shot == best.shot) > 3


def test_an_unwanted_mark_leaves_the_moments_that_the_words_found(library):
    (moment,) = (hit for hit in library.search(text="blue")[:5] if hit.shot.video.stem == "take")
    found = [hit.shot for hit in library.search(unlike="green-back0.mp4", text="blue")[:5]]
    (kept,) = (shot for shot in found if shot.video.stem == "take")
    assert (kept.start, kept.end) == (moment.shot.start, moment.shot.end)
    ranking = library.search(unlike=moment, text="blue")
    assert {hit.shot.video.stem[:4] for hit in ranking[:4]} == {"blue"}
    assert next(hit.rank for hit in ranking if hit.shot.span == moment.shot.span) > len(ranking) / 2


def test_appearance_counts_where_the_examples_share_it_and_not_where_they_differ(library):
    alike = library.search(["red-rise0.mp4", "red-back0.mp4"], settings=SHOTS)
    assert alike.choices.weights["appearance"] > 0.3
    assert {name[:3] for name in names(alike, 4)} == {"red"}
    apart = library.search(["red-rise0.mp4", "green-rise0.mp4", "blue-rise0.mp4"], settings=SHOTS)
    assert apart.choices.weights["appearance"] < 0.05
    assert {name[-4:] for name in names(apart, 6)} == {"rise"}


@pytest.mark.parametrize("candidates", [1, 1000])
def test_appearance_alone_ranks_in_either_stage(library, candidates):
    settings = Settings(weights={"appearance": 1}, candidates=candidates, moments=False)
    assert {name[:4] for name in names(library.search("blue-rise0.mp4", settings=settings), 4)} == {"blue"}


def test_appearance_finds_moments(library):
    ranking = library.search("red-rise0.mp4", settings=Settings(weights={"appearance": 1}, moments=True))
    moment = next(hit.shot for hit in ranking if hit.shot.video.stem == "take")
    assert 9 <= moment.start < moment.end <= 16


def test_appearance_cannot_be_asked_for_without_embeddings(plain):
    with Library(plain) as library, pytest.raises(ShotseekError, match="until the neural extra"):
        library.search("red-rise0.mp4", settings=Settings(weights={"appearance": 0.5}))


@pytest.mark.parametrize(("text", "message"), [("?!", "at least one word"), ("red " * 300, "1,000 characters")])
def test_a_description_that_is_none_is_refused(library, text, message):
    with pytest.raises(ShotseekError, match=message):
        library.search(text=text)


def test_a_description_is_saved_exported_and_read_from_topics(embedded, shotseek, tmp_path):
    def first(*flags):
        return json.loads(shotseek("search", embedded, *flags, "--top", 1, "--no-moments", "--json")[1])["video"]

    shotseek("searches", "save", embedded, "Sky", "--text", "deep", "blue")
    shotseek("searches", "export", embedded, "Sky", file := tmp_path / "sky.shotseek-search")
    shotseek("searches", "remove", embedded, "Sky")
    shotseek("searches", "import", embedded, file)
    assert "the description “deep blue”" in shotseek("searches", "list", embedded)[1]
    assert "/blue-" in first("--saved", "sky") and "/red-" in first("--saved", "sky", "--text", "red")
    (tmp_path / "topics").write_text('{"topic": 1, "Text": "red"}')
    assert "/red-" in first("--topics", tmp_path / "topics")
    assert "take.mp4" in first("--text", "red", "--said", "pitch")


def test_concepts_learn_from_appearance_and_then_need_it(library):
    for shot in library.shots():
        if shot.video.stem.endswith("0"):
            library.label(shot, shot.video.stem.split("-")[0])
    library.train_concepts(ConceptSettings(gaussians=2))
    assert {name[:4] for name in names(library.search(concept="blue"), 4)} == {"blue"}
    assert {name[:4] for name in names(library.search(concept="blue", text="blue"), 4)} == {"blue"}
    library.index(neural=False)
    with pytest.raises(ShotseekError, match="no longer in use"):
        library.search(concept="blue")
    library.train_concepts(ConceptSettings(gaussians=2))
    assert len(library.search(concept="blue")) == 13


def test_a_span_has_its_own_keyframes_or_its_shots_nearest(embedded):
    random = np.random.default_rng(0)
    with StoredLibrary(embedded) as library:
        catalogue = library.catalogue()
        appearance, take = EmbeddingRows.in_use(catalogue), catalogue.span(12)
        times, direction = appearance.times[12:], random.standard_normal(12)
        spans = [Span(take.video_id, *sorted(random.choice(take.end, 2, replace=False).tolist())) for _ in range(200)]
        runs = appearance.runs(span_array(spans))
        for span, first, end in zip(spans, runs.firsts, runs.ends, strict=True):
            distances = np.maximum(span.start - times, times - span.end + 1).clip(0)
            assert list(range(first - 12, end - 12)) == np.flatnonzero(distances == distances.min()).tolist()
        products = means_over(appearance.products(direction), runs)
        assert products == pytest.approx(appearance.means(runs) @ direction, abs=1e-3)
