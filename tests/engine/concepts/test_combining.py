"""Blending, stacking and choosing, on made-up outputs."""

from dataclasses import replace

import numpy as np
import pytest

from shotseek.engine.concepts.images import Images, Labelled
from shotseek.engine.concepts.ranks import average_precisions
from shotseek.engine.concepts.selection import choose_systems
from shotseek.engine.concepts.split import stretches
from shotseek.engine.concepts.stacking import Blend, Prior, Stack


def stills(truth):
    count, truth = len(truth), np.reshape(truth, (len(truth), -1))
    nothing, numbers = np.full(count, "", object), np.arange(count)
    return Labelled(Images(np.empty((count, 0, 0)), nothing, nothing), truth, np.ones(count, bool), numbers, numbers)


def drawn(count, seed, concepts=2):
    return stills(np.random.default_rng(seed).random((count, concepts)) < 0.3)


def output(labelled, skill, seed):
    """A system's scores, where positives stand `skill` standard deviations above the rest."""
    noise = np.random.default_rng(seed).standard_normal(labelled.truth.shape)
    return np.clip(0.35 + (skill * labelled.truth + noise) / 8, 0, 1)


def mean_precision(scores, labelled):
    return average_precisions(scores, labelled).mean()


def stacked(outputs, check):
    blend, blended = Blend.train(dict.fromkeys(outputs, Prior(2, 3)), outputs, check)
    return Stack.train(blend, blended, outputs, check, lambda share: None)


def test_stretches_are_of_whole_videos_in_date_order_or_else_of_ranges():
    check = replace(drawn(8, 0), groups=np.array([9, 9, 2, 2, 5, 7, 7, 7]))
    assert list(stretches(check, 2)) == [1, 1, 0, 0, 0, 1, 1, 1]
    assert list(stretches(replace(check, groups=np.zeros(8, int)), 4)) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert list(stretches(drawn(3, 0), 4)) == [0, 1, 2]


@pytest.mark.parametrize("skill", [0, 4], ids=["idle talk", "telling words"])
def test_a_blend_is_as_good_as_its_better_input(skill):
    check, later = drawn(300, 0), drawn(1000, 1)
    seen, unseen = ({"kernel": output(each, 1.5, 2), "words": output(each, skill, 3)} for each in (check, later))
    blend, _ = Blend.train({"kernel": Prior(6, 0.5), "words": Prior(4, 4)}, seen, check)
    best = max(mean_precision(each, later) for each in unseen.values())
    assert mean_precision(blend.combine(unseen), later) > best - 0.02


def test_a_check_set_that_contradicts_every_system_still_leaves_a_ranking():
    check, later = drawn(200, 0), drawn(200, 1)
    blend, _ = Blend.train({"rows": Prior(2, 3)}, {"rows": output(check, -2, 2)}, check)
    assert mean_precision(blend.pruned().combine({"rows": output(later, 4, 3)}), later) > 0.9


def test_the_stack_finds_a_concept_by_another_that_goes_with_it():
    def sample(seed):
        labelled = stills(drawn(300, seed, 1).truth.repeat(2, axis=1))
        return labelled, {"rows": np.column_stack([output(labelled, 0, 2)[:, 0], output(labelled, 4, 3)[:, 1]])}

    (check, seen), (later, unseen) = sample(0), sample(1)
    stack, _ = stacked(seen, check)
    assert average_precisions(unseen["rows"], later)[0] < 0.4
    assert average_precisions(stack.combine(unseen), later)[0] > 0.8


def test_the_stack_does_no_harm_with_two_positives():
    check, later = stills(np.arange(8)[:, None] % 4 == [0, 1, 2]), drawn(500, 1, 3)
    seen, unseen = ({"rows": output(each, 1.5, 2), "text": output(each, 1.5, 3)} for each in (check, later))
    stack, _ = stacked(seen, check)
    assert mean_precision(stack.combine(unseen), later) > max(mean_precision(each, later) for each in unseen.values())


def test_the_stack_gets_no_credit_for_recognising_neighbours():
    """Each scene is shot ten times running, and the outputs tell nothing about its concepts."""
    scenes = drawn(40, 0, 4)
    check = stills(scenes.truth.repeat(10, axis=0))
    outputs = {name: output(scenes, 0, seed).repeat(10, axis=0) for seed, name in enumerate("CET", 1)}
    assert mean_precision(stacked(outputs, check)[1], check) < 0.45  # chance is about 0.33


def test_a_concept_changes_system_only_for_a_significant_gain():
    check = drawn(400, 0, 3)
    scores = {"blend": output(check, 1.5, 1), "E": output(check, np.array([4, 1.8, 0]), 2)}
    assert average_precisions(scores["E"], check)[1] > average_precisions(scores["blend"], check)[1]
    assert choose_systems(scores, "blend", check) == ["E", "blend", "blend"]


def test_a_gain_on_one_scene_is_not_significant():
    check = stills(np.arange(400) // 20 == 7)
    scores = {"blend": output(check, 2, 1), "E": output(check, 4, 1)}
    scattered = replace(check, groups=np.random.default_rng(0).permutation(400))
    assert choose_systems(scores, "blend", scattered) == ["E"]
    assert choose_systems(scores, "blend", check) == ["blend"]


def test_unlabelled_shots_that_score_well_do_not_count_against_a_system():
    check = replace(stills(np.arange(600) % 12 == 0), known=np.arange(600) % 3 == 0)
    scores = {"blend": output(check, 1.5, 1), "E": np.where(check.known[:, None], output(check, 4, 1), 1)}
    assert choose_systems(scores, "blend", check) == ["E"]
