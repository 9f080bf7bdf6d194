"""From the ways in which a caller may name examples, files from outside among them, to their spans."""

import os
from dataclasses import replace
from pathlib import Path

from shotseek.engine.api.arguments import Shots, each_of
from shotseek.engine.boxes import FRAGMENT, Region
from shotseek.engine.indexing.catching_up import catch_up
from shotseek.engine.indexing.guests import admit
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import is_named, videos_called, with_times
from shotseek.engine.progress import Progress
from shotseek.engine.search.ranking import Hit, ShotName, mark_of
from shotseek.engine.timeline import Span


def examples_of(
    library: StoredLibrary, shots: Shots | None, progress: Progress | None = None, *, wanted: bool = False
) -> list[Span]:
    """In the order given, without repeats, and with any boxes. A `wanted` hit stands for its actor."""
    names, catalogue = list(each_of(() if shots is None else shots)), library.catalogue()
    names = [_as_found(catalogue, each) if wanted and isinstance(each, Hit) else each for each in names]
    outside = {place: found for place, name in enumerate(names) if (found := _from_outside(catalogue, name))}
    if outside:
        videos = admit(library, [path for path, _ in outside.values()], progress := progress or Progress())
        catch_up(library, IndexReport(), progress, [each.id for each in videos.values() if each.guest])
        for place, (path, rest) in outside.items():
            names[place] = f"{videos[path].path}{rest}"
    return list(dict.fromkeys(mark_of(library.catalogue() if outside else catalogue, name) for name in names))


def _as_found(catalogue: Catalogue, hit: Hit) -> Span:
    span = mark_of(catalogue, hit)
    if not hit.box:
        return span
    return replace(span, box=Region.parsed(",".join(map(str, hit.box))).shown_in(hit.shot.width, hit.shot.height))


def _is_footage(catalogue: Catalogue, name: str) -> bool:
    """Cameras reuse names, so ./NAME is the file that is there, whatever else is called so."""
    if name.startswith(("./", ".\\")) and os.path.isfile(name):  # noqa: PTH113 (never raises)
        return any(each.path.resolve() == Path(name).resolve() for each in videos_called(catalogue, name))
    return is_named(catalogue, name)


def _from_outside(catalogue: Catalogue, shot: ShotName) -> tuple[Path, str] | None:
    """A file that the library does not know by that name, and the times and the box that follow it."""
    if not isinstance(shot, str | os.PathLike):
        return None
    name = os.fspath(shot).strip()
    unboxed = boxed[1] if (boxed := FRAGMENT.fullmatch(name)) else name
    files = dict.fromkeys([name, unboxed, with_times(unboxed)[0]])
    if any(_is_footage(catalogue, file) for file in files):
        return None
    found = next((file for file in files if os.path.isfile(os.path.expanduser(file))), None)  # noqa: PTH111, PTH113 (never raise)
    return None if found is None else (Path(found).expanduser().absolute(), name[len(found) :])
