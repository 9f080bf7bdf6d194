"""Coding by hand: the ethogram, bouts, fully coded time, and a person's word on the machine's segments."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from shotseek.engine.api import changes
from shotseek.engine.api.arguments import FilePath, Shots, instants_of, path_of, spans_of, stretches_of
from shotseek.engine.api.results import Change, ImportedLabels, Outcome
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import coding_rules as rules
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import EVERY_LABEL, Coding, CodingChanges, load_coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import groups_of
from shotseek.engine.library.labels import concept_name
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.progress import Progress
from shotseek.engine.search.ranking import span_of
from shotseek.engine.study.segmentation import Segment
from shotseek.engine.table import Table
from shotseek.engine.timeline import Span


class LibraryCoding:
    """What `Library.coding` gives. Each change is saved at once."""

    def __init__(self, stored: StoredLibrary) -> None:
        self._stored = stored

    def behaviours(self) -> Table:
        """Every label that `segment` learns, group by group. `count` is of the person's own bouts."""
        coding = load_coding(self._stored)
        counts = Counter(label for _, labels in coding.labels.pairs() for label in labels)
        labels = [label for group in groups_of(self._stored.catalogue(), coding) for label in group.labels]
        rows = (
            (each.label, each.name, each.subject, each.group, each.point, each.key, counts[each.label])
            for each in map(coding.behaviour, labels)
        )
        return Table(("label", "name", "subject", "group", "point", "key", "count"), rows)

    def absences(self) -> Table:
        """Where a label was rejected, and with None for the label, what is fully coded."""
        catalogue, coding, rows = self._stored.catalogue(), load_coding(self._stored), []
        for video in catalogue.footage.values():
            found = [(span, EVERY_LABEL) for span in coding.fully_coded(video.id)]
            found += [(span, each) for span, own in coding.absences.in_video(video.id).items() for each in own if each]
            seconds = video.track.seconds
            rows += [
                (str(video.path), seconds(at.start), seconds(at.end), label or None) for at, label in sorted(found)
            ]
        return Table(("video", "start", "end", "label"), rows)

    def define(
        self,
        name: str,
        *,
        subject: str = "",
        group: str | None = None,
        point: bool | None = None,
        key: str | None = None,
    ) -> Change:
        """Add a behaviour to the ethogram, or change one. None leaves a part as it is."""

        def rule(coding: Coding) -> CodingChanges:
            named = Behaviour(name, subject) if subject else rules.behaviour_called(coding, name)
            old = coding.ethogram.get(named.label, named)
            new = replace(
                old,
                group=old.group if group is None else group,
                point=old.point if point is None else bool(point),
                key=old.key if key is None else key,
            )
            return _defining(self._stored.catalogue(), coding, new)

        return changes.code(self._stored, rule)

    def label(self, shots: Shots, label: str) -> Change:
        """Code a bout on each range, or a point event at its start. Others of the label's group lose that time."""

        def rule(coding: Coding) -> CodingChanges:
            catalogue, behaviour = self._stored.catalogue(), rules.behaviour_called(coding, label)
            spans, entry = _ranges(catalogue, shots, behaviour), _defining(catalogue, coding, behaviour)
            return entry.then(rules.put_label(catalogue, coding.changed(entry), spans, behaviour.label))

        return changes.code(self._stored, rule)

    def unlabel(self, shots: Shots, label: str) -> Change:
        """Take back all that was said of a label there: its bouts and its rejections."""

        def rule(coding: Coding) -> CodingChanges:
            catalogue, name = self._stored.catalogue(), concept_name(label)
            if name not in coding.ethogram and not any(name in own for _, own in coding.labels.pairs()):
                raise ShotseekError(f'There is no label called "{name}".')
            spans = _ranges(catalogue, shots, coding.behaviour(name))
            rejections = rules.take_back_rejection(coding, [(span, name) for span in spans])
            return rules.take_off(coding, spans, name).then(rejections)

        return changes.code(self._stored, rule)

    def set_fully_coded(self, places: Shots, coded: bool = True) -> Change:
        """Say of videos, folders or ranges that what is not labelled there did not happen, or take that back."""
        spans = stretches_of(self._stored.catalogue(), places)
        return changes.code(self._stored, lambda coding: rules.set_fully_coded(coding, spans, coded))

    def accept(self, segments: Segment | Iterable[Segment]) -> Change:
        """Make the machine's segments your own, apart from time that you have coded since."""
        found = self._machines(segments)
        return changes.code(self._stored, lambda coding: rules.accept(self._stored.catalogue(), coding, found))

    def reject(self, segments: Segment | Iterable[Segment]) -> Change:
        """Say of the machine's segments that their label is not there."""
        found = self._machines(segments)
        return changes.code(self._stored, lambda coding: rules.reject(coding, found))

    def export_model(self, file: FilePath, *, overwrite: bool = False, progress: Progress | None = None) -> Outcome:
        """Write what `segment` learns here, an imported model included, for another library. It holds no footage."""
        from shotseek.engine.formats.models import export_model

        return Outcome(export_model(self._stored, path_of(file), progress or Progress(), overwrite=overwrite))

    def import_model(self, file: FilePath) -> ImportedLabels:
        """From then on `segment` starts from it, and the coding here adds to it. It takes the place of any other."""
        from shotseek.engine.formats.models import plan_import

        with self._stored.database.as_one():
            planned = plan_import(self._stored.catalogue(), load_coding(self._stored), path_of(file))
            change = changes.save_coding_changes(self._stored, planned.changes)
        return ImportedLabels(planned.summary, planned.notes, _change=change)

    def imported_model(self) -> Table:
        """Its labels, and the bouts that it learned each from. With no model, it is empty."""
        from shotseek.engine.formats.models import model_table

        return model_table(load_coding(self._stored, set()))

    def remove_model(self) -> Change:
        """Forget the imported model. Its behaviours stay in the ethogram."""
        from shotseek.engine.formats.models import removing_model

        return changes.code(self._stored, removing_model)

    def _machines(self, segments: Segment | Iterable[Segment]) -> list[tuple[Span, str]]:
        catalogue, given = self._stored.catalogue(), list(segments) if isinstance(segments, Iterable) else [segments]
        if not all(isinstance(each, Segment) for each in given):
            raise TypeError("segments are those that Library.segment gives")
        return [(span_of(catalogue, each), concept_name(each.label)) for each in given if each.by == "machine"]


def _defining(catalogue: Catalogue, coding: Coding, behaviour: Behaviour) -> CodingChanges:
    return rules.enter(catalogue, coding, {behaviour.label}).then(rules.define(coding, behaviour))


def _ranges(catalogue: Catalogue, shots: Shots, behaviour: Behaviour) -> list[Span]:
    return instants_of(catalogue, shots) if behaviour.point else spans_of(catalogue, shots)
