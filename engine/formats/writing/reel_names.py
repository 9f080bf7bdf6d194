"""Reel names, by which Avid links an edit list to its media. A file has the same one in every export."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

from shotseek.engine.formats.writing.excerpts import Export
from shotseek.engine.formats.writing.sources import SourceClip
from shotseek.engine.library.file_facts import load_file_facts
from shotseek.engine.phrases import listed

_LONGEST = 32  # characters, as in Avid's File_32 lists
_GENERATORS = frozenset({"AX", "AUX", "BL", "BLK", "BLACK", "BARS", "SMPTEBARS"})  # in an EDL, these are not tapes


def reel_names(export: Export, sources: Collection[SourceClip]) -> dict[int, str]:
    """By video id. Files whose tags name one reel share it. Any other has its own, made from its name."""
    tags = {video_id: facts.reel for video_id, facts in load_file_facts(export.library).items()}
    tags |= {source.video.id: source.facts.reel for source in sources}
    names = {
        video_id: f"{name}_" if name.upper() in _GENERATORS else name
        for video_id, tag in tags.items()
        if (name := _spelt(tag))
    }
    taken = {*_GENERATORS, *map(str.upper, names.values())}
    for video_id, video in sorted(export.library.catalogue().videos.items()):  # so later footage renames none
        if video_id not in names:
            stem, ending = _spelt(video.path.stem) or "REEL", ""
            while (name := stem[: _LONGEST - len(ending)] + ending).upper() in taken:
                ending += f"_{video_id}"
            names[video_id] = name
            taken.add(name.upper())
    if clashes := _clashes(sources, names):
        export.notes.append(f"These share a reel name and timecodes, so check what they link to:{listed(clashes)}")
    return names


def _spelt(text: str) -> str:
    """An EDL's fields are ASCII, and parted by spaces."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^\w.-]+", "_", plain).strip("_.-")[:_LONGEST]


def _clashes(sources: Collection[SourceClip], names: dict[int, str]) -> list[str]:
    reels = defaultdict[str, list[SourceClip]](list)
    for source in sorted(sources, key=lambda each: each.clock.first / each.clock.rate):
        reels[names[source.video.id].upper()].append(source)
    return [
        f"{one.video.path.name} and {other.video.path.name}"
        for own in reels.values()
        for one, other in pairwise(own)
        if other.clock.first / other.clock.rate < (one.clock.first + one.length) / one.clock.rate
    ]
