"""Every scorer and filter goes by a moment's own span, in any mix."""

import numpy as np
import pytest
from footage import portrait, scenery, write_video
from hypothesis import given
from hypothesis import strategies as st
from rankings import rank

from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.stored import train_concepts
from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.labels import save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span, find_video
from shotseek.engine.library.transcripts import Origin, Transcript, cues_in, save_transcripts
from shotseek.engine.progress import Progress
from shotseek.engine.search.ordering import best_first
from shotseek.engine.search.scorers.registry import SCORERS
from shotseek.engine.search.scorers.scorer import TermScorer
from shotseek.engine.search.settings import Settings

# The take is 30 s long. It is red from 10 to 15 s, blue from 22.5 to 27.5 s, and otherwise green.
RED, BLUE = (10, 15), (22.5, 27.5)
CUES = [(3, 4, "hello there"), (12, 13, "hello again"), (24, 25, "goodbye")]


def say(library, file, cues):
    video = find_video(library.catalogue(), file)
    transcripts = {video.id: [Transcript("own", cues_in(video.track, cues))]}
    save_transcripts(library, Origin.IMPORTED, transcripts, keep_others=False)


@pytest.fixture
def library(embedded):
    with StoredLibrary(embedded) as opened:
        say(opened, "take.mp4", CUES)
        yield opened


@pytest.fixture
def with_concepts(library):
    names = [(colour, kind) for colour in ("red", "green", "blue") for kind in ("rise", "back")]
    labels = {find_span(library.catalogue(), f"{colour}-{kind}0.mp4"): frozenset([colour]) for colour, kind in names}
    save_labels(library, labels)
    train_concepts(library, ConceptSettings(gaussians=2), Progress())
    return library


def moments(ranking, video="take"):
    return [(hit.shot.start, hit.shot.end) for hit in ranking if hit.shot.video.stem == video]


def lies_in(moment, times):
    return times[0] <= sum(moment) / 2 <= times[1]


def by_example(library, **others):
    return rank(library, [find_span(library.catalogue(), "take.mp4@0-2.5")], **others)


def test_spoken_words_give_their_passages_of_a_take(library):
    assert sorted(moments(rank(library, said="hello"))) == [(3, 4), (12, 13)]
    assert moments(rank(library, said="again goodbye")) == [(12, 25)]


def test_a_spoken_hit_opens_at_its_words(library):
    (whole,) = rank(library, said="goodbye", settings=Settings(moments=False))
    assert (whole.shot.start, whole.shot.end, whole.opens_at) == (0, 30, 24)
    (far_apart,) = rank(library, said="there goodbye")
    assert (far_apart.shot.start, far_apart.shot.end, far_apart.opens_at) == (0, 30, 3)
    assert all(hit.opens_at == hit.shot.start for hit in rank(library, text="red"))


def test_a_moment_must_hold_the_words_itself(library):
    best = rank(library, text="red", said="hello")[0]
    assert (best.shot.start, best.shot.end) == pytest.approx(RED, abs=1.3) and best.opens_at == 12
    assert not any(lies_in(each, RED) for each in moments(rank(library, text="red", said="goodbye")))
    found = moments(by_example(library, said="goodbye"))
    assert found and all(start < 25 and end > 24 for start, end in found)


def test_a_moment_that_only_brushes_the_words_gives_way_to_one_that_holds_them(library):
    start, end = next(each for each in moments(by_example(library)) if each[0] > 4)
    say(library, "take.mp4", [(end - 0.3, end + 1.2, "spilling over")])
    found = moments(by_example(library, said="spilling"))
    assert len(found) == 1 and (start, end) not in found and found[0][0] <= end + 0.4 < found[0][1]


def test_a_concept_finds_its_part_of_a_take(with_concepts):
    for concept, times in ("red", RED), ("blue", BLUE):
        assert moments(rank(with_concepts, concept=concept))[0] == pytest.approx(times, abs=1.3)
    assert lies_in(moments(rank(with_concepts, concept="red", said="hello"))[0], RED)
    assert moments(rank(with_concepts, concept="green", said="hello"))[0][0] < 5


def test_teach_offers_no_shot_that_is_labelled_in_a_search_for_a_concept(with_concepts):
    offered = {hit.shot.video.stem[-1] for hit in rank(with_concepts, concept="red").to_teach(99)}
    assert "1" in offered and "0" not in offered


