from itertools import chain

import numpy as np
import pytest
from footage import PATHS, camera_move, one_then_another, write_video
from numpy.testing import assert_allclose
from rankings import rank

from shotseek.engine.api import Library, Settings
from shotseek.engine.library.names import find_span
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto.framings import Framings
from shotseek.engine.search.auto.shortlist import Extras, Scan, scan_shots
from shotseek.engine.timeline import Span

ORDERS = [("across", "down"), ("down", "across")]
MOVES = ("right", "left", "zoom", "still")


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("varied")
    for take in range(6):
        for place, (first, second) in enumerate(ORDERS):
            write_video(folder / "in" / f"{first}{take}.mp4", one_then_another(first, second, 10 * place + take))
        for place, move in enumerate(MOVES):
            write_video(folder / "in" / f"{move}{take}.mp4", camera_move(move, 100 + 10 * place + take))
    write_video(folder / "in" / "twin.mp4", one_then_another("across", "down", 5), crf="20")
    idle, busy = [next(one_then_another("across", "down", 50))] * 500, list(one_then_another("across", "down", 50))
    write_video(folder / "in" / "long.mp4", chain(idle, busy, idle[:100]))
    with Library(folder / "library", create=True) as library:
        library.index(folder / "in", whole_files=True)
        yield library


def search(library, kind, unlike=(), **settings):
    return library.search([f"{kind}{take}.mp4" for take in range(3)], unlike, settings=Settings(**settings))


def names(hits):
    return [hit.shot.video.stem for hit in hits]


def test_the_same_movements_in_the_other_order_rank_lower(varied):
    ranking = search(varied, "down")
    assert sorted(names(ranking[:6])) == [f"down{take}" for take in range(6)]
    assert ranking.choices.weights["order"] > 0.15
    states = ranking.align("down5.mp4").states
    assert (np.diff(states) >= 0).all() and states[-1] > states[0]
    agreeing = [each.states == each.posteriors.argmax(axis=1) for each in map(ranking.align, ranking)]
    assert np.concatenate(agreeing).mean() > 0.8


@pytest.mark.parametrize("move", ["right", "zoom"])
@pytest.mark.parametrize("stream", [None, "camera"])
def test_pans_and_zooms_can_be_searched(varied, move, stream):
    ranking = search(varied, move, stream=stream)
    assert sorted(names(ranking[:6])) == [f"{move}{take}" for take in range(6)]
    assert ranking.choices.weights["camera"] > search(varied, "down").choices.weights["camera"]


def test_a_long_take_is_scored_by_its_best_piece_and_aligned_throughout(varied):
    ranking = search(varied, "across")
    found = names(ranking)
    assert found.index("long") < min(found.index(f"{move}{take}") for move in MOVES for take in range(6))
    alignment = ranking.align("long.mp4")
    assert (np.diff(alignment.edges) > 0).all() and alignment.edges[-1] > 25
    assert 19.5 < alignment.edges[alignment.evidence.argmax()] < 23


def test_a_range_of_a_long_take_is_an_example(varied):
    busy, idle = (
        [name[:4] for name in names(varied.search(f"long.mp4@{times}")) if name != "long"]
        for times in ("20-22.3", "5-7.3")
    )
    assert set(busy[:4]) <= {"acro", "twin"}
    assert idle[0] == "stil"


def test_the_user_can_overrule_each_choice(varied):
    ranking = search(varied, "down", weights={"order": 0.1, "scene": 0.7}, states=5, dimensions=8)
    choices = ranking.choices
    assert (round(choices.weights["order"], 9), choices.states, choices.dimensions) == (0.1, 5, 8)
    assert_allclose([choices.weights["scene"], sum(choices.weights.values())], [0.7, 1])
    assert str(choices) == "mainly scene, 5 phases; the HMM counts for 10%"
    assert str(search(varied, "down", stream="camera").choices) == "camera alone, with no HMM"
    assert ranking.align("down0.mp4").posteriors.shape[1] == 5
    assert sorted(names(search(varied, "down", weights={"order": 1})[:6])) == [f"down{take}" for take in range(6)]


def test_the_hmm_changes_the_scores_only_where_it_has_weight(varied):
    def scores(**settings):
        return [hit.score for hit in search(varied, "down", moments=False, **settings)]

    assert not np.allclose(scores(states=2), scores(states=4))
    assert_allclose(scores(states=2, weights={"order": 0}), scores(states=4, weights={"order": 0}), atol=1e-5)


def test_a_marked_negative_counts_for_more_than_a_sampled_one(varied):
    before, after = (
        {hit.shot.video.stem: hit.score for hit in search(varied, "down", unlike)} for unlike in ([], "down5.mp4")
    )
    assert before["down5"] > -0.5 > after["down5"] and after["down5"] < before["down5"] - 0.5


@pytest.mark.parametrize("candidates", [1, 8])
def test_shots_past_the_candidates_follow_in_the_scans_order(varied, candidates):
    ranking = search(varied, "zoom", candidates=candidates)
    assert len(set(names(ranking))) == 38
    assert (np.diff([hit.score for hit in ranking]) <= 0).all()
    assert {name[:4] for name in names(ranking[:6])} == {"zoom"}


def test_teach_offers_neither_marks_nor_near_duplicates(varied):
    offered = names(search(varied, "down", moments=False).to_teach(38))
    assert len(offered) == len(set(offered)) > 5
    assert not {"down0", "down1", "down2"} & set(offered)
    assert not {"across5", "twin"} <= set(offered)
    assert "twin" not in names(search(varied, "down", "across5.mp4").to_teach(38))


@pytest.mark.parametrize("extras", [np.empty(0), np.random.default_rng(1).normal(0, 1000, 18)])
def test_the_scan_equals_a_plain_product(library, extras):
    pieces = Pieces.of(library.catalogue())
    direction = np.random.default_rng(0).normal(size=256)
    expected = pieces.codes[pieces.rows] @ direction + (extras if len(extras) else 0)
    framings = Framings.of(library.catalogue())
    owners = framings.actors.owners[framings.close]
    near = extras[owners] if len(extras) else extras
    np.maximum.at(expected, owners, framings.actors.codes[framings.close_rows] @ direction + (near if len(near) else 0))
    assert_allclose(scan_shots(framings, Scan(direction, Extras(extras), Extras(near))), expected, atol=0.1)


def test_the_heat_lies_on_the_moving_subject(library):
    catalogue = library.catalogue()
    ranked = rank(library, [find_span(catalogue, f"rise{take}.mp4") for take in range(3)], [], Settings())
    span = find_span(catalogue, "rise4.mp4")
    heat = ranked.glow.heat(ranked.glow.piece_at(Span(span.video_id, 5, 6)), Progress())
    for seconds in (0.4, 0.9, 1.5):
        glow = heat.at(seconds)
        centre = [
            (axis * glow).sum() / glow.sum() / side
            for axis, side in zip(np.indices(glow.shape), glow.shape, strict=True)
        ]
        times = seconds + np.linspace(-0.3, 0.3, 13)  # a point's credit lies along that much of its track
        track = np.transpose([np.interp(times, [0, 0.96, 1.92], axis) for axis in np.transpose(PATHS["rise"])])
        assert np.abs(track - centre[::-1]).max(axis=1).min() < 0.11  # half the subject's width
