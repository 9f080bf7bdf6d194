"""Final Cut Pro 7 XML, which Premiere and Resolve import.

They read a clip's in and out at the sequence's rate, and OpenTimelineIO's adapter writes them at the file's.
"""

from pathlib import Path
from xml.etree.ElementTree import Element

from shotseek.engine.formats.writing.excerpts import Export
from shotseek.engine.formats.writing.markup import child, fill, write_xml
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import Event, SourceClip, Timeline
from shotseek.engine.progress import Progress


def write(export: Export, path: Path, progress: Progress) -> None:
    timeline = Timeline.of(export, progress)
    root = Element("xmeml", version="4")
    sequence = fill(child(root, "sequence", id="sequence-1"), name=export.title, duration=timeline.length)
    _add_rate(sequence, timeline.clock)
    _add_timecode(sequence, timeline.clock)
    media = child(sequence, "media")
    video, audio = child(media, "video"), child(media, "audio")
    picture = _add_picture(child(video, "format"), timeline.clock, *timeline.size)
    fill(picture, anamorphic="FALSE", pixelaspectratio="square", fielddominance="none")
    channels = max(event.source.channels for event in timeline.events)
    tracks = [child(video, "track"), *(child(audio, "track") for _ in range(channels))]  # the picture is channel 0

    described: set[int] = set()
    for number, event in enumerate(timeline.events):
        progress.check()
        used = tracks[: 1 + event.source.channels]
        items = [
            _add_item(track, f"clipitem-{number * len(tracks) + channel + 1}", event, timeline.clock)
            for channel, track in enumerate(used)
        ]
        for channel, item in enumerate(items):
            file = child(item, "file", id=f"file-{event.excerpt.video.id}")
            if event.excerpt.video.id not in described:  # later items refer to it by its id
                described.add(event.excerpt.video.id)
                _describe(file, event.source)
            if channel:
                fill(child(item, "sourcetrack"), mediatype="audio", trackindex=channel)
            if len(items) > 1:
                _add_links(item, items, used)
    write_xml(root, path, "<!DOCTYPE xmeml>\n")


def _add_item(track: Element, name: str, event: Event, clock: FrameClock) -> Element:
    source, item = event.source, child(track, "clipitem", id=name)
    length = max(event.conformed.stop, source.length * clock.rate // source.clock.rate)
    fill(item, name=source.video.path.name, enabled="TRUE", duration=length)
    _add_rate(item, clock)
    fill(
        item, start=event.record.start, end=event.record.stop, **{"in": event.conformed.start}, out=event.conformed.stop
    )
    if event.excerpt.standing:
        fill(child(item, "logginginfo"), lognote=event.excerpt.standing)
    return item


def _add_links(item: Element, items: list[Element], tracks: list[Element]) -> None:
    for channel, (other, track) in enumerate(zip(items, tracks, strict=True)):
        link = fill(child(item, "link"), linkclipref=other.get("id"), mediatype="audio" if channel else "video")
        fill(link, trackindex=max(1, channel), clipindex=len(track))
        if channel:
            fill(link, groupindex=1)


def _describe(file: Element, source: SourceClip) -> None:
    path, track = source.video.path, source.video.track
    fill(file, name=path.name, pathurl=path.as_uri().replace("file:///", "file://localhost/", 1))
    _add_rate(file, source.clock)
    fill(file, duration=source.length)
    _add_timecode(file, source.clock)
    media = child(file, "media")
    _add_picture(child(media, "video"), source.clock, track.width, track.height)
    if source.channels:
        fill(child(media, "audio"), channelcount=source.channels)


def _add_picture(parent: Element, clock: FrameClock, width: int, height: int) -> Element:
    picture = child(parent, "samplecharacteristics")
    _add_rate(picture, clock)
    return fill(picture, width=width, height=height)


def _add_rate(parent: Element, clock: FrameClock) -> None:
    fill(child(parent, "rate"), timebase=round(clock.rate), ntsc="TRUE" if clock.rate.denominator > 1 else "FALSE")


def _add_timecode(parent: Element, clock: FrameClock) -> None:
    timecode = child(parent, "timecode")
    _add_rate(timecode, clock)
    fill(timecode, string=clock.label(0), frame=clock.first, displayformat="DF" if clock.drop else "NDF")
