import json
import shutil
from itertools import pairwise, product

import numpy as np
import pytest
from acted import RATE, acted
from footage import write_video
from rankings import rank

from shotseek.engine.api import Library, Settings, ShotseekError
from shotseek.engine.hmm.spotting import Durations, distinct, spot
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span
from shotseek.engine.library.writer import remove_videos
from shotseek.engine.search.auto import committee
from shotseek.engine.search.moments.threshold import Boundary

TAKE = [("-", 2), ("ad", 2), ("-", 2), ("da", 2), ("-", 3), ("ad", 3), ("-", 2), ("da", 2), ("-", 2), ("ad", 2)]
TAKE += [("-", 2), ("zzzzzzzz", 8), ("-", 2)]
FIRST, SLOW, LAST, REVERSED = (2, 4), (11, 14), (20, 22), (6, 8)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """A library of the take alone, and one with short clips too."""
    folder = tmp_path_factory.mktemp("moments")
    write_video(folder / "take.mp4", acted(TAKE), rate=RATE)
    for seed, ways in enumerate(["ad", "ad", "ad", "da", "zz"]):
        write_video(folder / "clips" / f"{ways}{seed}.mp4", acted([(ways, 2)], seed + 1), rate=RATE)
    with Library(folder / "mixed", create=True) as library:
        library.index(folder / "take.mp4", folder / "clips", whole_files=True)
    with StoredLibrary(shutil.copytree(folder / "mixed", folder / "alone")) as library:
        remove_videos(library, {each.id for each in library.catalogue().videos.values() if each.path.stem != "take"})
    return folder / "alone", folder / "mixed"


@pytest.fixture(scope="module")
def libraries(folders):
    with StoredLibrary(folders[0]) as alone, StoredLibrary(folders[1]) as mixed:
        yield alone, mixed


def search(library, like, unlike=(), **settings):
    catalogue = library.catalogue()

    def spans(names):
        return [
            find_span(catalogue, name if name[0] in tuple("adz") else "take.mp4@{}-{}".format(*name)) for name in names
        ]

    return rank(library, spans(like), spans(unlike), Settings(**settings))


def test_many_marked_ranges_are_dealt_among_several_svms(libraries, monkeypatch):
    monkeypatch.setattr(committee, "MOST_AT_ONCE", 3)
    ranked = search(libraries[0], [FIRST, SLOW], [REVERSED, (16, 18), (25, 27)])
    assert place_of(ranked, LAST) < 3


def shots(ranked):
    return [hit.shot for hit in ranked]


def place_of(ranked, times):
    """Of the best hit that overlaps a range of the take by half their union."""
    start, end = times
    for place, shot in enumerate(shots(ranked)):
        shared, union = min(end, shot.end) - max(start, shot.start), max(end, shot.end) - min(start, shot.start)
        if shot.video.stem == "take" and shared >= union / 2:
            return place
    return None


def test_one_range_finds_its_repeats_in_the_only_take(libraries):
    ranked = search(libraries[0], [FIRST])
    assert {place_of(ranked, times) for times in (FIRST, SLOW, LAST)} == {0, 1, 2}
    assert ranked.span(place_of(ranked, FIRST)) == ranked.examples.positives[0]
    assert all(before.end <= after.start for before, after in pairwise(sorted(shot.span for shot in shots(ranked))))
    alignment, slow = ranked.aligner.align(ranked.span(place_of(ranked, SLOW))), ranked.shot(place_of(ranked, SLOW))
    assert (alignment.edges[0], alignment.edges[-1]) == (slow.start, slow.end)
    assert alignment.states[-1] > alignment.states[0]
    (tally,) = ranked.per_video(ranked.scores[2])
    assert tally["count"] == 3 and 5 < tally["seconds"] < 9
    assert ranked.matches() and [row["mark"] for row in ranked.matches(9)] == ["wanted"]


def test_an_action_that_goes_on_is_one_hit(libraries):
    ranked = search(libraries[0], [(24, 26)])
    assert place_of(ranked, (26, 32)) in (0, 1)


def test_an_unwanted_range_sinks_alone_and_is_not_taught(libraries):
    ranked = search(libraries[0], [FIRST], [REVERSED])
    place = place_of(ranked, REVERSED)
    assert ranked.span(place) == ranked.examples.negatives[0] and ranked.scores[place] <= -1
    assert max(place_of(ranked, times) for times in (FIRST, SLOW, LAST)) == 2
    offered = ranked.teaching_places().tolist()
    assert offered and not {place, place_of(ranked, FIRST)} & set(offered)


