"""Importing marks, transcripts, subtitles and sources. Each is whole or not at all, and says what it did."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.cells import from_text
from shotseek.engine.formats.reading.columns import Columns, Reading, with_plurals
from shotseek.engine.formats.reading.places import (
    FILE_HEADINGS,
    SHOT_HEADINGS,
    localise,
    named_video,
    names_video,
    read_places,
    row_mark,
    row_span,
)
from shotseek.engine.formats.reading.tables import Row, checked, read_each, read_table
from shotseek.engine.indexing.sidecars import cues_for
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.library.names import find_called, videos_called
from shotseek.engine.library.records import Video
from shotseek.engine.library.sources import save_sources
from shotseek.engine.library.transcripts import Cue, Origin, Transcript, load_named, save_transcripts
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.media.subtitles import read_subtitles, video_names
from shotseek.engine.media.text import read_text
from shotseek.engine.phrases import counted, listed
from shotseek.engine.timeline import Span, clock

_MARKS = {"shot": SHOT_HEADINGS, "mark": ["mark", "marks", "wanted", "positive", "relevant", "relevance"]}
_TRANSCRIPTS = {
    "shot": SHOT_HEADINGS,
    "text": with_plurals(["text", "transcript", "speech", "words", "caption", "subtitle"]),
}
_SOURCES = {"video": FILE_HEADINGS, "source": with_plurals(["source", "programme", "program", "channel", "series"])}

_MARK_WORDS = {
    **dict.fromkeys(["wanted", "+", "+1", "1", "yes", "true", "like", "positive"], True),
    **dict.fromkeys(["unwanted", "not wanted", "-", "-1", "0", "no", "false", "unlike", "negative"], False),
}
_TABLE = ""  # the name of the transcript that tables fill; one from a subtitle file has the file's

Named = TypeVar("Named")
Value = TypeVar("Value")


def import_marks(library: StoredLibrary, path: Path, search: int | None = None, reading: Reading | None = None) -> str:
    """Adds to a search's marks, or to those of the open one. Where a shot has a mark already, the table's wins."""
    catalogue, marks = library.catalogue(), dict[Span, bool]()
    for span, mark in read_marks(catalogue, path, reading or Reading()):
        if marks.setdefault(span, mark) != mark:
            video = catalogue.videos[span.video_id]
            raise ShotseekError(
                f"Nothing was imported. {path} marks {video.path.name} at {clock(video.track.seconds(span.start))} "
                "as both wanted and unwanted. Keep one."
            )
    old = load_marks(library, search)
    changes = {span: mark for span, mark in marks.items() if old.get(span) != mark}
    save_marks(library, changes, search)
    return _summary(counted(len(marks), "mark"), bool(changes))


def import_transcripts(library: StoredLibrary, path: Path, reading: Reading | None = None) -> str:
    """A shot's rows replace what earlier tables gave for it. Empty text takes that away."""
    with LibraryWriter(library):
        catalogue, cues = library.catalogue(), defaultdict(list)
        rows = read_transcripts(catalogue, path, reading or Reading())
        for span, text in dict.fromkeys(rows):
            cues[span.video_id].append(Cue(span.start, span.end, text))
        transcripts = {
            video_id: [Transcript(_TABLE, _merged(old, cues[video_id]))]
            for video_id, old in load_named(library, Origin.IMPORTED, _TABLE, cues).items()
        }
        changed = save_transcripts(library, Origin.IMPORTED, transcripts, keep_others=True)
    spoken = {span for span, text in rows if text}
    what = f"the text of {counted(len(spoken), 'shot')}" if spoken else ""
    silent = len({span for span, _ in rows} - spoken)
    return _summary(what, bool(changed), f"{counted(silent, 'shot')} with no text from a table" if silent else "")


def import_subtitles(
    library: StoredLibrary, path: Path, video: str | None = None, reading: Reading | None = None
) -> str:
    """Replaces what a file of the same name gave the video."""
    (reading := reading or Reading()).check_choices(())
    subtitles = read_subtitles(path, reading)
    with LibraryWriter(library):
        catalogue = library.catalogue()
        chosen = _implied_video(catalogue, path) if video is None else find_called(catalogue, video)
        track = chosen.track
        cues = cues_for(chosen, path, subtitles, reading.notes)
        late = sum(cue.start >= track.duration for cue in cues)
        transcripts = {chosen.id: [Transcript(path.name, cues)]}
        changed = save_transcripts(library, Origin.IMPORTED, transcripts, keep_others=True)
    beyond = f", leaving out {late:,} past its end" if late else ""
    return _summary(f"{counted(len(cues) - late, 'subtitle')} for {chosen.path.name}{beyond}", bool(changed))


