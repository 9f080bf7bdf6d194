"""A concept, words and examples together."""

from itertools import product

import pytest
from concept_footage import LABELLED, UNLABELLED, shown, still_name, with_concept, words

from shotseek.engine.api import Library, Settings, ShotseekError

STILLS = [*LABELLED, *UNLABELLED]
SUNNY = {*with_concept("sun", STILLS), "reel.mp4"}
BANK = {still_name(number) for number in STILLS if "bank" in words(shown(number), number)}
LIKE, UNLIKE = min(BANK - SUNNY), min(BANK & SUNNY)


@pytest.fixture(scope="module")
def library(trained_folder):
    with Library(trained_folder) as opened:
        yield opened


def names(ranking):
    return [hit.shot.video.name for hit in ranking]


@pytest.mark.parametrize(
    ("like", "unlike", "concept", "said"),
    [each for each in product([None, LIKE], [None, UNLIKE], ["", "sun"], ["", "bank"]) if each[0] or any(each[2:])],
)
def test_each_part_of_a_query_has_its_effect_in_any_company(library, like, unlike, concept, said):
    query = {"like": like, "unlike": unlike, "concept": concept, "said": said}
    ranking = library.search(**query)
    found, scores = names(ranking), [hit.score for hit in ranking]
    assert scores == sorted(scores, reverse=True)
    assert sorted(found) == sorted(BANK) if said else len(found) == 58

    def without(part):
        return names(library.search(**query | {part: None if "like" in part else ""}))

    def sunny_places(order):
        return sum(place for place, name in enumerate(order) if name in SUNNY and name != unlike)

    if unlike and like:
        other = library.search(**query | {"unlike": None})
        assert scores[found.index(unlike)] < other[names(other).index(unlike)].score
    elif unlike:
        assert found.index(unlike) > without("unlike").index(unlike) or found[-1] == unlike
    if like and concept:
        assert found.index(like) < without("like").index(like)
    if concept and (like or said):
        perfect = sunny_places(sorted(found, key=lambda name: name not in SUNNY or name == unlike))
        assert sunny_places(found) < sunny_places(without("concept")) or sunny_places(found) == perfect


def test_words_only_narrow_a_concepts_ranking(library):
    whole = [(hit.shot, hit.score) for hit in library.search(concept="sun") if hit.shot.video.name in BANK]
    assert [(hit.shot, hit.score) for hit in library.search(concept="sun", said="bank")] == whole


@pytest.mark.parametrize("like", [None, "reel.mp4@0.5"])
def test_filters_apply_to_a_concept(library, like):
    ranking = library.search(like, concept="sun", settings=Settings(min_seconds=0.5))
    assert (names(ranking), ranking[0].shot.start) == (["reel.mp4"] * 4, 0)


def test_the_papers_methods_combine_too(library):
    ranking = library.search("reel.mp4@0.5", concept="sun", said="bank", settings=Settings(method="rbf"))
    assert (set(names(ranking)), names(ranking)[0] in SUNNY) == (BANK, True)


def test_words_that_nobody_says_give_an_empty_ranking(library):
    assert [len(library.search(like, concept="sun", said="zebra")) for like in (None, LIKE)] == [0, 0]


@pytest.mark.parametrize("like", [None, LIKE])
def test_a_ranking_says_when_no_shot_has_all_the_words(library, like):
    ranking = library.search(like, said="bank zebra")
    assert (set(names(ranking)), ranking.notice) == (BANK, "No shot has all the words. These have 1 of the 2.")


@pytest.mark.parametrize("query", [{}, {"unlike": UNLIKE}, {"concept": " ", "said": ""}])
def test_a_query_must_ask_for_something(library, query):
    with pytest.raises(ShotseekError, match="at least one example"):
        library.search(**query)


def test_teach_offers_many_different_stills(trained):
    offered = [hit.shot.video.name for hit in trained.search(concept="sun").to_teach(12)]
    assert len(set(offered)) == 12
