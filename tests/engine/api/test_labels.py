from concurrent.futures import ThreadPoolExecutor

import pytest

from shotseek.engine.api import ShotseekError


def labels(library):
    return [(row["start"], row["end"], row["concept"]) for row in library.labels()]


def test_labels_add_up_and_each_change_can_be_undone(opened):
    first, second = opened.label([1, 2]), opened.label(1, " Sun", "sea")
    assert labels(opened) == [(0, 1.2, "sea"), (0, 1.2, "sun"), (1.2, 2.2, None)]
    opened.label(1, "sun").undo()  # it was there already
    opened.label(1, "sand").undo()
    assert len(labels(opened)) == 3
    second.undo()
    assert labels(opened) == [(0, 1.2, None), (1.2, 2.2, None)]
    first.undo()
    assert labels(opened) == []


def test_unlabelling_part_of_a_range_keeps_the_rest_and_spreads_nothing(opened):
    opened.label("a-reel.mp4@0-3", "walk", "talk")
    opened.label("a-reel.mp4@1.4-1.6", "wave")
    before, change = labels(opened), opened.unlabel(2, "Walk")
    assert labels(opened) == [(0, 1.2, "walk"), (0, 3, "talk"), (1.4, 1.6, "wave"), (2.2, 3, "walk")]
    change.undo()
    assert labels(opened) == before
    opened.unlabel([1, 2])
    assert labels(opened) == [(2.2, 3, "talk"), (2.2, 3, "walk")]


def test_renaming_merges_concepts_and_takes_searches_along(opened):
    opened.label([1, 2], "sun")
    opened.label([2, 3], "light")
    sunny, light = opened.create_search("Sunny"), opened.create_search("Light")
    sunny.update(concept="sun")
    light.update(concept="light")
    before, change = labels(opened), opened.rename_concept("Sun", "LIGHT")
    assert ([row[2] for row in labels(opened)], sunny.query.concept) == (["light"] * 3, "light")
    change.undo()
    assert (labels(opened), sunny.query.concept, light.query.concept) == (before, "sun", "light")
    opened.remove_concept("sun")
    assert ([row[2] for row in labels(opened)], sunny.query.concept) == ([None, "light", "light"], "")


@pytest.mark.parametrize(("old", "new", "message"), [("moon", "sun", "No shot is labelled"), ("sun", " ", "new name")])
def test_a_mistaken_renaming_is_refused(opened, old, new, message):
    opened.label(1, "sun")
    with pytest.raises(ShotseekError, match=message):
        opened.rename_concept(old, new)
    assert labels(opened) == [(0, 1.2, "sun")]


def test_concepts_are_current_until_the_labels_change(trained):
    change = trained.label("still40.png", "sun")
    assert not trained.concepts_are_current()
    change.undo()
    assert trained.concepts_are_current()


def test_threads_that_label_one_shot_lose_nothing(opened):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: opened.label(1, f"concept {number}"), range(40)))
    assert len(labels(opened)) == 40


def test_an_undoing_that_would_lose_later_work_is_refused_whole(opened):
    first, second = opened.label([1, 2], "cat"), opened.label(1, "dog")
    search = opened.create_search("Cats")
    search.update(concept="cat")
    renaming = opened.rename_concept("cat", "lion")
    search.update(concept="dog")
    before = labels(opened)
    for change in first, renaming:
        with pytest.raises(ShotseekError, match="changed again since"):
            change.undo()
    assert labels(opened) == before and search.query.concept == "dog"
    search.update(concept="lion")
    for change in renaming, second, first:
        change.undo()
    assert labels(opened) == [] and search.query.concept == "cat"
