"""A search for moments in 1,000 hours of takes, against one float32 matrix-vector product.

SET is as for segments.py. Its takes are entered again and again, so every store is real, though the copies read the
same rows. Copies say nothing of recall. That is measured on the takes themselves, by letting a search read only a part.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from labelled_sets import matched, read_entries
from large_library import apart, measure_product
from segments import multiply, seconds

from shotseek.engine.api import Library, Settings
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.search.moments import finder

HOURS, TOP = 1000, 50
SHARES = 0.5, 0.25, 0.1


def queries_in(entries):
    """For each label that has enough, three examples from different takes."""
    by_label = {each.label: {} for each in entries}
    for each in entries:
        by_label[each.label].setdefault(each.file, each.name)
    return [list(own.values())[:3] for own in by_label.values() if len(own) >= 8]


def best_of(library, examples, count):
    hits = [hit for hit in library.search(examples, settings=Settings(moments=True))[: 2 * TOP] if not hit.mark]
    return [(hit.shot.video.name, hit.shot.start, hit.shot.end) for hit in hits[:count]]


def recall(library, examples, pieces, top):
    """Of an exhaustive pass's best, when so many pieces are read."""
    exhaustive = {Path(video["video"]).name: [] for video in library.videos()}
    for name, *times in best_of(library, examples, top):
        exhaustive[name].append(times)
    stretches = finder._stretches
    with patch.object(finder, "_stretches", lambda *given: stretches(*given[:-1], pieces)):
        return sum(matched(best_of(library, examples, top), exhaustive, 0.5)) / top


def measure(folder, queries):
    with Library(folder) as library:
        catalogue = library._stored.catalogue()
        first, *later = (seconds(lambda own=own: best_of(library, own, TOP)) for own in queries)
        return catalogue.seconds.sum() / 3600, first, np.median(later)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--library", type=Path, help="an index of the set to use")
    options = parser.parse_args()
    queries = queries_in(read_entries(options.set / "spans.csv", "train"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "library")
        if options.library:
            shutil.copytree(options.library, folder)
        with Library(folder, create=True) as library:
            library.index(options.set / "clips", whole_files=True)
            catalogue = library._stored.catalogue()
            pieces, hours = len(Pieces.of(catalogue).rows), catalogue.seconds.sum() / 3600
            for share in SHARES:
                found = [recall(library, own, int(share * pieces), top) for top in (TOP, 5) for own in queries]
                many, few = np.reshape(found, (2, -1)).mean(axis=1)
                print(
                    f"Reading {share:.0%} of {pieces} pieces finds {many:.2f} of the top {TOP}, {few:.2f} of the top 5."
                )
            queries = [[library.shot(name).span for name in own] for own in queries]
        multiply(folder, round(HOURS / hours))
        hours, first, later = apart(measure, folder, queries)
    product = apart(measure_product)
    print(f"In {hours:,.0f} hours, a first search takes {first:.2f} s, and a later one {later:.2f} s.")
    print(f"In products of a 1,000,000 × 256 float32 matrix and a vector: {later / product:.1f}")


if __name__ == "__main__":
    main()
