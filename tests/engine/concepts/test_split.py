import numpy as np
from concept_footage import LABELLED, SEEN
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.concepts.evidence import Evidence
from shotseek.engine.concepts.split import choose_check
from shotseek.engine.concepts.training_set import TrainingSet
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span


def training_set(folder, labels=None):
    """`labels` are by shots' names, in the place of the library's own."""
    with StoredLibrary(folder) as library:
        catalogue = library.catalogue()
        given = {find_span(catalogue, name): frozenset(names) for name, names in (labels or {}).items()}
        return TrainingSet.of(Evidence(library, catalogue), given or load_labels(library))


def test_the_last_fifth_of_each_source_is_held_out():
    check = choose_check(np.ones((20, 2), int), np.ones(20), np.array(["a"] * 10 + ["b"] * 10), 0.2)
    assert list(np.flatnonzero(check)) == [8, 9, 18, 19]


def test_the_date_gives_way_to_a_concept_that_only_early_videos_have():
    counts = np.column_stack([np.ones(10, int), np.arange(10) < 2])
    assert list(np.flatnonzero(choose_check(counts, np.ones(10), np.zeros(10), 0.2))) == [1, 9]


@given(st.integers(1, 40), st.integers(1, 5), st.integers(1, 12), st.floats(0.02, 0.9), st.integers(0, 2**16))
def test_every_concept_keeps_labels_to_train_on_and_is_checked_if_a_video_can_be_spared(
    videos, concepts, largest, density, seed
):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, largest + 1, videos)
    counts = random.binomial(sizes[:, None], density, (videos, concepts))
    check = choose_check(counts, sizes, random.integers(0, 3, videos), 0.2)
    totals, held = counts.sum(axis=0), counts[check].sum(axis=0)
    assert (held <= 0.75 * totals).all()
    spare = ~check & (held + counts <= 0.75 * totals).all(axis=1)
    assert not counts[spare][:, held == 0].any()


def test_a_folder_of_stills_gives_a_fifth_of_its_labels_with_every_concept_on_both_sides(scenes):
    data = training_set(scenes / "labelled")
    truth, known = data.labelled.truth, data.labelled.known
    assert known.sum() == len(LABELLED)
    assert 6 <= known[data.held_out].sum() <= 9
    assert truth[data.held_out].any(axis=0).all() and truth[~data.held_out].any(axis=0).all()
    assert not truth[~known].any()
    assert data.notices == []


def test_the_latest_video_is_held_out_whole_though_its_name_comes_first(scenes):
    labels = {f"reel.mp4@{second}.5": ["sun"] * (second == 0) for second in range(4)}
    labels |= {f"still{number:02}.png": ["sun"] * (number % 3 == 0) for number in range(0, 32, 2)}
    data = training_set(scenes / "bare", labels)
    assert list(data.held_out[data.labelled.known]) == [True] * 4 + [False] * 16


def test_one_long_video_gives_its_later_ranges_with_a_notice(scenes):
    labels = {f"reel.mp4@{0.4 * place:.1f}-{0.4 * place + 0.3:.1f}": [SEEN[place % 2]] for place in range(10)}
    data = training_set(scenes / "bare", labels)
    assert list(data.held_out[data.labelled.known]) == [False] * 8 + [True] * 2
    assert "No whole video could be held out" in data.notices[0]


def test_unlabelled_shots_do_not_crowd_the_labels_out_of_the_check_set(scenes):
    """The unlabelled stills come later than all of these."""
    data = training_set(scenes / "bare", {f"still{number:02}.png": ["sun"] * (number % 3 == 0) for number in range(30)})
    assert data.labelled.known[data.held_out].sum() == 6


def test_a_range_inside_a_labelled_one_is_no_example_of_lacking_its_concept(scenes):
    data = training_set(scenes / "bare", {"reel.mp4@0-2": ["indoor"], "reel.mp4@0.5-1": ["push"]})
    assert {tuple(row) for row in data.labelled.truth[data.labelled.known].tolist()} == {(True, False), (True, True)}
