"""Importing coding from a file of any kind. It is worked out as changes, so that it is whole and can be undone."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.coding import boris_project, boris_table, elan
from shotseek.engine.formats.coding.lone_subject import without_lone_subject
from shotseek.engine.formats.coding.observations import CodingFile
from shotseek.engine.formats.coding.placing import ImportOptions, NeedsOptionError, Placed, place
from shotseek.engine.formats.reading.columns import Reading
from shotseek.engine.formats.reading.label_table import LabelTable, read_label_table
from shotseek.engine.library import coding_rules as rules
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import EVERY_LABEL, Coding, CodingChanges
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.media.text import read_text
from shotseek.engine.phrases import counted, listed
from shotseek.engine.timeline import Span

SUFFIXES = (".boris", ".boris.gz", ".eaf", ".csv", ".tsv", ".txt")

_WITH_MACHINE = "--with-machine takes the machine's segments as your own."
_ROUNDING = 0.0015  # seconds; BORIS and ELAN keep milliseconds


@dataclass(frozen=True)
class TableText:
    """A table of labels, which cannot be read without the library."""

    path: Path
    text: str
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True)
class Import:
    changes: CodingChanges
    what: str  # is in the file
    summary: str
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # a note of the observations
    hints: list[str] = field(default_factory=list)  # of flags that would change the outcome


def read_files(paths: Sequence[Path], reading: Reading | None = None) -> CodingFile | TableText:
    """Several must be BORIS's or ELAN's, which have a file for each video. A folder stands for those in it."""
    alone = len(paths) == 1 and not os.path.isdir(paths[0])  # noqa: PTH112 (never raises)
    source = paths[0] if len(paths) == 1 else paths[0].parent
    paths = paths if alone or len(paths) > 1 else _files_in(source)
    reading = reading or Reading()
    if reading.columns and (not alone or source.suffix.lower() in (".boris", ".gz", ".eaf")):
        raise ShotseekError("Columns can be chosen only in a single table.")
    files, others = elan.read([path for path in paths if path.suffix.lower() == ".eaf"], reading.encoding), []
    for path in paths:
        if path.suffix.lower() in (".boris", ".gz"):
            files.append(boris_project.read(path, reading))
        elif path.suffix.lower() != ".eaf":
            text = read_text(path, reading)
            if found := not reading.columns and boris_table.read(path, text, reading):
                files.append(found)
            elif alone:
                return TableText(path, text, reading)
            else:
                others.append(path.name)
    if not files:
        raise ShotseekError(f"There is no file of BORIS's or ELAN's among those in {source}. Import tables one by one.")
    observations, notes = (
        [each for file in files for each in file.observations],
        [each for file in files for each in file.notes],
    )
    notes += [f"Left out tables that are not BORIS's:{listed(others)}"] if others else []
    used = {event.code.name for each in observations for event in each.events}
    unused = [code for file in files for code in file.unused if code.name not in used]
    defined = any(file.has_ethogram for file in files)
    return CodingFile(source, files[0].part, observations, unused, [*reading.notes, *notes], defined)


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.name.lower().endswith(SUFFIXES) and path.name[0] != ".")
    except OSError as error:
        raise ShotseekError(f"Cannot read {folder}: {error.strerror}.") from error


def plan_import(catalogue: Catalogue, coding: Coding, file: CodingFile | TableText, options: ImportOptions) -> Import:
    """It only adds to the coding that the library has."""
    if isinstance(file, TableText):
        return _from_table(catalogue, coding, file, options)
    return plan_placed(catalogue, coding, file, options, place(catalogue, file, options))


def plan_placed(
    catalogue: Catalogue, coding: Coding, file: CodingFile, options: ImportOptions, placed: Placed
) -> Import:
    causes, hints = list(dict.fromkeys(f'"{name}": {cause}' for name, cause in placed.left_out)), []
    if causes:
        hints.append(f"--only takes {file.part}s by name, and --video says which video they are of.")
    if file.has_machine_segments and not options.machine:
        hints.append(_WITH_MACHINE)
    if not placed.bouts and not (options.fully_coded and options.only and placed.observed):
        nothing = f"There is nothing to import from {file.path.name}."
        raise NeedsOptionError(nothing + listed(placed.notes), listed(causes, 20).lstrip("\n"), *hints)
    if not file.has_ethogram:
        placed = without_lone_subject(coding, placed)
    changes = _new_behaviours(coding, placed)
    changes = changes.then(rules.add_bouts(catalogue, coding.changed(changes), placed.bouts, _ROUNDING))
    notes = list(placed.notes)
    if placed.has_modifiers and not options.modifiers:
        notes.append("Modifiers are left out.")
        hints.append("--modifiers makes a behaviour of each modifier.")
    if options.fully_coded:
        changes = changes.then(rules.set_fully_coded(coding, placed.observed))
        coded = counted(len({span.video_id for span in placed.observed}), "video")
        notes += [f"What was observed of {coded} is fully coded: nothing else happened there."] * bool(placed.observed)
    elif any(coding.fully_coded(span.video_id).outside(span) for span in set(placed.observed)):
        notes.append("The time between the events is unknown, until you say that it is fully coded.")
        hints.append("--fully-coded says that nothing else happened.")
    behaviours, videos = {label for _, label in placed.bouts}, {span.video_id for span, _ in placed.bouts}
    events = counted(len(placed.bouts), "event")
    what = f"{events} of {counted(len(behaviours), 'behaviour')} in {counted(len(videos), 'video')}"
    left_out = [f"Left out {counted(len(placed.left_out), file.part)}:{listed(causes, 20)}"] if causes else []
    return Import(changes, what, _summary(what, changes), notes, left_out, hints)


def _new_behaviours(coding: Coding, placed: Placed) -> CodingChanges:
    """The library's own entries stand, and so do its keys."""
    new: dict[str, Behaviour] = {}
    taken = {each.keystroke for each in coding.ethogram.values()}
    for label, behaviour in placed.behaviours.items():
        if label not in coding.ethogram:
            new[label] = replace(behaviour, key="") if behaviour.keystroke in taken else behaviour
            taken.add(behaviour.keystroke)
    return CodingChanges(ethogram=new)


