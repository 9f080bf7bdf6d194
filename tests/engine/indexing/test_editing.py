import shutil

import cv2
import numpy as np
import pytest
from footage import pan, portrait, write_video

from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.indexing import editing
from shotseek.engine.indexing.checking import check_library
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.editing import apply_edit, merge, move, split
from shotseek.engine.indexing.indexer import import_cuts, index_footage
from shotseek.engine.library import writer
from shotseek.engine.library.actors import Actors
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.labels import load_labels, save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.reader import read_stream
from shotseek.engine.library.records import SourceFile
from shotseek.engine.library.stores import KEYFRAMES
from shotseek.engine.library.timed_rows import keyframe_blocks
from shotseek.engine.progress import Progress
from shotseek.engine.streams import sound
from shotseek.engine.streams.actors import described as actors
from shotseek.engine.streams.registry import decoded_streams
from shotseek.engine.timeline import Span

FRAME = 512  # ticks, in the reel: video 1, with shots of frames 0-29, 30-54 and 55-89


def frames(first, end):
    return Span(1, first * FRAME, end * FRAME)


def edited(library, plan, *at):
    return apply_edit(library, plan(library.catalogue(), 1, *(each * FRAME for each in at)), Progress())


def arrays(catalogue):
    pieces, described = Pieces.of(catalogue), keyframe_blocks(catalogue)
    videos = span_array([Span(video.id, 0, video.track.duration) for video in catalogue.videos.values()])

    optional = actors.STREAM, sound.STREAM  # a video may have nobody in it, and no sound
    readers = [read_stream(catalogue, stream) for stream in decoded_streams() if stream not in optional]
    cast, heard, ids = Actors.of(catalogue), read_stream(catalogue, sound.STREAM), videos["video_id"]
    found = {rows.stream.name: rows.stored(rows.required(videos).numbers()) for rows in readers} | {
        "sound": heard.stored(heard.in_videos(ids).numbers()),
        "actors": cast.table,
        "boxes": cast.trail(np.arange(len(cast.table))).boxes,
        "close-ups": cast.vectors[cast.rows[cast.close]],
        "pieces": pieces.spans(np.arange(len(pieces.rows))),
        "bounds": pieces.bounds,
        "vectors": pieces.vectors[pieces.rows],
        "codes": pieces.codes[pieces.rows],
        "times": described.times,
    }
    return {name: values.tobytes() for name, values in found.items()}


def features(library):
    catalogue = library.catalogue()
    with library.database.reading() as connection:
        query = """SELECT time, face, extents.offset + keyframes.offset, keyframes.size
                   FROM keyframes JOIN extents USING (video_id) WHERE store = ? ORDER BY video_id, time"""
        rows = connection.execute(query, (KEYFRAMES,)).fetchall()
    keyframes = [(time, face, catalogue.mapped(KEYFRAMES)[at:][:size].tobytes()) for time, face, at, size in rows]
    return arrays(catalogue) | {"keyframes": keyframes, "shots": catalogue.shots[["start", "end", "face"]].tolist()}


def differing(ours, theirs):
    """An AAC decoder makes up some noise, and after a seek it makes up other noise."""
    heard = (np.frombuffer(each["sound"], "<f2") for each in (ours, theirs))
    np.testing.assert_allclose(*heard, atol=0.4)
    return [name for name in ours.keys() - {"sound"} if ours[name] != theirs[name]]


def assert_as_if_indexed(library):
    """The first video is indexed again, with the cuts that it has."""
    ours, catalogue = features(library), library.catalogue()
    video = catalogue.videos[min(catalogue.videos)]
    assert import_cuts(library, {video: list(Cutting.kept(catalogue, video).cuts)}, Progress()).added
    assert not differing(ours, features(library))


def state(library):
    catalogue = library.catalogue()
    with library.database.reading() as connection:
        marks = connection.execute("SELECT * FROM marks ORDER BY search_id, rowid").fetchall()
    return catalogue.shots.tolist(), catalogue.videos, marks, load_labels(library)


def test_features_follow_and_an_older_catalogue_is_undisturbed(library):
    older, before = library.catalogue(), arrays(library.catalogue())
    older._derived.clear()
    edited(library, split, 71)
    assert library.catalogue().shots["id"][:2].tolist() == older.shots["id"][:2].tolist()
    edited(library, move, 30, 33)
    edited(library, merge, 55)
    assert not library.catalogue().extends(older)
    assert not differing(before, arrays(older))
    report = check_library(library, Progress())
    assert not report.mended + report.remaining
    assert_as_if_indexed(library)


