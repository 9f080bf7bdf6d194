"""Copies of a library's database: a few that rotate, and one from before its last upgrade."""

import re
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import schema
from shotseek.engine.library.disks import flush, flush_folder, sqlite_address
from shotseek.engine.progress import Progress

with deferred_imports():
    from filelock import FileLock

FOLDER = "backups"
KEPT = 3
_APART = timedelta(hours=1)  # or a few quick commands would push out all the older ones
_PAGES_A_STEP = 4096
_WORK = "marks", "labels", "absences", "clips", "ratings"  # tables
_CLOCK = "%Y%m%dT%H%M%S%z"
_UPGRADE = "-before-upgrade"
_NAME = re.compile(rf"(\d+)-(\d{{8}}T\d{{6}}Z)({_UPGRADE})?\.sqlite")


class DamagedLibraryError(ShotseekError):
    """Its database is. A front may offer to restore it."""

    def __init__(self, folder: Path, fault: str) -> None:
        super().__init__(folder, fault)
        self.folder, self.fault = folder, fault

    def __str__(self) -> str:
        return (
            f"{self.finding} Restore it from a copy: `shotseek check LIB --restore` takes the library's newest "
            "sound backup, and all that can still be read."
        )

    @property
    def finding(self) -> str:
        return f"The database of {self.folder} is damaged ({self.fault}). Nothing was changed."


@dataclass(frozen=True, order=True)
class Backup:
    number: int  # gives the order, since a clock can be put back
    made: datetime
    before_upgrade: bool
    path: Path

    def __str__(self) -> str:
        return f"the backup of {self.made.astimezone():%Y-%m-%d %H:%M}"

    def work(self) -> int:
        """How many rows of a person's own it has."""
        count = 0
        with suppress(sqlite3.DatabaseError), closing(_opened(self.path)) as connection:
            for table in _WORK:
                count += connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
        return count

    def is_sound(self) -> bool:
        with suppress(sqlite3.DatabaseError, ShotseekError), closing(_opened(self.path)) as connection:
            schema.needs_migration(connection)  # refuses another program's, or a newer release's
            return schema.version_of(connection) > 0 and not fault_in(connection)
        return False


def backups_of(library: Path) -> list[Backup]:
    """The newest first."""
    found = []
    for path in (library / FOLDER).glob("*.sqlite"):
        if name := _NAME.fullmatch(path.name):
            with suppress(ValueError):
                found.append(Backup(int(name[1]), datetime.strptime(name[2], _CLOCK), bool(name[3]), path))
    return sorted(found, reverse=True)


def newest_sound(library: Path) -> Backup | None:
    return next(filter(Backup.is_sound, backups_of(library)), None)


def fault_in(connection: sqlite3.Connection, check: str = "integrity_check") -> str:
    """The first one, if there is any."""
    if (fault := connection.execute(f"PRAGMA {check}(1)").fetchone()[0]) != "ok":
        return fault.splitlines()[-1]
    orphan = connection.execute("PRAGMA foreign_key_check").fetchone()
    return f"a row of {orphan[0]} has lost its row of {orphan[2]}" if orphan else ""


def copy_database(source: sqlite3.Connection, path: Path, progress: Progress) -> None:
    """Inside a reading transaction, or each change that others make would start it again."""
    source.execute("SELECT 1 FROM sqlite_schema").fetchall()
    with closing(sqlite3.connect(path)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        copy.execute("PRAGMA synchronous = OFF")
        source.backup(
            copy,
            pages=_PAGES_A_STEP,
            progress=lambda _, left, pages: progress.report("Copying the database", 1 - left / pages),
        )
    with path.open("r+b") as file:
        flush(file.fileno())


def make_backup(library: Path, source: sqlite3.Connection, progress: Progress, *, upgrading: bool = False) -> Backup:
    """A copy that is not sound is not kept, so that it pushes out none that is."""
    (folder := library / FOLDER).mkdir(exist_ok=True)
    with FileLock(folder / "backup.lock"):
        draft, older = folder / "unfinished", backups_of(library)
        try:
            draft.unlink(missing_ok=True)
            copy_database(source, draft, progress)
            with closing(_opened(draft)) as copy:
                if fault := fault_in(copy, "quick_check"):
                    raise DamagedLibraryError(library, fault)
            number, now = older[0].number + 1 if older else 1, datetime.now(UTC).replace(microsecond=0)
            path = draft.replace(folder / f"{number:04}-{now:%Y%m%dT%H%M%SZ}{_UPGRADE * upgrading}.sqlite")
        finally:
            draft.unlink(missing_ok=True)
        flush_folder(folder)
        new = Backup(number, now, upgrading, path)
        for backup in _outdated(new, [each for each in older if each.before_upgrade == upgrading]):
            with suppress(OSError):
                backup.path.unlink()
    return new


def _outdated(new: Backup, older: list[Backup]) -> list[Backup]:
    if new.before_upgrade:
        return older
    if len(older) >= KEPT and older[0].made - older[1].made < _APART:
        is_fullest = older[0].work() > max(new.work(), older[1].work())  # as after an older copy is put back by hand
        return [older[is_fullest], *older[KEPT:]]
    return older[KEPT - 1 :]


def _opened(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{sqlite_address(path)}?mode=ro&immutable=1", uri=True)
