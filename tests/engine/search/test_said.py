import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rankings import rank

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.names import find_video
from shotseek.engine.library.transcripts import Origin, Transcript, cues_in, save_transcripts
from shotseek.engine.search.spoken_terms import query_words


def say(library, *cues, name="reel", file="a-reel.mp4"):
    """The reel's shots are rows 0, 1 and 2, with cuts at 1.2 and 2.2 s."""
    video = find_video(library.catalogue(), file)
    transcripts = {video.id: [Transcript(name, cues_in(video.track, cues))]}
    save_transcripts(library, Origin.IMPORTED, transcripts, keep_others=True)


def found(library, words):
    return rank(library, said=words).rows.tolist()


def test_words_are_found_whatever_their_form(library):
    say(
        library,
        (0, 1, "The DOGS were running, don’t stop🙂"),
        (1.3, 2, "Un café på Tromsø, Straße. Ёлка, Αθήνα, हिन्दी"),
        (2.3, 3, "明日は東京タワーへ行きます。我们在北京看NBA比赛"),
    )
    for row, queries in enumerate(
        ["dog runs don't stop", "CAFE cafe\u0301 tromso strasse елка ΑΘΗΝΑ हिन्दी", "東京 タワー ﾀﾜｰ 北京 nba 赛"]
    ):
        assert {query: found(library, query) for query in queries.split()} == {each: [row] for each in queries.split()}
    assert found(library, "京東") == found(library, "cat") == found(library, "दिन") == []


def test_all_the_words_or_else_the_most(library):
    say(library, (0, 0.5, "a red"), (0.5, 1, "old car"), (1.3, 2, "a red car"), (2.3, 3, "a red bus"))
    said = rank(library, said="red car")
    assert said.rows.tolist() == [1, 0] and said.scores[0] > said.scores[1] and not said.notice
    said = rank(library, said="old red boat")
    assert said.rows.tolist() == [0] and "2 of the 3" in said.notice


def test_a_common_word_is_found_in_every_video_that_has_the_rare_one(library):
    texts = {"rise0.mp4": ("the", "fox"), "rise1.mp4": ("fox", "the"), "rise2.mp4": ("the", "the")}
    for file, (first, last) in {**texts, "sink0.mp4": ("fox", "a"), "sink1.mp4": ("the", "the")}.items():
        say(library, (0, 0.5, first), (0.5, 1, last), file=file)
    say(library, name="empty", file="rise0.mp4")
    say(library, (0, 1, "the"), name="second", file="sink0.mp4")
    names = {library.catalogue().shot(row).video.name for row in found(library, "the fox")}
    assert names == {"rise0.mp4", "rise1.mp4", "sink0.mp4"}


def test_a_phrase_keeps_its_order_and_may_run_into_the_next_cue(library):
    say(library, (0, 0.5, "the big red"), (0.5, 1, "car stops"), (1.3, 2, "a car, red"), (2.3, 3, "red cars"))
    assert sorted(found(library, '"red car"')) == sorted(found(library, "“red car”")) == [0, 2]
    assert found(library, '"big red car stops"') == [0]
    assert found(library, '"big car"') == []
    assert sorted(found(library, '"red car')) == [0, 1, 2]


def test_a_cue_counts_for_the_shots_that_it_really_overlaps(library):
    say(library, (0.9, 2.24, "across"), (2.17, 2.21, "blink"), (3.58, 9, "fading"), (50, 51, "beyond"))
    assert [found(library, word) for word in ("across", "blink", "fading", "beyond")] == [[1, 0], [1], [2], []]


def test_every_track_is_searched_and_none_counts_twice(library):
    say(library, (0, 1, "dog"), (2.3, 3, "dog"))
    say(library, (0, 1, "dog"), (1.3, 2, "Hund"), name="second")
    in_both, in_one = rank(library, said="dog").scores
    assert in_both == in_one and found(library, "hund") == [1]
    say(library, (1.3, 2, "Katze"), name="second")
    assert found(library, "hund") == []


def test_no_words_or_no_transcripts_say_what_to_do(library):
    with pytest.raises(ShotseekError, match="shotseek import"):
        found(library, "dog")
    with pytest.raises(ShotseekError, match="at least one word"):
        found(library, ' "" * \u0301 ')


def test_operators_are_only_words(library):
    say(library, (0, 1, "near and not far"), (1.3, 2, "far"))
    assert found(library, "far NOT near") == found(library, "NEAR(far* -and:") == [0]
    assert query_words('"Red car" don\'t -3.5* (東京) Red') == ["Red", "car", "don't", "3.5", "東京"]


def test_nothing_that_is_typed_breaks_a_query(library):
    say(library, (0, 1, "dog"))
    pieces = st.sampled_from([*"\"'*-:^(){}+,.\0\ud800 東ø", "AND", "NEAR", " OR ", "words:"])

    @settings(max_examples=100)
    @given(st.lists(pieces | st.text(max_size=3)).map("".join))
    @example(" ".join(map(str, range(2000))))
    @example('"' + "a " * 2000 + '"')
    def check(typed):
        assert found(library, f"dog {typed}") == [0]

    check()
