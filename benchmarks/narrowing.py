"""How much of an exact search's best FAISS finds on real footage.

LIB is a library of a thousand shots or so. It is copied, and treated as a very large one. FAISS picks 6 rows of
each store for each hit that is compared, where by default it picks 240 for each of the top 100.
The examples are single shots, chosen at random.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np

from shotseek.engine.api import Library, Progress, Settings
from shotseek.engine.library import sketches
from shotseek.engine.search.auto import narrowing

SEARCHES, TOP, CANDIDATES, ROWS_A_CANDIDATE = 60, 10, 20, 3


def best(ranking):
    return [hit.shot.id for hit in ranking[: TOP + 1] if not hit.mark][:TOP]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(shutil.copytree(parser.parse_args().library, Path(scratch, "library")))
        shots, settings = library.shots(), Settings(candidates=CANDIDATES, moments=False)
        examples = [shots[each] for each in np.random.default_rng(0).choice(len(shots), SEARCHES)]
        exact = [best(library.search(each, settings=settings)) for each in examples]
        with (
            patch.multiple(sketches, LEAST_PIECES=0, LONGEST_TAIL=16),
            patch.multiple(narrowing, _MOST=1, _ROWS_A_CANDIDATE=ROWS_A_CANDIDATE),
        ):
            sketches.update_sketches(library._stored, Progress())
            rankings = [library.search(each, settings=settings) for each in examples]
        narrowed = [(own, ranking) for own, ranking in zip(exact, rankings, strict=True) if len(ranking) < len(shots)]
        recall = np.mean([np.isin(own, best(ranking)).mean() for own, ranking in narrowed])
        scanned = np.mean([len(ranking) for _, ranking in narrowed])
    print(f"{len(narrowed)} of {SEARCHES} searches were narrowed, to {scanned:.0f} of {len(shots):,} shots on average.")
    print(f"They found {recall:.3f} of the exact top {TOP}.")


if __name__ == "__main__":
    main()
