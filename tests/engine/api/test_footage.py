import shutil

import pytest

from shotseek.engine.api import CancelledError, IndexReport, Library, Progress, ShotseekError


def cuts(library):
    return [round(shot.start, 2) for shot in library.shots() if shot.video.name == "a-reel.mp4"][1:]


def test_edits_go_by_seconds_and_are_undone_with_the_marks_that_followed(opened):
    search, before = opened.saved_search(), opened.shots()
    search.mark(2)
    changes = [
        opened.split_shot("a-reel", 0.61),
        opened.move_boundary(before[0], 1.3, "0:01.4"),
        opened.nudge_boundary("a-reel.mp4", 2.2, -2),
        opened.merge_shots("a-reel.mp4", 0.5),
    ]
    assert cuts(opened) == [1.4, 2.12]
    assert [(shot.start, shot.end) for shot in changes[2].shots] == [(1.4, 2.12), (2.12, 3.6)]
    assert [(row["start"], row["end"]) for row in search.marks()] == [(1.4, 2.12)]
    for change in reversed(changes):
        change.undo()
    assert (opened.shots(), search.query.like) == (before, (before[1].span,))


@pytest.mark.parametrize("at", [-1, float("nan"), float("inf"), "soon"])
def test_an_edit_at_no_time_in_the_video_is_refused(opened, at):
    with pytest.raises(ShotseekError, match=r"not a time|past the end"):
        opened.split_shot("a-reel.mp4", at)


def test_removing_loses_marks_and_labels_only_when_told(opened):
    opened.saved_search().mark("rise0.mp4")
    opened.label("rise1.mp4", "up")
    videos = ["rise0.mp4", opened.shot("rise1.mp4")]
    with pytest.raises(ShotseekError, match="lose 1 mark and 1 labelled shot"):
        opened.remove(videos)
    assert len(opened.videos()) == 16
    assert str(opened.remove(videos, with_marks=True)) == "Removed 2 videos."
    assert (len(opened.videos()), opened.labels()) == (14, [])


def test_relinking_finds_what_moved_and_adds_nothing(opened, clips, tmp_path):
    (old := tmp_path / "old").mkdir()
    names = ["rise0.mp4", "rise1.mp4"]
    opened.remove([*names, "rise2.mp4"])
    opened.index(*(shutil.copy(clips / name, old) for name in names))
    opened.label("rise0.mp4", "up")
    new = old.rename(tmp_path / "new")
    (new / "rise1.mp4").unlink()
    shutil.copy(clips / "rise2.mp4", new)
    report = opened.relink(new)
    assert (report.relinked, report.missing, report.added) == ([new / "rise0.mp4"], [old / "rise1.mp4"], [])
    assert (len(opened.videos()), opened.labels()[0]["video"]) == (15, str(new / "rise0.mp4"))


def test_text_can_be_imported_read_and_removed(opened, tmp_path):
    (file := tmp_path / "words.srt").write_text("1\n00:00:01,400 --> 00:00:02,000\nAhoy there\n")
    opened.import_subtitles(file, opened.shot(1))
    assert opened.transcript("a-reel.mp4") == [{"start": 1.4, "end": 2, "text": "Ahoy there"}]
    opened.remove_text("a-reel.mp4", file)
    assert opened.transcript("a-reel.mp4") == []


def test_an_edit_is_embedded_at_once_unless_that_is_left_for_later(embedded, models):
    with Library(embedded, auto_catch_up=False) as later, Library(embedded) as at_once:
        before = models.pictures
        later.split_shot("red-rise0.mp4", 0.7)
        assert models.pictures == before
        assert later.catch_up().embedded == models.pictures - before > 0
        before = models.pictures
        at_once.split_shot("blue-rise0.mp4", 0.7)
        assert models.pictures > before
        assert at_once.catch_up().embedded == 0


def test_a_report_that_is_passed_tells_how_far_cancelled_work_got(opened, clips):
    report, progress = IndexReport(), Progress(lambda *_: report.added and progress.cancel())
    opened.remove(["rise0.mp4", "rise1.mp4", "rise2.mp4"])
    with pytest.raises(CancelledError):
        opened.index(clips, progress=progress, report=report)
    assert len(opened.videos()) - 13 == len(report.added) > 0
