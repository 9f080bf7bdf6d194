"""A feedback round on stored libraries of up to ten million shots, against one float32 matrix-vector product.

A round saves a mark, ranks the library with the product's own search call, adaptation included, and picks the
shots to teach. It starts from 3 examples and marks what Teach offers, so every round is a new query.
The libraries have sound and actors. They are sparse: a rehearsal in another process writes the rows that the rounds
will read, and compares each round with an exact scan. They take 9 GB of disk while the benchmark runs.
"""

import argparse
import os
import statistics
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np
from synthetic import Filler, add_embeddings, kind_of, write_library

from shotseek.engine.library.embeddings import use_networks
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import save_marks
from shotseek.engine.library.sketches import needs_sketches, update_sketches
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto import ranker
from shotseek.engine.search.auto.framings import Framings
from shotseek.engine.search.query import Query
from shotseek.engine.search.searching import search
from shotseek.engine.search.settings import Settings

ROUNDS = 30
MILLION = 1_000_000
SHOTS_A_VIDEO = 5000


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


def ranked_by(library, marks):
    like, unlike = ([span for span in marks if marks[span] is side] for side in (True, False))
    return search(library, library.catalogue(), Query(like, unlike), Settings(), Progress())


def rounds_in(library):
    """Each one's marks and ranking."""
    catalogue = library.catalogue()
    changes, marks = {catalogue.span(row): True for row in np.flatnonzero(is_wanted(np.arange(5000)))[:3]}, {}
    for _ in range(1 + ROUNDS):
        save_marks(library, changes)
        ranked = ranked_by(library, marks := marks | changes)
        offered = ranked.rows[ranked.teaching_places()[0]]
        yield marks, ranked
        changes = {catalogue.span(offered): bool(is_wanted(offered))}


def is_wanted(rows):
    return kind_of(rows) == 7


def rehearse(folder):
    """Gives the mean share of an exact scan's top 100 that a round has in its own."""

    def filling(read):
        def fill_and_read(framings, which):
            with lock:
                filler.fill(framings.pieces_of(which))
            return read(framings, which)

        return fill_and_read

    with StoredLibrary(folder) as library:
        filler, lock, shares = Filler(library.catalogue()), threading.Lock(), []
        Framings.stored, Framings.spans = filling(Framings.stored), filling(Framings.spans)
        for marks, ranked in rounds_in(library):
            with patch.object(ranker, "likely_shots", return_value=None):
                exact = ranked_by(library, marks) if needs_sketches(ranked.catalogue) else ranked
            shares.append(np.isin(exact.rows[:100], ranked.rows[:100]).mean())
    return np.mean(shares)


def make_sketches(folder):
    with StoredLibrary(folder) as library:
        return timed(update_sketches, library, Progress())[0]


def measure_rounds(folder):
    peak = [0]
    threading.Thread(target=watch_memory, args=(peak,), daemon=True).start()
    opening, library = timed(StoredLibrary, folder)
    opening += timed(library.catalogue)[0]
    rounds, seconds = rounds_in(library), []
    for _ in range(1 + ROUNDS):
        took, (_, ranked) = timed(next, rounds)
        seconds.append(took)
    first, *later = seconds
    return opening, first, statistics.median(later), max(later), peak[0], is_wanted(ranked.rows[:20]).mean()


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


def report(name, folder):
    recall, before = apart(rehearse, folder), apart(measure_product)
    opening, first, median, slowest, memory, precision = apart(measure_rounds, folder)
    product = (before + apart(measure_product)) / 2
    times = f"{opening:5.2f} s {first:10.2f} s {1000 * median:10.1f} ms {1000 * slowest:5.0f} ms"
    ratio = f"{median / product:.2f} of {1000 * product:.0f} ms"
    print(f"{name:>10}{times} {memory:5.0f} MB {precision:10.2f} {recall:7.3f}  {ratio}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="where to keep the libraries between runs")
    parser.add_argument("--shots", type=int, nargs="+", default=[10_000, MILLION, 10 * MILLION])
    parser.add_argument("--bare", action="store_true", help="leave out sound and actors")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print("     shots   open  first round  median round  slowest   memory  precision  recall  products")
        for shots in options.shots:
            folder = Path(options.folder or scratch, f"{shots}{options.bare * '-bare'}")
            if not folder.exists():
                counts = [min(shots, SHOTS_A_VIDEO)] * -(-shots // SHOTS_A_VIDEO)
                apart(partial(write_library, folder, shots, counts=counts, sparse=True, bare=options.bare))
                if (seconds := apart(make_sketches, folder)) > 1:
                    print(f"Indexing it with FAISS: {seconds:.0f} s")
            report(f"{shots:,}", folder)
            if shots == MILLION:
                usual, longest = apart(measure_scrolling, folder)
                apart(add_embeddings, folder)
                report("embedded", folder)
                with StoredLibrary(folder) as library:
                    use_networks(library, [])
                print(f"Scrolling its results: {1000 * usual:.1f} ms a frame, and {1000 * longest:.0f} ms at most.")


if __name__ == "__main__":
    main()
