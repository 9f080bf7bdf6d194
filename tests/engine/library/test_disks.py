"""Other systems and other disks, as far as they can be played here."""

import os
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest
from older_formats import as_format
from permissions import bound_by_permissions, make_read_only

from shotseek.engine.api import Library, ShotseekError
from shotseek.engine.library import database, disks
from shotseek.engine.library.stores import Store


def mount(monkeypatch, *mounts):
    listed = [SimpleNamespace(mountpoint=str(place), fstype=kind, opts=options) for place, kind, options in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)


def journal_of(public):
    with public._stored.database.reading() as connection:
        return connection.execute("PRAGMA journal_mode").fetchone()[0]


def test_sqlite_takes_the_address_of_a_windows_share(library):
    assert disks.sqlite_address(PureWindowsPath(r"\\nas\films\a #1")) == "file:////nas/films/a%20%231"
    assert disks.sqlite_address(PureWindowsPath(r"C:\films")) == "file:///C:/films"
    share = PureWindowsPath(f"/{library.folder}/library.sqlite")  # here, two slashes lead to the same file as one
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share.as_uri(), uri=True)
    with closing(sqlite3.connect(disks.sqlite_address(share), uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM videos").fetchone() == (16,)


def test_network_drives_are_told_from_others(monkeypatch):
    mount(monkeypatch, ("/", "ext4", ""), ("/n", "nfs4", ""), ("/n/usb", "vfat", ""), ("/s", "fuse.sshfs", ""))
    found = [disks.is_on_network(PurePosixPath(each)) for each in ("/n/a", "/s", "/n/usb/a", "/new")]
    assert found == [True, True, False, False]
    mount(monkeypatch, ("C:\\", "NTFS", "rw,fixed"), ("Z:\\", "NTFS", "rw,remote"))
    found = [disks.is_on_network(PureWindowsPath(each)) for each in (r"\\nas\a\b", r"Z:\a", r"C:\a", r"\\?\C:\a")]
    assert found == [True, True, False, False]


def test_on_a_network_drive_it_leaves_the_log_for_good_once_nobody_has_it_open(library, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        mount(patch, (tmp_path, "cifs", ""))
        patch.setattr(database, "_BUSY_SECONDS", 0.05)
        with pytest.raises(ShotseekError, match="network drive, and another program has it open"):
            Library(library.folder)
        library.close()
        with Library(library.folder) as one, Library(library.folder) as other:
            one.rate("rise0.mp4", 3)
            other.remove("rise1.mp4")
            one.compact()
            assert (journal_of(one), len(other.ratings()), other.check().mended) == ("delete", 1, [])
            assert not list(library.folder.glob("library.sqlite-*"))
        with Library(tmp_path / "new", create=True) as new:
            assert journal_of(new) == "delete"
    with Library(library.folder) as on_the_server, Library(tmp_path / "local", create=True) as local:
        assert (journal_of(on_the_server), journal_of(local)) == ("delete", "wal")


@pytest.mark.parametrize("older", [False, True])
def test_a_read_only_library_opens_where_access_calls_every_folder_writable(library, monkeypatch, shotseek, older):
    expected = shotseek("shots", library.folder)
    as_format(library, 3) if older else library.close()
    monkeypatch.setattr(os, "access", lambda *_: True)
    monkeypatch.setattr(disks, "_ACCESS_IS_TRUE", False)
    names = set(library.folder.iterdir())
    assert disks.can_write(library.folder) and set(library.folder.iterdir()) == names
    assert not bound_by_permissions(disks.can_write, make_read_only(library.folder))
    assert bound_by_permissions(shotseek, "shots", library.folder) == expected
    status, _, messages = bound_by_permissions(shotseek, "rate", library.folder, 3, "rise0.mp4")
    assert status == 2 and "Cannot write to the library" in messages


def test_macos_is_asked_to_empty_the_drives_cache(library, monkeypatch):
    def control(descriptor, command):
        asked.append((os.fstat(descriptor).st_ino, command))
        if len(asked) > 2:
            raise OSError("not supported")

    asked, synced, store = [], [], Store(library.folder, "new-v1", 0)
    monkeypatch.setattr(disks, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=control))
    monkeypatch.setattr(os, "fsync", synced.append)
    store.append([b"rows"])
    assert (asked, synced) == ([(store.path.parent.stat().st_ino, 51), (store.path.stat().st_ino, 51)], [])
    store.append([b"rows"])
    assert len(synced) == 1
    with library.database.reading() as connection:
        assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)


@contextmanager
def no_bytes_free(monkeypatch):
    """No file can grow."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with monkeypatch.context() as patch:
        patch.setattr(disks, "free_bytes", lambda _: 0)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_is_read_and_is_named_until_there_is_room(library, monkeypatch, killed):
    library.close()
    program = """import os, sqlite3, sys
(connection := sqlite3.connect(sys.argv[1], isolation_level=None)).execute("INSERT INTO ratings VALUES (1, 0, 9, 5)")
os._exit(0) if sys.argv[2] == "True" else connection.close()"""
    subprocess.run([sys.executable, "-c", program, library.folder / "library.sqlite", str(killed)], check=True)
    assert (library.folder / "library.sqlite-wal").exists() == killed
    with no_bytes_free(monkeypatch):
        public = Library(library.folder)
        assert (len(public.shots()), [row["rating"] for row in public.ratings()]) == (18, [5])
        for change in (lambda: public.rate("rise0.mp4", 2), public.compact, public.back_up):
            with pytest.raises(ShotseekError, match="the disk is full"):
                change()
    with public:
        public.rate("rise0.mp4", 2)
        assert len(public.ratings()) == 2


def test_an_older_library_with_no_room_to_upgrade_is_read_and_its_stores_are_left_alone(library, monkeypatch):
    def no_room(*_, **__):
        raise database.NoRoomError("The disk is full.")

    as_format(library, 3)
    monkeypatch.setattr(database, "make_backup", no_room)
    with Library(library.folder) as public:
        (later := library.folder / "stores" / "later-v1").write_bytes(b"from a program that found room")
        with pytest.raises(ShotseekError, match="Cannot write"):
            public.check()
        assert len(public.shots()) == 18 and later.exists()
