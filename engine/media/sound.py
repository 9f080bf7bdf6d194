"""The sound that goes with a range of a video."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from shotseek.engine.media.container import open_container
from shotseek.engine.media.sequences import is_picture

SAMPLE_RATE = 48_000
CHANNELS = 2
_RUN_UP_SECONDS = 0.5  # decoders need a few packets before their output is right
_FOR_EVER = 1e9  # seconds
_GAP_SECONDS = 0.05  # a smaller mismatch of timestamps is rounding, not a gap
_LEAD_SECONDS = 5  # how far apart a file may store its tracks' sound of one moment
_LOUDEST = 2**15 - 1
_ASIDES = Disposition.comment | Disposition.dub | Disposition.visual_impaired | Disposition.hearing_impaired


def heard_tracks(container: InputContainer) -> list[av.AudioStream]:
    """The main track of those that can be decoded, and the mono ones that go with it, in the file's order.

    Cameras keep left and right, or their microphones, as tracks of their own. Dubs and commentaries are left out.
    """
    usable = [track for track in container.streams.audio if track.codec_context]
    if not usable:
        return []
    best = container.streams.best("audio")
    main = min(usable, key=lambda track: (track is not best, Disposition.default not in track.disposition))

    def goes_along(track: av.AudioStream) -> bool:
        languages = {track.language, main.language} - {None, "und"}
        return track.channels == 1 and len(languages) < 2 and not track.disposition & _ASIDES

    return [track for track in usable if track is main or goes_along(track)]


def sound(path: Path, start: float, end: float, rate: int = SAMPLE_RATE) -> Generator[np.ndarray, None, None]:
    """Blocks of (samples, 2) int16, between two times on the file's own clock. None if it is silent."""
    if is_picture(path):
        return
    with open_container(path) as container:
        if not (streams := heard_tracks(container)):
            return
        if start - _RUN_UP_SECONDS > (container.start_time or 0) / av.time_base:
            container.seek(round((start - _RUN_UP_SECONDS) * av.time_base))
        tracks = {each.index: _Track(round(start * rate), round(end * rate), rate) for each in streams}
        packets = container.demux(streams)
        if len(streams) > 1:
            yield from _mixed(packets, tracks, _sides(streams), rate)
            return
        for packet in packets:
            yield from tracks[streams[0].index].blocks(packet)
            if tracks[streams[0].index].ended:
                return


class _Track:
    """Lays one track's samples end to end, from the first that is wanted to the last."""

    def __init__(self, first: int, last: int, rate: int) -> None:
        self.position, self._last, self._rate, self._started = first, last, rate, False
        self._resampler: av.AudioResampler | None = None
        self._form: tuple[str, str, int] | None = None

    @property
    def ended(self) -> bool:
        return self.position >= self._last

    def blocks(self, packet: av.Packet) -> Iterator[np.ndarray]:
        for block in self._resampled(packet):
            samples = block.to_ndarray().reshape(-1, CHANNELS)
            offset = 0 if block.time is None else round(block.time * self._rate) - self.position
            if self._started and abs(offset) < _GAP_SECONDS * self._rate:
                offset = 0
            while offset > 0 and not self.ended:
                silence = np.zeros((min(offset, self._last - self.position, self._rate), CHANNELS), np.int16)
                self.position, offset = self.position + len(silence), offset - len(silence)
                yield silence
            samples = samples[max(0, -offset) :][: max(0, self._last - self.position)]
            if len(samples):
                self.position, self._started = self.position + len(samples), True
                yield samples

    def _resampled(self, packet: av.Packet) -> Iterator[av.AudioFrame]:
        """Passing over a damaged packet. A broadcast may change its channels or its rate between programmes."""
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                form = frame.format.name, frame.layout.name, frame.sample_rate
                if self._resampler is None or form != self._form:
                    self._resampler, self._form = av.AudioResampler("s16", "stereo", self._rate), form
                yield from self._resampler.resample(frame)


def _sides(streams: list[av.AudioStream]) -> dict[int, tuple[int, int]]:
    """Each track's part in the left and the right. Where all are mono, they go in pairs."""
    paired = len(streams) // 2 * 2 if all(each.channels == 1 for each in streams) else 0
    return {each.index: (1 - place % 2, place % 2) if place < paired else (1, 1) for place, each in enumerate(streams)}


def _mixed(
    packets: Iterator[av.Packet], tracks: dict[int, _Track], sides: dict[int, tuple[int, int]], rate: int
) -> Iterator[np.ndarray]:
    """Their sum, turned down from where it would clip. A track that falls far behind the others is silent there."""
    position, gain = min(track.position for track in tracks.values()), 1.0
    waiting: list[tuple[int, np.ndarray]] = []  # blocks, by their first sample

    def until(end: int) -> Iterator[np.ndarray]:
        nonlocal position, gain, waiting
        if end > position:
            total = np.zeros((end - position, CHANNELS), np.float32)
            for first, block in waiting:
                part = block[max(0, position - first) : max(0, end - first)]
                total[max(0, first - position) :][: len(part)] += part
            position, gain = end, min(gain, _LOUDEST / max(1, np.abs(total).max()))
            waiting = [(first, block) for first, block in waiting if first + len(block) > end]
            yield (total * gain).astype(np.int16)

    for packet in packets:
        track = tracks[packet.stream.index]
        for block in track.blocks(packet):
            waiting.append((track.position - len(block), block * np.array(sides[packet.stream.index], np.int16)))
            reached = [each.position for each in tracks.values()]
            yield from until(max(min(reached), (max(reached) // rate - _LEAD_SECONDS) * rate))
        if all(each.ended for each in tracks.values()):
            break
        if track.ended and (packet.pts or 0) * (packet.time_base or 0) > track.position / rate + _LEAD_SECONDS:
            break
    yield from until(max(each.position for each in tracks.values()))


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
