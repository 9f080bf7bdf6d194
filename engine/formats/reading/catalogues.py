"""An archive's catalogue: a table with a row for each file, of which the library may hold only some."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text
from shotseek.engine.formats.reading.columns import ColumnError, Reading, plain_heading
from shotseek.engine.formats.reading.listed_files import Fit, VideoFinder
from shotseek.engine.formats.reading.places import FILE_HEADINGS
from shotseek.engine.formats.reading.tables import Row, likely_layout, read_whole_table
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.descriptions import Description
from shotseek.engine.library.spelling import heading_key, plain
from shotseek.engine.media.text import as_typed, read_text
from shotseek.engine.phrases import counted, listed

_FILE_KEYS = [key for key in map(heading_key, FILE_HEADINGS) if not key.endswith(("id", "ids"))]
_FILE_WORDS = frozenset({"file", "filename", "filepath", "path"})
_ID_WORDS = frozenset({"identifier", "id", "ref", "reference", "accession", "number", "no", "code", "name"})
_FOLDER_KEYS = ("folder", "directory")
_CHOICES = ("file", "identifier")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


@dataclass(frozen=True)
class CatalogueTable:
    descriptions: dict[int, Description]  # by video id
    unmatched: list[str]  # how the rows that describe no video name their files
    notes: list[str]


def read_catalogue(path: Path, catalogue: Catalogue, reading: Reading | None = None) -> CatalogueTable:
    """A row goes by its file, or failing that, by an identifier that is a file's name without the suffix."""
    if path.suffix.lower() in _WORKBOOKS:
        raise ShotseekError(f"{path} is a workbook. Save its sheet as CSV, and import that.")
    (reading := reading or Reading()).check_choices(_CHOICES)
    text, chosen = read_text(path, reading), {name: plain_heading(each) for name, each in reading.columns.items()}
    wanted = set(filter(None, chosen.values()))

    def is_header(cells: list[str]) -> bool:
        return len(cells) > 1 and wanted <= set(map(plain_heading, cells)) if wanted else _is_header(cells)

    if not (table := read_whole_table(path, text, is_header, reading)):
        reading.layout = likely_layout(text, dict.fromkeys(_CHOICES, ()))
        sought = " and ".join(f'"{each}"' for each in reading.columns.values() if each) or "file or identifier"
        raise ColumnError(
            f"{path} has no header row with a {sought} column and at least one other. "
            "The table should begin like this: file,identifier,title,rights\n"
            "Or say which column is which, as in --column file=HEADING."
        )
    headings, rows = table
    finder = VideoFinder(catalogue.footage.values())
    files = sorted(
        (place for place, heading in enumerate(headings) if _names_files(heading)),
        key=lambda place: heading_key(headings[place]) not in _FILE_KEYS,
    )
    identifiers = sorted(
        (place for place, heading in enumerate(headings) if _identifies(heading) and place not in files),
        key=lambda place: "identifier" not in heading_key(headings[place]),
    )
    for name, places in (("file", files), ("identifier", identifiers)):
        if name in chosen:
            places[:] = [place for place, each in enumerate(headings) if plain_heading(each) == chosen[name]]
        else:
            places[:] = [place for place in places if plain_heading(headings[place]) not in wanted]
    folder = next((place for place, heading in enumerate(headings) if heading_key(heading) in _FOLDER_KEYS), None)
    by_file = _likeliest({place: [finder.by_path(_path(row, place, folder)) for row in rows] for place in files})
    by_id = _likeliest({place: [finder.by_stem(from_text(row.others[place])) for row in rows] for place in identifiers})
    if layout := reading.layout:
        used_as = {
            name: plain_heading(headings[found[0]]) if found else None
            for name, found in zip(_CHOICES, (by_file, by_id), strict=True)
        }
        spelt: dict[str | None, int] = {plain_heading(each): place for place, each in enumerate(layout.headings)}
        reading.layout = replace(layout, places={name: spelt.get(heading) for name, heading in used_as.items()})
    if not by_file and not by_id:
        raise ColumnError(f"{path} needs a column of files or of identifiers.")
    columns = [fits for _, fits in filter(None, (by_file, by_id))]
    fits = [_best_of(own) for own in zip(*columns, strict=True)]

    only_names = by_file and any(fit.video_ids for fit in by_file[1])
    kept = [place for place in range(len(headings)) if not (only_names and by_file and place == by_file[0])]
    claims, unsure = _claims(fits)
    descriptions = {each: _described(headings, kept, [rows[n] for n in numbers]) for each, numbers in claims.items()}
    used = {number for numbers in claims.values() for number in numbers}
    lacking = [number for number in range(len(rows)) if number not in used and number not in unsure]

    def named(numbers: Iterable[int]) -> list[str]:
        return [fits[each].name or rows[each].place.removeprefix(f"{path}, ").rstrip(": ") for each in numbers]

    several = [catalogue.videos[each].path.name for each, numbers in claims.items() if len(numbers) > 1]
    # Where no row's folder agrees, the whole table is from another computer. Where some do, the odd one is suspect.
    agreeing = any(fits[each].folders_agree for each in used)
    astray = [each for each in sorted(used) if agreeing and fits[each].folders_agree is False]
    causes = {
        f"The library has no video for {counted(len(lacking), 'row')}:": named(lacking),
        f"Left out {counted(len(unsure), 'row')} whose video is in doubt. Give more of the path:": named(unsure),
        f"Matched {counted(len(astray), 'row')} by name alone, as the video is in another folder:": named(astray),
        f"Joined the text of several rows for {counted(len(several), 'video')}:": several,
    }
    notes = [cause + listed(names) for cause, names in causes.items() if names]
    return CatalogueTable(descriptions, named(sorted([*lacking, *unsure])), notes)


