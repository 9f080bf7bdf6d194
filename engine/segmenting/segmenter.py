"""Learning from a library's coding, and labelling the rest."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import Group, groups_of
from shotseek.engine.library.labels import LONGEST_CONCEPT
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.reader import read_stream
from shotseek.engine.parallel import in_threads, serial_blas
from shotseek.engine.phrases import counted, listed
from shotseek.engine.progress import InnerProgress, Progress
from shotseek.engine.segmenting.course import Knowledge
from shotseek.engine.segmenting.decoding import Decoded, decode
from shotseek.engine.segmenting.features import Features
from shotseek.engine.segmenting.model_file import unpack
from shotseek.engine.segmenting.portable import MOST_LABELS, PortableModel, is_portable
from shotseek.engine.segmenting.segments import Segments, known_time, persons_segments, unknown_time, whole_video
from shotseek.engine.segmenting.training import Trainer
from shotseek.engine.streams import place
from shotseek.engine.streams.registry import STREAMS
from shotseek.engine.takes.steps import has_rows
from shotseek.engine.takes.views import Views
from shotseek.engine.timeline import Span

_FOLDS = 5
_MOST_DOUBTS = 200
_NAMED = 5  # in a notice
_NO_MODEL = "There is no model to export yet. Label some ranges first."


@serial_blas
def segment(
    catalogue: Catalogue, coding: Coding, progress: Progress, video_ids: Iterable[int] | None = None
) -> Segments:
    """The model is the same whichever videos are asked for."""
    found = persons_segments(catalogue, coding, video_ids)
    _refuse_large(found.groups)
    imported, left_out = _usable_model(catalogue, coding)
    segmenter = _Segmenter.of(catalogue, imported, progress)
    asked = segmenter.readable(found.in_videos)
    doubts, learned = [], dict[Group, Knowledge]()
    for number, group in enumerate(found.groups):
        progress.report("Segmenting", number / len(found.groups) or None)
        if knowledge := segmenter.learn(coding, group):
            learned[group], decoded = knowledge, segmenter.label(knowledge, coding, coding, group, asked)
            _add(found, group, decoded)
            doubts += [doubt for each in decoded.values() for doubt in each.doubts]
    if not learned:
        raise ShotseekError(left_out or "There is nothing to learn from yet. Label some ranges first.")
    found.doubts.extend(_least_certain(doubts))
    found.unlearned.update(_unlearned(found.groups, learned))
    found.notices.extend(_notices(found, learned, segmenter.trainer.features.views, len(found.in_videos) - len(asked)))
    if coding.model:
        found.notices.append(left_out or f'The imported model "{coding.model.name}" is in use.')
    return found


@serial_blas
def held_out(catalogue: Catalogue, coding: Coding, video_ids: Collection[int], progress: Progress) -> Segments:
    """The machine's segments alone for some coded videos, each by a model that never saw the coding of it or a copy.

    Those that an imported model learned from are not judged. If that is all of them, the model is left out instead.
    """
    groups, (imported, _) = groups_of(catalogue, coding), _usable_model(catalogue, coding)
    coded = coded_videos(catalogue, coding, groups)
    contents, seen = list(dict.fromkeys(coded[each] for each in video_ids)), {*imported.videos} if imported else set()
    if unseen := [each for each in contents if each not in seen]:
        contents = unseen
    else:
        imported = None
    segmenter = _Segmenter.of(catalogue, imported, InnerProgress(progress))
    unknown = {each: {group.name: [whole_video(catalogue, each)] for group in groups} for each in video_ids}
    found, folds = Segments(groups, {each: [] for each in video_ids}, unknown), min(_FOLDS, len(contents))
    for fold in range(folds):
        progress.report("Testing on the coded videos", fold / folds)
        # Neighbours in the order of paths are often of one subject or day, so they are held out together.
        tested = set(contents[fold * len(contents) // folds : (fold + 1) * len(contents) // folds])
        hidden = {video_id for video_id, content in coded.items() if content in tested}
        asked, taught = hidden.intersection(video_ids), coding.without_videos(hidden)
        for group in groups:
            if knowledge := segmenter.learn(taught, group):
                _add(found, group, segmenter.label(knowledge, taught, Coding(), group, segmenter.readable(asked)))
    return found


@serial_blas
def portable_model(catalogue: Catalogue, coding: Coding, progress: Progress) -> PortableModel:
    """It includes what an imported model knew."""
    groups, (imported, left_out) = groups_of(catalogue, coding), _usable_model(catalogue, coding)
    if left_out:
        raise ShotseekError(left_out)
    if not groups or not catalogue.videos:
        raise ShotseekError(_NO_MODEL)
    _refuse_large(groups)
    own = (imported.features(catalogue).views if imported else Views.with_actors(catalogue)).each
    coded = np.array([each for each in catalogue.videos if coding.labels.in_video(each)], int)
    views = list(imported.views) if imported else []
    for name, view in list(own.items())[len(views) :]:
        if is_portable(name) and (rows := read_stream(catalogue, STREAMS[name])) and has_rows(rows, coded).any():
            views.append(view)
    if place.STREAM.name not in own:
        raise ShotseekError(
            "A model cannot be exported until `shotseek check` has added the footage's missing streams."
        )
    segmenter = _Segmenter(_trainer(Features(Views(catalogue, views)), progress), imported)
    progress.report("Training the model")
    learned = {group.labels: knowledge for group in groups if (knowledge := segmenter.learn(coding, group))}
    if not learned:
        raise ShotseekError(_NO_MODEL)
    videos = {*coded_videos(catalogue, coding, groups).values(), *(imported.videos if imported else ())}
    return PortableModel(views, learned, _kept_apart(coding, learned), sorted(videos))


def imported_model(coding: Coding) -> PortableModel:
    return unpack(coding.model.contents, f'The imported model "{coding.model.name}"')


def _usable_model(catalogue: Catalogue, coding: Coding) -> tuple[PortableModel | None, str]:
    """The imported one, or else why it is left out, if there is one. The person's own coding is still learned."""
    if not coding.model or not catalogue.videos:
        return None, ""
    try:
        model = imported_model(coding)
    except ShotseekError as error:
        return None, str(error)
    if model.lacking_in(catalogue):
        return None, "The imported model cannot be used until `shotseek check` has added the footage's missing streams."
    return model, ""


