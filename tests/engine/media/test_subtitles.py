import pytest

from shotseek.engine.errors import ShotseekError
from shotseek.engine.media.subtitles import read_subtitles, video_names


@pytest.fixture
def read(tmp_path):
    def call(text, encoding="utf-8"):
        (path := tmp_path / "film.srt").write_bytes(text.encode(encoding))
        return read_subtitles(path)

    return call


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_srt_as_it_is_found(read, encoding, newline):
    text = """1
00:00:01,000 --> 00:00:02,500  X1:10 X2:20
{\\an8}<i>Blåbær</i> &amp; <font color="red">cream</font>,
if 1 < 2 {laughs}

00:00:013.5 --> 00:00:14
It was in
1984

3
00:00:15,000 --> 00:00:16,000

4
00:00:05,000 --> 00:00:06,000
42"""
    assert read(text.replace("\n", newline), encoding) == [
        (1, 2.5, "Blåbær & cream, if 1 < 2 {laughs}"),
        (5, 6, "42"),
        (13.5, 14, "It was in 1984"),
    ]


def test_webvtt_loses_its_comments_names_and_word_times(read):
    text = """WEBVTT - a title

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 line:80%
<v Ann>One<00:01.200><c> two</c><00:01.500> three

NOTE checked on
Monday

an empty cue
00:02.000 --> 00:03.000

closing
01:00:03.000 --> 01:00:04.000
<ruby>東京<rt>とうきょう</rt></ruby>&nbsp;&lt;b&gt;
"""
    assert read(text) == [(1, 2, "One two three"), (3603, 3604, "東京 <b>")]


def test_rolling_captions_say_each_line_once_but_a_person_may_repeat_one(read):
    cues = [(1, 2, " \nthe tide"), (2, 2.01, "the tide\n "), (2.01, 3, "the tide\nis out"), (4, 5, "is out")]
    text = "".join(f"\n00:{start:06.3f} --> 00:{end:06.3f}\n{words}\n" for start, end, words in cues)
    assert read(f"WEBVTT\n{text}") == [(1, 2.01, "the tide"), (2.01, 3, "is out"), (4, 5, "is out")]


def test_a_terminals_colours_are_not_text(read):
    text = "1\n\x1b[2m00:00:01,000 --> 00:00:02,000\x1b[0m\n\x1b[38;5;71mThe tide\x1b[0m is out\n"
    assert read(text + "\n" * 500) == [(1, 2, "The tide is out")]  # any denser, and it is taken for binary


def test_ass_follows_its_format_line_and_keeps_only_dialogue(read):
    text = r"""[Script Info]
[Events]
Format: Layer, Start, End, Style, Text
Comment: 0,0:00:00.00,0:00:01.00,Main,check this
Dialogue: 0,0:00:01.00,0:00:02:50,Main,{\i1}Well,{a note} yes\Nand\hno
Dialogue: 1,0:00:01.00,0:00:02.50,Glow,Well, yes\Nand no
Dialogue: 0,0:00:03.00,0:00:04.00,Sign,{\p1}m 0 0 l 9 9{\p0}Exit
Dialogue: 0,0:00:05.00,0:00:06.00,Sign,{\pos(1,2)\p2}m 0 0 l 9 9
"""
    assert read(text) == [(1, 2.5, "Well, yes and no"), (3, 4, "Exit")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no subtitles"),
        ("shot,text\n1,hello\n", "holds no subtitles"),
        ("1\n00:00:01,000 --> 00:00:02,000\nfine\n\n2\n00:00:03,000 --> soon\nlost\n", "line 6"),
        ("[Events]\nDialogue: 0,then,later,Main,,0,0,0,,text\n", "line 2"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(read, text, message):
    with pytest.raises(ShotseekError, match=message):
        read(text)


def test_only_languages_and_the_like_are_taken_off_a_name():
    assert list(video_names("film.pt-BR.forced.srt")) == ["film.pt-BR.forced", "film.pt-BR", "film"]
    assert list(video_names("show.s01e02.srt")) == ["show.s01e02"]
