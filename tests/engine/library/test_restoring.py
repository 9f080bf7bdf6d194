import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from footage import action, write_video
from older_formats import as_format

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.library import backups, schema
from shotseek.engine.library import library as opening
from shotseek.engine.library.backups import backups_of

PAGE = 4096


def work_in(folder):
    with Library(folder) as public:
        marks = {search.name: search.marks() for search in public.searches()}
        return public.shots(), marks, public.labels(), public.ratings(), [each.table() for each in public.bins()]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(library):
    """With work that is in a backup."""
    library.close()
    with Library(library.folder) as public:
        public.saved_search().mark(["rise1.mp4", "rise0.mp4"])
        public.label("sink0.mp4", "fall")
        public.create_bin("Reel", ["back1.mp4", "back0.mp4"])
    return library.folder


def work_on(folder, work):
    """As a program that is killed before its next backup."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening.StoredLibrary, "back_up_quietly", lambda *_: None)
        with Library(folder) as public:
            work(public)


def later_work(public):
    public.saved_search().unmark("rise1.mp4")
    public.rate("rise2.mp4", 5)
    public.label("sink1.mp4", "fall")


def overwrite(file, offset, size):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(b"\xa5" * size)


def spoil(file, name):
    with closing(sqlite3.connect(file)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", (name,)).fetchone()
    overwrite(file, (page - 1) * PAGE, PAGE)


def made_anew(file):
    file.unlink()
    with closing(sqlite3.connect(file)) as connection, connection:
        schema.migrate(connection)


def blanked(file):
    file.unlink()
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")


LOSSES = {
    "emptied": lambda file: file.write_bytes(b""),
    "missing": lambda file: file.unlink(),
    "overwritten": lambda file: overwrite(file, 0, file.stat().st_size),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[: 3 * PAGE]),
    "blank": blanked,
    "made anew by an earlier release": made_anew,
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_database_is_refused_untouched_and_then_restored(folder, shotseek, clips, loss):
    before = work_in(folder)
    LOSSES[loss](folder / "library.sqlite")
    files = contents(folder)
    for command in (["shots"], ["compact"], ["index", clips], ["check"]):
        status, _, messages = shotseek(command[0], folder, *command[1:])
        assert status == 2 and "is damaged" in messages and "check LIB --restore" in messages
    assert "the backup of 2" in messages and contents(folder) == files
    status, _, messages = shotseek("check", folder, "--restore")
    assert status == 0 and messages.endswith("The library is sound.\n") and "Rebuilt" not in messages
    assert work_in(folder) == before


def test_the_log_beside_an_emptied_database_is_kept(folder):
    (folder / "library.sqlite").write_bytes(b"")
    (folder / "library.sqlite-wal").write_bytes(b"recent work")
    Library.restore(folder)
    assert (folder / "backups" / "damaged-1" / "library.sqlite-wal").read_bytes() == b"recent work"


@pytest.mark.parametrize("part", ["header", "first page", "keyframes", "sqlite_autoindex_marks_1", "clips", "bins"])
def test_work_that_is_newer_than_the_backup_is_kept_where_it_can_be_read(folder, part):
    work_on(folder, later_work)
    before, file = work_in(folder), folder / "library.sqlite"
    overwrite(file, 0, {"header": 100, "first page": PAGE}[part]) if part in ("header", "first page") else spoil(
        file, part
    )
    damaged = file.read_bytes()
    assert "Restored" in Library.restore(folder).summary
    assert work_in(folder) == before
    assert (folder / "backups" / "damaged-1" / "library.sqlite").read_bytes() == damaged


def test_rows_on_both_sides_of_a_damaged_page_are_kept(folder):
    ranges = [f"a-reel.mp4@{start / 25}-{end / 25}" for start in range(45) for end in range(46, 60)]
    work_on(folder, lambda public: public.create_bin("Long").add(ranges, note="a note that fills the pages"))
    data = (file := folder / "library.sqlite").read_bytes()
    pages = [at for at in range(0, len(data), PAGE) if data[at] == 13 and b"fills the pages" in data[at : at + PAGE]]
    overwrite(file, page := pages[len(pages) // 2], PAGE)
    assert "clips" in Library.restore(folder).summary
    with Library(folder) as public:
        on_page = int.from_bytes(data[page + 3 : page + 5])
        assert (len(public.bin("Long")), len(public.bin("Reel"))) == (len(ranges) - on_page, 2)


def test_work_on_footage_that_the_backup_lacks_comes_back_with_it(folder, tmp_path):
    path = write_video(tmp_path / "new.mp4", action("rise", 5, 20))
    work_on(folder, lambda public: (public.index(path), public.label("new.mp4", "new"), public.bin("Reel").add(path)))
    before = work_in(folder)
    spoil(folder / "library.sqlite", "extents")
    assert f"come back:\n  {path}" in str(Library.restore(folder))
    with Library(folder) as public:
        public.index(path)
        assert not public.check().mended
    assert work_in(folder) == before


def test_a_damaged_backup_is_passed_over_and_with_none_it_says_so(folder, shotseek):
    before = work_in(folder)
    with Library(folder) as public:
        public.rate("rise0.mp4", 2)
    spoil(backups_of(folder)[0].path, "shots")
    (folder / "library.sqlite").unlink()
    Library.restore(folder)
    assert work_in(folder) == before
    shutil.rmtree(folder / "backups")
    spoil(folder / "library.sqlite", "ratings")
    assert "no backup" in Library.restore(folder).summary and work_in(folder) == before
    (folder / "library.sqlite").write_bytes(b"")
    files = contents(folder)
    assert "no sound backup" in shotseek("check", folder)[2]
    status, _, messages = shotseek("check", folder, "--restore")
    assert status == 2 and "index the footage into a new folder" in messages and contents(folder) == files


def test_a_sound_library_is_not_restored(folder):
    work_on(folder, later_work)
    before = work_in(folder)
    assert "nothing was restored" in Library.restore(folder).summary and work_in(folder) == before


def test_a_program_that_has_it_open_refuses_the_loss_and_follows_the_restoring(folder):
    with Library(folder) as public:
        shots = public.shots()
        (folder / "library.sqlite").unlink()
        with pytest.raises(ShotseekError, match="is missing"):
            public.rate("rise0.mp4", 1)
        Library.restore(folder)
        public.rate("rise0.mp4", 2)
        assert public.shots() == shots and [row["rating"] for row in work_in(folder)[3]] == [2]


def test_a_backup_from_after_a_compaction_fits_its_stores(folder):
    with Library(folder) as public:
        public.remove("rise4.mp4")
        public.compact()
        (folder / "library.sqlite").unlink()
    Library.restore(folder)
    with Library(folder) as public:
        assert str(public.check()) == "Checked 15 videos. The library is sound."


def test_backups_rotate_and_neither_opening_nor_reading_makes_one(folder, monkeypatch):
    made = backups_of(folder)
    work_in(folder)
    assert backups_of(folder) == made
    with Library(folder) as public:
        paths = [public.back_up() for _ in range(4)]
        assert [each.path for each in backups_of(folder)] == [paths[-1], *(each.path for each in made)]
        monkeypatch.setattr(backups, "_APART", timedelta(0))
        paths = [public.back_up() for _ in range(3)]
        assert [each.path for each in backups_of(folder)] == paths[::-1]
        monkeypatch.setattr(opening, "_QUICKLY_COPIED", 0)
        public.rate("rise0.mp4", 1)
    assert backups_of(folder)[0].path == paths[-1]


def test_putting_an_older_database_back_pushes_out_no_later_work(folder):
    older = (folder / "library.sqlite").read_bytes()
    for name in ("rise0.mp4", "rise1.mp4", "rise2.mp4"):
        with Library(folder) as public:
            public.label(name, "later")
    fullest = backups_of(folder)[0]
    (folder / "library.sqlite").write_bytes(older)
    for _ in range(3):
        with Library(folder) as public:
            public.check()
            public.back_up()
    assert fullest in backups_of(folder) and len(backups_of(folder)) == backups.KEPT


def test_a_backup_that_cannot_be_made_is_told(folder, caplog):
    shutil.rmtree(folder / "backups")
    (folder / "backups").touch()
    with Library(folder) as public:
        public.rate("rise0.mp4", 1)
    assert "No backup was made" in caplog.text


def test_a_damaged_database_pushes_out_no_backup(folder, caplog):
    spoil(folder / "library.sqlite", "sources")
    made = backups_of(folder)
    with Library(folder) as public:
        public.rate("rise0.mp4", 1)
    assert backups_of(folder) == made and "is damaged" in caplog.text


def test_a_migration_is_backed_up_first_and_that_copy_stays(library):
    as_format(library, 3)
    with Library(library.folder) as public:
        for _ in range(4):
            public.back_up()
    (kept,) = (each for each in backups_of(library.folder) if each.before_upgrade)
    with closing(sqlite3.connect(kept.path)) as connection:
        assert schema.version_of(connection) == 3
    for other in {*backups_of(library.folder)} - {kept}:
        other.path.unlink()
    (library.folder / "library.sqlite").unlink()
    Library.restore(library.folder)
    assert len(work_in(library.folder)[0]) == 18


def test_an_older_database_that_is_put_back_by_hand_deletes_no_later_store(folder):
    older = (folder / "library.sqlite").read_bytes()
    with Library(folder) as public:
        public.remove("rise4.mp4")
        public.compact()
    (folder / "library.sqlite").write_bytes(older)
    stores = contents(folder / "stores")
    with Library(folder) as public:
        public.remove("rise3.mp4")
    assert contents(folder / "stores") == stores
