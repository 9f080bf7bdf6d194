import shutil
import sqlite3
from contextlib import closing

import cv2
import numpy as np
import pytest
from footage import number_of
from older_formats import as_format

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import schema
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.search.saved import find_search
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.timeline import Span


def test_a_moved_library_opens_whole(library, tmp_path):
    before = library.catalogue()
    save_marks(library, {before.span(4): True, before.span(2): False})
    library.close()
    with StoredLibrary(shutil.move(library.folder, tmp_path / "elsewhere é?#")) as moved:
        assert np.array_equal(moved.catalogue().shots, before.shots)
        assert list(load_marks(moved).items()) == [(before.span(4), True), (before.span(2), False)]
        assert moved.keyframes(before.span(0), 1)[0].jpeg.startswith(b"\xff\xd8")


def test_marks_are_changed_all_or_not_at_all(library):
    span = library.catalogue().span(0)
    with pytest.raises(ShotseekError, match="no longer"):
        save_marks(library, {span: True, Span(999, 0, 1): True})
    assert load_marks(library) == {}
    for mark, expected in ((True, {span: True}), (False, {span: False}), (None, {})):
        save_marks(library, {span: mark})
        assert load_marks(library) == expected


def test_a_strip_shows_its_own_shot_in_order(library):
    strip = library.keyframes(library.catalogue().span(1), 5)
    numbers = [number_of(cv2.imdecode(np.frombuffer(each.jpeg, np.uint8), cv2.IMREAD_COLOR)) for each in strip]
    assert numbers == sorted(numbers)
    assert 30 <= numbers[0] < numbers[-1] < 55


def test_steps_stay_inside_their_shots(library):
    steps = StepRows.of(library.catalogue(), STREAMS["motion"]).in_shots[:3]  # cuts at 1.2 s and 2.2 s
    assert (steps.firsts.tolist(), steps.lengths.tolist()) == ([0, 12, 22], [11, 9, 13])


def test_a_newer_library_is_refused(library):
    with closing(sqlite3.connect(library.folder / "library.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(ShotseekError, match="newer Shotseek"):
        StoredLibrary(library.folder)


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(library, monkeypatch):
    monkeypatch.setitem(schema.MIGRATIONS, "next", "ALTER TABLE videos ADD note TEXT;\nSELECT * FROM nowhere;\n")
    with pytest.raises(ShotseekError, match="nowhere"):
        StoredLibrary(library.folder)
    monkeypatch.setitem(schema.MIGRATIONS, "next", "ALTER TABLE videos ADD note TEXT;\n")
    for _ in range(2):
        with StoredLibrary(library.folder) as migrated, migrated.database.reading() as connection:
            assert connection.execute("SELECT count(*) FROM videos WHERE note IS NULL").fetchone() == (16,)


@pytest.mark.parametrize(
    ("name", "message"), [("holiday.mp4", "holds other files"), ("library.sqlite", "not a database")]
)
def test_a_folder_of_other_things_is_left_alone(tmp_path, name, message):
    (tmp_path / name).write_bytes(b"precious" * 100)
    with pytest.raises(ShotseekError, match=message):
        StoredLibrary(tmp_path, create=True)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [(name, b"precious" * 100)]


def test_a_store_cut_short_is_named(library):
    library.catalogue().stores["motion-v1"].path.write_bytes(b"")
    with pytest.raises(ShotseekError, match="motion-v1 is missing or cut short"):
        StepRows.of(library.catalogue(), STREAMS["motion"])


def as_first_layout(library):
    """Returns its one mark."""
    span = library.catalogue().span(0)
    save_marks(library, {span: True})
    with library.database.writing() as connection:
        connection.execute("UPDATE searches SET name = NULL")
    as_format(library, 1)
    return span


def test_a_library_of_the_first_layout_is_migrated_with_its_marks(library):
    span = as_first_layout(library)
    with StoredLibrary(library.folder) as reopened:
        assert find_search(reopened, "Search 1").marks == {span: True}
        assert len(reopened.catalogue().shots) == 18


def test_an_older_library_that_is_read_only_opens_and_stays_as_it_is(library, monkeypatch):
    span, file = as_first_layout(library), library.folder / "library.sqlite"
    before = file.read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)  # file modes do not stop root
    with StoredLibrary(library.folder) as reopened:
        assert find_search(reopened, "Search 1").marks == {span: True}
        assert len(reopened.catalogue().shots) == 18
        with pytest.raises(ShotseekError, match="Cannot write"):
            save_marks(reopened, {span: False})
    assert file.read_bytes() == before
