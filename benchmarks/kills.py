"""Kills Shotseek at random moments, and checks after each that the library is sound and that nothing is lost.

Each kill is of a fork of this process, on tiny footage. It tells through a pipe what has been acknowledged. A kill
counts only if it came after the work began and before it ended. A copy of what it left is examined, and the next fork
may go on from the original. Videos are analysed in the fork itself, since workers never touch the library.

With --faults, Shotseek is broken on purpose in one way for each activity, and the checks must notice each.
It needs a POSIX system. A kill is not a power cut: what was written but not flushed survives.
"""

import argparse
import gc
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from shotseek.engine.api import IndexReport, Library
from shotseek.engine.indexing import workers
from shotseek.engine.library import compacting, restoring, schema, stores
from shotseek.engine.library.backups import Backup, backups_of
from shotseek.engine.library.database import FILE_NAME, Database
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.placement import Placement
from shotseek.engine.streams.registry import decoded_streams

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from footage import action, write_video
from older_formats import as_format

OLD, NEW = [f"old{number}.mp4" for number in range(4)], ["new0.mp4", "new1.mp4"]
STEPS = 12  # of labelling or bin edits, in one run
BEGUN, ENDED = "begun", "ended"


class InProcess:
    slots = 1

    def __init__(self, _):
        pass

    def run(self, task, spool):
        shutil.rmtree(spool, ignore_errors=True)
        spool.mkdir(parents=True)
        return task.work(task.path, spool, report=lambda _: None, **task.options)

    def stop(self):
        pass


def features_of(library):
    """By video and store: a checksum of the rows as a search reads them, or of its shots and thumbnails."""
    catalogue, found = library._stored.catalogue(), {}
    for part in (Placement(catalogue, stream, part) for stream in decoded_streams() for part in stream.parts):
        for video in catalogue.videos.values():
            if catalogue.has(video.id, part.store):
                rows = part.values[part.as_edited(np.array([video.id]))[0]]
                found[video.path.name, part.store] = zlib.crc32(rows.tobytes())
    for shot in library.shots():
        strip = b"".join(each.jpeg for each in library._stored.keyframes(shot.span, 5))
        found[shot.video.name, shot.start, shot.end] = zlib.crc32(strip)
    return found


def work_of(library):
    return {
        "marks": [(Path(row["video"]).name, row["wanted"]) for row in library.saved_search().marks()],
        "labels": {(Path(row["video"]).name, row["concept"]) for row in library.labels() if row["concept"]},
        "bins": [[(clip.video.name, clip.note) for clip in each] for each in library.bins()],
        "ratings": [(Path(row["video"]).name, row["rating"]) for row in library.ratings()],
    }


def expect(what, found, *allowed):
    assert found in allowed, f"{what}: found {found}, and expected {' or '.join(map(str, allowed))}"


class Activity:
    """`features` and `work` are what the library should hold once it has run to its end."""

    def __init__(self, base, footage, chance):
        self.footage, self.chance = footage, chance
        self.start = Path(shutil.copytree(base, base.with_name(f"start-{type(self).__name__}")))
        self.folder = base.with_name(type(self).__name__)
        with Library(self.start) as library:
            self.prepare(library)
            self.features, self.work = features_of(library), work_of(library)
        self.spoil()

    def prepare(self, library):
        """Changes the library, before what it should hold is noted."""

    def spoil(self):
        """Changes it afterwards."""

    def plan(self, *, afresh):
        if afresh:
            shutil.rmtree(self.folder, ignore_errors=True)
            shutil.copytree(self.start, self.folder)

    def run(self, tell):
        raise NotImplementedError

    def examine(self, folder, told):
        with Library(folder) as library:
            self.compare(library, told)
            report = library.check()
            expect("problems", [*report.remaining, *self.unexpected(report.mended)], [])
            self.compare_after_check(library)
        assert all(map(Backup.is_sound, backups_of(folder))), "a backup is not sound"

    def compare(self, library, told):
        expect("work", work_of(library), self.work)
        expect("features that differ", features_of(library).items() ^ self.features.items(), set())

    def unexpected(self, mended):
        return mended

    def compare_after_check(self, library):
        pass

    def add_fault(self):
        """A change is acknowledged, and then not committed."""
        Database.writing = lambda self: RolledBack(self._transaction(writes=True))


class RolledBack:
    def __init__(self, transaction):
        self._transaction = transaction

    def __enter__(self):
        self._connection = self._transaction.__enter__()
        return self._connection

    def __exit__(self, *error):
        if self._connection.in_transaction:
            self._connection.rollback()
        return self._transaction.__exit__(*error)


