"""A range of a video encoded as a file of its own: upright, with the source's own frame times."""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

from av.container import OutputContainer

from shotseek.engine.formats.writing.converting import Converter, even, own_signal, shown_size
from shotseek.engine.formats.writing.cutting import cutting, frames_of
from shotseek.engine.formats.writing.encoding import H264, Codec, Pictures, Signal, Sounds
from shotseek.engine.formats.writing.hearing import layouts_in, played, recorded
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.library.records import Video
from shotseek.engine.media.reader import Frame
from shotseek.engine.progress import Progress
from shotseek.engine.timeline import Span


def write_clip(
    video: Video,
    span: Span,
    path: Path,
    progress: Progress,
    *,
    still_seconds: float = 0,
    codec: Codec = H264,
    tags: Mapping[str, str] | None = None,
) -> Span:
    """Writes straight to `path`, whatever its suffix: see `files.new_file`. A still is held for `still_seconds`.

    Returns the range that the clip holds, which is `span` moved to the nearest frames.
    """
    track, size, counting = video.track, shown_size(video.track), FrameClock.of(video.track)
    with cutting(video), video.open() as reader, ExitStack() as stack:
        (first, frames), end = frames_of(reader, track, span), span.end
        if track.is_one_frame and still_seconds:
            end, step = track.ticks(still_seconds), first.end
            frames = chain([first], (Frame(start, start + step, first.coded) for start in range(step, end, step)))
        container = stack.enter_context(codec.open(path))
        container.metadata.update(tags or {})
        signal = own_signal(first.coded, reader) if codec.for_editing else Signal()
        pictures = Pictures(container, codec, even(size), counting.rate, track.time_base, signal)
        if track.timecode:
            pictures.stream.metadata["timecode"] = str(counting.label(counting.frame(track, first.start)))
        sounds = _sounds(container, codec, video, Span(video.id, first.start, end), stack)
        converted = Converter(reader, codec, size, even(size), signal)
        for frame in frames:
            progress.report(f"Cutting {video.path.name}", max(0, frame.start - span.start) / (end - span.start))
            pictures.add(converted(frame), frame.start - first.start, frame.end - frame.start)
            for each in sounds:
                each.add_until(track.seconds(frame.end - first.start))
        pictures.finish()
        for each in sounds:
            each.finish()
    return Span(video.id, first.start, min(frame.end, track.duration))


def _sounds(container: OutputContainer, codec: Codec, video: Video, span: Span, stack: ExitStack) -> list[Sounds]:
    start, end = (video.track.seconds(video.track.origin + edge) for edge in (span.start, span.end))
    sounds = []
    if codec.for_editing:
        for index, layout in layouts_in(video.path).items():
            sounds.append(Sounds(container, codec, layout))
            sounds[-1].play(stack.enter_context(closing(recorded(video.path, index, layout, start))))
        return sounds
    blocks = stack.enter_context(closing(played(video.path, start, end + 1)))
    if (opening := next(blocks, None)) is not None:
        sounds.append(Sounds(container, codec))
        sounds[-1].play(chain([opening], blocks))
    return sounds
