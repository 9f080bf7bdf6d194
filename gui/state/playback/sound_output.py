"""The process that decodes sound and feeds the audio device. Each line of its input is a cue, or null for silence.

It ends when its input does, and when the device or the decoder hangs. `Speaker` then starts another.
"""

import faulthandler
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import av
import numpy as np
from PySide6.QtCore import QCoreApplication
from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QAudioSink, QMediaDevices

from shotseek.engine.api.window.sound import CHANNELS, SAMPLE_RATE, UnreadableVideoError, sound
from shotseek.gui.state.playback.speaker import SoundCue

_BUFFER_MICROSECONDS = 200_000
_FILL_SECONDS = 0.015
_HANG_SECONDS = 5.0
_MOST_LATE_SECONDS = 0.06  # too little to notice, and enough to open a file without losing its first sound


def default_sink() -> QAudioSink | None:
    """None if the machine has no output."""
    device = QMediaDevices.defaultAudioOutput()
    if device.isNull():
        return None
    layout = format_for(device)
    sink = QAudioSink(device, layout)
    sink.setBufferSize(layout.bytesForDuration(_BUFFER_MICROSECONDS))
    return sink


def format_for(device: QAudioDevice) -> QAudioFormat:
    """Ours if the device takes it. On Windows and macOS, many take only their own."""
    layout = QAudioFormat()
    layout.setSampleRate(SAMPLE_RATE)
    layout.setChannelCount(CHANNELS)
    layout.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    preferred = device.preferredFormat()
    return layout if device.isFormatSupported(layout) or not preferred.isValid() else preferred


def converted(block: np.ndarray, layout: QAudioFormat) -> bytes:
    """From int16 in stereo. With more channels, the first two are the front left and right."""
    samples = np.zeros((len(block), layout.channelCount()), np.int32)
    samples[:, :CHANNELS] = block if layout.channelCount() > 1 else block.mean(axis=1, keepdims=True)
    match layout.sampleFormat():
        case QAudioFormat.SampleFormat.UInt8:
            return ((samples >> 8) + 128).astype(np.uint8).tobytes()
        case QAudioFormat.SampleFormat.Int32:
            return (samples << 16).tobytes()
        case QAudioFormat.SampleFormat.Float:
            return (samples / 2**15).astype(np.float32).tobytes()
    return samples.astype(np.int16).tobytes()


def serve(open_sink: Callable[[], QAudioSink | None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the window, which then stops us
    application = QCoreApplication([])
    cues: SimpleQueue[SoundCue | None] = SimpleQueue()
    threading.Thread(target=_listen, args=(cues,), daemon=True).start()
    output: _Output | None = None
    while True:
        try:
            news = [cues.get(timeout=_FILL_SECONDS if output else None)]
        except Empty:
            news = []
        # Unlike a thread of Python's, this watchdog can act while a call that hangs is holding Python's lock.
        faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True)
        application.processEvents()
        if news and cues.empty():  # or a newer one has overtaken it
            if output:
                output.stop()
            output = _Output(sink, cue) if (cue := news[0]) and (sink := open_sink()) else None
        if output:
            output.fill()
        faulthandler.cancel_dump_traceback_later()


def _listen(cues: SimpleQueue[SoundCue | None]) -> None:
    try:
        for fields in map(json.loads, sys.stdin):
            cues.put(SoundCue(*fields) if fields else None)
    finally:
        os._exit(0)  # the window has gone


class _Output:
    def __init__(self, sink: QAudioSink, cue: SoundCue) -> None:
        self._sink, self._device = sink, sink.start()
        self._blocks = _in_step(cue, sink.format())
        self._unwritten = b""

    def fill(self) -> None:
        while self._device and self._sink.bytesFree() > 0:
            self._unwritten = self._unwritten or next(self._blocks, b"")
            if not self._unwritten or (written := self._device.write(self._unwritten)) <= 0:
                return
            self._unwritten = self._unwritten[written:]

    def stop(self) -> None:
        self._sink.reset()


def _in_step(cue: SoundCue, layout: QAudioFormat) -> Iterator[bytes]:
    """A cue's samples, less those that the picture has passed by the time that they are asked for."""

    def passed() -> float:
        return cue.start + time.monotonic() - cue.shown - _MOST_LATE_SECONDS

    position, rate = min(max(cue.start, passed()), cue.end), layout.sampleRate()
    with suppress(UnreadableVideoError, av.FFmpegError, ValueError):  # the picture says so if the file is the trouble
        for block in sound(Path(cue.path), position, cue.end, rate):
            if (late := round((passed() - position) * rate)) < len(block):
                yield converted(block[max(0, late) :], layout)
            position += len(block) / rate


if __name__ == "__main__":
    serve(default_sink)
