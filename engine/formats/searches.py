"""A saved search as a file that another library can use.

Features mean nothing under another library's vocabulary, so the file is a ZIP of `search.json` and a clip of each mark.
"""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from shotseek.engine.boxes import Box
from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.clips import write_clip
from shotseek.engine.formats.writing.files import new_file
from shotseek.engine.formats.writing.naming import file_stem
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.indexing.guests import admit
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.titles import plain_name, unused_name
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress
from shotseek.engine.search.saved import SavedSearch, add_search, load_searches
from shotseek.engine.search.settings import Settings
from shotseek.engine.timeline import Span

SUFFIX = ".shotseek-search"
MOST_MARKS = 10_000
_VERSION = 1
_CONTENTS = "search.json"
_LARGEST_CONTENTS = 16 << 20
_LATER_SETTINGS = ("zone", "where")  # written only if set, since earlier releases refuse them
_ALWAYS_WRITTEN = ("concept", "said")  # terms, even if blank: earlier releases insist on them


@dataclass(frozen=True)
class _Example:
    video: str  # its name
    fingerprint: str
    start: int  # ticks
    end: int
    wanted: bool


def export_search(
    library: StoredLibrary, search: SavedSearch, path: Path, progress: Progress, *, overwrite: bool = False
) -> str:
    catalogue = library.catalogue()
    marks = [(span, wanted) for wanted in (True, False) for span in search.examples(wanted) if catalogue.holds(span)]
    if not marks and not search.terms:
        raise ShotseekError(f'The search "{search.name}" has no marks, label, description, concept or words yet.')
    if len(marks) > MOST_MARKS:
        raise ShotseekError(f"A search's file can hold {MOST_MARKS:,} marks at most.")
    examples = []
    refuse_library_files(library, [path])
    with (
        new_file(path, overwrite=overwrite) as draft,
        zipfile.ZipFile(draft, "w") as file,
        TemporaryDirectory() as spare,
    ):
        for number, (span, wanted) in enumerate(marks):
            video, clip = catalogue.videos[span.video_id], Path(spare, "clip.mp4")
            write_clip(video, span, clip, progress)
            file.write(clip, f"{number}.mp4")
            examples.append(asdict(_Example(video.path.name, video.source.fingerprint, span.start, span.end, wanted)))
        contents = {"version": _VERSION, "name": search.name, **dict.fromkeys(_ALWAYS_WRITTEN, ""), **search.terms}
        settings = {name: value for name, value in search.settings.items() if value or name not in _LATER_SETTINGS}
        contents |= {"settings": settings, "examples": examples, "boxes": [span.box for span, _ in marks]}
        file.writestr(_CONTENTS, json.dumps(contents, indent=1))
    return f'Exported "{search.name}" and {counted(len(marks), "mark")} to {path}.'


def import_search(library: StoredLibrary, path: Path, progress: Progress) -> tuple[SavedSearch, str]:
    """A mark goes on the library's own copy of its video. Where there is none, its clip is kept as a guest."""
    library.database.require_writable()
    by_content = {video.source.fingerprint: video for video in library.catalogue().videos.values()}
    with _opened(path) as file, TemporaryDirectory() as spare:
        search, examples, boxes = _contents(file)
        lacking = [number for number, each in enumerate(examples) if each.fingerprint not in by_content]
        if sum(file.getinfo(f"{number}.mp4").file_size for number in lacking) > 2 * path.stat().st_size:
            raise ValueError("video does not pack so tightly")
        clips = {number: _unpacked(file, number, examples[number], Path(spare)) for number in lacking}
        guests = admit(library, clips.values(), progress)

    catalogue, marks = library.catalogue(), {}
    for number, each in enumerate(examples):
        video = guests[clips[number]] if number in clips else by_content[each.fingerprint]
        span = Span(video.id, 0, video.track.duration) if number in clips else Span(video.id, each.start, each.end)
        if not catalogue.holds(span):
            raise ShotseekError(f"{path} has a mark that lies outside {video.path.name}.")
        marks[replace(span, box=Box.of(boxes[number]) if boxes[number] else ())] = each.wanted
    search, others = replace(search, marks=marks), load_searches(library)[0]
    for other in others:
        if (other.marks, other.terms, Settings(**other.settings)) == (
            marks,
            search.terms,
            Settings(**search.settings),
        ):
            return other, f'Nothing changed: the library already has this search, as "{other.name}".'
    search = add_search(library, replace(search, name=unused_name(search.name, (each.name for each in others))))
    joined = f" The clips of {len(clips):,} are kept as examples, and not as footage." if clips else ""
    return search, f'Imported "{search.name}", with {counted(len(marks), "mark")}.{joined}'


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as file:
            yield file
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise ShotseekError(f"{path} is not a search that Shotseek exported, or it is damaged.") from error


def _contents(file: zipfile.ZipFile) -> tuple[SavedSearch, list[_Example], list[tuple[float, ...]]]:
    from shotseek.engine.search.scorers.registry import SCORERS  # it loads the models' libraries

    if file.getinfo(_CONTENTS).file_size > _LARGEST_CONTENTS:
        raise ValueError("too large")
    values = json.loads(file.read(_CONTENTS))
    if values["version"] > _VERSION:
        raise ShotseekError(f"{file.filename} was exported by a newer Shotseek. Upgrade Shotseek to import it.")
    examples = [_Example(**each) for each in values["examples"]]
    terms = {name: values[name] for name in ("label", *SCORERS) if name in values}
    texts = [values["name"], *terms.values()]
    kinds = {tuple(map(type, vars(each).values())) for each in examples}
    if len(examples) > MOST_MARKS or not kinds <= {(str, str, int, int, bool)} or set(map(type, texts)) != {str}:
        raise ValueError("not as written")
    boxes = [tuple(map(float, each)) for each in values.get("boxes") or [()] * len(examples)]
    if len(boxes) != len(examples) or not all(
        len(each) == 4 and 0 <= each[0] < each[2] <= 1 and 0 <= each[1] < each[3] <= 1 for each in boxes if each
    ):
        raise ValueError("not as written")
    settings = asdict(Settings(**values["settings"]))
    return SavedSearch(plain_name(values["name"], "search"), settings=settings).looking_for(**terms), examples, boxes


def _unpacked(file: zipfile.ZipFile, number: int, example: _Example, folder: Path) -> Path:
    path = folder / str(number) / f"{file_stem(Path(example.video).stem)}.mp4"
    path.parent.mkdir()
    with path.open("wb") as target, file.open(f"{number}.mp4") as source:
        shutil.copyfileobj(source, target)
    return path
