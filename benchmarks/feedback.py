"""A simulated user starts with one example and gives 30 marks: from Teach, from the top, or at random.

SET is a folder with clips/ and a labels.csv of `clip,label`. The user marks truthfully, one shot at a time,
and the library is ranked again after each mark. The measure is mAP over the shots that are still unmarked.
"""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from labelled_sets import read_entries
from sklearn.metrics import average_precision_score

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.query import Query
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings

MARKS = 30
USERS = {
    "Teach": lambda ranked, unmarked, random: next(iter(ranked.rows[ranked.teaching_places()]), unmarked[0]),
    "Top of the ranking": lambda ranked, unmarked, random: unmarked[0],
    "Random": lambda ranked, unmarked, random: random.choice(unmarked),
}


def session(folder, labels, choose, first):
    """Average precision after each number of marks."""
    library = StoredLibrary(folder)
    catalogue = library.catalogue()
    wanted, marked, random = labels == labels[first], [first], np.random.default_rng(first)
    curve = []
    for _ in range(MARKS + 1):
        like, unlike = ([catalogue.span(row) for row in marked if wanted[row] == side] for side in (True, False))
        ranked = search(library, catalogue, Query(like, unlike), Settings(), Progress())
        unmarked = ranked.rows[~np.isin(ranked.rows, marked)]
        left = wanted[unmarked]
        curve.append(average_precision_score(left, -np.arange(len(left))) if left.any() else np.nan)
        marked.append(int(USERS[choose](ranked, unmarked, random)))
    library.close()
    return curve


def plot(curves, path):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    import pyqtgraph as pg

    pg.mkQApp()
    pg.setConfigOptions(background="w", foreground="k", antialias=True)
    widget = pg.PlotWidget(labels={"bottom": "Marks after the first example", "left": "mAP on the unmarked shots"})
    widget.getAxis("left").enableAutoSIPrefix(False)
    widget.showGrid(y=True, alpha=0.2)
    widget.addLegend(offset=(70, 10))
    for (name, curve), colour, dash in zip(
        curves.items(), ("#0072b2", "#d55e00", "#777777"), (None, [4, 2], [1, 2]), strict=True
    ):
        widget.plot(curve, name=name, pen=pg.mkPen(colour, width=2.5, dash=dash))
    widget.setContentsMargins(10, 10, 10, 10)
    widget.resize(720, 420)
    widget.show()
    widget.grab().save(str(path))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--library", type=Path, help="where to keep the index between runs")
    parser.add_argument("--starts", type=int, default=3, help="first examples tried for each label")
    parser.add_argument("--plot", type=Path, help="a PNG file for the three curves")
    options = parser.parse_args()
    label_of = {each.file: each.label for each in read_entries(options.set / "labels.csv")}

    with tempfile.TemporaryDirectory() as scratch, StoredLibrary(options.library or scratch, create=True) as library:
        index_footage(library, [options.set / "clips"], whole_files=True)
        catalogue = library.catalogue()
        labels = np.array([label_of[catalogue.shot(row).video.name] for row in range(len(catalogue.shots))])
        random = np.random.default_rng(0)
        firsts = [
            int(row)
            for label in np.unique(labels)
            for row in random.permutation(np.flatnonzero(labels == label))[: options.starts]
        ]
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            curves = {
                name: np.nanmean(list(pool.map(partial(session, library.folder, labels, name), firsts)), axis=0)
                for name in USERS
            }

    if options.plot:
        plot(curves, options.plot)
    print(f"mAP over {len(firsts)} searches, after 0, 10, 20 and 30 marks:")
    for name, curve in curves.items():
        print(f"{name:>20}", *(f"{value:.3f}" for value in curve[::10]))
    lead = curves["Teach"][-1] - max(curve[-1] for name, curve in curves.items() if name != "Teach")
    print(f"Teach's lead over the better of the other two: {lead:+.3f}")


if __name__ == "__main__":
    main()
