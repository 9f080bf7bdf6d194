"""How long commands and the window take to start, against another checkout of Shotseek, such as the last release.

OTHER is that checkout, and CLIPS a folder of a few short videos. Each side indexes them for itself, with numba's cache
empty as it is after installing.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 7
PAINTING = """
import os, sys
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

class FirstPaint(QObject):
    def eventFilter(self, _, event):
        return event.type() == QEvent.Type.Paint and os._exit(0)

def watching(application, *arguments, make=QApplication.__init__):
    make(application, *arguments)
    application.installEventFilter(FirstPaint(application))

QApplication.__init__ = watching
from shotseek.main import main
sys.exit(main() or 1)
"""


def measure(checkout, clips, work):
    work.mkdir()
    (work / "shotseek").symlink_to(checkout.resolve())
    for part in ("engine", "gui"):
        compileall.compile_dir(checkout / part, quiet=1)
    places = dict.fromkeys(("PYTHONPATH", "NUMBA_CACHE_DIR", "XDG_CONFIG_HOME"), str(work))
    environment, library = os.environ | places | {"QT_QPA_PLATFORM": "offscreen"}, work / "library"

    def seconds(*arguments, program=("-m", "shotseek.main")):
        began = time.perf_counter()
        subprocess.run([sys.executable, "-P", *program, *arguments], env=environment, check=True, capture_output=True)
        return time.perf_counter() - began

    def usual(*arguments, **options):
        return statistics.median(seconds(*arguments, **options) for _ in range(RUNS))

    search = "search", library, "--like", "1", "2"
    return {
        "The first index": seconds("index", library, clips),
        "The first search": seconds(*search),
        "A later search": usual(*search),
        "--help": usual("--help"),
        "shots": usual("shots", library),
        "The window's first paint": usual(library, program=("-c", PAINTING)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("clips", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        theirs = measure(options.other, options.clips, Path(scratch, "other"))
        ours = measure(Path(__file__).parents[1], options.clips, Path(scratch, "ours"))
    for name, seconds in ours.items():
        print(f"{name}: {seconds:.2f} s, against {theirs[name]:.2f} s. Ratio: {seconds / theirs[name]:.2f}")


if __name__ == "__main__":
    main()
