import shutil

import cv2
import numpy as np
import pytest
from footage import scenery
from rankings import rank

from shotseek.engine.errors import CancelledError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library import shot_cache
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.library.names import find_span
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.progress import Progress
from shotseek.engine.search.settings import Settings


@pytest.fixture
def one_clip(empty_library, clips, tmp_path):
    """A library of the reel alone, with a mark."""
    index_footage(empty_library, [shutil.copy(clips / "a-reel.mp4", tmp_path)])
    save_marks(empty_library, {empty_library.catalogue().span(1): True})
    return empty_library


def ranked_rows(library):
    return rank(library, list(load_marks(library)), [], Settings()).rows.tolist()


def test_growing_learns_again_with_progress_and_the_old_vocabulary_serves_meanwhile(one_clip, library, clips):
    before, marks, first_ranking = one_clip.catalogue(), load_marks(one_clip), ranked_rows(one_clip)
    others, stages = sorted(clips.glob("*[0-9].mp4")), set()

    def stop_while_updating(stage, share):
        stages.add(stage.split()[0])
        if stage.startswith("Updating"):
            raise CancelledError

    with pytest.raises(CancelledError):
        index_footage(one_clip, others, progress=Progress(stop_while_updating))
    assert {"Sampling", "Learning", "Updating"} <= stages
    assert one_clip.catalogue().vocabulary == before.vocabulary
    assert ranked_rows(one_clip) == first_ranking

    stages.clear()
    assert index_footage(one_clip, others, progress=Progress(lambda stage, _: stages.add(stage.split()[0]))).relearned
    after = one_clip.catalogue()
    assert "Sampling" not in stages
    assert load_marks(one_clip) == marks
    assert [after.shot(row) for row in after.rows_of(1)] == [before.shot(row) for row in range(3)]
    assert not list(one_clip.folder.glob(f"stores/*-v*-{before.vocabulary.id}"))
    for name in ("a-reel.mp4@1.5", "rise0.mp4"):  # as if it had been indexed all at once
        grown, direct = (Pieces.of(each) for each in (after, library.catalogue()))
        vectors = [each.vectors[each.rows[each.under(find_span(each.catalogue, name))]] for each in (grown, direct)]
        assert np.array_equal(*vectors)


def test_a_little_more_footage_keeps_the_vocabulary(one_clip, clips):
    before = one_clip.catalogue().vocabulary
    assert not index_footage(one_clip, [clips / "rise0.mp4"]).relearned
    assert one_clip.catalogue().vocabulary == before


def test_learning_waits_for_a_video_that_is_away(one_clip, clips, tmp_path):
    (tmp_path / "a-reel.mp4").rename(tmp_path / "away")
    report = index_footage(one_clip, sorted(clips.glob("rise*")))
    assert "waits until" in report.notes[0]
    assert len(ranked_rows(one_clip)) == 8
    (tmp_path / "away").rename(tmp_path / "a-reel.mp4")
    assert index_footage(one_clip, [tmp_path / "a-reel.mp4"]).relearned


def test_a_first_import_with_nothing_readable_is_reported(empty_library, tmp_path):
    (tmp_path / "bad.mp4").write_text("no")
    assert list(index_footage(empty_library, [tmp_path / "bad.mp4"]).skipped) == [tmp_path / "bad.mp4"]


def test_the_copy_of_the_shot_table_follows_the_library_and_may_be_damaged(one_clip, clips, monkeypatch):
    monkeypatch.setattr(shot_cache, "LEAST_SHOTS", 1)
    for name, count in (("rise0.mp4", 4), ("rise1.mp4", 5)):
        index_footage(one_clip, [clips / name])
        (copy,) = one_clip.folder.glob("shots-*")
        assert len(np.load(copy)) == count
    expected = np.array(one_clip.catalogue().shots)
    for _ in range(2):
        with StoredLibrary(one_clip.folder) as reopened:
            assert np.array_equal(reopened.catalogue().shots, expected)
        copy.unlink()
        copy.write_bytes(b"damaged")


def test_a_few_unmarked_videos_that_are_gone_do_not_hold_up_learning(one_clip, clips, tmp_path):
    save_marks(one_clip, dict.fromkeys(load_marks(one_clip)))
    (tmp_path / "a-reel.mp4").unlink()
    report = index_footage(one_clip, sorted(clips.glob("*[0-9].mp4")))
    assert report.relearned and "ranks last" in report.notes[0]
    catalogue = one_clip.catalogue()
    ranked = rank(one_clip, [find_span(catalogue, "rise0.mp4")], [], Settings())
    assert sorted(ranked.rows[-3:]) == list(catalogue.rows_of(1))


def test_stills_and_unreadable_files_do_not_count_as_footage_to_learn_from(empty_library, clips, tmp_path):
    for number in range(6):
        cv2.imwrite(str(tmp_path / f"{number}.png"), scenery(number))
    index_footage(empty_library, tmp_path.glob("*.png"))
    assert index_footage(empty_library, [clips / "rise0.mp4"]).relearned
    (tmp_path / "junk.mp4").write_bytes(bytes(1_000_000))
    report = index_footage(empty_library, [tmp_path / "junk.mp4"])
    assert (report.relearned, list(report.skipped)) == (False, [tmp_path / "junk.mp4"])
