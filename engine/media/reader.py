"""Frames by their true timestamps. The index and the player both read through this, so they agree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from shotseek.engine.media.coded_track import CodedTrack
from shotseek.engine.media.decoder import Decoder
from shotseek.engine.media.facts import FileFacts
from shotseek.engine.media.geometry import Size, resized
from shotseek.engine.media.picture_track import PictureTrack
from shotseek.engine.media.rates import true_rate
from shotseek.engine.media.stills import needs_own_decoder
from shotseek.engine.media.viewing import Viewing

_CLOCK_JUMP_SECONDS = 10  # in a broadcast stream, a longer gap is a splice and not a held frame
_CLOCK_RESET_FRAMES = 3  # timestamps that go back further than this have started again
_MEASURED_FRAMES = 2000  # enough to tell 29.97 from 30 by stamps in milliseconds


@dataclass(frozen=True)
class Frame:
    """A decoded frame, shown from `start` until `end`, in ticks from the video's first frame."""

    start: int
    end: int
    coded: av.VideoFrame


class VideoReader:
    """One open video, for one thread. Raises `UnreadableVideoError` unless it has a frame to show."""

    def __init__(
        self,
        path: Path,
        *,
        threads: int = 0,
        for_analysis: bool = False,
        sequence_rate: Fraction | None = None,
        end: int = 0,
        viewing: Viewing | None = None,
    ) -> None:
        """With `sequence_rate`, `path` is a stack or one of some numbered pictures. `end` is as it was indexed."""
        self.path, self._end = path, end
        self._decoder: Decoder = (
            PictureTrack(path, sequence_rate)
            if sequence_rate or needs_own_decoder(path)
            else CodedTrack(path, threads, for_analysis=for_analysis, viewing=viewing)
        )
        decoder = self._decoder
        self.time_base, self.origin, self.geometry = decoder.time_base, decoder.origin, decoder.geometry
        self.recorded, self.has_text, self.has_sound = decoder.recorded, decoder.has_text, decoder.has_sound
        self.stated_seconds = decoder.stated_seconds  # it may be wrong
        self._scalers: dict[Size, VideoReformatter] = {}
        self._glimpser, self._greyer = VideoReformatter(), VideoReformatter()
        self._nominal = max(1, round(1 / decoder.stated_rate / self.time_base))
        self._gaps: list[int] = []  # between the frames read so far

    def close(self) -> None:
        self._decoder.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def rate(self) -> Fraction:
        """The stated one, unless the frames read so far belie it. Times never come from it."""
        return true_rate(self._decoder.stated_rate, self._gaps, self.time_base)

    @property
    def timecode(self) -> str | None:
        return self._decoder.timecode

    @property
    def damage(self) -> str | None:
        """The first cause, if part of the file could not be read."""
        return self._decoder.damage

    def facts(self) -> FileFacts:
        return self._decoder.facts()

    def notes(self) -> list[str]:
        """Sentences on what the file holds and is not read."""
        return [f"{self.path} {note}." for note in self._decoder.notes()]

    def shortfall(self, end: int) -> str | None:
        """A warning if the frames ended well before the track's header said they would."""
        stated, found = float(self._decoder.stated_ticks * self.time_base), float(end * self.time_base)
        if found < min(0.95 * stated, stated - 1):
            return f"it ends after {found:.1f} s of a stated {stated:.1f} s"
        return None

    def picture(self, frame: Frame, size: Size) -> np.ndarray:
        """(height, width, 3) BGR, upright."""
        if len(self._scalers) > 4:
            self._scalers.clear()
        return self.geometry.upright(frame.coded, size, self._scalers.setdefault(size, VideoReformatter()))

    def grey(self, frame: Frame, most_pixels: int) -> np.ndarray:
        """(height, width), upright. It is shrunk by a whole factor, which is quickest."""
        factor = math.ceil(math.sqrt(self.geometry.width * self.geometry.height / most_pixels))
        size = max(1, self.geometry.width // factor), max(1, self.geometry.height // factor)
        return self.geometry.upright_grey(frame.coded, size, self._greyer)

    def glimpse(self, frame: Frame, size: Size) -> np.ndarray:
        """A tiny BGR picture, as coded and not turned upright, quickly made by sampling."""
        coarse = self._glimpser.reformat(
            frame.coded, 4 * size[0], 4 * size[1], "bgr24", interpolation="POINT", threads=1
        )
        return resized(coarse.to_ndarray(), size)

    def frames(self, start: int = 0) -> Iterator[Frame]:
        """From the frame on show at `start` to the end. Calling this ends any earlier iteration."""
        return (frame for frame in self._timed(self._decoder.decode_from(start)) if frame.end > start)

    def _timed(self, decoded: Iterator[av.VideoFrame]) -> Iterator[Frame]:
        """Each frame lasts until the next. One with no usable timestamp follows at the nominal rate."""
        held: av.VideoFrame | None = None
        start, zero, last_gap = 0, self.origin, self._nominal
        longest = _CLOCK_JUMP_SECONDS / self.time_base if self._decoder.spliced else math.inf
        for coded in decoded:
            time = None if coded.pts is None else coded.pts - zero
            if held is None:
                time = max(0, time or 0)
            else:
                if (
                    time is not None
                    and not -_CLOCK_RESET_FRAMES * max(last_gap, self._nominal) <= time - start <= longest
                ):
                    zero -= start + last_gap - time
                    time = start + last_gap
                if time is None:
                    time = start + self._nominal
                if time <= start:
                    continue
                last_gap = time - start
                if len(self._gaps) < _MEASURED_FRAMES:
                    self._gaps.append(last_gap)
                yield Frame(start, time, held)
            held, start = coded, time
        if held is not None:
            yield Frame(start, self._last_end(start, held.duration or last_gap), held)

    def _last_end(self, start: int, stated: int) -> int:
        """A false rate gives the last frame a false length too. An end that a library has stored stays."""
        rate = self.rate
        length = stated if rate == self._decoder.stated_rate else max(stated, round(1 / rate / self.time_base))
        return self._end if 0 < self._end - start <= max(length, round(1 / self.time_base)) else start + length
