"""Labels a set's test takes from its training takes, and times that against indexing them.

SET is a folder with clips/ and a spans.csv of `clip,start,end,label,group,split`. Accuracy is the share of the test
takes' labelled time that gets its own label. F1 is of segments that overlap a true one by half their union.
"""

import argparse
import shutil
import sqlite3
import tempfile
import time
import tracemalloc
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from labelled_sets import read_entries, segment_figures

from shotseek.engine.api import Library
from shotseek.engine.hmm.chains import Chains
from shotseek.engine.library.database import FILE_NAME
from shotseek.engine.segmenting import training

FEW_TAKES = 4
COPIES = 10


def few_takes(entries):
    """One take of each group before a second of any."""
    groups = {each.file: each.group for each in entries}
    turns = {file: sorted(other for other in groups if groups[other] == groups[file]).index(file) for file in groups}
    chosen = sorted(groups, key=turns.get)[:FEW_TAKES]
    return [each for each in entries if each.file in chosen]


def labelled_copy(indexed, folder, entries):
    library = Library(shutil.copytree(indexed, folder))
    for label in {each.label for each in entries}:
        library.label([each.name for each in entries if each.label == label], label)
    return library


@contextmanager
def without_adapting():
    with patch.object(training, "_ROUNDS", 0):
        yield


@contextmanager
def without_the_hmm():
    """The same features and regression, with each step given the label that it has most evidence for."""

    def alone(chains, evidence):
        return np.eye(evidence.shape[1])[chains.bounds[chains.by_class(evidence).argmax(axis=1)]]

    with (
        without_adapting(),
        patch.object(Chains, "posteriors", alone),
        patch.object(Chains, "path", lambda _, posteriors: posteriors.argmax(axis=1)),
        patch.object(Chains, "shortest", property(lambda chains: np.ones(len(chains.bounds), int))),
    ):
        yield


def accuracy(library, tested):
    found = [(each.video.name, each.start, each.end, each.label) for each in library.segment()]
    return "{:.3f} (F1 {:.3f})".format(*segment_figures(found, tested))


def multiply(folder, copies):
    """Enters each video so many times, with its labels. The copies read the same stored rows."""
    with closing(sqlite3.connect(folder / FILE_NAME)) as database, database:
        last = database.execute("SELECT max(id) FROM videos").fetchone()[0]
        for table, key in ("videos", "id"), ("shots", "video_id"), ("extents", "video_id"), ("labels", "video_id"):
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            changed = {"id": "NULL", key: f"{key} + :copy * :last", "path": "CAST(:copy || path AS BLOB)"}
            values = ", ".join(changed.get(column, column) for column in columns)
            query = f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {key} <= :last"
            database.executemany(query, [{"copy": copy, "last": last} for copy in range(1, copies)])
        database.execute("UPDATE state SET revision = revision + 1")


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def from_cold(folder):
    """Seconds to open, train and label with nothing cached, and the most megabytes allocated in doing so."""
    took = np.median([seconds(lambda: Library(folder).segment()) for _ in range(3)])
    tracemalloc.start()
    Library(folder).segment()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return took, peak


def report_speed(library, indexing):
    whole, memory = from_cold(library.folder)
    print(f"Training and labelling: {whole:.2f} s, 1/{indexing / whole:.0f} of indexing, {memory:.0f} MB")
    answers = []
    for segment in [each for each in library.segment() if each.by == "machine"][:5]:
        answers.append(seconds(lambda own=segment: (library.coding.reject(own), library.segment())))
    print(f"The answer to a correction: {np.median(answers):.2f} s, 1/{indexing / np.median(answers):.0f} of indexing")
    multiply(library.folder, COPIES)
    longer, more = from_cold(library.folder)
    print(f"{COPIES} times the footage and labels: {longer / whole:.1f} times as long, {more:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--library", type=Path, help="an index of the set to use, which leaves speed unmeasured")
    options = parser.parse_args()
    trained, tested = (read_entries(options.set / "spans.csv", side) for side in ("train", "test"))
    with tempfile.TemporaryDirectory() as scratch:
        if not (indexed := options.library):
            with Library(indexed := Path(scratch, "indexed"), create=True) as library:
                indexing = seconds(lambda: library.index(options.set / "clips", whole_files=True))
                minutes = sum(video["seconds"] for video in library.videos()) / 60
                print(f"Indexing {minutes:.0f} minutes: {indexing:.0f} s")
        for name, entries in ("few", few_takes(trained)), ("all", trained):
            library = labelled_copy(indexed, Path(scratch, name), entries)
            print(f"{len({each.file for each in entries})} takes labelled: {accuracy(library, tested)}")
            with without_adapting():
                print(f"  without adapting: {accuracy(library, tested)}")
            with without_the_hmm():
                print(f"  without the HMM either: {accuracy(library, tested)}", flush=True)
        if not options.library:
            report_speed(library, indexing)


if __name__ == "__main__":
    main()
