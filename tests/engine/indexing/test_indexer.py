import os
import shutil

import numpy as np
import pytest
from footage import action, numbered, write_video

from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.progress import Progress
from shotseek.engine.search.paper.observations import Observations


def test_unreadable_files_are_named_and_the_rest_go_on(empty_library, clips, tmp_path):
    folder = tmp_path / "mixed"
    (folder / "deep").mkdir(parents=True)
    odd_name = os.fsdecode(b"caf\xe9 <b>.MP4")
    shutil.copy(clips / "rise0.mp4", folder / "deep" / odd_name)
    (folder / "broken.mp4").write_bytes((clips / "rise0.mp4").read_bytes()[:999])
    (folder / "dangling.mov").symlink_to("nowhere")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.mkv")
    for passed_over in ("notes.txt", "._junk.mp4"):
        (folder / passed_over).write_text("not footage")

    report = index_footage(empty_library, [folder])
    assert {path.name: cause for path, cause in report.skipped.items()} == {
        "broken.mp4": "it is damaged, incomplete or not a video",
        "dangling.mov": "no such file or directory",
        "pipe.mkv": "it is not an ordinary file",
    }
    assert [video.path for video in empty_library.catalogue().videos.values()] == [folder / "deep" / odd_name]


def test_indexing_again_does_nothing(library, clips):
    before = library.catalogue()
    report = index_footage(library, [clips, clips / "rise0.mp4"])
    assert (len(report.unchanged), report.added) == (16, [])
    assert library.catalogue() is before


def test_one_worker_makes_the_same_library_as_several(library, empty_library, clips):
    index_footage(empty_library, [clips], workers=1)
    ours, theirs = empty_library.catalogue(), library.catalogue()
    assert [ours.shot(row).end for row in range(18)] == [theirs.shot(row).end for row in range(18)]
    for stream in ("motion", "colour"):
        steps = [
            Observations.of(each, stream).sequences(Observations.of(each, stream).shots) for each in (ours, theirs)
        ]
        assert np.array_equal(steps[0].powers, steps[1].powers)


@pytest.mark.parametrize(
    ("renames", "new_name"), [("a-x b-a x-b", "b"), ("b-c a-b", "b"), ("a-c b-a", "c")], ids=["swap", "up", "down"]
)
def test_marks_follow_the_content_when_files_take_each_others_names(empty_library, clips, tmp_path, renames, new_name):
    folder = tmp_path / "in"
    folder.mkdir()
    shutil.copy(clips / "rise0.mp4", folder / "a.mp4")
    shutil.copy(clips / "sink0.mp4", folder / "b.mp4")
    index_footage(empty_library, [folder], workers=1)
    marked = empty_library.catalogue().span(0)
    for old, _, new in renames.split():
        (folder / f"{old}.mp4").rename(folder / f"{new}.mp4")
    report = index_footage(empty_library, [folder])
    assert (len(report.relinked), report.added, report.missing) == (2, [], [])
    assert empty_library.catalogue().videos[marked.video_id].path.stem == new_name
    (folder / f"{new_name}.mp4").unlink()
    assert index_footage(empty_library, [folder]).missing == [folder / f"{new_name}.mp4"]


def test_a_renamed_file_keeps_its_marks_and_a_changed_one_is_indexed_again(empty_library, tmp_path):
    first = write_video(tmp_path / "first.mp4", action("rise", 0))
    index_footage(empty_library, [first])
    span = empty_library.catalogue().span(0)
    save_marks(empty_library, {span: True})

    second = first.rename(tmp_path / "second.mp4")
    assert index_footage(empty_library, [second]).relinked == [second]
    assert load_marks(empty_library) == {span: True}
    write_video(second, numbered(80, cuts=[40]))
    assert index_footage(empty_library, [second]).added == [second]
    catalogue = empty_library.catalogue()
    assert [(shot.video, shot.end) for shot in map(catalogue.shot, range(2))] == [(second, 1.6), (second, 3.2)]


@pytest.mark.long
def test_cancelling_keeps_what_was_finished_and_indexing_goes_on_from_there(empty_library, clips, own_workers):
    shares, files = [], sorted(clips.glob("*[01].mp4"))

    def listen(stage, share):
        shares.append(share if stage.startswith("Indexing") else 0)
        if len(empty_library.catalogue().videos) >= 3:
            progress.cancel()

    progress = Progress(listen)
    with pytest.raises(CancelledError):
        index_footage(empty_library, files, progress=progress)
    kept = len(empty_library.catalogue().videos)
    assert 3 <= kept < 6
    assert 0 < max(shares) <= 1
    assert not own_workers()
    report = index_footage(empty_library, files)
    assert (len(report.unchanged), len(report.added)) == (kept, 6 - kept)


def test_a_second_indexer_is_refused(empty_library, clips):
    with LibraryWriter(empty_library), pytest.raises(ShotseekError, match="Another Shotseek is changing"):
        index_footage(empty_library, [clips])
