"""FCPXML 1.9, for Final Cut Pro: an event with a clip for each source, and a project of the shots.

A clip's start, and its markers and keywords, are times on its source's timecode. Its offset is on the project's.
"""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element

from shotseek.engine.formats.writing.excerpts import Export
from shotseek.engine.formats.writing.logs import Log, in_lines
from shotseek.engine.formats.writing.markup import child, write_xml
from shotseek.engine.formats.writing.sources import Raster, SourceClip
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import Event, Timeline
from shotseek.engine.media.facts import BOTTOM_FIRST, TOP_FIRST
from shotseek.engine.progress import Progress

_FIELDS = {TOP_FIRST: "upper first", BOTTOM_FIRST: "lower first"}
_CONFORMABLE = {"23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60"}  # the DTD allows no others


def write(export: Export, path: Path, progress: Progress) -> None:
    timeline, root = Timeline.of(export, progress), Element("fcpxml", version="1.9")
    resources, clock = _Resources(child(root, "resources")), timeline.clock
    folder = child(child(root, "library"), "event", name=export.title)
    sequence = child(
        child(folder, "project", name=export.title),
        "sequence",
        format=resources.format(timeline.raster, clock),
        duration=_time(timeline.length, clock),
        tcStart=_time(clock.first, clock),
        tcFormat=_counting(clock),
        audioLayout="stereo",
        audioRate="48k",
    )
    spine, by_source = child(sequence, "spine"), defaultdict[int, list[Event]](list)
    for event in timeline.events:
        progress.check()
        by_source[event.source.video.id].append(event)
        clip = resources.add_clip(spine, event, event.frames.start, _time(len(event.record), clock))
        clip.set("offset", _time(clock.first + event.record.start, clock))
        if note := in_lines(event.log.note) or event.excerpt.standing:
            child(clip, "note").text = note
        if event.source.clock.rate != clock.rate:  # or Final Cut would change its speed to match a near rate
            rate = f"{float(event.source.clock.rate):.4g}"
            child(clip, "conform-rate", scaleEnabled=0, **({"srcFrameRate": rate} if rate in _CONFORMABLE else {}))
        _add_markers(clip, [event])
    for first, *others in by_source.values():  # keywords and favourites can be searched only in the browser
        if not first.source.video.track.is_one_frame:
            whole = resources.add_clip(folder, first, 0, _time(first.source.length, first.source.clock))
            _add_markers(whole, [first, *others])
    write_xml(root, path, "<!DOCTYPE fcpxml>\n")


class _Resources:
    """Each format and asset is declared when it is first used."""

    def __init__(self, element: Element) -> None:
        self._element = element
        self._formats: dict[tuple[Raster, Fraction | None], str] = {}
        self._assets: dict[int, Element] = {}

    def format(self, raster: Raster, clock: FrameClock | None) -> str:
        """A still has no clock."""
        if (key := (raster, clock.rate if clock else None)) not in self._formats:
            about: dict[str, object] = {"width": raster.width, "height": raster.height}
            about |= {"frameDuration": _time(1, clock)} if clock else {"name": "FFVideoFormatRateUndefined"}
            if raster.field_order in _FIELDS:
                about["fieldOrder"] = _FIELDS[raster.field_order]
            if raster.pixel_aspect != 1:
                about |= {"paspH": raster.pixel_aspect.numerator, "paspV": raster.pixel_aspect.denominator}
            self._formats[key] = self._declare("format", about).attrib["id"]
        return self._formats[key]

    def add_clip(self, parent: Element, event: Event, first: int, duration: str) -> Element:
        """Of the event's source, from that frame."""
        source, clock = event.source, event.source.clock
        if source.video.id not in self._assets:
            self._assets[source.video.id] = self._asset(source, event.log)
        asset = self._assets[source.video.id].attrib
        about = {"ref": asset["id"], "name": asset["name"], "start": _time(clock.first + first, clock)}
        if source.video.track.is_one_frame:
            return child(parent, "video", **about, duration=duration)
        about |= {"format": asset["format"], "tcFormat": _counting(clock)}
        about |= {"audioRole": "dialogue"} if source.channels else {}
        return child(parent, "asset-clip", **about, duration=duration)

    def _asset(self, source: SourceClip, log: Log) -> Element:
        """Final Cut turns a picture upright before it measures it."""
        still, clock, path = source.video.track.is_one_frame, source.clock, source.video.path
        about: dict[str, object] = {
            "name": path.stem,
            "start": _time(clock.first, clock),
            "duration": _time(0 if still else source.length, clock),
            "hasVideo": 1,
            "videoSources": 1,
            "format": self.format(source.upright, None if still else clock),
        }
        if sound := [stream for stream in source.facts.sound if stream.codec]:
            about |= {"hasAudio": 1, "audioSources": len(sound), "audioChannels": source.channels}
            about["audioRate"] = sound[0].rate
        asset = self._declare("asset", about)
        child(asset, "media-rep", kind="original-media", src=path.as_uri())
        if source.facts.reel or log.cells:
            metadata = child(asset, "metadata")
            if source.facts.reel:
                child(metadata, "md", key="com.apple.proapps.studio.reel", value=source.facts.reel)
            for heading, text in log.cells.items():
                child(metadata, "md", key=f"shotseek.{heading}", value=text, type="string", displayName=heading)
        return asset

    def _declare(self, tag: str, about: dict[str, object]) -> Element:
        return child(self._element, tag, id=f"r{len(self._element) + 1}", **about)


def _add_markers(clip: Element, events: Iterable[Event]) -> None:
    """Final Cut has favourites and no stars, so a rating is a favourite and a keyword."""
    items: list[tuple[str, str, str, str, str]] = []
    for event in events:
        clock = event.source.clock
        for marker in event.markers:
            start, duration = _time(clock.first + marker.frames.start, clock), _time(len(marker.frames), clock)
            if marker.is_label:  # a comma would make two keywords of it
                items.append(("keyword", start, duration, marker.name.replace(",", ";"), ""))
                continue
            items.append(("marker", start, _time(1, clock), marker.name, marker.comment))
            if stars := event.log.stars:
                items += [("rating", start, duration, "favorite", stars), ("keyword", start, duration, stars, "")]
    for tag, start, duration, value, note in dict.fromkeys(items):
        element = child(clip, tag, start=start, duration=duration, value=value)
        if note:
            element.set("note", note)


def _time(frames: int, clock: FrameClock) -> str:
    """Over the rate's own numerator, as Final Cut writes it."""
    return f"{frames * clock.rate.denominator}/{clock.rate.numerator}s" if frames else "0s"


def _counting(clock: FrameClock) -> str:
    return "DF" if clock.drop else "NDF"
