"""The picture track of a file that FFmpeg reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel
from av.filter import Graph
from av.format import Flags
from av.stream import Disposition

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.media.container import MOST_PIXELS, MOST_VIDEO_PIXELS, cause_of, open_container, too_large
from shotseek.engine.media.decoder import Decoder
from shotseek.engine.media.display_order import DisplayOrder
from shotseek.engine.media.facts import BOTTOM_FIRST, PROGRESSIVE, TOP_FIRST, FileFacts, SoundTrack
from shotseek.engine.media.geometry import Geometry
from shotseek.engine.media.hardware import devices_for
from shotseek.engine.media.levels import Levels
from shotseek.engine.media.sequences import is_still
from shotseek.engine.media.sound import heard_tracks
from shotseek.engine.media.tags import Tags
from shotseek.engine.media.text_tracks import text_streams
from shotseek.engine.media.timecode import TimecodeTrack, in_dv_frame
from shotseek.engine.media.viewing import LARGE_PIXELS, Skipping, Viewing

_DAY = re.compile(r"(?!1904|1970)\d{4}-\d\d-\d\d")  # a clock that was never set stays in those years
_DEBLOCKED_BELOW_PIXELS = 1_500_000  # analysis shrinks a larger picture until its blocks vanish
_STAMPED_AS_STORED = {"avi", "asf", "mxf"}  # these may time their packets in the order of decoding
_FREELY_ORDERED = {"h264", "hevc"}  # for older codecs, FFmpeg works out the order of display itself
_MPEG4_FRAME = b"\0\0\1\xb6"  # how one begins
# By FFmpeg's AVFieldOrder. Its names for 4 and 5 say otherwise, but this is how it reads and writes them.
_FIELD_ORDERS = {2: TOP_FIRST, 3: BOTTOM_FIRST, 4: TOP_FIRST, 5: BOTTOM_FIRST}
_SD_LINES, _HD_WIDTH = 576, 1280
_BT709, _UNSPECIFIED = 1, 2  # matrices, as ITU-T H.273 numbers them
_UNSET = re.compile("00:00:00.00")  # what an encoder writes in its frames when it has no timecode


class CodedTrack(Decoder):
    def __init__(self, path: Path, threads: int, *, for_analysis: bool, viewing: Viewing | None = None) -> None:
        self.path, self._threads, self._for_analysis, self._viewing = path, threads, for_analysis, viewing
        self._device: HWAccel | None = None
        self._skipping: Skipping | None = None
        self._lag: int | None = None  # ticks from a packet going into the decoder to its frame coming out
        self._trusted = False  # whether its stamps are known to be those of display
        self._packed = False  # DivX and Xvid put two frames in one packet, and FFmpeg then stamps them wrongly
        self._levels, self._dv_timecode = Levels(), ""
        self._open()
        if viewing and self._is_large:
            self._try_hardware()
        decoded = self._decode()
        first = next(decoded, None)
        if first is None:
            self.close()
            raise UnreadableVideoError(f"no frame can be decoded ({self.damage or 'the track is empty'})")
        self._unread: Iterator[av.VideoFrame] | None = chain([first], decoded)
        self._first = self._levels.first or first
        self.time_base, self.origin = self._stream.time_base or Fraction(1, 25), first.pts or 0
        self.geometry = Geometry.of(self._first, self._stream.sample_aspect_ratio)
        self.stated_rate, self.stated_ticks = Fraction(self._stream.guessed_rate or 25), self._stream.duration or 0
        self.stated_seconds = self._container.duration / av.time_base if self._container.duration else None
        day = _DAY.match(_tag(self._container.metadata, "creation_time"))
        self.recorded = day[0] if day else None
        self.has_text, self.has_sound = bool(text_streams(self._container)), bool(heard_tracks(self._container))
        holders = [*(track.metadata for track in self._container.streams), self._container.metadata]
        self._tagged_timecode = next(filter(None, (_tag(tags, "timecode") for tags in holders)), None)
        self._may_have_tmcd = "mov" in self._container.format.name and bool(self._container.streams.data)

    def _open(self) -> None:
        self._container = open_container(self.path, self._device)
        tracks = [track for track in self._container.streams.video if not track.disposition & Disposition.attached_pic]
        decodable = [track for track in tracks if track.codec_context]
        if not decodable:
            self.close()
            raise UnreadableVideoError("its video codec is not supported" if tracks else "it has no video track")
        self._stream, self._others = decodable[0], decodable[1:]
        self._refuse_if_too_large(self._stream.codec_context.width, self._stream.codec_context.height)
        self._stream.codec_context.options = {"max_pixels": str(self._most_pixels)}
        codec = self._stream.codec_context
        if self._for_analysis and codec.name == "h264" and codec.width * codec.height >= _DEBLOCKED_BELOW_PIXELS:
            codec.options["skip_loop_filter"] = "all"
        self._misstamped = self._container.format.name in _STAMPED_AS_STORED and codec.name in _FREELY_ORDERED
        self.spliced = Flags.ts_discont in Flags(self._container.format.flags)
        self._stream.thread_type = "AUTO"
        self._stream.codec_context.thread_count = self._threads

    @property
    def _is_large(self) -> bool:
        return self._stream.codec_context.width * self._stream.codec_context.height >= LARGE_PIXELS

    def _try_hardware(self) -> None:
        """The first device that gives a frame is kept."""
        for device in devices_for(self._stream.codec_context.codec):
            with suppress(UnreadableVideoError, av.FFmpegError), open_container(self.path, device) as trial:
                if next(trial.decode(trial.streams[self._stream.index]), None):
                    self.close()
                    self._device = device
                    self._open()
                    return

    @property
    def _most_pixels(self) -> int:
        name = self._container.format.name
        return (
            MOST_PIXELS if name == "image2" or name.endswith("_pipe") or self._stream.frames == 1 else MOST_VIDEO_PIXELS
        )

    def _refuse_if_too_large(self, width: int, height: int) -> None:
        """Where FFmpeg itself balked at the size, it reports none."""
        if width * height > self._most_pixels:
            cause = too_large(width, height, self._most_pixels)
        elif not width and self._most_pixels == MOST_PIXELS:
            cause = f"it is damaged, or over the limit of {MOST_PIXELS // 10**6} megapixels"
        else:
            return
        self.close()
        raise UnreadableVideoError(cause)

    def close(self) -> None:
        self._container.close()

    @property
    def timecode(self) -> str | None:
        in_frames = (each for each in (self._first.metadata.get("timecode"), self._dv_timecode) if each)
        return (
            self._tagged_timecode
            or (self._tmcd and self._tmcd.label(self.stated_rate))
            or next((each for each in in_frames if not _UNSET.fullmatch(each)), None)
        )

    @cached_property
    def _tmcd(self) -> TimecodeTrack | None:
        return TimecodeTrack.of(self.path) if self._may_have_tmcd else None

    def notes(self) -> list[str]:
        notes = []
        if not self.timecode and self._tmcd:
            notes.append("has a timecode track that cannot be read, so edit lists count it from 00:00:00:00")
        if self._container.streams.audio and not self.has_sound:
            notes.append("has sound that cannot be decoded, so it is silent")
        if views := sum((each.width, each.height) == (self._first.width, self._first.height) for each in self._others):
            notes.append(f"has {views + 1} picture tracks, of which only the first is read")
        return notes

    def facts(self) -> FileFacts:
        """From the headers and the first frame, which carries a still's EXIF."""
        container, codec = self._container, self._stream.codec_context.codec.canonical_name
        tags = Tags(
            self.path, [container.metadata, self._first.metadata, *(each.metadata for each in container.streams)]
        )
        sound = tuple(
            SoundTrack(own.codec.canonical_name, own.channels, own.sample_rate) if own else SoundTrack("", 0, 0)
            for own in (track.codec_context for track in container.streams.audio)
        )
        return FileFacts(
            recorded=tags.recorded,
            camera=tags.camera,
            codec=codec,
            reel=tags.first("reel_name", "com.apple.proapps.reel", "reel"),
            stored_width=self._first.width,
            stored_height=self._first.height,
            pixel_aspect=Fraction(self._stream.sample_aspect_ratio or 1),
            rotation=self.geometry.rotation,
            mirrored=self.geometry.mirrored,
            field_order=self._field_order(),
            sound=sound,
        )

    def _field_order(self) -> str:
        if stated := _FIELD_ORDERS.get(self._stream.codec_context.field_order):
            return stated
        if not self._first.interlaced_frame:
            return PROGRESSIVE
        if self._stream.codec_context.name == "dvvideo" and self._first.height <= _SD_LINES:
            return BOTTOM_FIRST
        return TOP_FIRST if _is_top_first(self._first) else BOTTOM_FIRST

    def decode_from(self, start: int) -> Iterator[av.VideoFrame]:
        """Seek, and check where we landed: some containers overshoot, or land between key frames."""
        unread, self._unread = self._unread, None
        if self._viewing and self._is_large and self._stream.codec_context.name in _FREELY_ORDERED:
            self._skipping = Skipping(self._viewing, self.origin + start)
        target, margin = start, round(1 / self.time_base) + 1
        while target > 0:
            unread = None
            try:
                self._container.seek(self.origin + target, stream=self._stream)
            except av.FFmpegError:
                break
            decoded = self._decode(from_key=True)
            first = next(decoded, None)
            if first is not None and first.pts is not None and first.pts - self.origin <= start:
                return chain([first], decoded)
            target, margin = target - margin, margin * 2
        if unread:
            return unread
        self.close()
        self._open()
        return self._decode()

    def _decode(self, *, from_key: bool = False) -> Iterator[av.VideoFrame]:
        codec = self._stream.codec_context
        frames: Iterator[av.VideoFrame]
        if self._misstamped or self.spliced or self._trusted or not codec.has_b_frames:
            frames = chain.from_iterable(map(self._decode_packet, self._packets(from_key=from_key)))
        else:
            frames = self._in_display_order(from_key=from_key)
        return map(self._levels.shown if is_still(self.path) else _with_matrix, frames)

    def _in_display_order(self, *, from_key: bool) -> Iterator[av.VideoFrame]:
        """Once packets are seen to be stamped out of turn, their stamps are taken for those of display.

        Until then, frames that a seek drops upset the stamps: of the key frame, or if packed, of all its group.
        """
        order, keys, given = DisplayOrder(), 0, 0
        may_pack = self._stream.codec_context.name == "mpeg4"
        for packet in self._packets(from_key=from_key):
            order.expect(packet)
            self._packed = self._packed or (may_pack and bytes(packet or b"").count(_MPEG4_FRAME) > 1)
            self._trusted = order.out_of_turn and not self._packed
            for frame in order.due(self._decode_packet(packet), all_of_them=self._trusted):
                keys, given = keys + frame.key_frame, given + 1
                if not from_key or self._trusted or (keys if self._packed else given) > 1:
                    yield frame
        last = list(order.due([], all_of_them=True))
        yield from [] if from_key and (keys if self._packed else given) <= 1 else last

    def _packets(self, *, from_key: bool) -> Iterator[av.Packet | None]:
        """Everything readable. None asks the decoder for its last frames."""
        try:
            for packet in self._container.demux(self._stream):
                if from_key and packet.size and not packet.is_keyframe:
                    continue
                from_key = False
                if packet.is_corrupt:
                    self.damage = self.damage or "a packet is damaged"
                if self._skipping:
                    self._economise(packet, self._skipping)
                yield packet
        except av.FFmpegError as error:
            self.damage = self.damage or cause_of(error)
            yield None

    def _economise(self, packet: av.Packet, skipping: Skipping) -> None:
        """Only where packets bear the stamps of display."""
        skipped = packet.pts is not None and skipping.may_skip(packet.pts) and self._trusted
        self._stream.codec_context.skip_frame = "NONREF" if skipped else "DEFAULT"

    def _decode_packet(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        if packet and not self._dv_timecode and self._stream.codec_context.name == "dvvideo":
            self._dv_timecode = in_dv_frame(bytes(packet)) or "00:00:00:00"
        try:
            frames = self._stream.decode(packet)
        except av.FFmpegError as error:
            self.damage = self.damage or cause_of(error)
            return []
        if any(frame.is_corrupt for frame in frames):
            self.damage = self.damage or "a frame is damaged"
        if self._misstamped:
            self._restamp(frames)
        return frames

    def _restamp(self, frames: list[av.VideoFrame]) -> None:
        """Frames come out in the order of display, so the packet that pushed one out times it. The last have none."""
        for frame in frames:
            if self._lag is None:
                self._lag = 0 if frame.dts is None or frame.pts is None else frame.dts - frame.pts
            else:
                frame.pts = None if frame.dts is None else frame.dts - self._lag


def _with_matrix(frame: av.VideoFrame) -> av.VideoFrame:
    """Players take HD that does not say for BT.709, and FFmpeg takes it for BT.601."""
    if frame.colorspace == _UNSPECIFIED and (frame.height > _SD_LINES or frame.width >= _HD_WIDTH):
        frame.colorspace = frame.colorspace if frame.format.is_rgb or frame.format.has_palette else _BT709
    return frame


def _is_top_first(frame: av.VideoFrame) -> bool:
    """PyAV does not give a frame's flag for this, but a filter can select by it."""
    graph = Graph()
    graph.link_nodes(
        graph.add("buffer", f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/1"),
        graph.add("select", "eq(interlace_type,TOPFIRST)"),
        graph.add("buffersink"),
    ).configure()
    graph.vpush(frame)
    try:
        graph.vpull()
    except BlockingIOError:
        return False
    return True


def _tag(tags: dict[str, str], name: str) -> str:
    """Matroska writes the names in upper case."""
    return next((value for key, value in tags.items() if key.lower() == name), "")
