"""A stream that is added to the registry, and to nothing else, works throughout."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from footage import scenery, write_video
from rankings import rank
from toy_stream import LAMP, brightness

from shotseek.engine.api import Library
from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.checking import check_library
from shotseek.engine.indexing.editing import apply_edit, split
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span
from shotseek.engine.library.reader import read_stream
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.progress import Progress
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.registry import STREAMS, decoded_streams
from shotseek.engine.streams.stream import Rate

LIT_IN_TAKE = [(3, 5), (10, 12), (17, 19)]  # of 22 s
BY_KEYFRAME = replace(LAMP, rate=Rate.KEYFRAME, compute=lambda material: brightness(material.described))
BY_PIECE = replace(LAMP, rate=Rate.PIECE, compute=lambda material: brightness(material.piece.samples[:1]))
BY_LONG_STEP = replace(
    LAMP,
    rate=Rate.LONG_STEP,
    compute=lambda material: brightness(material.piece.samples[material.piece.first_step % 2 :: 2]),
)
every_rate = pytest.mark.parametrize(
    "lamp", [LAMP, BY_LONG_STEP, BY_KEYFRAME, BY_PIECE], ids=lambda each: each.rate.name, indirect=True
)


def filmed(path, seed, lit):
    """A lit and a dark clip of one seed differ in nothing else."""

    def pictures():
        for number, on in enumerate(lit):
            picture = np.roll(scenery(seed), number, axis=1)
            picture[:6, :6] = 255 * on
            yield picture

    return write_video(path, pictures(), rate=10)


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    """Footage, and a library of it from before the stream."""
    folder = tmp_path_factory.mktemp("lamp")
    for seed in range(3):
        for name, on in ("lit", True), ("dark", False):
            filmed(folder / "footage" / f"{name}{seed}.mp4", seed, [on] * 12)
    filmed(folder / "footage" / "take.mp4", 3, [any(a <= t / 10 < b for a, b in LIT_IN_TAKE) for t in range(220)])
    with StoredLibrary(folder / "library", create=True) as library:
        index_footage(library, [folder / "footage"], whole_files=True)
    return folder


@pytest.fixture
def library(before, tmp_path):
    with StoredLibrary(shutil.copytree(before / "library", tmp_path / "library")) as copy:
        yield copy


@pytest.fixture
def lamp(request, monkeypatch):
    monkeypatch.setitem(STREAMS, "lamp", getattr(request, "param", LAMP))
    return STREAMS["lamp"]


def backfilled(library):
    with Library(library.folder) as opened:
        return opened.catch_up()


def rows_of(library, stream, name):
    rows = read_stream(library.catalogue(), stream)
    return rows.stored(rows.required(span_array([find_span(library.catalogue(), name)])).numbers())


def stored(library):
    return {path.name: path.read_bytes() for path in (library.folder / "stores").iterdir()}


def search(library, *like, **settings):
    return rank(library, [find_span(library.catalogue(), name) for name in like], [], Settings(**settings))


def split_take(library):
    take = find_span(library.catalogue(), "take.mp4@0-22")
    at = library.catalogue().videos[take.video_id].track.ticks(10.3)
    return apply_edit(library, split(library.catalogue(), take.video_id, at), Progress())


@every_rate
def test_it_is_backfilled_alone_and_indexed_with_new_footage(library, lamp, monkeypatch, tmp_path):
    old, shots = stored(library), library.catalogue().shots
    with monkeypatch.context() as patch:
        for stream in decoded_streams()[:-1]:
            patch.setitem(STREAMS, stream.name, replace(stream, compute=lambda _: 1 / 0))
        report = backfilled(library)
    assert list(report.backfilled.values()) == [["lamp"]] * 7 and not report.added and not report.problems()
    now = stored(library)
    assert now.pop("lamp-v1") and now == old and np.array_equal(library.catalogue().shots, shots)
    assert rows_of(library, lamp, "lit1.mp4").min() > 3 and rows_of(library, lamp, "dark1.mp4").max() < 1

    report = index_footage(library, [filmed(tmp_path / "new.mp4", 9, [True] * 12)])
    assert not report.backfilled and rows_of(library, lamp, "new.mp4").min() > 3


@every_rate
def test_it_is_carried_through_an_edit_and_rebuilt_by_check(library, lamp):
    backfilled(library)
    split_take(library)
    edited = [rows_of(library, lamp, f"take.mp4@{time}") for time in (1, 11)]
    old, path = stored(library), library.folder / "stores" / "lamp-v1"
    path.write_bytes(bytes(255 - byte for byte in old.pop(path.name)))
    report = check_library(library, Progress())
    assert len(report.mended) == 7 and all(line.endswith(": lamp.") for line in report.mended) and not report.remaining
    assert old.items() < stored(library).items()
    for time, rows in zip((1, 11), edited, strict=True):
        assert np.array_equal(rows_of(library, lamp, f"take.mp4@{time}"), rows)
    assert edited[1][0] > 3 or lamp is BY_KEYFRAME  # the new shot opens on the lit lamp
    assert not check_library(library, Progress()).mended


def test_indexing_rebuilds_a_store_that_is_gone(library, before):
    old = rows_of(library, STREAMS["camera"], "take.mp4").copy()
    (library.folder / "stores" / "camera-v1").unlink()
    with Library(library.folder) as opened:
        report = opened.index(before / "footage")
    assert list(report.backfilled.values()) == [["camera"]] * 7 and not report.problems()
    assert np.array_equal(rows_of(library, STREAMS["camera"], "take.mp4"), old)


def test_it_ranks_shots_and_moments(library, lamp):
    def after_the_example(ranking):
        return {hit.shot.video.stem for hit in ranking[:3]} - {"lit0"}

    backfilled(library)
    assert "dark0" in after_the_example(search(library, "lit0.mp4", moments=False, weights={"lamp": 0}))
    for settings in (
        {"weights": {"lamp": 0.9}},
        {"stream": "lamp", "candidates": 1},
        {"stream": "lamp", "method": "rbf"},
    ):
        assert after_the_example(search(library, "lit0.mp4", moments=False, **settings)) == {"lit1", "lit2"}
    assert search(library, "lit0.mp4", "lit1.mp4", "lit2.mp4", moments=False).choices.weights["lamp"] > 0.1

    moments = [hit.shot for hit in search(library, "take.mp4@3-5", stream="lamp") if hit.shot.video.stem == "take"]
    np.testing.assert_allclose(sorted((shot.start, shot.end) for shot in moments[:3]), LIT_IN_TAKE, atol=0.5)


def test_until_it_is_backfilled_a_library_is_searched_and_edited_without_it(library, lamp, before):
    split_take(library)
    assert search(library, "lit0.mp4").choices.weights["lamp"] == 0
    assert search(library, "take.mp4@3-5").has_moments
    with pytest.raises(ShotseekError, match="Lamp cannot count until `shotseek check`"):
        search(library, "lit0.mp4", weights={"lamp": 0.5})
    with Library(library.folder, auto_catch_up=False) as opened:
        assert not opened.index(before / "footage").backfilled
    with Library(library.folder) as opened:
        assert opened.index().summary() == "Added missing features to 7 videos."
    assert len(rows_of(library, lamp, "take.mp4@11")) == 116 and rows_of(library, lamp, "take.mp4@11")[:17].min() > 3


def test_a_wrong_number_of_rows_is_refused(library, monkeypatch):
    monkeypatch.setitem(STREAMS, "lamp", replace(LAMP, compute=lambda _: np.zeros((1, 1))))
    report = backfilled(library)
    assert len(report.skipped) == 7 and "the lamp stream gave an array of (1, 1)" in report.problems()[0]
    assert "lamp-v1" not in stored(library)


def test_a_video_whose_new_rows_would_not_line_up_is_analysed_whole(library, lamp):
    """As if an older decoder had got one frame less out of it."""
    span = find_span(library.catalogue(), "lit0.mp4")
    with LibraryWriter(library) as writer, writer.changing() as connection:
        values = span.end * 11 // 12, span.video_id
        connection.execute("UPDATE videos SET duration = ? WHERE id = ?", values)
        connection.execute("UPDATE shots SET end = ? WHERE video_id = ?", values)
    report = backfilled(library)
    assert [path.name for path in report.added] == ["lit0.mp4"] and len(report.backfilled) == 6
    assert find_span(library.catalogue(), "lit0.mp4") == span
