"""Kills a process that is indexing and marking, at seeded random moments."""

import os
import subprocess
import sys

import pytest
from footage import action, write_video

pytestmark = pytest.mark.long

PROGRAM = """
import os, random, shutil, signal, sys, threading, time
from pathlib import Path

from shotseek.engine.indexing import tasks, workers
from shotseek.engine.indexing.checking import check_library
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span

folder, clip, footage = map(Path, sys.argv[1:])


class InProcess:
    # Starting worker processes would take up nearly every moment, and they never touch the library.
    slots = 1
    def __init__(self, _): pass
    def run(self, task, spool):
        shutil.rmtree(spool, ignore_errors=True)
        spool.mkdir(parents=True)
        return task.work(task.path, spool, report=lambda _: None, **task.options)
    def stop(self): pass


def mark(library, number, log):
    while True:
        number += 1
        save_marks(library, {Span(1, 0, number): True})
        os.write(log, b"%d\\n" % number)


workers.Processes = InProcess
footage.mkdir()
chance, marks, videos, interrupted = random.Random(0), set(), 16, 0
with StoredLibrary(folder) as library:  # loads the compiled loops once, for every child
    index_footage(library, [shutil.copy(clip, footage / "0.mp4")])
    began = time.monotonic()
    index_footage(library, [shutil.copy(clip, footage / "1.mp4")])
    one_file = time.monotonic() - began

for attempt in range(200):
    with StoredLibrary(folder) as library:
        videos = len(library.catalogue().videos)
    if attempt >= 50 and videos > 20:  # a busy machine may need more, and later ones, before files get through
        break
    for number in range(videos - 16 + 3):
        if not (footage / f"{number}.mp4").exists():
            shutil.copy(clip, footage / f"{number}.mp4")
    reading, log = os.pipe()
    if (child := os.fork()) == 0:
        library = StoredLibrary(folder)
        threading.Thread(target=mark, args=(library, 10_000 * attempt, log)).start()
        index_footage(library, [footage])
        time.sleep(60)
    time.sleep(chance.uniform(0, 2.5 * one_file) * max(1, attempt / 50))
    os.kill(child, signal.SIGKILL)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    os.close(log)
    with open(reading) as confirmed:
        marks |= set(map(int, confirmed))
    interrupted += (folder / "scratch").exists()
    with StoredLibrary(folder) as library:
        assert marks <= {span.end for span in load_marks(library)}
        assert len(library.catalogue().videos) >= videos

with StoredLibrary(folder) as library:
    index_footage(library, [footage])
    report = check_library(library, Progress())
    assert (report.mended, report.remaining, report.videos) == ([], [], 16 + len(list(footage.iterdir())))
print(len(marks), interrupted, videos)
"""


def test_fifty_kills_lose_nothing(library, tmp_path):
    library.close()
    clip = write_video(tmp_path / "short.mp4", action("rise", 0, 10))  # so that more of the kills fall in the writing
    command = [sys.executable, "-c", PROGRAM, library.folder, clip, tmp_path / "footage"]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=240, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )
    assert done.returncode == 0, done.stderr
    marks, interrupted, videos = map(int, done.stdout.split())
    assert marks > 50 and interrupted > 20 and videos > 20
