"""The window's end of the sound, which plays in a process of its own: see `sound_output`.

An audio device can block, and Qt's output on a thread of ours can deadlock with the GUI thread, since the two take
Python's lock and Qt's in opposite orders. So the window only sends cues, and waits for no answer.
"""

import json
import logging
import sys
import time
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QProcess, QTimer

_ARGUMENTS = ["-P", "-m", "shotseek.gui.state.playback.sound_output"]  # -P: import nothing from the current folder
_REST_MILLISECONDS = 2000  # before a process that has died is replaced, since the next may die too
_REAPING_MILLISECONDS = 1000


class SoundCue(NamedTuple):
    path: str
    start: float  # seconds on the file's own clock
    end: float
    shown: float  # when the picture was at `start`, by time.monotonic, which all processes share


class Speaker(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cue: SoundCue | None = None
        self._process = QProcess(self)
        self._process.setStandardOutputFile(QProcess.nullDevice())
        self._process.stateChanged.connect(self._follow_process)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._send)

    def start(self) -> None:
        """Playing does this too."""
        if self._process.state() == QProcess.ProcessState.NotRunning and not self._rest.isActive():
            self._process.start(sys.executable, _ARGUMENTS)

    def play(self, path: Path, start: float, end: float) -> None:
        """Times are on the file's own clock, and the picture is at `start` now."""
        self._cue = SoundCue(str(path), start, end, time.monotonic())
        self._send()

    def stop(self) -> None:
        if self._cue:
            self._cue = None
            self._send()

    def close(self) -> None:
        self._cue = None
        self._process.kill()
        self._process.waitForFinished(_REAPING_MILLISECONDS)

    def _send(self) -> None:
        if self._cue:
            self.start()
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.write(json.dumps(self._cue).encode() + b"\n")  # Qt buffers what the pipe has no room for

    def _follow_process(self, state: QProcess.ProcessState) -> None:
        if state == QProcess.ProcessState.NotRunning and self._cue:
            said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip()
            logging.getLogger("shotseek").warning("The sound stopped, and will start again. %s", said[-2000:])
            self._rest.start(_REST_MILLISECONDS)
