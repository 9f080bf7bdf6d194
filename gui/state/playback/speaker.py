"""Plays a range's sound. Decoding and the audio device both live on a thread of their own."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from PySide6.QtCore import QIODevice, QObject, QThread, QTimer, Signal, Slot
from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.sound import CHANNELS, SAMPLE_RATE, sound

_BUFFER_MICROSECONDS = 200_000
_FILL_MILLISECONDS = 15


def open_sink(parent: QObject) -> QAudioSink | None:
    """The default output, if the machine has one."""
    device = QMediaDevices.defaultAudioOutput()
    if device.isNull():
        return None
    layout = QAudioFormat()
    layout.setSampleRate(SAMPLE_RATE)
    layout.setChannelCount(CHANNELS)
    layout.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    sink = QAudioSink(device, layout, parent)
    sink.setBufferSize(layout.bytesForDuration(_BUFFER_MICROSECONDS))
    return sink


class Speaker(QObject):
    _requested = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = QThread(self)
        self._output = _Output()
        self._output.moveToThread(self._thread)
        self._requested.connect(self._output.play)
        self._thread.finished.connect(self._output.deleteLater)
        self._thread.start()

    def play(self, path: Path, start: float, end: float) -> None:
        """Times are on the file's own clock."""
        self._output.latest = blocks = sound(path, start, end)  # nothing is read until it is iterated
        self._requested.emit(blocks)

    def stop(self) -> None:
        self._output.latest = None
        self._requested.emit(None)

    def close(self) -> None:
        self.stop()
        self._thread.quit()
        self._thread.wait()


class _Output(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.latest: Iterator[np.ndarray] | None = None  # requests that it has overtaken are dropped
        self._blocks: Iterator[np.ndarray] = iter(())
        self._sink: QAudioSink | None = None
        self._device: QIODevice | None = None
        self._unwritten = b""
        self._timer = QTimer(self, interval=_FILL_MILLISECONDS)
        self._timer.timeout.connect(self._fill)

    @Slot(object)
    def play(self, blocks: Iterator[np.ndarray] | None) -> None:
        self._timer.stop()
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
        self._sink, self._blocks, self._unwritten = None, iter(()), b""
        if blocks is not None and blocks is self.latest and (sink := open_sink(self)):
            self._sink, self._device, self._blocks = sink, sink.start(), blocks
            self._timer.start()
            self._fill()

    @Slot()
    def _fill(self) -> None:
        try:
            while self._sink and self._device and self._sink.bytesFree() > 0:
                self._unwritten = self._unwritten or next(self._blocks).tobytes()
                written = self._device.write(self._unwritten)
                if written <= 0:
                    return
                self._unwritten = self._unwritten[written:]
        except (StopIteration, UnreadableVideoError, av.FFmpegError, ValueError):
            self._timer.stop()  # the picture goes on, and says so itself if the file is the trouble
