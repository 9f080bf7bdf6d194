from itertools import chain, pairwise

import pytest
from footage import action, write_video
from PySide6.QtCore import Qt

from shotseek.engine.indexing.indexer import index_footage

KINDS = ["rise", "sink", "back", "rise", "back", "sink", "rise", "back"]  # 3 s each


@pytest.fixture
def watcher(blank, empty_library, tmp_path):
    take = write_video(tmp_path / "take.mp4", chain(*(action(kind, 1, frames=30) for kind in KINDS)), rate=10)
    index_footage(empty_library, [take], whole_files=True)
    blank.session.open(empty_library.folder)
    blank.until(lambda: blank.player.picture)
    return blank


def middles(user, count):
    """Which of the take's actions each of the first results is."""
    entries = map(user.browser.page.shots.entry, range(count))
    return [int(each.video.track.seconds(each.span.start + each.span.end) / 2 // 3) for each in entries]


def test_a_marked_range_finds_the_others_in_its_take_and_marking_one_keeps_the_place(watcher):
    track = watcher.player.video.track
    watcher.player.seek(track.ticks(2.9))
    watcher.until(lambda: watcher.player.share)
    watcher.press("O", "Plus", "Return")
    watcher.settle()
    found = middles(watcher, 3)
    assert sorted(found) == [0, 3, 6]
    assert (
        watcher.window.videos.model()
        .index(1, 1)
        .data()
        .startswith(f"{watcher.session.results.ranking.per_video()[0]['count']} · 0:")
    )

    watcher.press("Down", "Down", "Plus")
    marked = watcher.player.span
    watcher.settle()
    assert middles(watcher, 3) == found and watcher.browser.page.current.span == marked
    watcher.press("H", "Return")
    watcher.settle()
    assert middles(watcher, 1) == [found[1]]
    watcher.until(lambda: watcher.session.thumbnails.strips.get(watcher.player.span))
    strip = watcher.session.thumbnails.strips.get(watcher.player.span)
    assert all(one != other for one, other in pairwise(strip))


def test_words_marks_and_filters_narrow_the_moments_of_a_take_together(watcher, tmp_path):
    (tmp_path / "take.srt").write_text(
        "1\n00:00:04,000 --> 00:00:05,000\nWatch.\n\n2\n00:00:19,000 --> 00:00:20,000\nWatch.\n"
    )
    watcher.session.library.api.import_subtitles(tmp_path / "take.srt")
    watcher.player.seek(watcher.player.video.track.ticks(2.9))
    watcher.until(lambda: watcher.player.share)
    watcher.press("O", "Plus", "Slash")
    watcher.type("watch")
    watcher.press("Return")
    watcher.click(watcher.browser.notes.earlier_marks)
    watcher.browser.top.filters.controls["max_seconds"].setValue(10)
    watcher.settle()
    rise, other = watcher.session.results.ranking
    assert middles(watcher, 1) == [6] and rise.shot.end - rise.shot.start < 10
    assert other.shot.start < 5 and 4 < other.shot.end < 15
    watcher.until(lambda: watcher.player.picture)
    assert watcher.player.video.track.seconds(watcher.player.picture.start) == 19


def test_a_selection_keeps_its_times_and_a_corrected_range_replaces_its_mark(watcher):
    track, picks = watcher.player.video.track, watcher.session.picks

    def set_out(seconds):
        watcher.player.seek(track.ticks(seconds))
        watcher.until(lambda: watcher.player.picture and watcher.player.picture.start == track.ticks(seconds))
        watcher.press("O")

    set_out(2.4)
    watcher.press("Plus")
    set_out(2.9)
    watcher.press("Plus", "Return")
    watcher.settle()
    assert [track.seconds(span.end) for span in watcher.wanted] == [3]
    for _ in range(2):
        watcher.press("Down")
        watcher.press("P", modifier=Qt.KeyboardModifier.ShiftModifier)
    chosen = picks.spans.tolist()
    watcher.press("Down", "Minus", "N")
    assert not len(picks.spans)
    watcher.control("PageUp")
    watcher.settle()
    assert len(chosen) == len(watcher.browser.page.picked) == 2 and picks.spans.tolist() == chosen

    watcher.press("BracketRight")
    assert "only part of a shot" in watcher.window.notice.message.text()
    watcher.browser.top.filters.controls["max_seconds"].setValue(10)
    watcher.settle()
    assert sorted(middles(watcher, 3)) == [0, 3, 6]
