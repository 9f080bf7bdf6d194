"""The codecs that video is written in, and a file's streams of pictures and sound."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from shotseek.engine.media.facts import BOTTOM_FIRST, PROGRESSIVE, TOP_FIRST
from shotseek.engine.media.geometry import Size
from shotseek.engine.media.sound import SAMPLE_RATE

BT709 = 1  # as ITU-T H.273 numbers its primaries, transfer and matrix
_FIELD_ORDERS = {PROGRESSIVE: 1, TOP_FIRST: 4, BOTTOM_FIRST: 5}  # as FFmpeg numbers them


@dataclass(frozen=True)
class Codec:
    container: str
    picture: str
    picture_options: Mapping[str, str]
    pixels: str
    sound: str
    sound_options: Mapping[str, str]
    for_editing: bool = False  # whether it keeps all that it can of the source, and not just what the player shows

    def open(self, path: Path) -> OutputContainer:
        """Whatever the path's suffix."""
        options = {} if self.for_editing else {"movflags": "+faststart"}  # which reads and writes it all again
        return av.open(f"file:{path.absolute()}", "w", self.container, container_options=options)


# With no B-frames it is stored in order of display, so each frame keeps its own length.
H264 = Codec("mp4", "libx264", {"crf": "17", "preset": "veryfast", "bf": "0"}, "yuv420p", "aac", {"b": "192k"})
PRORES = Codec("mov", "prores_ks", {"profile": "hq"}, "yuv422p10le", "pcm_s24le", {}, for_editing=True)


class Signal(NamedTuple):
    """What a file's pixels mean."""

    primaries: int = BT709
    transfer: int = BT709
    matrix: int = BT709
    field_order: str = PROGRESSIVE  # empty where it has fields in an order that is not stated

    @property
    def interlaced(self) -> bool:
        return self.field_order != PROGRESSIVE


class Pictures:
    def __init__(
        self, container: OutputContainer, codec: Codec, size: Size, rate: Fraction, time_base: Fraction, signal: Signal
    ) -> None:
        self._container, self._time_base, self._lengths = container, time_base, dict[int, int]()
        options = {**codec.picture_options, **({"flags": "+ildct"} if signal.interlaced else {})}
        self.stream = stream = cast(av.VideoStream, container.add_stream(codec.picture, rate, options))
        stream.width, stream.height = size
        stream.pix_fmt, stream.thread_type = codec.pixels, "AUTO"
        context = stream.codec_context
        context.time_base, context.color_range = time_base, ColorRange.MPEG
        context.color_primaries, context.color_trc, context.colorspace = signal[:3]
        context.field_order = _FIELD_ORDERS.get(signal.field_order, 0)

    def add(self, frame: av.VideoFrame, time: int, length: int) -> None:
        frame.pts, frame.time_base, self._lengths[time] = time, self._time_base, length
        self._encode(frame)

    def finish(self) -> None:
        self._encode(None)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self.stream.encode(frame):
            packet.duration = self._lengths.pop(packet.pts or 0)
            self._container.mux(packet)


class Sounds:
    """Keeps step with the pictures, with silence where the source's sound runs out."""

    def __init__(self, container: OutputContainer, codec: Codec, layout: str = "stereo") -> None:
        self._container, self._layout, self._written = container, layout, 0
        stream = container.add_stream(codec.sound, SAMPLE_RATE, dict(codec.sound_options), layout=layout)
        self._stream = cast(av.AudioStream, stream)
        self.play(iter(()))

    def play(self, blocks: Iterator[np.ndarray]) -> None:
        """From here on. They are (samples, channels), of 16 or 32 bits."""
        silence = np.zeros((SAMPLE_RATE, self._stream.layout.nb_channels), np.int16)
        self._blocks, self._left = chain(blocks, repeat(silence)), silence[:0]

    def add_until(self, seconds: float | Fraction) -> None:
        sample = round(seconds * SAMPLE_RATE)
        while self._written < sample:
            block = self._left if len(self._left) else next(self._blocks)
            block, self._left = block[: sample - self._written], block[sample - self._written :]
            samples = block.astype(np.int32, order="C") << 32 - 8 * block.itemsize
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s32", self._layout)
            frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, self._written, Fraction(1, SAMPLE_RATE)
            self._container.mux(self._stream.encode(frame))
            self._written += len(block)

    def finish(self) -> None:
        self._container.mux(self._stream.encode())
