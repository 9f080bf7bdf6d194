"""The real sound process, with a device that keeps what it is given in files: `sound_device.py FOLDER`.

Each time that it is opened it makes `TIME-PROCESS.raw`, which becomes `.done` when it is reset. A file in the folder
called `slow` delays that. One called `hang` makes it hang, and holds the seconds for which that is put up with.
"""

import ctypes
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from PySide6.QtMultimedia import QAudioFormat

from shotseek.gui.state.playback import sound_output

FOLDER = Path(sys.argv[1])


class Sink:
    def start(self):
        if (FOLDER / "slow").exists():
            time.sleep(0.5)
        self.path = FOLDER / f"{time.monotonic():020.6f}-{os.getpid()}.raw"
        self.file, self.hangs = self.path.open("wb", buffering=0), False
        return self

    def format(self):
        return sound_output.format_for(SimpleNamespace(isFormatSupported=lambda _: True, preferredFormat=QAudioFormat))

    def bytesFree(self):
        return 4096

    def write(self, data):
        if self.hangs:
            (FOLDER / "hang").rename(FOLDER / "hung")
            ctypes.PyDLL(None).pause()  # for ever, and holding Python's lock
        if (FOLDER / "hang").exists():
            self.hangs, sound_output._HANG_SECONDS = True, float((FOLDER / "hang").read_text())
            return 0
        return self.file.write(data[:1000])

    def reset(self):
        self.path.rename(self.path.with_suffix(".done"))


sound_output._HANG_SECONDS = 600
sound_output.serve(Sink)