class Indexing(Activity):
    def prepare(self, library):
        library.index(self.footage)

    def spoil(self):
        with Library(self.start) as library:
            library.remove(NEW)

    def run(self, tell):
        class Added(list):
            def append(self, path):
                tell(path.name)

        with Library(self.folder) as library:
            library.index(self.footage, report=IndexReport(added=Added()))

    def compare(self, library, told):
        """A video is there whole, or not at all."""
        expect("work", work_of(library), self.work)
        there = {*OLD, *told, *(shot.video.name for shot in library.shots())}
        due = {item for item in self.features.items() if item[0][0] in there}
        expect("features that differ", features_of(library).items() ^ due, set())

    def add_fault(self):
        """The bytes are recorded, and never written."""
        append = stores.Store.append
        stores.Store.append = lambda self, chunks: append(self, (bytes(len(chunk)) for chunk in chunks))


class Backfilling(Activity):
    def spoil(self):
        with StoredLibrary(self.start) as library, library.database.writing() as connection:
            connection.execute("DELETE FROM extents WHERE store IN ('colour-v1', 'camera-v1')")

    def run(self, tell):
        class Backfilled(dict):
            def __setitem__(self, path, _):
                tell(path.name)

        with Library(self.folder) as library:
            library.catch_up(report=IndexReport(backfilled=Backfilled()))

    def compare(self, library, told):
        expect("work", work_of(library), self.work)
        differing = {key for key, _ in features_of(library).items() ^ self.features.items()}
        waiting = {(name, store) for name in OLD if name not in told for store in ("colour-v1", "camera-v1")}
        expect("features that differ", differing - (waiting - features_of(library).keys()), set())

    def unexpected(self, mended):
        return [
            line for line in mended if not set(line.rstrip(".").split(": ")[-1].split(", ")) <= {"colour", "camera"}
        ]

    def compare_after_check(self, library):
        super().compare(library, [])


class Migrating(Activity):
    """From each earlier format, of which the older have no bins or ratings."""

    def plan(self, *, afresh):
        super().plan(afresh=afresh)
        if afresh:
            version = self.chance.randrange(2, len(schema.MIGRATIONS))
            as_format(StoredLibrary(self.folder), version)
            with Library(self.start) as library:
                has_bins = version > list(schema.MIGRATIONS).index("bins and ratings")
                self.work = work_of(library) | ({} if has_bins else {"bins": [], "ratings": []})

    def run(self, tell):
        Library(self.folder).close()

    def compare_after_check(self, library):
        assert any(each.before_upgrade for each in backups_of(library.folder)), "no backup came before the migration"

    def add_fault(self):
        """It is not one transaction."""
        migrate = schema.migrate
        schema.migrate = lambda connection: (connection.commit(), migrate(connection))


class Compacting(Activity):
    def prepare(self, library):
        library.index(self.footage)
        library.split_shot(OLD[0], 0.2)
        library.split_shot(NEW[1], 0.2)
        library.remove(NEW[0])

    def run(self, tell):
        with Library(self.folder) as library:
            library.compact()

    def compare_after_check(self, library):
        library.compact()
        self.compare(library, [])

    def add_fault(self):
        """The old file goes before the new one is in use."""
        copied = compacting._Compaction._copied
        compacting._Compaction._copied = lambda self, parts, copy: (
            copied(self, parts, copy),
            self._stores[copy.name].path.unlink(),
        )[0]


class Restoring(Activity):
    """With a rating that is newer than any backup."""

    def prepare(self, library):
        library.rate(OLD[3], 5)
        library._stored.database.changed = False

    def spoil(self):
        with (self.start / FILE_NAME).open("r+b") as file:
            file.write(bytes(100))

    def run(self, tell):
        Library.restore(self.folder)

    def examine(self, folder, told):
        Library.restore(folder)
        super().examine(folder, told)

    def add_fault(self):
        """The damaged database is moved, and not copied."""
        copy = restoring._copy_files
        restoring._copy_files = lambda folder, target: (copy(folder, target), (folder / FILE_NAME).unlink(True))[0]


class Editing(Activity):
    """Small changes, one after another. A model says what should be there after each."""

    part = ""

    def plan(self, *, afresh):
        super().plan(afresh=afresh)
        self.states, self.steps = [self.work[self.part] if afresh else self.reached], []
        for _ in range(STEPS):
            step, state = self.next_step(self.states[-1])
            self.steps.append(step)
            self.states.append(state)

    def run(self, tell):
        with Library(self.folder) as library:
            for step in self.steps:
                step(library)
                tell("step")

    def compare(self, library, told):
        """The change that was under way is there whole, or not at all."""
        found = work_of(library)
        expect("work", found, *(self.work | {self.part: state} for state in self.states[len(told) : len(told) + 2]))
        expect("features that differ", features_of(library).items() ^ self.features.items(), set())
        self.reached = found[self.part]


class Labelling(Editing):
    part = "labels"

    def next_step(self, labels):
        names, concept = self.chance.sample(OLD, 3), self.chance.choice(["walk", "run", "jump"])
        changed = {(name, concept) for name in names}
        if changed <= labels:
            return lambda library: library.unlabel(names, concept), labels - changed
        return lambda library: library.label(names, concept), labels | changed


