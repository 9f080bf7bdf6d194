"""The segment model as a file that another library can use."""

from dataclasses import dataclass, replace
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.files import new_file
from shotseek.engine.formats.writing.protected import refuse_library_files
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding, CodingChanges, load_coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import groups_of
from shotseek.engine.library.imported_model import NONE_IMPORTED, ImportedModel
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.model_file import LARGEST_BYTES, pack, unpack
from shotseek.engine.segmenting.portable import PortableModel
from shotseek.engine.segmenting.segmenter import coded_videos, imported_model, portable_model
from shotseek.engine.table import Table
from shotseek.engine.takes.steps import STEP_SECONDS


@dataclass(frozen=True)
class ModelImport:
    changes: CodingChanges
    summary: str
    notes: list[str]


def export_model(library: StoredLibrary, path: Path, progress: Progress, *, overwrite: bool = False) -> str:
    refuse_library_files(library, [path])
    with new_file(path, overwrite=overwrite) as draft:
        model = portable_model(library.catalogue(), load_coding(library), progress)
        draft.write_bytes(pack(model))
    return f"Exported a model of {_extent(model)} to {path}."


def plan_import(catalogue: Catalogue, coding: Coding, path: Path) -> ModelImport:
    """It takes the place of any other. Its behaviours join the ethogram, where the person's own stand."""
    model = unpack(contents := _read(path), str(path), thorough=True)
    if contents == coding.model.contents:
        return ModelImport(CodingChanges(), "Nothing changed: the library already has this model.", [])
    name = path.stem.encode(errors="replace").decode()
    stored = ImportedModel(name, {label: label for label in model.ethogram}, contents)
    changes = CodingChanges(ethogram=_new_behaviours(coding, model), model=stored)
    notes = [f'It takes the place of "{coding.model.name}".'] if coding.model else []
    coded = coded_videos(catalogue, coding, groups_of(catalogue, coding))
    if twice := len({*model.videos} & {*coded.values()}):
        notes.append(f"It learned from {counted(twice, 'video')} that you have coded here too, so both codings count.")
    if lacking := model.lacking_in(catalogue) if catalogue.videos else []:
        notes.append(f"It cannot be used until `shotseek check` has added these streams:{listed(lacking)}")
    return ModelImport(changes, f'Imported "{name}", a model of {_extent(model)}.', notes)


def removing_model(coding: Coding) -> CodingChanges:
    """Its behaviours stay in the ethogram."""
    if not coding.model:
        raise ShotseekError("The library has no imported model.")
    return CodingChanges(model=NONE_IMPORTED)


def model_table(coding: Coding) -> Table:
    """What it learned from, under the labels' present names."""
    rows = []
    for labels, known in imported_model(coding).groups.items() if coding.model else ():
        for label, bouts, steps in zip(labels, known.habits.bouts, known.habits.steps, strict=False):
            if here := coding.model.labels[label]:
                rows.append((coding.model.name, here, int(bouts), round(float(steps) * STEP_SECONDS, 3)))
    return Table(("model", "label", "count", "seconds"), rows)


def _read(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise ShotseekError(f"{path} is not a file.")
        if path.stat().st_size > LARGEST_BYTES:
            raise ShotseekError(f"{path} is not a model: one is {LARGEST_BYTES >> 20} MB at most.")
        return path.read_bytes()
    except OSError as error:
        raise ShotseekError(f"Cannot read {path}: {error.strerror or error}.") from error


def _new_behaviours(coding: Coding, model: PortableModel) -> dict[str, Behaviour]:
    """None takes a key that is in use, or makes point events of ranges that the person has labelled."""
    used = {label for _, labels in coding.labels.pairs() for label in labels}
    return {
        label: replace(
            each,
            key="" if any(map(each.shares_key, coding.ethogram.values())) else each.key,
            point=each.point and label not in used,
        )
        for label, each in model.ethogram.items()
        if label not in coding.ethogram
    }


def _extent(model: PortableModel) -> str:
    return f"{counted(len(model.ethogram), 'behaviour')} learned from {counted(len(model.videos), 'video')}"