def _from_table(catalogue: Catalogue, coding: Coding, file: TableText, options: ImportOptions) -> Import:
    for flag in (flag for flag in ("video", "only", "modifiers") if getattr(options, flag)):
        raise ShotseekError(f"--{flag} goes with BORIS's and ELAN's files, and {file.path} is a plain table of labels.")
    with replace(file.reading, notes=[*file.reading.notes]).explaining() as reading:  # it may be planned again
        table = read_label_table(catalogue, file.path, file.text, reading, machine=options.machine)
    if table.machines and options.fully_coded:
        raise ShotseekError(f"{file.path} has the machine's segments. Without them it is not fully coded.")
    changes = CodingChanges({span: coding.labels.get(span, frozenset()) | own for span, own in table.labels.items()})
    defined = rules.define(coding, *(_completed(each, coding, table) for each in table.behaviours.values()))
    videos = sorted({span.video_id for span in table.labels}) if options.fully_coded else []
    coded = [Span(each, 0, catalogue.videos[each].track.duration) for each in videos]
    coded += [span for span, label in table.absences if label == EVERY_LABEL]
    rejected = [(span, label) for span, label in table.absences if label != EVERY_LABEL]
    changes = changes.then(defined).then(rules.reject(coding, rejected))
    changes = coding.news_in(changes.then(rules.set_fully_coded(coding.changed(changes), coded)))

    pairs, concepts = sum(map(len, table.labels.values())), len(set().union(*table.labels.values()))
    shots = counted(len(table.labels), "shot")
    parts = [f"{counted(pairs, 'label')} of {counted(concepts, 'concept')} on {shots}"] if pairs else []
    parts += [
        counted(len(each), noun) for noun, each in (("fully coded range", coded), ("rejection", rejected)) if each
    ]
    what, notes = " and ".join(parts), [f"Left out {counted(table.machines, 'row')} that the machine made."]
    if not what and not table.labels:
        raise NeedsOptionError(f"Nothing was imported. {notes[0]}", _WITH_MACHINE)
    looked = f"Noted {shots} as looked at" if changes else f"Nothing changed: {shots} had been looked at already"
    planned = Import(changes, what, _summary(what, changes) if what else f"{looked}. The concept column is empty.")
    return replace(
        planned, notes=reading.notes + notes * bool(table.machines), hints=[_WITH_MACHINE] * bool(table.machines)
    )


def _completed(behaviour: Behaviour, coding: Coding, table: LabelTable) -> Behaviour:
    """What the table leaves unsaid stays as it is."""
    old = coding.behaviour(behaviour.label)
    point = behaviour.point if "point" in table.details else old.point
    return replace(behaviour, group=behaviour.group or old.group, point=point, key=behaviour.key or old.key)


def _summary(what: str, changes: CodingChanges) -> str:
    return f"Imported {what}." if changes else f"Nothing changed: the library already has {what}."
