"""From a source's frames to those of a new file: upright, with square pixels, and in the middle of its frame."""

import av
import cv2
from av.filter import Graph
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from shotseek.engine.formats.writing.encoding import Codec, Signal
from shotseek.engine.library.records import Track
from shotseek.engine.media.facts import PROGRESSIVE
from shotseek.engine.media.geometry import Size, inside
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.media.tone import HLG, PQ

_LARGEST = 8192, 8192
_LARGEST_STILL = 3840, 2160
_RGB, _UNSPECIFIED, _BT601 = 0, 2, 6  # matrices, as ITU-T H.273 numbers them


def shown_size(track: Track) -> Size:
    """As far as players can take it."""
    size, limit = (track.width, track.height), _LARGEST_STILL if track.is_one_frame else _LARGEST
    return inside(size, limit) if size[0] > limit[0] or size[1] > limit[1] else size


def even(size: Size) -> Size:
    """Colour is stored for pairs of pixels."""
    return size[0] + size[0] % 2, size[1] + size[1] % 2


def own_signal(frame: av.VideoFrame, reader: VideoReader) -> Signal:
    """What keeps a source's colours and fields as they are. Fields do not outlast being turned."""
    fields = reader.facts().field_order if frame.interlaced_frame and not reader.geometry.rotation else PROGRESSIVE
    if _matrix(frame) == _RGB:
        return Signal(field_order=fields)
    return Signal(frame.color_primaries, frame.color_trc, _matrix(frame), fields)


class Converter:
    def __init__(self, reader: VideoReader, codec: Codec, size: Size, canvas: Size, signal: Signal) -> None:
        """The picture takes `size`, inside the file's `canvas`."""
        self._reader, self._codec, self._size, self._canvas, self._signal = reader, codec, size, canvas, signal
        self._margin = (canvas[0] - size[0]) // 4 * 2, (canvas[1] - size[1]) // 4 * 2
        self._reformatter, self._graph, self._form = VideoReformatter(), Graph(), ""
        self._last: tuple[av.VideoFrame, av.VideoFrame] | None = None

    def __call__(self, frame: Frame) -> av.VideoFrame:
        """Fields that must be blended, and HDR that must be toned down, go the player's way."""
        coded, signal = frame.coded, self._signal
        if not self._last or self._last[0] is not coded:
            toned = coded.color_trc in (PQ, HLG) and coded.color_trc != signal.transfer
            deep = self._codec.for_editing and not toned and (signal.interlaced or not coded.interlaced_frame)
            self._last = coded, self._at_full_depth(coded) if deep else self._as_shown(frame)
        return self._last[1]

    def _as_shown(self, frame: Frame) -> av.VideoFrame:
        picture, (left, top) = self._reader.picture(frame, self._size), self._margin
        if self._size != self._canvas:
            right, bottom = self._canvas[0] - self._size[0] - left, self._canvas[1] - self._size[1] - top
            border = cv2.BORDER_REPLICATE if even(self._size) == self._canvas else cv2.BORDER_CONSTANT
            picture = cv2.copyMakeBorder(picture, top, bottom, left, right, border)
        return self._reformatter.reformat(
            av.VideoFrame.from_ndarray(picture, "bgr24"),
            format=self._codec.pixels,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )

    def _at_full_depth(self, coded: av.VideoFrame) -> av.VideoFrame:
        coded.colorspace = _matrix(coded)
        form = f"video_size={coded.width}x{coded.height}:pix_fmt={coded.format.name}"
        form += f":colorspace={coded.colorspace}:range={coded.color_range}:time_base=1/1"
        if form != self._form:  # a broadcast may change its size midway
            self._graph, self._form = self._graph_from(form), form
        self._graph.vpush(coded)
        frame = self._graph.vpull()
        frame.color_primaries, frame.color_trc = self._signal[:2]
        return frame

    def _graph_from(self, form: str) -> Graph:
        geometry, (width, height) = self._reader.geometry, self._size
        colours = f"out_color_matrix={self._signal.matrix}:out_range=tv"
        steps: list[tuple[str, str | None]] = [("buffer", form)]
        steps += [("transpose", "cclock_flip")] * geometry.transpose
        steps += [("hflip", None)] * geometry.flip_x + [("vflip", None)] * geometry.flip_y
        steps.append(("scale", f"{width}:{height}:interl=-1:{colours}"))
        if self._size != self._canvas:  # padding rounds an odd size down, unless every pixel has its own colour
            padding = ":".join(map(str, (*self._canvas, *self._margin)))
            steps += [("format", "yuv444p10le"), ("pad", padding), ("scale", colours)]
        steps += [("format", self._codec.pixels), ("buffersink", None)]
        graph = Graph()
        graph.link_nodes(*(graph.add(*step) for step in steps)).configure()
        return graph


def _matrix(frame: av.VideoFrame) -> int:
    """The reader has tagged HD that does not say."""
    if frame.format.is_rgb or frame.format.has_palette:
        return _RGB
    if frame.colorspace not in (_RGB, _UNSPECIFIED):
        return frame.colorspace
    return _BT601
