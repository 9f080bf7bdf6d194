import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.neural.utterances import LONGEST_PASSAGE, is_loop, lines_of, passages

VOICED = st.lists(st.tuples(st.floats(0, 3), st.floats(0.25, 20)), min_size=1, max_size=12).map(
    lambda pairs: list(map(tuple, np.cumsum(pairs).reshape(-1, 2).tolist()))
)


def texts(*pieces):
    return [text for *_, text in lines_of([(piece, 1) for piece in pieces], [(0, 2)])]


@given(VOICED)
def test_passages_hold_all_the_voice_and_fit_whisper(voiced):
    found = passages(voiced)
    assert [each for passage in found for each in passage] == voiced
    assert all(passage[-1][1] - passage[0][0] <= LONGEST_PASSAGE for passage in found)


@given(VOICED, st.lists(st.tuples(st.sampled_from([" a", " word", "s", ".", ","]), st.floats(0, 1)), max_size=60))
def test_lines_keep_every_word_and_lie_where_there_is_a_voice(voiced, pieces):
    timed = list(zip((text for text, _ in pieces), np.cumsum([step for _, step in pieces]).tolist(), strict=True))
    lines = list(lines_of(timed, voiced))
    assert sum(line.count("word") for *_, line in lines) == sum(text == " word" for text, _ in pieces)
    assert all(any(first <= start < end <= last for first, last in voiced) for start, end, _ in lines)


def test_a_word_after_a_pause_begins_where_the_voice_does():
    pieces = [(" Good", 1.3), (" night", 1.9), (" to", 3.1), (" all", 3.6), (".", 9)]
    assert list(lines_of(pieces, [(1, 2), (3, 4)])) == [(1, 1.9, "Good night"), (3, 4, "to all.")]


def test_remarks_on_the_sound_are_not_words():
    assert texts(" [", "Music", "]", " ♪", " (", "sighs", ")", " ...") == []
    assert texts(" Well", " [", "cough", "s]", " yes") == ["Well yes"]


def test_lines_break_at_sentences_in_any_script():
    assert texts(" It", "'s", " 3", ".", "5", ".", " Go") == ["It's 3.5.", "Go"]
    assert texts("今日", "は", "。", "明日") == ["今日は。", "明日"]


def test_a_loop_is_told_from_speech():
    assert is_loop(" Look, look!" * 12)
    assert not is_loop(" No, no, no. Somebody must have left the gate open again, and the sheep are on the road.")
