"""Final Cut Pro 7 XML, which Premiere and Resolve import.

They read a clip's in and out at the sequence's rate, and OpenTimelineIO's adapter writes them at the file's.
"""

from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element

from shotseek.engine.formats.writing.excerpts import Export
from shotseek.engine.formats.writing.logs import in_lines
from shotseek.engine.formats.writing.markup import child, fill, write_xml
from shotseek.engine.formats.writing.sources import Raster, SourceClip
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import Event, Timeline
from shotseek.engine.formats.writing.xmeml_picture import add_motion, aspect_name, describe_picture, sequence_raster
from shotseek.engine.formats.writing.xmeml_sound import Channel, SoundTracks, describe_sound
from shotseek.engine.phrases import listed
from shotseek.engine.progress import Progress


def write(export: Export, path: Path, progress: Progress, *, motion: bool = False) -> None:
    """With `motion`, clips are scaled and turned to fit the sequence."""
    timeline = Timeline.of(export, progress)
    root, frame = Element("xmeml", version="4"), sequence_raster(timeline.raster)
    sequence = child(root, "sequence", id="sequence-1", explodedTracks="true")
    _add_rate(fill(sequence, name=export.title, duration=timeline.length), timeline.clock)
    _add_timecode(sequence, timeline.clock)
    media = child(sequence, "media")
    video = child(media, "video")
    _add_picture(child(video, "format"), timeline.clock, frame)
    pictures, sounds = child(video, "track"), SoundTracks(child(media, "audio"), timeline.sources)

    described, names = set[int](), (f"clipitem-{number}" for number in count(1))
    for event in timeline.events:
        progress.check()
        source, channels = event.source, list(sounds.channels(event.source))
        tracks = [pictures, *(sounds.tracks[channel.track] for channel in channels)]
        picture, *heard = items = [_add_item(track, next(names), event, timeline.clock) for track in tracks]
        if source.video.id not in described:  # later items refer to it by its id
            described.add(source.video.id)
            _describe(picture[-1], source)
        if motion:
            add_motion(picture, source, frame)
        for item, channel in zip(heard, channels, strict=True):
            item.set("premiereChannelType", "stereo" if channel.pair else "mono")
            fill(child(item, "sourcetrack"), mediatype="audio", trackindex=channel.number)
        if heard:
            _link(items, tracks, channels)
        _add_log(picture, event, timeline)
    fill(pictures, enabled="TRUE", locked="FALSE")
    sounds.close()
    write_xml(root, path, "<!DOCTYPE xmeml>\n")

    if odd := [each.video.path.name for each in timeline.sources if not aspect_name(each.stored)]:
        export.notes.append(f"This XML has no name for the shape of these videos' pixels, so check it:{listed(odd)}")
    if motion and (mirrored := [each.video.path.name for each in timeline.sources if each.facts.mirrored]):
        export.notes.append(f"These are stored mirrored, and may need a flip in Premiere:{listed(mirrored)}")


def _add_item(track: Element, name: str, event: Event, clock: FrameClock) -> Element:
    """Its last child is its file."""
    source, item = event.source, child(track, "clipitem", id=name)
    length = max(event.conformed.stop, source.length * clock.rate // source.clock.rate)
    fill(item, masterclipid=f"masterclip-{source.video.id}", name=source.video.path.name)
    _add_rate(fill(item, enabled="TRUE", duration=length), clock)
    fill(
        item, start=event.record.start, end=event.record.stop, **{"in": event.conformed.start}, out=event.conformed.stop
    )
    child(item, "file", id=f"file-{source.video.id}")
    return item


def _link(items: list[Element], tracks: list[Element], channels: list[Channel]) -> None:
    """The picture comes first, and each is the last on its track."""
    for item in items:
        for other, track, channel in zip(items, tracks, [None, *channels], strict=True):
            link = fill(child(item, "link"), linkclipref=other.get("id"), mediatype="audio" if channel else "video")
            fill(link, trackindex=channel.track + 1 if channel else 1, clipindex=len(track))
            if channel and channel.pair:
                fill(link, groupindex=channel.pair)


def _add_log(item: Element, event: Event, timeline: Timeline) -> None:
    """Clips of one file share their logging fields once imported, so the markers say it all again."""
    log, standing = event.log, event.excerpt.standing
    if log.note or standing:
        logging = child(item, "logginginfo")
        child(logging, "description").text = in_lines(log.note)
        fill(logging, lognote=standing)
    if log.facts or log.labels:
        cells = "; ".join(f"{heading}: {text}" for heading, text in log.cells.items())
        fill(
            child(item, "comments"), mastercomment1=cells, clipcommenta=log.stars, clipcommentb=", ".join(log.keywords)
        )
    for marker in event.markers:
        element, frames = fill(child(item, "marker"), name=marker.name), timeline.conformed(event, marker.frames)
        child(element, "comment").text = marker.comment
        fill(element, **{"in": frames.start}, out=frames.stop if marker.is_label else -1)


def _describe(file: Element, source: SourceClip) -> None:
    path = source.video.path
    fill(file, name=path.name, pathurl=path.as_uri().replace("file:///", "file://localhost/", 1))
    _add_rate(file, source.clock)
    timecode = _add_timecode(fill(file, duration=source.length), source.clock)
    if source.facts.reel:
        fill(child(timecode, "reel"), name=source.facts.reel)
    media = child(file, "media")
    _add_picture(child(media, "video"), source.clock, source.stored)
    describe_sound(media, source)


def _add_picture(parent: Element, clock: FrameClock, raster: Raster) -> None:
    picture = child(parent, "samplecharacteristics")
    _add_rate(picture, clock)
    describe_picture(picture, raster)


def _add_rate(parent: Element, clock: FrameClock) -> None:
    fill(child(parent, "rate"), timebase=round(clock.rate), ntsc="TRUE" if clock.rate.denominator > 1 else "FALSE")


def _add_timecode(parent: Element, clock: FrameClock) -> Element:
    timecode = child(parent, "timecode")
    _add_rate(timecode, clock)
    return fill(timecode, string=clock.label(0), frame=clock.first, displayformat="DF" if clock.drop else "NDF")
