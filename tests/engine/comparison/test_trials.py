from functools import partial

import numpy as np
import pytest
from rankings import ranking_of

from shotseek.engine.comparison.examples import odd_one
from shotseek.engine.comparison.systems import systems_for
from shotseek.engine.comparison.trials import NothingToFindError, Trial
from shotseek.engine.comparison.truth import Truth
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.reading.judgements import Judgements
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.labels import save_labels
from shotseek.engine.library.names import find_span
from shotseek.engine.search.query import Query
from shotseek.engine.search.settings import Settings


def spans(library, *names):
    """A bare range is of the reel, whose shots end at 1.2, 2.2 and 3.6 s."""
    full = (f"a-reel.mp4@{name}" if "-" in name else f"{name}.mp4" if name[0].isalpha() else name for name in names)
    return list(map(partial(find_span, library.catalogue()), full))


def ranking(catalogue, hits):
    return ranking_of(catalogue, hits, -np.arange(len(hits)))


def found(library, relevant, hits, seen=(), overlap=0.5):
    catalogue, relevant = library.catalogue(), spans(library, *relevant)
    truth = Truth.of(catalogue, relevant, relevant, spans(library, *seen))
    numbers = truth.judge(ranking(catalogue, spans(library, *hits)), overlap)[0]
    return (numbers < truth.relevant).astype(int).tolist(), truth.relevant


def test_a_range_is_found_once_by_the_best_hit_that_overlaps_it_enough(stored):
    relevant, hits = ["0-0.4", "0.6-1"], ["0.3-0.55", "0.65-1", "0.6-1", "4", "0-0.5"]
    assert found(stored, relevant, hits) == ([0, 1, 0, 0, 1], 2)
    assert found(stored, relevant, hits, overlap=0) == ([1, 1, 0, 0, 0], 2)


def test_where_whole_shots_are_judged_each_shot_counts_once(stored):
    assert found(stored, ["2"], ["0-0.2", "0.5-0.7", "1.3-1.5", "1.8-2", "4"]) == ([0, 1, 0], 1)


def test_a_range_over_several_shots_stands_for_them(stored):
    assert found(stored, ["0-2.3", "2"], ["3", "2", "1"]) == ([0, 1, 1], 2)


def test_an_example_is_left_out_but_not_its_neighbours(stored):
    assert found(stored, ["1", "2", "3"], ["2", "1", "3"], seen=["1.19-2.22"]) == ([1, 1], 2)
    assert found(stored, ["0-0.4", "0.6-1"], ["0-0.3", "0.6-1"], seen=["0-0.4"]) == ([1], 1)


def test_each_mark_is_measured_by_a_ranker_that_never_saw_it(stored):
    catalogue = stored.catalogue()
    like, unlike = spans(stored, "0-0.6", "0.4-1", "rise0", "rise1"), spans(stored, "sink0", "back0")
    trial = Trial.of_marks(stored, catalogue, Query(like, unlike))
    assert len(trial.folds) == 3
    assert all(sum(span not in [*fold.like, *fold.unlike] for fold in trial.folds) == 1 for span in like + unlike)
    assert all((like[0] in fold.like) == (like[1] in fold.like) for fold in trial.folds)

    def by_rote(query):
        """It knows its examples, and puts every other mark last."""
        unmarked = spans(stored, "rise2", "rise3", "rise4")
        return ranking(catalogue, list(dict.fromkeys([*query.like, *unmarked, *like, *unlike])))

    numbers = trial.run(by_rote, 0.5).tolist()
    assert min(numbers[:3]) >= 6
    assert sorted(numbers[3:]) == [0, 1, 2, 3, 4, 5]


def test_a_concept_is_not_measured_on_the_labels_that_it_learnt_from(library):
    taught, fresh = spans(library, "rise0", "rise1")
    save_labels(library, {taught: frozenset(["up"])})

    def trial(*relevant):
        labels = Judgements.of_labels("a file", dict.fromkeys(relevant, ("up",)))
        return Trial.of_judgements(library, library.catalogue(), Query(concept="up"), labels, "up")

    assert trial(taught, fresh).truth.spans.tolist() == span_array([fresh]).tolist()
    with pytest.raises(NothingToFindError, match="trained on"):
        trial(taught)


def test_systems_differ_from_the_search_only_as_named():
    own = Settings(weights={"order": 0.5}, min_seconds=1)
    systems = systems_for(own, ["Auto", "RBF/color,fisher/states=3", "auto/order=0", "paper"])
    names = [each.name for each in systems]
    assert names[:5] == ["auto", "rbf/colour", "fisher/motion/states=3", "auto/order=0", "modified/motion"]
    assert len(names) == 11
    assert (systems[3].settings.weights, own.weights) == ({"order": 0}, {"order": 0.5})
    assert {each.settings.min_seconds for each in systems} == {1}


@pytest.mark.parametrize("name", ["svm", "rbf/sound", "rbf/states=2", "auto/c=big", "auto/order=3"])
def test_an_unknown_system_is_refused(name):
    with pytest.raises(ShotseekError, match=f"Cannot compare {name}"):
        systems_for(Settings(), [name])


def test_an_example_that_runs_backwards_is_odd():
    random = np.random.default_rng(0)
    phases = random.normal(size=(3, 30)) * [[1], [0], [1]]
    examples = [phases.repeat(length, 0) + random.normal(size=(3 * length, 30)) / 2 for length in (3, 5, 8, 4, 6)]
    assert odd_one(examples) is None
    examples[2] = examples[2][::-1]
    assert odd_one(examples) == 2
    assert odd_one(examples[:3]) is None