def _kept_apart(coding: Coding, groups: Iterable[tuple[str, ...]]) -> dict[str, Behaviour]:
    """Their ethogram. Groups that only the person's overlapping bouts have parted get names of their own."""
    taken, ethogram = set[tuple[str, str]](), dict[str, Behaviour]()
    for labels in groups:
        own = {label: coding.behaviour(label) for label in labels}
        if not (first := own[labels[0]]).point:
            numbered = (f"{first.group[: LONGEST_CONCEPT - 5] or 'Group'} {number}" for number in count(2))
            subject = first.subject.lower()
            name = next(each for each in chain([first.group], numbered) if (subject, each.lower()) not in taken)
            taken.add((subject, name.lower()))
            own = {label: replace(each, group=name) for label, each in own.items()}
        ethogram |= own
    return ethogram


@dataclass(frozen=True)
class _Segmenter:
    trainer: Trainer
    imported: PortableModel | None

    @classmethod
    def of(cls, catalogue: Catalogue, imported: PortableModel | None, progress: Progress) -> "_Segmenter":
        features = imported.features(catalogue) if imported else Features(Views.with_actors(catalogue))
        return cls(_trainer(features, progress), imported)

    def readable(self, video_ids: Collection[int]) -> list[int]:
        return sorted({*video_ids} & {*self.trainer.video_ids})

    def learn(self, coding: Coding, group: Group) -> Knowledge | None:
        features, names = self.trainer.features, coding.model.labels
        brought = self.imported.knowledge_of(group, features, names) if self.imported else None
        return self.trainer.learn(coding, group, brought)

    def label(
        self, knowledge: Knowledge, taught: Coding, standing: Coding, group: Group, video_ids: list[int]
    ) -> dict[int, Decoded]:
        """`standing` is the coding that the segments must leave as it is."""
        catalogue = self.trainer.features.views.catalogue
        if not (video_ids := [each for each in video_ids if unknown_time(catalogue, standing, group, each)]):
            return {}
        model = self.trainer.adapt(knowledge, taught, group)
        work = partial(decode, self.trainer.features, model, standing, group, progress=self.trainer.progress)
        return dict(zip(video_ids, in_threads(work, video_ids), strict=True))


def _trainer(features: Features, progress: Progress) -> Trainer:
    catalogue = features.views.catalogue
    ids = np.fromiter(catalogue.footage, int)
    return Trainer(features, ids[has_rows(Pieces.of(catalogue).steps, ids)].tolist(), progress)


def coded_videos(catalogue: Catalogue, coding: Coding, groups: list[Group]) -> dict[int, str]:
    """Their fingerprints, by id."""
    return {
        video.id: video.source.fingerprint
        for video in catalogue.videos.values()
        if any(known_time(catalogue, coding, group, video.id) for group in groups)
    }


def _add(found: Segments, group: Group, decoded: dict[int, Decoded]) -> None:
    for video_id, each in decoded.items():
        found.in_videos[video_id] = sorted(found.in_videos[video_id] + each.segments)
        found.unknown[video_id][group.name] = []


def _refuse_large(groups: list[Group]) -> None:
    if (most := max((len(group.labels) for group in groups), default=0)) > MOST_LABELS:
        raise ShotseekError(f"A group can have {MOST_LABELS} labels at most, and one has {most:,}.")


def _least_certain(doubts: list[tuple[float, Span]]) -> list[Span]:
    """Each place once, though several groups may be in doubt there."""
    kept = list[Span]()
    for _, span in sorted(doubts, reverse=True):
        if not any(each.video_id == span.video_id and each.start < span.end and span.start < each.end for each in kept):
            kept.append(span)
        if len(kept) == _MOST_DOUBTS:
            break
    return kept


def _unlearned(groups: list[Group], learned: dict[Group, Knowledge]) -> Iterator[str]:
    for group in groups:
        for number, label in enumerate(group.labels):
            if group not in learned or not learned[group].habits.steps[number]:
                yield label


def _notices(found: Segments, learned: dict[Group, Knowledge], views: Views, unread: int) -> Iterator[str]:
    if unread:
        yield f"Left out {counted(unread, 'video')} with no up-to-date features. `shotseek check` rebuilds them."
    if place.STREAM.name not in views.each:
        yield "Segments will be more accurate once `shotseek check` has added the footage's missing streams."
    if lacking := sorted(found.unlearned):
        yield f"The machine cannot find these, as it has no example of them:{listed(lacking, _NAMED)}"
    if not all(each.habits.steps[-1] for each in learned.values()):
        yield "The machine has seen no time without a label. If there is some, mark it as fully coded."
