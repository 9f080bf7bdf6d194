"""The sound that goes with a range of a video."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from shotseek.engine.media.container import open_container

SAMPLE_RATE = 48_000
CHANNELS = 2
_RUN_UP_SECONDS = 0.5  # decoders need a few packets before their output is right
_GAP_SECONDS = 0.05  # a smaller mismatch of timestamps is rounding, not a gap


def sound(
    path: Path, start: float, end: float, rate: int = SAMPLE_RATE, channels: int = CHANNELS
) -> Iterator[np.ndarray]:
    """Blocks of (samples, channels) int16, between two times on the file's own clock. None if it is silent."""
    with open_container(path) as container:
        track = container.streams.best("audio")
        if not isinstance(track, av.AudioStream) or not track.codec_context:
            return
        if start - _RUN_UP_SECONDS > (container.start_time or 0) / av.time_base:
            container.seek(round((start - _RUN_UP_SECONDS) * av.time_base))
        resampler = av.AudioResampler("s16", "mono" if channels == 1 else "stereo", rate)
        position, last = round(start * rate), round(end * rate)
        started = False
        for decoded in container.decode(track):
            for block in resampler.resample(decoded):
                samples = block.to_ndarray().reshape(-1, channels)
                offset = 0 if block.time is None else round(block.time * rate) - position
                if started and abs(offset) < _GAP_SECONDS * rate:
                    offset = 0
                while offset > 0 and position < last:
                    silence = np.zeros((min(offset, last - position, rate), channels), np.int16)
                    yield silence
                    position, offset = position + len(silence), offset - len(silence)
                samples = samples[max(0, -offset) :][: last - position]
                if len(samples):
                    yield samples
                    position, started = position + len(samples), True
                if position >= last:
                    return
