"""ELAN annotation files, one for each video: the excerpts on one tier, and their HMM states on another under it."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PurePath
from xml.etree.ElementTree import Element

from shotseek.engine.formats.writing.excerpts import Excerpt, Export, one_line
from shotseek.engine.formats.writing.logs import Log, flowed, logs_of
from shotseek.engine.formats.writing.markup import child, fill, write_xml
from shotseek.engine.formats.writing.naming import distinct_stems
from shotseek.engine.indexing.discovery import is_still
from shotseek.engine.progress import Progress

Annotation = tuple[int, int, str]  # milliseconds, and text

_TYPES = {  # all that ELAN tells apart.
    **dict.fromkeys((".mp4", ".mpg4"), "video/mp4"),
    **dict.fromkeys((".mpg", ".mpeg"), "video/mpeg"),
    **dict.fromkeys((".mov", ".qt"), "video/quicktime"),
    **dict.fromkeys((".jpg", ".jpeg"), "image/jpeg"),
}
_SCHEMA = {
    "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
}


def split(export: Export) -> dict[str, Export]:
    groups = defaultdict(list)
    for excerpt in export.excerpts:
        groups[excerpt.video.id].append(excerpt)
    stems = distinct_stems(excerpts[0].video.path.stem for excerpts in groups.values())
    return {stem: replace(export, excerpts=excerpts) for stem, excerpts in zip(stems, groups.values(), strict=True)}


class Document:
    """Tiers come first. Then the caller adds their types to `root`, in the order that ELAN's schema has."""

    def __init__(self, video: Path, folder: Path) -> None:
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        self.root = Element("ANNOTATION_DOCUMENT", _SCHEMA, AUTHOR="Shotseek", DATE=now, FORMAT="3.0", VERSION="3.0")
        self._header = child(self.root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
        _add_media(self._header, video, folder)
        self._slots = child(self.root, "TIME_ORDER")

    def add_tier(self, name: str, kind: str, annotations: list[Annotation], **attributes: str) -> None:
        tier, slots = child(self.root, "TIER", LINGUISTIC_TYPE_REF=kind, TIER_ID=name, **attributes), self._slots
        for *times, text in annotations:
            ends = [child(slots, "TIME_SLOT", TIME_SLOT_ID=f"ts{len(slots) + 1}", TIME_VALUE=time) for time in times]
            refs = {f"TIME_SLOT_REF{end}": slot.get("TIME_SLOT_ID") for end, slot in enumerate(ends, 1)}
            body = child(child(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", ANNOTATION_ID=f"a{len(slots) // 2}", **refs)
            fill(body, ANNOTATION_VALUE=text)

    def write(self, path: Path) -> None:
        child(self._header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(self._slots) // 2)
        self._slots[:] = sorted(self._slots, key=lambda slot: int(slot.attrib["TIME_VALUE"]))
        write_xml(self.root, path)


def write(export: Export, path: Path, progress: Progress) -> None:
    document = Document(export.excerpts[0].video.path, path.parent)
    logs = dict(zip(map(id, export.excerpts), logs_of(export), strict=True))
    for ending, excerpts in _tiers(export.excerpts):
        shots = [(*_milliseconds(excerpt), _value(excerpt, logs[id(excerpt)])) for excerpt in excerpts]
        document.add_tier(f"hits{ending}", "hit", shots)
        if states := [each for excerpt in excerpts for each in _states(excerpt, progress)]:
            document.add_tier(f"states{ending}", "state", states, PARENT_REF=f"hits{ending}")

    root = document.root
    child(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="hit", TIME_ALIGNABLE="true")
    child(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="state", TIME_ALIGNABLE="true", CONSTRAINTS="Included_In")
    child(root, "CONSTRAINT", STEREOTYPE="Included_In", DESCRIPTION="Inside the parent annotation's time")
    document.write(path)


def _value(excerpt: Excerpt, log: Log) -> str:
    standing = replace(excerpt, topic="").standing or f"shot {excerpt.shot_id}"
    return "; ".join(filter(None, [standing, flowed(log.note), ", ".join(log.keywords), *log.facts]))


def media_url(video: PurePath) -> str:
    """ELAN does not decode percent signs in these addresses. A share's has two slashes, and any other three."""
    path = video.as_posix()
    return f"file:{path}" if path.startswith("//") else f"file:///{path.lstrip('/')}"


def _add_media(header: Element, video: Path, folder: Path) -> None:
    suffix = video.suffix.lower()
    kind = _TYPES.get(suffix, f"image/{suffix[1:]}" if is_still(video) else "video/*")
    media = child(header, "MEDIA_DESCRIPTOR", MEDIA_URL=media_url(video), MIME_TYPE=kind)
    with suppress(ValueError):  # on another drive
        relative = Path(os.path.relpath(video, folder)).as_posix()
        media.set("RELATIVE_MEDIA_URL", one_line(relative if relative.startswith("../") else f"./{relative}"))


def _tiers(excerpts: list[Excerpt]) -> Iterator[tuple[str, list[Excerpt]]]:
    """Each topic has its own, and another where excerpts overlap, which those of one tier must not."""
    topics: defaultdict[str, list[list[Excerpt]]] = defaultdict(list)
    for excerpt in sorted(excerpts, key=lambda excerpt: excerpt.span):
        tiers = topics[one_line(excerpt.topic)]
        if free := next((tier for tier in tiers if tier[-1].span.end <= excerpt.span.start), None):
            free.append(excerpt)
        else:
            tiers.append([excerpt])
    for topic, tiers in topics.items():
        for number, tier in enumerate(tiers, 1):
            yield (f" {number}" if number > 1 else "") + (f": {topic}" if topic else ""), tier


def _states(excerpt: Excerpt, progress: Progress) -> Iterator[Annotation]:
    from shotseek.engine.search.alignment import runs

    progress.check()
    if excerpt.aligner:
        alignment, (least, most) = excerpt.aligner.align(excerpt.span), _milliseconds(excerpt)
        edges = [min(max(least, millisecond(edge)), most) for edge in alignment.edges]
        for state, first, end in runs(alignment.states):
            if edges[first] < edges[end]:
                yield edges[first], edges[end], str(state + 1)


def _milliseconds(excerpt: Excerpt) -> tuple[int, int]:
    start, end = map(millisecond, excerpt.seconds)
    return start, max(end, start + 1)


def millisecond(seconds: float) -> int:
    """Rounded up, so that a start falls in its own frame and not the one before."""
    return math.ceil(round(seconds * 1000, 3))