def test_moments_and_whole_shots_share_one_ranking(libraries):
    library, like = libraries[1], ["ad0.mp4", "ad1.mp4"]
    ranked, plain = search(library, like), search(library, like, moments=False)
    names = [shot.video.stem for shot in shots(ranked)]
    assert set(ranked.rows) == set(range(6)) and (np.diff(ranked.scores) <= 0).all()
    assert max(names.index("ad2"), place_of(ranked, FIRST), place_of(ranked, LAST)) < names.index("da3")
    assert ranked.has_moments and not plain.has_moments
    assert set(zip(plain.rows[plain.rows < 5], plain.scores[plain.rows < 5], strict=True)) <= set(
        zip(ranked.rows, ranked.scores, strict=True)
    )
    names = [shot.video.stem for shot in shots(search(library, [FIRST, LAST]))]
    assert max(names.index(f"ad{seed}") for seed in range(3)) < min(names.index("da3"), names.index("zz4"))


@pytest.mark.parametrize(
    ("like", "unlike", "settings"),
    [
        ([(3, 3.01)], [], {}),
        ([(0.1, 34)], [], {}),
        ([(2, 30)], [(3, 5)], {"moments": True}),
        ([FIRST, (3, 5)], [(0, 34)], {}),
        ([FIRST], [], {"candidates": 1}),
        ([FIRST], [], {"stream": "camera"}),
        ([FIRST], [], {"stream": "colour"}),
        ([FIRST], [], {"weights": {"order": 1}, "states": 8, "dimensions": 1}),
    ],
)
def test_awkward_marks_and_settings_still_rank_every_shot(libraries, like, unlike, settings):
    for library in libraries:
        catalogue = library.catalogue()
        ranked = search(library, like, unlike, **settings)
        assert set(ranked.rows) == set(range(len(catalogue.shots))) and np.isfinite(ranked.scores).all()
        assert all(catalogue.holds(shot.span) for shot in shots(ranked))
        assert set(ranked.examples.ranges) <= {shot.span for shot in shots(ranked)}
        ranked.teaching_places()


def test_filters_can_leave_no_take_to_search(libraries):
    assert len(search(libraries[1], [FIRST], max_seconds=5, moments=False)) == 5
    nothing = search(libraries[1], [FIRST], min_seconds=99)
    assert not len(nothing.rows) and len(nothing.matches()) == 1 and not len(nothing.to_teach())


def test_the_papers_methods_need_more_than_one_take(libraries):
    with pytest.raises(ShotseekError, match="only the auto method"):
        search(libraries[0], [FIRST], method="modified")


def test_the_command_line_counts_matches_in_each_video(folders, shotseek):
    command = ["search", folders[0], "--like", "take.mp4@2-4", "--json"]
    _, output, messages = shotseek(*command, "--top", 3)
    hits = list(map(json.loads, output.splitlines()))
    assert len(hits) == 3 and "take.mp4: " in messages
    tally = json.loads(shotseek(*command, "--per-video", "--threshold", hits[2]["score"])[1])
    assert (tally["count"], tally["seconds"]) == (3, pytest.approx(sum(hit["end"] - hit["start"] for hit in hits)))


def test_spotting_equals_trying_every_alignment():
    (*evidence, entering, leaving), bounds = np.random.default_rng(0).normal(size=(5, 24)), np.array([0, 2, 13, 24])
    scores, firsts = spot(np.array(evidence), entering, leaving, bounds, Durations(2.0, 0.35, 2, 0.3, 0.2))
    for last in range(24):
        options = [(-np.inf, firsts[last])]
        for lengths in product(range(1, 5), repeat=3):
            edges, stretches = last + 1 - sum(lengths) + np.cumsum([0, *lengths]), np.divide(lengths, 2)
            if edges[0] >= bounds[bounds <= last].max():
                means = [evidence[state][first:end].mean() for state, (first, end) in enumerate(pairwise(edges))]
                earned = np.mean(means * stretches**0.2 - 0.3 * (np.log(stretches) / 0.35) ** 2)
                options.append((earned + entering[edges[0]] + leaving[last], edges[0]))
        assert (scores[last], firsts[last]) == pytest.approx(max(options))


def test_distinct_passes_are_those_that_a_greedy_choice_keeps():
    random = np.random.default_rng(0)
    scores, firsts = random.normal(size=200), np.maximum(np.arange(200) - random.integers(0, 30, 200), 0)
    kept = []
    for last in np.argsort(-scores):
        own = set(range(firsts[last], last + 1))
        others = [set(range(firsts[other], other + 1)) for other in kept]
        kept += [last] * all(len(own & other) <= 0.6 * len(own | other) for other in others)
    assert distinct(scores, firsts, 0.6, 200).tolist() == kept and len(kept) < 150
    assert distinct(scores, firsts, 0.6, 5).tolist() == kept[:5]


def test_the_boundary_parts_matches_from_the_rest_however_much_footage_there_is():
    random = np.random.default_rng(0)
    for others in 100, 20_000:
        hits = np.append(random.normal(0.6, 0.15, 12), random.normal(-1.8, 0.4, others))
        assert 12 <= np.sum(hits >= Boundary.of(hits, np.array([0.3, 0.5])).threshold) <= 17


def test_once_every_match_is_marked_the_best_of_the_rest_are_not_counted():
    hits = np.random.default_rng(0).normal(-1.6, 0.3, 300)
    assert Boundary.of(hits, np.full(30, 0.7)).threshold > hits.max()
