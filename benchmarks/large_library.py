"""A feedback round on a stored library of a million shots, against one float32 matrix-vector product.

A round saves a mark, ranks the library with the product's own search call, adaptation included, and picks the
shots to teach. It starts from 3 examples and marks what Teach offers, so every round is a new query.
The library takes 14 GB of disk while the benchmark runs.
"""

import argparse
import os
import statistics
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from synthetic import add_embeddings, kind_of, write_library

from shotseek.engine.library.embeddings import use_networks
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import save_marks
from shotseek.engine.progress import Progress
from shotseek.engine.search.query import Query
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings

ROUNDS = 30


def timed(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def watch_memory(peak):
    """Anonymous memory only: mapped pages of the library are the system's to drop."""
    while True:
        line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("RssAnon"))
        peak[0] = max(peak[0], int(line.split()[1]) / 1024)
        time.sleep(0.02)


def measure_rounds(folder):
    peak = [0]
    threading.Thread(target=watch_memory, args=(peak,), daemon=True).start()
    opening, library = timed(StoredLibrary, folder)
    opening += timed(library.catalogue)[0]
    wanted = kind_of(np.arange(len(library.catalogue().shots))) == 7
    marks = {library.catalogue().span(row): True for row in np.flatnonzero(wanted)[:3]}

    def feedback_round(changes):
        save_marks(library, changes)
        marks.update(changes)
        like, unlike = ([span for span in marks if marks[span] is side] for side in (True, False))
        ranked = search(library, library.catalogue(), Query(like, unlike), Settings(), Progress())
        return ranked, ranked.rows[ranked.teaching_places()[0]]

    first, (ranked, offered) = timed(feedback_round, dict(marks))
    rounds = []
    for _ in range(ROUNDS):
        seconds, (ranked, offered) = timed(feedback_round, {ranked.catalogue.span(offered): bool(wanted[offered])})
        rounds.append(seconds)
    return opening, first, statistics.median(rounds), max(rounds), peak[0], wanted[ranked.rows[:20]].mean()


def measure_product():
    random = np.random.default_rng(0)
    matrix, vector = random.random((1_000_000, 256), np.float32), random.random(256, np.float32)
    return statistics.median(timed(np.dot, matrix, vector)[0] for _ in range(ROUNDS))


def measure_scrolling(folder):
    """The time to scroll the ranking and repaint it: by a notch of the wheel, and by jumps of the scroll bar."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from shotseek.gui.commands import MENUS
    from shotseek.gui.state.preferences import Preferences
    from shotseek.gui.window import Window

    application, window = QApplication([]), Window(Preferences(folder / "window.ini"), MENUS)
    window.resize(1440, 900)
    window.show()
    window.session.open(folder)
    while not window.browser.results.shots.rowCount():
        application.processEvents()
        time.sleep(0.01)
    bar, frames = window.browser.results.verticalScrollBar(), []
    for frame in range(300):
        bar.setValue(bar.value() + 96 if frame % 10 else bar.maximum() * frame // 300)
        frames.append(timed(application.processEvents)[0])
        time.sleep(max(0, 1 / 60 - frames[-1]))
    window.close()
    return statistics.median(frames), max(frames)


def apart(work, *arguments):
    """In a new process, so that neither memory nor caches carry over."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="where to keep the libraries between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print("    shots   open  first round  median round  slowest   memory  precision at 20")
        for shots in (10_000, 100_000, 1_000_000):
            folder = Path(options.folder or scratch, str(shots))
            if not folder.exists():
                apart(write_library, folder, shots)
            opening, first, median, slowest, memory, precision = apart(measure_rounds, folder)
            times = f"{opening:5.2f} s {first:10.2f} s {1000 * median:10.1f} ms {1000 * slowest:5.0f} ms"
            print(f"{shots:9,}{times} {memory:5.0f} MB {precision:16.2f}")
        product = apart(measure_product)
        usual, longest = apart(measure_scrolling, folder)
        apart(add_embeddings, folder)
        _, first, embedded, _, memory, _ = apart(measure_rounds, folder)
        with StoredLibrary(folder) as library:
            use_networks(library, [])
    print(f"With embeddings: {first:.2f} s for the first round, then {1000 * embedded:.0f} ms, in {memory:.0f} MB.")
    print(f"Scrolling a million results: {1000 * usual:.1f} ms a frame, and {1000 * longest:.0f} ms at most.")
    print(f"A 1,000,000 × 256 float32 matrix times a vector: {1000 * product:.1f} ms.")
    print(f"A round with embeddings, in such products: {embedded / product:.2f}")
    print(f"A round on a million shots, in such products: {median / product:.2f}")


if __name__ == "__main__":
    main()