@pytest.mark.parametrize("scorer", ["concept", "text"])
def test_words_reorder_the_moments_of_one_take_by_what_each_shows(with_concepts, scorer):
    """They share a shot, so scoring the shot would raise them all alike."""

    def scores(**terms):
        ranking = by_example(with_concepts, settings=Settings(stream="motion"), **terms)
        return {(hit.shot.start, hit.shot.end): hit.score for hit in ranking if hit.shot.video.stem == "take"}

    plain = scores()
    for colour, times in ("red", RED), ("blue", BLUE):
        gains = {moment: score - plain[moment] for moment, score in scores(**{scorer: colour}).items()}
        inside, outside = ([gains[each] for each in gains if lies_in(each, times) == side] for side in (True, False))
        assert len(inside) == 2 and min(inside) > max(outside)


def test_the_length_filters_go_by_the_moment(library):
    assert sorted(moments(rank(library, said="hello", settings=Settings(max_seconds=2)))) == [(3, 4), (12, 13)]
    say(library, "take.mp4", [*CUES, (20, 23, "hello for longer")])
    assert moments(rank(library, said="hello", settings=Settings(min_seconds=2))) == [(20, 23)]
    found = moments(by_example(library, settings=Settings(max_seconds=5)))
    assert found and all(end - start <= 5 for start, end in found)


def test_a_take_whose_moments_are_all_too_short_is_listed_whole(library):
    assert moments(rank(library, said="hello", settings=Settings(min_seconds=2))) == [(0, 30)]
    assert moments(rank(library, text="red", settings=Settings(min_seconds=15))) == [(0, 30)]
    assert moments(by_example(library, said="there goodbye")) == [(0, 30)]


def test_the_face_filters_go_by_the_moment(library, tmp_path):
    pictures = [portrait()] * 6 + [scenery(0, portrait().shape[1::-1])] * 54
    index_footage(library, [write_video(tmp_path / "talk.mp4", pictures, rate=2)], whole_files=True, workers=1)
    say(library, "talk.mp4", [(1, 2, "yes"), (7, 9, "yes")])
    assert {hit.shot.start: hit.shot.has_face for hit in rank(library, said="yes")} == {1: True, 7: False}
    assert moments(rank(library, said="yes", settings=Settings(only_faces=True)), "talk") == [(1, 2)]
    assert moments(rank(library, said="yes", settings=Settings(no_faces=True)), "talk") == [(7, 9)]
    say(library, "talk.mp4", [(7, 9, "yes")])
    assert not rank(library, said="yes", settings=Settings(only_faces=True))


class NearScorer(TermScorer):
    """All that it takes to add a scorer. This one likes what happens near a time, and proposes the second there."""

    name = "near"

    def __init__(self, request, words):
        super().__init__(request, words)
        self.seconds = float(words)

    def score(self, spans):
        return -abs(self.catalogue.seconds_in(spans["video_id"], spans["start"] + spans["end"]) / 2 - self.seconds)

    def propose(self, takes):
        spans = self.catalogue.shots[["video_id", "start", "end"]][takes].astype(super().propose(takes).dtype)
        tick = self.catalogue.seconds_in(spans["video_id"], 1)
        spans["start"], spans["end"] = (self.seconds - 0.5) / tick, (self.seconds + 0.5) / tick
        return spans


def test_a_scorer_that_is_registered_leads_and_follows(library, monkeypatch):
    with pytest.raises(ShotseekError, match='cannot go by "near"'):
        rank(library, near="18")
    monkeypatch.setitem(SCORERS, "near", NearScorer)
    alone = rank(library, near="18")
    assert len(alone) == 13 and moments(alone[:1]) == [(17.5, 18.5)]
    assert [moments(rank(library, said="hello", near=time))[0] for time in ("0.5", "15")] == [(3, 4), (12, 13)]
    for time in 7, 20:
        assert lies_in(moments(by_example(library, near=str(time)))[0], (time - 3, time + 3))


@given(st.lists(st.integers(-3, 3), max_size=30), st.none() | st.integers(1, 40), st.sampled_from(["f4", "f8"]))
def test_the_best_few_are_the_start_of_a_stable_sort(values, count, kind):
    scores, among = np.array(values, kind) / 2, np.arange(len(values)) % 3 > 0
    expected = sorted(range(len(values)), key=lambda place: -values[place])
    assert best_first(scores, count).tolist() == expected[:count]
    assert best_first(scores, count, among).tolist() == [place for place in expected if among[place]][:count]