def import_sources(library: StoredLibrary, path: Path, reading: Reading | None = None) -> str:
    """An empty source takes a video's away."""
    with LibraryWriter(library):
        catalogue, sources = library.catalogue(), dict[int, str]()
        for video, source in read_sources(catalogue, path, reading or Reading()):
            if sources.setdefault(video.id, source) != source:
                raise ShotseekError(
                    f'{path} gives {video.path.name} two sources, "{sources[video.id]}" and "{source}". Keep one.'
                )
        changed = save_sources(library, sources)
    given = list(filter(None, sources.values()))
    what = f"{counted(len(set(given)), 'source')} for {counted(len(given), 'video')}" if given else ""
    without = len(sources) - len(given)
    return _summary(what, changed, f"{counted(without, 'video')} with no source" if without else "")


def read_marks(catalogue: Catalogue, path: Path, reading: Reading) -> list[tuple[Span, bool]]:
    return _read_shots(catalogue, path, reading, _MARKS, _mark, row_mark)


def read_transcripts(catalogue: Catalogue, path: Path, reading: Reading) -> list[tuple[Span, str]]:
    return _read_shots(catalogue, path, reading, _TRANSCRIPTS, _one_line)


def read_sources(catalogue: Catalogue, path: Path, reading: Reading) -> list[tuple[Video, str]]:
    text = read_text(path, reading)
    rows = read_table(path, text, _SOURCES, reading=reading, is_name=partial(names_video, catalogue))
    localise(catalogue, rows, ["video"], reading)
    return _read(path, rows, lambda row: named_video(catalogue, from_text(row.cells["video"])), "source", _one_line)


def _read_shots(
    catalogue: Catalogue,
    path: Path,
    reading: Reading,
    columns: Columns,
    clean: Callable[[str], Value],
    find: Callable[[Catalogue, Row], Span] = row_span,
) -> list[tuple[Span, Value]]:
    rows = read_places(catalogue, path, read_text(path, reading), columns, reading)
    _, value = columns
    return _read(path, rows, partial(find, catalogue), value, clean)


def _read(
    path: Path, table: list[Row], find: Callable[[Row], Named], value: str, clean: Callable[[str], Value]
) -> list[tuple[Named, Value]]:
    """For each row, what it names and what its `value` column says. Refuses with every row that is wrong."""
    if not table:
        raise ShotseekError(f"{path} has no rows under its header.")
    found: dict[tuple[str, ...], Named] = {}

    def read(row: Row) -> tuple[Named, Value]:
        key = (*(cell for column, cell in row.cells.items() if column != value), *row.others)
        if key not in found:
            found[key] = find(row)
        return found[key], clean(row.cells[value])

    return read_each(path, table, read, "Nothing was imported. ")


def _mark(text: str) -> bool:
    if (mark := _MARK_WORDS.get(_one_line(text).lower())) is None:
        raise ShotseekError(f'A mark is wanted or unwanted, not "{text[:40]}".' if text else "The mark is missing.")
    return mark


def _implied_video(catalogue: Catalogue, path: Path) -> Video:
    fitting = (videos_called(catalogue, name) for name in video_names(path.name))
    videos = next(filter(None, fitting), None)
    if videos is None and len(catalogue.footage) != 1:
        raise ShotseekError(
            f"No video in the library is named like {path.name}. Choose one in the window, or give --video."
        )
    videos = videos or list(catalogue.footage.values())
    if len(videos) > 1:
        videos = [video for video in videos if video.path.parent.resolve() == path.parent.resolve()] or videos
    if len(videos) > 1:
        paths = [str(video.path) for video in videos]
        raise ShotseekError(
            f"{path.name} could be for any of these videos. Choose one in the window, or give --video:{listed(paths)}"
        )
    return videos[0]


def _merged(old: Iterable[Cue], new: list[Cue]) -> list[Cue]:
    """The new cues that have text, and the old ones that no new one overlaps."""
    new = sorted(new, key=lambda cue: cue.start)
    starts = [cue.start for cue in new]
    reach = [0, *accumulate((cue.end for cue in new), max)]  # the latest end among the first so many
    return [cue for cue in old if reach[bisect_left(starts, cue.end)] <= cue.start] + [cue for cue in new if cue.text]


def _one_line(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(from_text(checked(cell)).split()))


def _summary(what: str, changed: bool, emptied: str = "") -> str:
    """`what` came in, and `emptied` is what the rows with no value leave."""
    if not changed:
        return f"Nothing changed: the library already has {', and '.join(filter(None, (what, emptied)))}."
    return " ".join(filter(None, (what and f"Imported {what}.", emptied and f"Left {emptied}.")))
