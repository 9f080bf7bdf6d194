"""What is typed into the window's boxes."""

from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.api import Query, ShotseekError
from shotseek.engine.api.window.drafts import read_words, typed_words
from shotseek.engine.api.window.pictures import usual_frame
from shotseek.engine.api.window.timecodes import timecode_at, typed_time
from shotseek.engine.library.records import SourceFile, Track, Video
from shotseek.engine.timeline import Span


def archive(*timecodes, rate=Fraction(25)):
    """Videos of 100 s, with ticks of a millisecond."""
    tracks = (Track(Fraction(1, 1000), 0, 100_000, 16, 9, rate, each) for each in timecodes)
    videos = {at: Video(at, SourceFile(Path(f"{at}.mov"), "", 0, 0), track) for at, track in enumerate(tracks)}
    return SimpleNamespace(videos=videos, footage=videos)


@pytest.mark.parametrize(
    ("typed", "video", "timecode"),
    [
        ("10:00:04:12", 0, "10:00:04:12"),
        (" 10.00.04.12", 0, "10:00:04:12"),
        ("10000412", 0, "10:00:04:12"),
        ("412", 0, "10:00:34:12"),
        ("7", 0, "10:00:30:07"),
        ("+26", 0, "10:00:31:01"),
        ("-1", 0, "10:00:29:24"),
        ("+99999", 0, "10:01:39:24"),
        ("1:02.4", 0, "10:01:02:10"),
        ("00:00:10:00", 1, "00:00:10:00"),
    ],
)
def test_a_typed_time(typed, video, timecode):
    catalogue = archive("10:00:00:00", "23:59:30:00")
    found = typed_time(catalogue, Span(0, 30_000, 30_040), typed)
    track = catalogue.videos[found.video_id].track
    assert (found.video_id, timecode_at(track, usual_frame(track, found.start)[0])) == (video, timecode)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("11:00:00:00", "runs from 10:00:00:00 to 10:01:40:00"),
        ("12:00:01:00", "2.mov"),
        ("10:00:00:25", "not in"),
        ("x", "Type"),
    ],
)
def test_a_time_that_is_nowhere_or_in_several_videos_is_refused(typed, message):
    with pytest.raises(ShotseekError, match=message):
        typed_time(archive("10:00:00:00", "12:00:00:00", "12:00:00:00"), Span(0, 0, 40), typed)


@given(st.integers(0, 2900), st.sampled_from(["00:59:00;02", "23:59:00:00", None]))
def test_typing_a_frames_own_timecode_goes_to_it(frame, first):
    catalogue = archive(first, rate=Fraction(30000, 1001))
    track = catalogue.videos[0].track
    start = round(frame * 1001 / 30)
    assert usual_frame(track, typed_time(catalogue, Span(0, 0, 1), timecode_at(track, start)).start)[0] == start


@pytest.mark.parametrize(
    ("typed", "text", "said"),
    [
        ("a  flooded street", "a flooded street", ""),
        ('a "red car" by night', "a by night", '"red car"'),
        ("“river” „flood“", "", '"river" "flood"'),
        ('beach "not closed', "beach", '"not closed"'),
        ('beach ""', "beach", ""),
    ],
)
def test_what_is_quoted_is_said(typed, text, said):
    assert read_words(typed) == {"text": text, "said": said}
    assert read_words(typed_words(Query(text=text, said=said))) == read_words(typed)


def test_spoken_words_that_may_be_apart_are_shown_so():
    assert typed_words(Query(said='river "red car" flood')) == '"river" "red car" "flood"'