def test_work_follows_and_undo_and_redo_are_exact_without_growing_the_library(library):
    ranged = frames(5, 20)
    save_marks(library, {frames(30, 55): False, ranged: True, frames(0, 30): True, frames(55, 90): False})
    save_labels(library, {frames(0, 30): frozenset({"sky"}), frames(30, 55): frozenset({"sea"})})
    with library.database.writing() as connection:
        connection.execute("INSERT INTO searches (id, name, settings) VALUES (2, 'other', '{}')")
        connection.execute("INSERT INTO marks VALUES (2, 1, 0, ?, 0, '[]')", (30 * FRAME,))
    history, undos = [(state(library), features(library))], []
    for edit in [(split, 12), (move, 30, 27), (merge, 55), (merge, 27)]:
        undos.append(edited(library, *edit))
        history.append((state(library), features(library)))

    marks = [(frames(27, 90), False), (ranged, True), (frames(0, 12), True), (frames(12, 27), True)]
    assert list(load_marks(library).items()) == marks
    assert [row[2:5] for row in state(library)[2] if row[0] == 2] == [(0, 12 * FRAME, 0), (12 * FRAME, 90 * FRAME, 0)]
    assert load_labels(library) == {frames(0, 12): {"sky"}, frames(12, 90): {"sky", "sea"}}
    assert [bool(undo.notice) for undo in undos] == [False, False, False, True]

    sizes, redos = library.catalogue().stores, []
    for undo, earlier in zip(undos[::-1], history[-2::-1], strict=True):
        redos.append(apply_edit(library, undo, Progress()))
        assert (state(library), features(library)) == earlier
    for redo, later in zip(redos[::-1], history[1:], strict=True):
        assert apply_edit(library, redo, Progress()).after == redo.before
        assert (state(library), features(library)) == later
    assert library.catalogue().stores == sizes


def test_undo_keeps_what_was_done_since(library):
    save_marks(library, {frames(0, 30): True})
    before, undo = features(library), edited(library, split, 12)
    save_marks(library, {frames(12, 30): False})
    apply_edit(library, edited(library, split, 40), Progress())
    other = edited(library, split, 70)
    assert apply_edit(library, undo, Progress()).notice
    assert load_marks(library) == {frames(0, 12): True, frames(12, 30): False}
    with pytest.raises(ShotseekError, match="have changed since"):
        apply_edit(library, undo, Progress())
    apply_edit(library, other, Progress())
    assert not differing(before, features(library))


@pytest.mark.parametrize(
    ("plan", "at", "reason"),
    [
        (split, [30 * FRAME], "already begins"),
        (split, [90 * FRAME], "outside the video"),
        (split, [29 * FRAME], "too short"),
        (split, [89 * FRAME], "too short"),
        (split, [10 * FRAME + 9], "No frame begins"),
        (merge, [0], "first shot"),
        (merge, [90 * FRAME], "last shot"),
        (merge, [31 * FRAME], "No shot begins"),
        (move, [30 * FRAME, 30 * FRAME], "already at"),
        (move, [30 * FRAME, 55 * FRAME], "stay inside"),
        (move, [30 * FRAME, 54 * FRAME], "too short"),
    ],
)
def test_an_impossible_edit_is_refused_with_its_reason(library, plan, at, reason):
    catalogue = library.catalogue()
    with pytest.raises(ShotseekError, match=reason):
        apply_edit(library, plan(catalogue, 1, *at), Progress())
    assert library.catalogue() is catalogue


def test_an_edit_that_stops_just_before_its_commit_changes_nothing(library, monkeypatch):
    def stop(*_):
        raise CancelledError

    before = state(library), features(library)
    with monkeypatch.context() as patch, pytest.raises(CancelledError):
        patch.setattr(editing, "follow_edit", stop)
        edited(library, split, 12)
    with StoredLibrary(library.folder) as reopened:
        assert (state(reopened), features(reopened)) == before
    edited(library, split, 40)
    assert not check_library(library, Progress()).mended


@pytest.mark.parametrize("store", ["patches-v1", "blocks-v1"])
def test_check_mends_damage_to_an_edit_and_keeps_its_boundaries(library, store):
    edited(library, split, 12)
    before, path = (state(library), features(library)), library.catalogue().stores[store].path
    with path.open("r+b") as file:
        file.seek(-8, 2)
        file.write(b"spoiled!")
    with StoredLibrary(library.folder) as reopened:
        assert len(check_library(reopened, Progress()).mended) == 1
        assert (state(reopened), features(reopened)) == before


