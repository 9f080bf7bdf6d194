"""The longest stall of the GUI thread while a user works on 100,000 shots, beside the same measure when idle.

A timer asks to run every millisecond, and a stall is the time between two of its turns. The user's keys and
scrolling go through the real window, with its painting. The stalls include whatever the system takes from us.
"""

import argparse
import os
import tempfile
import time
from itertools import count
from pathlib import Path

import numpy as np
from large_library import apart
from synthetic import kind_of, write_library

from shotseek.engine.library.labels import save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks

SHOTS, LABELLED, SECONDS = 100_000, 600, 8


def prepare(folder):
    if not folder.exists():
        write_library(folder, SHOTS, blocks=True)
    with StoredLibrary(folder) as library:
        catalogue, kinds = library.catalogue(), kind_of(np.arange(SHOTS))
        examples = {catalogue.span(row): True for row in np.flatnonzero(kinds == 7)[:3]}
        save_marks(library, dict.fromkeys(load_marks(library)) | examples)
        rows = np.linspace(0, SHOTS - 1, LABELLED).astype(int)
        save_labels(library, {catalogue.span(row): frozenset({f"concept {kinds[row] % 5}"}) for row in rows})


def measure(folder):
    """For each activity, its stalls in seconds."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtTest import QTest

    from shotseek.gui.launch import start_application
    from shotseek.gui.state.preferences import Preferences

    application, window = start_application(Preferences(Path(tempfile.mkdtemp(dir=folder), "window.ini")))
    window.resize(1440, 900)
    window.session.open(folder)
    page, training = window.browser.results, window.session.concepts.training
    while not page.shots.count:
        application.processEvents()
        time.sleep(0.01)

    def stalls(action, milliseconds):
        turns, steps, loop = [time.perf_counter()], count(), QEventLoop()
        timers = [QTimer(interval=each, timerType=Qt.TimerType.PreciseTimer) for each in (1, milliseconds)]
        timers[0].timeout.connect(lambda: turns.append(time.perf_counter()))
        timers[1].timeout.connect(lambda: action(next(steps)))
        for timer in timers:
            timer.start()
        QTimer.singleShot(1000 * SECONDS, loop.quit)
        loop.exec()
        for timer in timers:
            timer.stop()
        return np.diff(turns)

    def scroll(step):
        bar = page.verticalScrollBar()
        bar.setValue(bar.value() + 96 if step % 30 else bar.maximum() * (step * 37 % 100) // 100)

    def mark(step):
        QTest.keyClick(page, Qt.Key.Key_Down if step % 2 else (Qt.Key.Key_Plus, Qt.Key.Key_Minus)[step // 2 % 2])

    def train(step):
        if not training.busy:
            window.commands["train"].trigger()
        scroll(step)

    stalls(lambda _: None, 1000)  # the first pictures and plots
    found = {"idle": stalls(lambda _: None, 1000), "scrolling": stalls(scroll, 16)}
    window.commands["grid"].trigger()
    found["scrolling the grid"] = stalls(scroll, 16)
    window.commands["grid"].trigger()
    found["marking, which trains and ranks"] = stalls(mark, 200)
    found["training concepts, and scrolling"] = stalls(train, 16)
    assert len(window.session.searches.query.unlike) > 3 and not window.notice.isVisible(), window.notice.message.text()
    window.close()
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="where to keep the library between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.folder or scratch, "responsiveness")
        apart(prepare, folder)
        found = apart(measure, folder)
    print(f"{'':34}longest  99th percentile")
    for name, stalls in found.items():
        print(f"{name:34}{1000 * stalls.max():4.0f} ms {1000 * np.quantile(stalls, 0.99):13.0f} ms")
    idle = found.pop("idle").max()
    print(f"Longest stall in ms, idle: {1000 * idle:.0f}, at work: {1000 * max(map(np.max, found.values())):.0f}")


if __name__ == "__main__":
    main()
