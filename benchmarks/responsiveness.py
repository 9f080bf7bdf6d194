"""The longest stall of the GUI thread while a user works, beside the same measure when idle.

The library has 100,000 shots in 20,000 files of one folder, one of them ten hours long, and a bin of 2,000 clips.

A timer asks to run every millisecond, and a stall is the time between two of its turns. The user's keys and
scrolling go through the real window, with its painting. The stalls include whatever the system takes from us.
"""

import argparse
import os
import tempfile
import time
from itertools import count
from pathlib import Path

import av
import numpy as np
from large_library import apart
from synthetic import kind_of, write_library

from shotseek.engine.api import Library, Outcome
from shotseek.engine.library.labels import save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks

SHOTS, LABELLED, SECONDS = 100_000, 600, 8
FILES, LONGEST, CLIPS = 20_000, 9_000, 2_000
BATCHES, ADDED, INDEXING_SECONDS = 5, 60, 30


def prepare(folder):
    if not folder.exists():
        counts = np.diff(np.linspace(0, SHOTS - LONGEST, FILES).astype(int)).tolist()
        write_library(folder, SHOTS, blocks=True, counts=[LONGEST, *counts])
    with Library(folder) as library:
        if added := [each["video"] for each in library.videos() if Path(each["video"]).parent != folder]:
            library.remove(added, with_marks=True)
        for earlier in library.bins():
            earlier.delete()
        library.create_bin("Selects", library.shots()[:: SHOTS // CLIPS])
    with StoredLibrary(folder) as library:
        catalogue, kinds = library.catalogue(), kind_of(np.arange(SHOTS))
        examples = {catalogue.span(row): True for row in np.flatnonzero(kinds == 7)[:3]}
        save_marks(library, dict.fromkeys(load_marks(library)) | examples)
        rows = np.linspace(0, SHOTS - 1, LABELLED).astype(int)
        save_labels(library, {catalogue.span(row): frozenset({f"concept {kinds[row] % 5}"}) for row in rows})


def write_clips(parent):
    """Brief ones, so that commits come often."""
    random, folder = np.random.default_rng(), Path(tempfile.mkdtemp(dir=parent))
    for number in range(ADDED):
        with av.open(folder / f"{number}.mp4", "w") as container:
            stream = container.add_stream("libx264", 25, width=160, height=120)
            scene = random.integers(0, 255, (15, 30, 3), np.uint8).repeat(8, axis=0).repeat(8, axis=1)
            for left in range(25):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(scene[:, left : left + 160].copy(), "rgb24")))
            container.mux(stream.encode())
    return folder


def measure(folder):
    """For each activity, its stalls in seconds."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtTest import QTest

    from shotseek.gui.launch import start_application
    from shotseek.gui.state.preferences import Preferences

    batches = [write_clips(folder.parent) for _ in range(BATCHES)]
    application, window = start_application(Preferences(Path(tempfile.mkdtemp(dir=folder), "window.ini")))
    window.resize(1440, 900)
    window.session.open(folder)
    browser = window.browser
    page, training = window.browser.results, window.session.concepts.training
    while not page.shots.count:
        application.processEvents()
        time.sleep(0.01)

    def stalls(action, milliseconds, seconds=SECONDS):
        turns, steps, loop = [time.perf_counter()], count(), QEventLoop()
        timers = [QTimer(interval=each, timerType=Qt.TimerType.PreciseTimer) for each in (1, milliseconds)]
        timers[0].timeout.connect(lambda: turns.append(time.perf_counter()))
        timers[1].timeout.connect(lambda: action(next(steps)))
        for timer in timers:
            timer.start()
        QTimer.singleShot(1000 * seconds, loop.quit)
        loop.exec()
        for timer in timers:
            timer.stop()
        return np.diff(turns)

    def scroll(step, view=page):
        bar = view.verticalScrollBar()
        bar.setValue(bar.value() + 96 if step % 30 else bar.maximum() * (step * 37 % 100) // 100)

    def mark(step):
        QTest.keyClick(page, Qt.Key.Key_Down if step % 2 else (Qt.Key.Key_Plus, Qt.Key.Key_Minus)[step // 2 % 2])

    def train(step):
        if not training.busy:
            window.commands["train"].trigger()
        scroll(step)

    def press(*names):
        return lambda step: window.commands[names[step % len(names)]].trigger()

    def find(step):
        window.finder.box.setText("reel-0004"[: step % 10])

    def zoom(step):
        window.timeline.view.zoom(2 if step // 16 % 2 == 0 else 0.5)

    def index(step):
        def add(library, progress):
            return Outcome(library.index(batches.pop(), whole_files=True, progress=progress).summary())

        if batches and not window.session.indexing.lane.busy:
            window.session.indexing.submit(add)
        scroll(step, browser.everything)

    stalls(lambda _: None, 1000)  # the first pictures and plots
    found = {"idle": stalls(lambda _: None, 1000), "scrolling": stalls(scroll, 16)}
    window.commands["grid"].trigger()
    found["scrolling the grid"] = stalls(scroll, 16)
    window.commands["grid"].trigger()
    found["marking, which trains and ranks"] = stalls(mark, 200)
    found["training concepts, and scrolling"] = stalls(train, 16)
    window.session.concepts.training.cancel()
    found["Select All, among results"] = stalls(press("pick_all", "pick_none"), 400)
    window.commands["all_shots"].trigger()
    found["Select All, among all shots"] = stalls(press("pick_all", "pick_none"), 400)
    found["scrolling the tree"] = stalls(lambda step: scroll(step, window.videos), 16)
    found["finding a video"] = stalls(find, 200)
    window.finder.box.clear()
    browser.everything.select(0)
    found["zooming ten hours"] = stalls(zoom, 50)
    window.commands["bin"].trigger()
    found["scrolling the bin"] = stalls(lambda step: scroll(step, browser.bin), 16)
    found["editing the bin"] = stalls(press("next_shot", "clip_down", "rate_3", "delete", "undo", "undo", "undo"), 200)
    window.commands["all_shots"].trigger()
    found["indexing, and scrolling"] = stalls(index, 16, INDEXING_SECONDS)
    session, problem = window.session, window.notice.isVisible() and window.notice.message.text()
    done = len(session.bins.clips), len(session.library.catalogue.videos), len(session.searches.query.unlike)
    window.close()
    assert done[0] >= CLIPS - 1 and done[1] > FILES and done[2] > 3 and not problem, (done, problem)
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
