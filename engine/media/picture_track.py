"""Pictures as a track: one still, or at a given rate, a stack's pages or some numbered files."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.container import MOST_PIXELS, MOST_VIDEO_PIXELS
from shotseek.engine.media.decoder import Decoder
from shotseek.engine.media.facts import PROGRESSIVE, FileFacts
from shotseek.engine.media.geometry import Geometry
from shotseek.engine.media.levels import Levels, Pixels, sample
from shotseek.engine.media.picture_file import PictureFile
from shotseek.engine.media.sequences import Numbered
from shotseek.engine.media.stills import open_picture, reading
from shotseek.engine.media.tags import Tags
from shotseek.engine.phrases import counted

_TICKS = 100  # in a frame, at any rate: so a range keeps its frames when the rate is corrected
_STILL_RATE = Fraction(25)  # as FFmpeg times a still
_MEASURED = 8  # frames, for a deep video's black and white


class PictureTrack(Decoder):
    def __init__(self, path: Path, rate: Fraction | None) -> None:
        self._path, self._is_video = path, rate is not None
        self._most_pixels = MOST_VIDEO_PIXELS if rate else MOST_PIXELS
        self._ticks, self.stated_rate = _TICKS if rate else 1, rate or _STILL_RATE
        self.time_base = 1 / (self.stated_rate * self._ticks)
        self._levels, self._head = Levels(), self._open_head()
        try:
            self._places = self._numbered.places if self._numbered else range(self._head.pages if rate else 1)
            self._read_first()
        except UnreadableVideoError:
            self.close()
            raise
        if self._head.is_cut_short:
            self.damage = self.damage or f"it is cut short after {counted(self._head.pages, 'page')}"
        self.stated_seconds = float((self._places[-1] + 1) / self.stated_rate)

    def _open_head(self) -> PictureFile:
        """The stack, or the first of the numbered files that can be opened."""
        self._numbered: Numbered | None = None
        try:
            head = open_picture(self._path, most_pixels=self._most_pixels)
        except UnreadableVideoError:
            if not self._is_video or not self._path.exists() or len(Numbered.around(self._path).files) < 2:
                raise
            self._numbered = Numbered.around(self._path)
            return open_picture(self._numbered.files[1], most_pixels=self._most_pixels)
        if self._is_video and head.pages == 1:
            self._numbered = Numbered.around(self._path)
        return head

    def _read_first(self) -> None:
        found = ((index, each) for index in range(len(self._places)) if (each := self._picture(index)) is not None)
        self._first_index, picture = next(found, (0, None))
        if picture is None:
            raise UnreadableVideoError(self.damage)
        if self._is_video and (pixels := _deep(picture)):
            spread = {(len(self._places) - 1) * each // (_MEASURED - 1) for each in range(_MEASURED)}
            others = filter(None, (_deep(self._picture(index)) for index in spread - {self._first_index}))
            alike = (each for each in others if _form(each) == _form(pixels))
            self._levels.measure(list(map(sample, chain([pixels], alike))), rgb=pixels.rgb)
        self._first = self._frame(self._first_index, picture)
        self.origin = self._first.pts or 0
        if isinstance(picture, Pixels):
            self.geometry = Geometry.oriented(self._first, self._head.orientation)
        else:
            self.geometry = Geometry.of(picture, None)

    def _picture(self, index: int) -> av.VideoFrame | Pixels | None:
        try:
            with reading():
                if not self._numbered:
                    return self._head.read(index)
                with closing(open_picture(self._numbered.files[index], self._head.codec, self._most_pixels)) as file:
                    return file.read(0)
        except UnreadableVideoError as error:
            name = self._numbered.files[index].name if self._numbered else f"page {index + 1}"
            self.damage = self.damage or (f"{name} cannot be read, as {error}" if self._is_video else str(error))
        return None

    def _frame(self, index: int, picture: av.VideoFrame | Pixels) -> av.VideoFrame:
        frame = self._levels.shown(picture)
        frame.pts, frame.duration = self._places[index] * self._ticks, self._ticks
        return frame

    def _decoded(self, indices: range) -> Iterator[av.VideoFrame]:
        for index in indices:
            if index == self._first_index:
                yield self._first
            elif (picture := self._picture(index)) is not None:
                yield self._frame(index, picture)

    def decode_from(self, start: int) -> Iterator[av.VideoFrame]:
        """A frame that is missing or damaged is stood in for by the one before it."""
        index = max(self._first_index, bisect_right(self._places, (self.origin + start) // self._ticks) - 1)
        yield next(self._decoded(range(index, self._first_index - 1, -1)))
        yield from self._decoded(range(index + 1, len(self._places)))

    def facts(self) -> FileFacts:
        tags = Tags(self._path, [self._head.tags])
        return FileFacts(
            recorded=tags.recorded,
            camera=tags.camera,
            codec=self._head.codec,
            stored_width=self._first.width,
            stored_height=self._first.height,
            rotation=self.geometry.rotation,
            mirrored=self.geometry.mirrored,
            field_order=PROGRESSIVE,
        )

    def notes(self) -> list[str]:
        if not self._is_video and (pages := self._head.pages) > 1:
            advice = "To index them all as video, give a sequence rate"
            return [f"holds {pages:,} pictures, of which only the first is read. {advice}"]
        if self._numbered and self._numbered.missing:
            held = self._places[-1] >= len(self._places)
            mended = "the picture before each gap is held" if held else "its pictures follow each other evenly"
            return [f"begins a sequence that skips {counted(self._numbered.missing, 'number')}: {mended}"]
        return []

    def close(self) -> None:
        self._head.close()


def _deep(picture: av.VideoFrame | Pixels | None) -> Pixels | None:
    pixels = Pixels.of(picture) if isinstance(picture, av.VideoFrame) else picture
    return pixels if pixels and pixels.values.dtype != "uint8" else None


def _form(pixels: Pixels) -> tuple[object, ...]:
    return pixels.values.dtype, *pixels.values.shape