def merged(old: Mapping[str, str], new: Description) -> Description:
    """A table's columns take the place of those of the same name, and others stay."""
    spellings = {heading_key(heading): heading for heading in new}
    return {spellings.get(heading_key(heading), heading): text for heading, text in old.items()} | new


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))


def _names_files(heading: str) -> bool:
    words = _words(heading)
    is_id = bool(words) and words[-1] in _ID_WORDS - {"name"}
    return heading_key(heading) in _FILE_KEYS or (not _FILE_WORDS.isdisjoint(words) and not is_id)


def _identifies(heading: str) -> bool:
    return not _ID_WORDS.isdisjoint(_words(heading))


def _is_header(cells: Sequence[str]) -> bool:
    """A title above the table may speak of files too, but at more length, or in one cell."""
    named = [cell for cell in cells if cell]
    if len(named) < 2 or named[0].startswith("# ") or named[0].endswith(":"):
        return False
    return any(
        len(_words(cell)) <= 3 and ":" not in cell[6:] and (_names_files(cell) or _identifies(cell)) for cell in named
    )


def _path(row: Row, place: int, folder: int | None) -> str:
    name = from_text(row.others[place])
    if folder is None or not row.others[folder] or not name or re.search(r"[/\\]", name):
        return name
    return f"{row.others[folder]}/{name}"


def _likeliest(columns: dict[int, list[Fit]]) -> tuple[int, list[Fit]] | None:
    """The column that finds most videos, and the first of equals."""
    return max(columns.items(), key=lambda column: sum(bool(fit.video_ids) for fit in column[1]), default=None)


def _best_of(fits: Sequence[Fit]) -> Fit:
    return max(fits, key=lambda fit: (bool(fit.video_ids) and not fit.in_doubt, fit.in_doubt, bool(fit.name)))


def _claims(fits: Sequence[Fit]) -> tuple[dict[int, list[int]], list[int]]:
    """The rows of each video, and those in doubt. day1/a.mp4 and day2/a.mp4 are two files, though only one be here."""
    rivals, unsure = defaultdict(list), set()
    for number, fit in enumerate(fits):
        if fit.in_doubt:
            unsure.add(number)
        for video_id in () if fit.in_doubt else fit.video_ids:
            rivals[video_id].append(number)
    claims = {}
    for video_id, numbers in rivals.items():
        closest = max(fits[number].closeness for number in numbers)
        best = [number for number in numbers if fits[number].closeness == closest]
        if len({plain(fits[number].name) for number in best}) == 1:
            claims[video_id] = best
        else:
            unsure.update(best)
    return claims, sorted(unsure)


def _described(headings: Sequence[str], places: Sequence[int], rows: Sequence[Row]) -> Description:
    """Columns with one heading, such as Dublin Core's subjects, are joined."""
    texts = defaultdict[str, dict[str, None]](dict)
    for place in places:
        texts[as_typed(headings[place])] |= dict.fromkeys(
            filter(None, (as_typed(from_text(row.others[place])) for row in rows))
        )
    return {heading: "; ".join(own) for heading, own in texts.items()}
