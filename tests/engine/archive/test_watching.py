import os
import shutil

import pytest

from shotseek.engine.api import ShotseekError
from shotseek.engine.api.window.archive import watcher_of


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


def test_a_file_is_offered_once_it_is_whole_and_never_after_it_is_declined(archive, inbox, clips):
    archive.archive.watch(inbox, whole_files=True)
    watcher, reel, broken = watcher_of(archive, 0), inbox / "reel.mp4", inbox / "broken.mp4"
    data = (clips / "a-reel.mp4").read_bytes()
    reel.write_bytes(data[:1000])
    broken.write_bytes(b"not a video")
    (inbox / "notes.txt").write_text("not footage")
    assert watcher.look() == []
    reel.write_bytes(data)
    assert watcher.look() == [broken]
    assert watcher.look() == [broken, reel]

    report = archive.index(*watcher.look(), workers=1)
    assert (report.added, report.shots, list(report.skipped)) == ([reel], 1, [broken])
    assert watcher.look() == watcher.look() == []

    archive.remove(reel)
    os.utime(reel, (1, 1))
    broken.write_bytes(b"not a video yet")
    assert (watcher.look(), watcher.look()) == ([], [broken])
    broken.unlink()
    report = archive.index()
    assert (report.added, report.passed_over[reel]) == ([], "it was removed from the library")


def test_the_command_watches_and_lists_what_it_passed_over(archive, inbox, shoot, shotseek):
    for name in ("take.wav", "notes.PDF", "stray.srt", ".hidden", "Thumbs.db", "@eaDir/preview.jpg"):
        (inbox / name).parent.mkdir(exist_ok=True)
        (inbox / name).write_text("")
    status, _, said = shotseek("index", archive.folder, inbox, "--watch", "--sensitivity", "0.7")
    assert (status, said) == (0, f"Found no footage. 3 other files passed over.\nWatching {inbox}.\n")
    assert archive.archive.watched() == [{"folder": str(inbox), "whole_files": False, "sensitivity": 0.7}]

    shutil.copy(shoot / "Day 1" / "0042.mp4", inbox / "new.mp4")
    (inbox / "new.en.srt").write_text("1\n00:00:00,000 --> 00:00:00,300\nHello\n")
    status, listing, said = shotseek("index", archive.folder, "--list-passed", "--workers", "1")
    assert (status, said[:14]) == (0, "Indexed 1 file")
    assert [line.rpartition("/")[2] for line in listing.splitlines()[1:]] == ["notes.PDF", "stray.srt", "take.wav"]
    assert "sound only" in listing

    shutil.rmtree(inbox)
    assert archive.index().notes == [f"The watched folder {inbox} is out of reach."]
    assert (watcher_of(archive).look(), archive.archive.offline()) == ([], [inbox / "new.mp4"])
    assert shotseek("index", archive.folder, inbox, "--unwatch")[0] == 0
    assert shotseek("index", archive.folder)[::2] == (2, "shotseek: Name the files or folders to index.\n")


def test_what_cannot_be_watched_is_refused(archive, inbox):
    with pytest.raises(ShotseekError, match="no folder"):
        archive.archive.watch(inbox / "typo")
    with pytest.raises(ShotseekError, match="sensitivity"):
        archive.archive.watch(inbox, sensitivity=2)
    with pytest.raises(ShotseekError, match="is not watched"):
        archive.archive.unwatch(inbox)
