"""The time and memory of one search, as its marks grow tenfold, on a stored library of 10,000 synthetic shots.

A fifth of the marks are wanted. Memory is the process's most, without mapped pages.
"""

import argparse
import tempfile
import threading
from pathlib import Path

import numpy as np
from large_library import apart, timed, watch_memory
from synthetic import kind_of, write_library

from shotseek.engine.api import Library, Query

SHOTS, WANTED_KINDS, COUNTS = 10_000, 100, (300, 1000, 3000)


def measure(folder, count):
    peak = [0]
    threading.Thread(target=watch_memory, args=(peak,), daemon=True).start()
    with Library(folder) as library:
        spans, wanted = [shot.span for shot in library.shots()], kind_of(np.arange(SHOTS)) < WANTED_KINDS
        rows = np.random.default_rng(0).permutation(SHOTS)[:count]
        like, unlike = ([spans[row] for row in rows if wanted[row] == side] for side in (True, False))
        library.rank(Query(like[:2]))
        seconds, ranking = timed(library.rank, Query(like, unlike))
    found = wanted[ranking.rows[~np.isin(ranking.rows, rows)]]
    return seconds, peak[0], (found.cumsum() / np.arange(1, len(found) + 1))[found].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="where to keep the library between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not (folder := Path(options.folder or scratch, str(SHOTS))).exists():
            apart(write_library, folder, SHOTS)
        found = [apart(measure, folder, count) for count in COUNTS]
    for count, (seconds, memory, precision) in zip(COUNTS, found, strict=True):
        print(f"{count:5,} marks: {seconds:5.2f} s, {memory:4.0f} MB, AP {precision:.3f} on the unmarked shots")
    print(f"{COUNTS[-1] // COUNTS[0]} times the marks take {found[-1][0] / found[0][0]:.1f} times as long.")


if __name__ == "__main__":
    main()
