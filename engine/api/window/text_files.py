"""Trying a text file before it is imported, so that a person can choose its columns and its encoding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.coding.importing import TableText, read_files
from shotseek.engine.formats.reading import annotations
from shotseek.engine.formats.reading.catalogues import read_catalogue
from shotseek.engine.formats.reading.columns import ColumnError, Layout, Reading
from shotseek.engine.formats.reading.label_table import read_label_table
from shotseek.engine.formats.reading.shot_lists import read_shot_list
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import Video
from shotseek.engine.media.subtitles import read_subtitles

__all__ = ["ENCODINGS", "Check", "Layout", "TextChoices", "TextPreview", "check_for", "preview_text"]

ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western European",
    "mac-roman": "Western European, Mac",
    "cp850": "Western European, DOS",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1258": "Vietnamese",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}

Check = Callable[[Reading], object]  # reads a file as its import would, and changes nothing


class TextChoices(NamedTuple):
    encoding: str | None
    columns: dict[str, str]

    def reading(self) -> Reading:
        return Reading.of(self.encoding, self.columns)


@dataclass(frozen=True)
class TextPreview:
    layout: Layout | None  # of a table
    lines: list[str]  # some that show the encoding
    guess: str
    notes: list[str]
    refusal: str
    is_open_to_choice: bool


def check_for(kind: str, catalogue: Catalogue, paths: Sequence[Path], video: Video | None = None) -> Check:
    path = paths[0]

    def labels(reading: Reading) -> None:
        if isinstance(file := read_files(paths, reading), TableText):
            read_label_table(catalogue, path, file.text, reading)
        else:
            reading.layout = None  # BORIS's columns are fixed

    checks: dict[str, Check] = {
        "labels": labels,
        "marks": lambda reading: annotations.read_marks(catalogue, path, reading),
        "transcripts": lambda reading: annotations.read_transcripts(catalogue, path, reading),
        "sources": lambda reading: annotations.read_sources(catalogue, path, reading),
        "catalogue": lambda reading: read_catalogue(path, catalogue, reading),
        "shots": lambda reading: read_shot_list(path, catalogue, str(video.path) if video else None, reading),
        "subtitles": lambda reading: read_subtitles(path, reading),
    }
    return checks[kind]


def preview_text(check: Check, choices: TextChoices) -> TextPreview:
    reading, refusal, of_columns = choices.reading(), "", False
    try:
        check(reading)
    except ColumnError as error:
        refusal, of_columns = str(error).partition("\n")[0], True  # the rest is of flags
        refusal += "\nChoose the columns above, or None for one that the table does not have."
    except ShotseekError as error:
        refusal = str(error)
    layout = reading.layout
    spare = layout is not None and "identifier" not in layout.places and layout.has_unused_columns
    notes = [note for note in reading.notes if "--encoding" not in note]
    is_open = bool(reading.guess or spare or (of_columns and layout))
    return TextPreview(layout, reading.odd_lines, reading.guess, notes, refusal, is_open)