def test_edits_outlive_a_rename_and_a_new_vocabulary_and_need_the_file(library, tmp_path):
    writer.remove_videos(library, list(library.catalogue().videos)[1:])
    video, reel = library.catalogue().videos[1], tmp_path / "reel.mp4"
    with writer.LibraryWriter(library) as changing:
        changing.relink({video: SourceFile.of(shutil.copy(video.path, reel))}, [])
    undo = edited(library, merge, 30)
    moved = reel.rename(tmp_path / "renamed.mp4")
    with pytest.raises(ShotseekError, match="Is its drive connected"):
        edited(library, split, 12)
    undo = apply_edit(library, apply_edit(library, undo, Progress()), Progress())
    shots = library.catalogue().shots.tolist()
    assert index_footage(library, [moved], sensitivity=0.9).relinked == [moved]
    with library.database.writing() as connection:
        connection.execute("UPDATE vocabularies SET files = 0")
        connection.execute("UPDATE state SET revision = revision + 1")
    assert index_footage(library, [moved]).relearned
    assert library.catalogue().shots.tolist() == shots
    apply_edit(library, undo, Progress())
    assert_as_if_indexed(library)


def test_in_a_long_take_only_the_pieces_near_the_edit_are_analysed(library, tmp_path):
    """Its segments meet at 30 s, and a frame is held from 16 s to 24 s, across the edge of a piece."""
    times = [*range(0, 16_001, 2000), *range(24_000, 61_000, 1500)]
    pictures = [cv2.resize(picture, (48, 32)) for picture in pan(1, len(times), (3, 1))]
    writer.remove_videos(library, list(library.catalogue().videos))
    index_footage(library, [write_video(tmp_path / "take.mkv", pictures, times=times, g="8")], whole_files=True)
    (video_id,) = library.catalogue().videos
    undo = apply_edit(library, split(library.catalogue(), video_id, 30_000), Progress())
    assert undo.undoing.layout.span.start == 10_000
    assert_as_if_indexed(library)


def test_a_capture_whose_clock_restarts_is_edited_at_the_right_frames(library, tmp_path):
    parts = [write_video(tmp_path / f"{seed}.ts", pan(seed, 8, (3, 1)), rate=5).read_bytes() for seed in (1, 2)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    writer.remove_videos(library, list(library.catalogue().videos))
    index_footage(library, [tmp_path / "joined.ts"], whole_files=True)
    (video,) = library.catalogue().videos.values()
    for seconds in (1, 2, 2.6):
        apply_edit(library, split(library.catalogue(), video.id, video.track.ticks(seconds)), Progress())
    assert_as_if_indexed(library)


def test_a_face_stays_with_the_half_that_shows_it(library, tmp_path):
    pictures = [portrait()] * 5 + [np.full_like(portrait(), 70)] * 3
    index_footage(library, [write_video(tmp_path / "face.mp4", pictures, rate=10)], whole_files=True)
    video = library.catalogue().videos[max(library.catalogue().videos)]
    apply_edit(library, split(library.catalogue(), video.id, video.track.ticks(0.5)), Progress())
    assert library.catalogue().shots["face"][library.catalogue().rows_of(video.id)].tolist() == [True, False]


def test_the_command_takes_times_as_people_write_them(library, shotseek):
    for flags in (["--split", "a-reel.mp4@0.5"], ["--merge", "a-reel.mp4@2.1"], ["--move", "a-reel.mp4@1.2", "0:01.0"]):
        status, output, _ = shotseek("edit", library.folder, *flags)
        assert status == 0 and "a-reel.mp4" in output
    assert [library.catalogue().span(row) for row in range(3)] == [frames(0, 12), frames(12, 25), frames(25, 90)]
    assert shotseek("edit", library.folder, "--move", "a-reel @ 1 s", "1,2s")[0] == 0
    assert library.catalogue().span(2) == frames(30, 90)
    mistakes = {"a-reel.mp4": "FILE@SECONDS", "a-reel.mp4@x": "not a time", "a-reel.mp4@9": "past the end"}
    for name, reason in (mistakes | {"a-reel.mp4@2.2": "no boundary near"}).items():
        status, _, message = shotseek("edit", library.folder, "--merge", name)
        assert status == 2 and reason in message
