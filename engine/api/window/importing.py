"""Importing coding in steps: read the file, show what it would do, and then give the changes."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.coding.importing import SUFFIXES, Import, TableText, plan_import, plan_placed, read_files
from shotseek.engine.formats.coding.observations import CodingFile
from shotseek.engine.formats.coding.placing import ImportOptions, NeedsOptionError, Placed, place
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.phrases import counted

__all__ = [
    "SUFFIXES",
    "CodingFile",
    "Import",
    "ImportOptions",
    "Part",
    "Preview",
    "TableText",
    "plan_import",
    "preview",
    "read_files",
]


@dataclass(frozen=True)
class Part:
    """The observations or tiers of one name."""

    name: str
    events: int
    taken: bool
    fate: str  # its video, or why it is left out


@dataclass(frozen=True)
class Preview:
    parts: list[Part]
    planned: Import | None
    refusal: str = ""


def preview(catalogue: Catalogue, coding: Coding, file: CodingFile, options: ImportOptions) -> Preview:
    placed, planned, refusal = Placed(), None, ""
    try:
        placed = place(catalogue, file, options)
        planned = plan_placed(catalogue, coding, file, options, placed)
    except ShotseekError as error:
        refusal = error.cause if isinstance(error, NeedsOptionError) else str(error)
    events, videos, causes = Counter[str](), defaultdict(list), dict(placed.left_out)
    for each in file.observations:
        events[each.name] += len(each.events)
    for name, video in placed.taken:
        videos[name].append(video.path.name)

    def fate(name: str) -> str:
        if not videos[name]:
            return f"Left out: {causes[name]}" if name in causes else ""
        return ", ".join(videos[name]) if len(videos[name]) < 3 else counted(len(videos[name]), "video")

    return Preview(
        [Part(name, count, bool(videos[name]), fate(name)) for name, count in events.items()], planned, refusal
    )
