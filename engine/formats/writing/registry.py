"""The table of formats, in the order in which they are offered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from shotseek.engine.formats.writing import ale, clip_files, edl, elan, fcpxml, joined, otio, sheet, table, trec, xmeml
from shotseek.engine.formats.writing.copies import CONTAINERS
from shotseek.engine.formats.writing.encoding import PRORES
from shotseek.engine.formats.writing.excerpts import Export
from shotseek.engine.progress import Progress

PROGRAMS, OTHER_PROGRAMS, VIDEO, LISTS = "Editing programs", "Other editing programs", "Video files", "Lists"


@dataclass(frozen=True)
class Format:
    title: str
    group: str
    suffixes: tuple[str, ...]  # the usual one first
    purpose: str  # one sentence on what to do with it
    write: Callable[[Export, Path, Progress], None]
    split: Callable[[Export], dict[str, Export]] | None = None  # for several files: each one's stem and part
    suffix_of: Callable[[Export], str] | None = None  # a part's, where that depends on its source
    implied: bool = True  # whether its suffixes stand for it
    top: int = 20  # how many results it takes unless told
    keeps_unwanted: bool = False  # whether its top results are the ranking as it is

    @property
    def handles(self) -> bool:
        return self.group != LISTS


FORMATS = {
    "premiere": Format(
        "Premiere Pro",
        PROGRAMS,
        (".xml",),
        "In Premiere, choose File > Import to get a sequence linked to your footage.",
        partial(xmeml.write, motion=True),
        implied=False,
    ),
    "resolve": Format(
        "DaVinci Resolve (XML)",
        PROGRAMS,
        (".xml",),
        "In Resolve, choose File > Import > Timeline.",
        xmeml.write,
        implied=False,
    ),
    "resolve-otio": Format(
        "DaVinci Resolve (OTIO)",
        PROGRAMS,
        (".otio",),
        "In Resolve 18.5 or later, choose File > Import > Timeline; each clip keeps its own rate.",
        partial(otio.write, plain_paths=True),
        implied=False,
    ),
    "fcpxml": Format(
        "Final Cut Pro",
        PROGRAMS,
        (".fcpxml",),
        "In Final Cut, choose File > Import > XML to get a project, with labels as keywords.",
        fcpxml.write,
    ),
    "avid": Format(
        "Avid Media Composer (EDL)",
        PROGRAMS,
        (".edl",),
        "Import it into a bin as a sequence, and relink by tape name and timecode.",
        partial(edl.write, reels=True),
        implied=False,
    ),
    "ale": Format(
        "Avid Media Composer (ALE)",
        PROGRAMS,
        (".ale",),
        "Import it into a bin to log each shot with its notes, on the same tapes as the EDL.",
        ale.write,
        ale.split,
    ),
    "otio": Format(
        "OpenTimelineIO",
        OTHER_PROGRAMS,
        (".otio",),
        "Import it as a timeline in which each clip keeps its own rate.",
        otio.write,
    ),
    "xml": Format(
        "Final Cut 7 XML",
        OTHER_PROGRAMS,
        (".xml",),
        "Import it as a timeline into any program that reads this older XML.",
        xmeml.write,
    ),
    "edl": Format(
        "CMX 3600 EDL",
        OTHER_PROGRAMS,
        (".edl",),
        "Import it as a timeline, and link its sources by clip name.",
        edl.write,
    ),
    "reel": Format(
        "One reel",
        VIDEO,
        (".mp4",),
        "Play or send one MP4 of all the shots in order, with notes as chapters.",
        joined.write,
        implied=False,
    ),
    "prores-reel": Format(
        "One reel in ProRes",
        VIDEO,
        (".mov",),
        "Edit or grade one large file of all the shots in order.",
        partial(joined.write, codec=PRORES),
        implied=False,
    ),
    "clips": Format(
        "Video clips",
        VIDEO,
        (".mp4",),
        "Play or send a folder with one MP4 a shot, exact to the frame.",
        clip_files.write,
        clip_files.split,
    ),
    "prores": Format(
        "Video clips in ProRes",
        VIDEO,
        (".mov",),
        "Edit with one large file a shot, exact to the frame, with every sound track.",
        partial(clip_files.write, codec=PRORES),
        clip_files.split,
    ),
    "copy": Format(
        "Video clips, not re-encoded",
        VIDEO,
        tuple(CONTAINERS),
        "Keep each shot as it was recorded; a copy starts on a keyframe, so it may start early.",
        clip_files.copy,
        clip_files.split,
        clip_files.copy_suffix,
        implied=False,
    ),
    "csv": Format(
        "CSV table",
        LISTS,
        (".csv",),
        "Open it in a spreadsheet or a script, with one row a shot.",
        table.write,
        keeps_unwanted=True,
    ),
    "sheet": Format(
        "Contact sheet",
        LISTS,
        (".html", ".htm"),
        "Open this page of keyframes in a browser, to print or send.",
        sheet.write,
    ),
    "elan": Format(
        "ELAN",
        LISTS,
        (".eaf",),
        "Open each video's file in ELAN, where the shots and their states are tiers.",
        elan.write,
        elan.split,
    ),
    "trec": Format(
        "TREC run",
        LISTS,
        (".trec", ".run"),
        "Score the ranking with trec_eval.",
        trec.write,
        top=1000,
        keeps_unwanted=True,
    ),
}