class BinEdits(Editing):
    part = "bins"

    def next_step(self, bins):
        (clips,), note = bins, f"note {self.chance.random()}"
        absent = [name for name in OLD if name not in dict(clips)]
        kind = self.chance.choice(["add"] * bool(absent) + ["move", "remove"] * (len(clips) > 1))
        if kind == "add":
            added = [(name, note) for name in absent]
            return lambda library: library.bin("Reel").add(absent, note=note), [clips + added]
        if kind == "move":
            return lambda library: library.bin("Reel").move(0, -1), [[*clips[1:], clips[0]]]
        return lambda library: library.bin("Reel").remove([0, 1]), [clips[2:]]


ACTIVITIES = {
    "indexing": Indexing,
    "backfilling": Backfilling,
    "migrating": Migrating,
    "compacting": Compacting,
    "restoring": Restoring,
    "labelling": Labelling,
    "bin edits": BinEdits,
}


def make_base(folder):
    for seed, name in enumerate([*OLD, *NEW]):
        write_video(folder / "footage" / name, action(("rise", "sink", "back")[seed % 3], seed, frames=12))
    with Library(folder / "base", create=True) as library:
        library.index(*(folder / "footage" / name for name in OLD))
        library.saved_search().mark([OLD[2], OLD[1]])
        library.label(OLD[1], "walk")
        library.create_bin("Reel", OLD[1:3])
        library.rate(OLD[2], 4)
    return folder / "base", folder / "footage"


def run_in_fork(activity, kill_after, faulty):
    """Gives what it told, and for how many seconds it worked."""
    reading, writing = os.pipe()

    def tell(news):
        os.write(writing, f"{news}\n".encode())

    if (child := os.fork()) == 0:
        try:
            if faulty:
                activity.add_fault()
            gc.freeze()  # or many kills would land in a collection of all that was imported
            tell(BEGUN)
            activity.run(tell)
            tell(ENDED)
        except BaseException:
            faulty or traceback.print_exc()
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        assert pipe.readline().strip() == BEGUN
        began = time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(child, signal.SIGKILL)
        status, seconds = os.waitpid(child, 0)[1], time.monotonic() - began
        told = pipe.read().splitlines()
    assert ENDED in told or os.WIFSIGNALED(status) or faulty, "it failed by itself"
    return told, seconds


def files_of(folder):
    """Those that hold anything, and are not made by opening alone."""
    found = {path: path.stat() for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm")}
    return {path: (status.st_size, status.st_mtime_ns) for path, status in found.items() if status.st_size}


def kill_again_and_again(activity, kills, chance, *, faulty=False):
    """Gives counts, and stops at the first kill that loses anything."""
    counts, copy = Counter(), activity.folder.with_name("examined")
    activity.plan(afresh=True)
    seconds, afresh = run_in_fork(activity, None, faulty=False)[1], True
    while counts["kills"] < kills:
        activity.plan(afresh=afresh)
        before = files_of(activity.folder)
        told, _ = run_in_fork(activity, chance.uniform(0, seconds), faulty)
        if ENDED in told:
            counts["too late"] += 1
            seconds, afresh = seconds * (0.85 if afresh else 1), True
            continue
        seconds *= 1.04  # so that the kills reach the work's end, however busy the machine
        counts["kills"] += 1
        counts["had written"] += files_of(activity.folder) != before
        counts["after another"] += not afresh
        counts["acknowledged"] += len(told)
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(activity.folder, copy)
        try:
            activity.examine(copy, told)
        except Exception as error:
            counts["lost"] += 1
            print(
                f"{type(activity).__name__}, kill {counts['kills']}: {error!r}"[: 200 if faulty else None],
                file=sys.stderr,
            )
            break
        afresh = chance.random() < 0.7
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=1000, help="shared among the activities")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=ACTIVITIES, default=list(ACTIVITIES))
    parser.add_argument("--faults", nargs="*", choices=ACTIVITIES, help="then break these, or all, on purpose")
    options = parser.parse_args()
    workers.Processes, chance, passed = InProcess, random.Random(options.seed), True
    columns = ("kills", "had written", "after another", "acknowledged", "too late", "lost")
    with tempfile.TemporaryDirectory(prefix="shotseek-kills-") as folder:
        base, footage = make_base(Path(folder))
        print(f"{'':12}", *(f"{column:>13}" for column in columns))
        for name in options.only:
            activity = ACTIVITIES[name](base, footage, chance)
            counts = kill_again_and_again(activity, -(-options.kills // len(options.only)), chance)
            print(f"{name:12}", *(f"{counts[column]:13}" for column in columns), flush=True)
            passed &= not counts["lost"]
            if options.faults is not None and name in (options.faults or ACTIVITIES):
                counts = kill_again_and_again(activity, 200, chance, faulty=True)
                print(f"  a deliberate fault was {'' if counts['lost'] else 'NOT '}noticed, by kill {counts['kills']}")
                passed &= bool(counts["lost"])
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
