"""Avid Log Exchange: a row for each shot, on the same tapes as in the EDL for Avid."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from shotseek.engine.formats.writing.excerpts import Excerpt, Export, one_line
from shotseek.engine.formats.writing.logs import column_headings, flowed
from shotseek.engine.formats.writing.naming import file_stem
from shotseek.engine.formats.writing.reel_names import reel_names
from shotseek.engine.formats.writing.timecodes import FrameClock
from shotseek.engine.formats.writing.timelines import FASTEST_TIMELINE, Timeline, leading_videos
from shotseek.engine.phrases import listed
from shotseek.engine.progress import Progress

_COLUMNS = ("Name", "Tracks", "Start", "End", "Tape", "Source File", "Source Path", "Comments", "Rating", "Labels")
_AVIDS_OWN = ("Audio", "Color", "Creation Date", "Drive", "Duration", "Format", "FPS", "Mark IN", "Mark OUT", "Video")
_VIDEO_FORMATS = {(1920, 1080): "1080", (1440, 1080): "1080", (1280, 720): "720", (960, 720): "720"}
_VIDEO_FORMATS |= {(720, 576): "PAL", (720, 486): "NTSC", (720, 480): "NTSC"}
_MOST_HEADINGS = 64  # global ones and columns together
_LONGEST_NAME = 32


def split(export: Export) -> dict[str, Export]:
    """A log has one rate, and Avid refuses timecodes of another. Stills go with the first moving shot."""
    groups, first = defaultdict[Fraction, list[Excerpt]](list), leading_videos(export)[0].track
    for excerpt in export.excerpts:
        track = first if excerpt.video.track.is_one_frame else excerpt.video.track
        groups[FrameClock.of(track, FASTEST_TIMELINE).rate].append(excerpt)
    stem = file_stem(export.title)
    if len(groups) == 1:
        return {stem: export}
    export.notes.append("An ALE has one frame rate, so there is a file for each.")
    return {f"{stem} {FrameClock(rate)} fps": replace(export, excerpts=own) for rate, own in groups.items()}


def write(export: Export, path: Path, progress: Progress) -> None:
    timeline = Timeline.of(export, progress, FASTEST_TIMELINE)
    reels = reel_names(export, timeline.sources)
    heading = {
        "FIELD_DELIM": "TABS",
        "VIDEO_FORMAT": _VIDEO_FORMATS.get(timeline.raster[:2], "CUSTOM"),
        "AUDIO_FORMAT": "48khz",
        "FPS": str(timeline.clock),
    }
    columns = list(column_headings((event.log for event in timeline.events), _COLUMNS + _AVIDS_OWN).items())
    room = _MOST_HEADINGS - len(heading) - len(_COLUMNS)
    columns, beyond = columns[:room], [name for _, name in columns[room:]]
    lines = ["Heading", *map("\t".join, heading.items()), ""]
    lines += ["Column", "\t".join([*_COLUMNS, *(name for _, name in columns)]), "", "Data"]
    for event in timeline.events:
        source, log, file = event.source, event.log, event.source.video.path
        cells = (
            file.stem[:_LONGEST_NAME],
            "V" + "".join(f"A{number + 1}" for number in range(source.channels)),
            source.clock.label(event.frames.start),
            source.clock.label(event.frames.stop),
            reels[source.video.id],
            file.name,
            file.parent,
            flowed(log.note) or event.excerpt.standing,
            log.rating or "",
            ", ".join(log.keywords),
            *(flowed(log.columns.get(own, "")) for own, _ in columns),
        )
        lines.append("\t".join(map(one_line, cells)))
    path.write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n")
    if beyond:
        export.notes.append(f"An ALE has room for {room} of the catalogue's columns. It lacks:{listed(beyond)}")
