"""A very large library's index, on a small one for which the limits are lowered."""

import shutil

import numpy as np
import pytest
from synthetic import kind_of, write_library

from shotseek.engine.api import Library, Settings
from shotseek.engine.library import sketches
from shotseek.engine.search.auto import narrowing

SHOTS, CANDIDATES = 6000, 8
WANTED = np.flatnonzero(kind_of(np.arange(SHOTS)) == 7)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    write_library(folder := tmp_path_factory.mktemp("large") / "library", SHOTS, counts=[1900, 1900, 1900, 300])
    return folder


@pytest.fixture
def large(written, tmp_path, monkeypatch):
    monkeypatch.setattr(sketches, "LEAST_PIECES", SHOTS // 2)
    monkeypatch.setattr(sketches, "LONGEST_TAIL", 100)
    monkeypatch.setattr(sketches, "_TRAINING_ROWS", 1000)
    with Library(shutil.copytree(written, tmp_path / "library")) as library:
        yield library


def search(library, where=(), **options):
    shots = library._stored.catalogue()
    return library.search(
        like=[shots.span(row) for row in WANTED[:3]], settings=Settings(candidates=CANDIDATES, where=where), **options
    )


def best(ranking):
    return [(hit.shot.id, round(hit.score, 4)) for hit in ranking[:CANDIDATES]]


def files(library):
    return list(library.folder.glob("sketch-*"))


def test_it_is_made_by_catching_up_gives_the_exact_best_and_can_be_deleted_or_damaged(large):
    exact = search(large)
    assert len(exact) == SHOTS and not exact.notice
    large.catch_up()
    narrowed, (file,) = search(large), files(large)
    assert best(narrowed) == best(exact)
    assert len(narrowed) < SHOTS / 10 and f"likeliest {len(narrowed)} shots" in narrowed.notice

    file.write_bytes(file.read_bytes()[:-9])
    with Library(large.folder) as reopened:
        assert len(search(reopened)) == SHOTS
        reopened.catch_up()
        assert len(search(reopened)) == len(narrowed)
        file.unlink()
        assert len(search(reopened)) == SHOTS


def test_it_honours_filters_and_removals_and_lists_every_mark(large, monkeypatch):
    monkeypatch.setattr(narrowing, "_MOST", 0.5)
    far, where = search(large)[-1], "name~reel-00000000"
    exact = search(large, where=[where])
    large.catch_up()
    filtered = search(large, where=[where])
    assert best(filtered) == best(exact) and len(filtered) < len(exact)
    assert {hit.shot.video.name for hit in filtered} == {"reel-00000000.mp4"}
    assert [hit.shot.id for hit in search(large, unlike=[far]) if hit.mark == "unwanted"] == [far.shot.id]

    large.remove([large.videos()[1]["video"]])
    narrowed = search(large)
    files(large)[0].unlink()
    assert best(narrowed) == best(search(large)) and len(narrowed) < SHOTS / 10


def test_newer_rows_are_searched_before_they_are_taken_in_and_a_compaction_starts_it_anew(large, monkeypatch):
    exact, stores = search(large), sketches.scanned_stores(catalogue := large._stored.catalogue())
    earlier = [sketches.Scanned(each.share, each.store, each.values[:5700], each.seen, each.used) for each in stores]
    with monkeypatch.context() as before:
        before.setattr(sketches, "scanned_stores", lambda _: earlier)
        large.catch_up()
    with_tail = search(large)
    assert best(with_tail) == best(exact) and set(range(5700, SHOTS)) <= set(with_tail.rows)
    large.catch_up()
    assert len(sketches.sketch_of(catalogue, stores[0])) == SHOTS and len(files(large)) == 1
    assert best(search(large)) == best(exact) and len(search(large)) < 300

    (old,) = files(large)
    large.remove([large.videos()[1]["video"]])
    large.compact()
    (new,), narrowed = files(large), search(large)
    new.unlink()
    assert new != old and best(narrowed) == best(search(large)) and len(narrowed) < 300


def test_a_stream_that_it_blurs_and_an_evaluation_are_scanned_exactly(large):
    spans = [large._stored.catalogue().span(row) for row in WANTED]
    others = [large._stored.catalogue().span(row) for row in range(50, SHOTS, 900)]
    query, settings = large.query([*spans, *others]), Settings(candidates=CANDIDATES)

    def evaluated():
        return [{**row, "seconds": 0} for row in large.evaluate(query, settings, folds=2).methods]

    exact = evaluated()
    large.catch_up()
    assert len(search(large)) < SHOTS / 10
    assert evaluated() == exact
    assert len(large.search(spans[:3], settings=Settings(candidates=CANDIDATES, stream="camera"))) == SHOTS
