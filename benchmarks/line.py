"""Measures the line at which a list of whole shots probably ends.

SET is a folder with clips/ and a labels.csv of `clip,label,group,split`. Each label is searched from three training
clips: in the whole library (common), with all but two of its other clips removed (rare), and with all of them removed.
"""

import argparse
import random
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from labelled_sets import read_entries

from shotseek.engine.api import Library

EXAMPLES, LEFT = 3, 2


def drawn(entries, count, chance):
    """From different groups."""
    return list({each.group: each.file for each in chance.sample(entries, len(entries))}.values())[:count]


def f1s(ranking, relevant):
    """Of the unmarked hits: at the line, and at the best threshold."""
    hits = [hit for hit in ranking if not hit.mark]
    right = np.cumsum([0] + [hit.shot.video.name in relevant for hit in hits])
    each = 2 * right / (np.arange(len(right)) + len(relevant))
    return each[sum(hit.match for hit in hits)], each.max()


def found(ranking):
    return sum(hit.match and not hit.mark for hit in ranking)


def measure(indexed, entries, draws):
    figures = defaultdict(list)
    for label in sorted({each.label for each in entries}):
        own = [each for each in entries if each.label == label]
        for draw in range(draws):
            chance = random.Random(f"{label}/{draw}")
            like = drawn([each for each in own if each.split == "train"], EXAMPLES, chance)
            left = drawn([each for each in own if each.split == "test"], LEFT, chance)
            others = {each.file for each in own} - set(like)
            with tempfile.TemporaryDirectory() as folder, Library(shutil.copytree(indexed, f"{folder}/a")) as library:
                figures["common"].append(f1s(ranking := library.search(like), others))
                figures["counts"].append(found(ranking))
                wrong = next(hit for hit in ranking if not hit.mark and hit.shot.video.name not in others)
                figures["rejecting"].append(found(library.search(like, wrong)) - found(ranking))
                library.remove(sorted(others - set(left)))
                figures["rare"].append(f1s(library.search(like), left))
                library.remove(left)
                figures["none"].append(found(library.search(like)))
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--library", type=Path, help="where the set is indexed, or is to be")
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        with Library(folder := options.library or Path(scratch) / "library", create=True) as library:
            library.index(options.set / "clips", whole_files=True)
        figures = measure(folder, read_entries(options.set / "labels.csv"), options.draws)
    for kind in "common", "rare":
        at_line, best = np.mean(figures[kind], axis=0)
        print(f"{kind}: F1 {at_line:.3f} at the line, and {best:.3f} at best, which is a ratio of {at_line / best:.2f}")
    none, changes = np.array(figures["none"]), np.array(figures["rejecting"])
    print(f"no true match: {np.sum(none == 0)} of {len(none)} searches say so. The most found is {none.max()}.")
    print(f"with common targets, {figures['counts'].count(0)} wrongly say so")
    print(f"rejecting the best wrong hit raised the count in {np.sum(changes > 0)}, by {changes.max()} at most")


if __name__ == "__main__":
    main()
