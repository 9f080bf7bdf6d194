import numpy as np
import pytest
from footage import portrait, scenery, write_video
from rankings import rank

from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span
from shotseek.engine.progress import Progress
from shotseek.engine.search.settings import METHODS, Settings
from shotseek.engine.streams.registry import single_streams

PAPER = ("modified", "fisher", "linear", "rbf")
EVERY_RANKER = [
    Settings(),
    Settings(stream="camera"),
    *(Settings(method=m, stream=stream) for m in PAPER for stream in single_streams()),
]


def search(library, like, unlike=(), settings=None, progress=None):
    like, unlike = ([find_span(library.catalogue(), f"{name}.mp4") for name in names] for names in (like, unlike))
    return rank(library, like, unlike, settings, progress)


def names(ranked):
    return [ranked.catalogue.shot(row).video.stem for row in ranked.rows]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    for name, pictures in {
        "black": [scenery(0) * 0] * 30,
        "black-too": [scenery(0) * 0] * 30,
        "frozen": [scenery(0)] * 30,
        "two-frames": [scenery(0), np.roll(scenery(0), 2, axis=1)],
        "one-frame": [scenery(0)[::-1]],
        "face": [portrait()] * 30,
    }.items():
        write_video(folder / "clips" / f"{name}.mp4", pictures)
    with StoredLibrary(folder / "library", create=True) as library:
        index_footage(library, [folder / "clips"])
        yield library


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["rise", "sink"])
def test_the_same_action_ranks_first_whatever_the_scenery(library, method, kind):
    other = "sink" if kind == "rise" else "rise"
    ranked = search(library, [f"{kind}0", f"{kind}1", f"{kind}2"], [f"{other}0"], Settings(method=method))
    assert sorted(names(ranked)[:5]) == [f"{kind}{take}" for take in range(5)]
    assert (np.diff(ranked.scores) <= 0).all()


@pytest.mark.parametrize("settings", EVERY_RANKER, ids=lambda each: f"{each.method}-{each.stream}")
class TestEveryRanker:
    def test_the_same_marks_in_any_order_give_the_same_ranking(self, library, settings):
        first = search(library, ["rise0", "rise3"], ["sink1", "back2"], settings)
        with StoredLibrary(library.folder) as reopened:
            second = search(reopened, ["rise3", "rise0", "rise3"], ["back2", "sink1"], settings)
        assert np.array_equal(first.rows, second.rows)
        assert np.array_equal(first.scores, second.scores)

    @pytest.mark.parametrize("example", ["black", "frozen", "two-frames", "one-frame"])
    def test_one_awkward_example_gives_every_shot_a_finite_score(self, awkward, settings, example):
        ranked = search(awkward, [example], settings=settings)
        assert sorted(ranked.rows) == list(range(6))
        assert np.isfinite(ranked.scores).all()
        if ranked.aligner:
            assert all(
                np.isfinite(ranked.aligner.align(awkward.catalogue().span(row)).evidence).all() for row in ranked.rows
            )

    def test_identical_shots_marked_both_ways_still_rank(self, awkward, settings):
        assert np.isfinite(search(awkward, ["black"], ["black-too"], settings).scores).all()

    def test_cancelling_stops_it(self, library, settings):
        progress = Progress(lambda *_: progress.cancel())
        with pytest.raises(CancelledError):
            search(library, ["rise0"], settings=settings, progress=progress)


@pytest.mark.parametrize(
    "option",
    [
        {"method": "fisher"},
        {"states": 3},
        {"gaussians": 1},
        {"negative_gaussians": 1},
        {"c": 1e-9},
        {"covariance_gradients": True},
        {"diagonal_information": True},
    ],
    ids=str,
)
def test_each_option_takes_effect(library, option):
    usual, changed = (
        search(library, ["rise0", "rise1"], settings=Settings(**{"method": "modified", **options}))
        for options in ({}, option)
    )
    assert np.isfinite(changed.scores).all()
    assert not np.allclose(usual.scores, changed.scores)


def test_the_papers_models_have_the_papers_sizes(library):
    aligner = search(library, ["rise0", "rise1"], settings=Settings(method="modified")).aligner
    assert (aligner.positive.means.shape, aligner.negative.means.shape) == ((2, 4, 58), (2, 2, 58))


def test_filters(awkward):
    def left_out(**filters):
        return set(names(search(awkward, ["frozen"]))) - set(
            names(search(awkward, ["frozen"], [], Settings(**filters)))
        )

    assert left_out(no_faces=True) == {"face"}
    assert left_out(only_faces=True) == {"black", "black-too", "frozen", "one-frame", "two-frames"}
    assert left_out(max_seconds=1) == {"black", "black-too", "frozen", "face"}
    assert left_out(min_seconds=1) == {"one-frame", "two-frames"}


def test_marks_that_cannot_rank_say_what_to_do(awkward):
    every = [awkward.catalogue().span(row) for row in range(6)]
    for like, unlike, message in ([], every, "at least one example"), (every, [], "Every shot"), (every, every, "both"):
        with pytest.raises(ShotseekError, match=message):
            rank(awkward, like, unlike, Settings())
    assert len(rank(awkward, every[:3], every[3:], Settings()).rows) == 6


def test_an_alignment_changes_state_where_the_action_turns(library):
    catalogue = library.catalogue()
    settings = Settings(method="modified", gaussians=1)
    aligner = search(library, ["rise0", "rise1", "rise2", "rise3"], settings=settings).aligner
    rise, back = (aligner.align(find_span(catalogue, name)) for name in ("rise4.mp4", "back4.mp4"))
    assert (rise.edges[0], rise.edges[-1]) == (0, 1.92)
    assert set(rise.states[:7]) == {0} and set(rise.states[-7:]) == {1}
    assert np.allclose(rise.posteriors.sum(axis=1), 1)
    assert rise.evidence.sum() > 0 > back.evidence.sum()
    early, late = aligner.typical_moments(3)
    assert all(moment.time < moment.example.end / 2 for moment in early)
    assert len(late) == 3 and all(moment.time > moment.example.end / 2 for moment in late)


@pytest.mark.parametrize(
    "wrong",
    [
        {"states": 0},
        {"c": float("nan")},
        {"method": "best"},
        {"min_seconds": -1},
        {"weights": {"smell": 1}},
        {"weights": {"order": 0.8, "scene": 0.8}},
        {"stream": "camera", "weights": {"scene": 0.5}},
    ],
)
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(ShotseekError, match="must"):
        Settings(**wrong)
