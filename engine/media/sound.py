"""The sound that goes with a range of a video."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np

from shotseek.engine.media.container import open_container

SAMPLE_RATE = 48_000
CHANNELS = 2
_RUN_UP_SECONDS = 0.5  # decoders need a few packets before their output is right
_FOR_EVER = 1e9  # seconds
_GAP_SECONDS = 0.05  # a smaller mismatch of timestamps is rounding, not a gap


def sound(path: Path, start: float, end: float, rate: int = SAMPLE_RATE) -> Generator[np.ndarray, None, None]:
    """Blocks of (samples, 2) int16, between two times on the file's own clock. None if it is silent."""
    with open_container(path) as container:
        track = container.streams.best("audio")
        if not isinstance(track, av.AudioStream) or not track.codec_context:
            return
        if start - _RUN_UP_SECONDS > (container.start_time or 0) / av.time_base:
            container.seek(round((start - _RUN_UP_SECONDS) * av.time_base))
        position, last = round(start * rate), round(end * rate)
        started = False
        for block in _resampled(container.demux(track), rate):
            samples = block.to_ndarray().reshape(-1, CHANNELS)
            offset = 0 if block.time is None else round(block.time * rate) - position
            if started and abs(offset) < _GAP_SECONDS * rate:
                offset = 0
            while offset > 0 and position < last:
                silence = np.zeros((min(offset, last - position, rate), CHANNELS), np.int16)
                yield silence
                position, offset = position + len(silence), offset - len(silence)
            samples = samples[max(0, -offset) :][: last - position]
            if len(samples):
                yield samples
                position, started = position + len(samples), True
            if position >= last:
                return


def _resampled(packets: Iterator[av.Packet], rate: int) -> Iterator[av.AudioFrame]:
    """Passing over damaged packets. A broadcast may change its channels or its rate between programmes."""
    resampler, form = None, None
    for packet in packets:
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                if resampler is None or form != (frame.format.name, frame.layout.name, frame.sample_rate):
                    resampler = av.AudioResampler("s16", "stereo", rate)
                    form = frame.format.name, frame.layout.name, frame.sample_rate
                yield from resampler.resample(frame)


class Listener:
    """Gives a video's sound in one channel, range after range. What is missing or damaged is silence."""

    def __init__(self, path: Path, origin: float, rate: int) -> None:
        """`origin` is the time of the first frame on the file's own clock."""
        self._path, self._origin, self.rate = path, origin, rate
        self._blocks: Generator[np.ndarray, None, None] | None = None
        self._held, self._position = np.empty(0, np.float32), 0

    def between(self, start: float, end: float) -> np.ndarray:
        """From -1 to 1. Each range must begin where the last ended, or later."""
        first, last = round(start * self.rate), round(end * self.rate)
        if self._blocks is None:
            self._blocks = sound(self._path, self._origin + start, self._origin + _FOR_EVER, self.rate)
            self._position = first
        parts, reached = [self._held], self._position + len(self._held)
        with suppress(av.FFmpegError):
            while reached < last and (block := next(self._blocks, None)) is not None:
                parts.append((block[:, 0].astype(np.float32) + block[:, 1]) / 2**16)
                reached += len(block)
        samples = np.concatenate([*parts, np.zeros(max(0, last - reached), np.float32)])[first - self._position :]
        self._held, self._position = samples[last - first :], last
        return samples[: last - first]

    def close(self) -> None:
        if self._blocks:
            self._blocks.close()
