"""From a person's coding to a group's model, which then adapts to the footage that nobody has coded."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np

from shotseek.engine.library.coding import Coding
from shotseek.engine.library.groups import Group
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.course import LONGEST_PASSAGE, Course, Knowledge
from shotseek.engine.segmenting.features import STEPS_A_BATCH, Features, parted
from shotseek.engine.segmenting.lessons import PHASES, UNKNOWN, Lesson
from shotseek.engine.segmenting.model import GroupModel, Habits, slots_to_states
from shotseek.engine.segmenting.shares import Shares
from shotseek.engine.segmenting.statistics import Statistics
from shotseek.engine.takes.steps import PASSAGE_TYPE, batches, cut_up, joined, lengths_of, whole_videos, widened

_ROUNDS = 2
_MOST_STEPS = 24_000  # to adapt to: 80 minutes
_GUESSED, _REJECTED = 0.25, 2.0  # the weight of a step, against 1 for one that a person labelled
_AROUND_A_REJECTION = 25  # steps


@dataclass(frozen=True)
class Trainer:
    features: Features
    video_ids: list[int]  # those that can be read
    progress: Progress

    def learn(self, coding: Coding, group: Group, brought: Knowledge | None = None) -> Knowledge | None:
        """None where there is no bout to learn from."""
        lessons = self._lessons(coding, group)
        if not (brought or any(len(each.bouts) for each in lessons.values())):
            return None
        classes = len(group.labels) + 1
        brought = brought or Knowledge(
            Statistics.empty(self.features.size, (classes - 1) * PHASES + 1), Habits.empty(classes)
        )
        taught = {key: each for key, each in lessons.items() if len(each.bouts) or (each.slots != UNKNOWN).any()}
        if taught and all((each.slots != UNKNOWN).all() and len(each.bouts) <= 1 for each in taught.values()):
            # Clips that are labelled whole say nothing of what lies between bouts.
            others = {int(each) for each in self._sample["video_id"]} - taught.keys()
            taught |= {each: Lesson.of(self.features.views.catalogue, Coding(), group, each) for each in sorted(others)}
        return (
            Course(self.features, taught, brought, Shares(self.features, first=True), self.progress)
            .with_idle_time()
            .knowledge()
        )

    def adapt(self, knowledge: Knowledge, coding: Coding, group: Group) -> GroupModel:
        """Each round labels a sample of the unknown time, and learns from that too.

        It also relabels what was rejected, as whatever fits best of the rest.
        """
        lessons, chains = self._lessons(coding, group), knowledge.habits.chains()
        rejections = np.concatenate([np.empty(0, PASSAGE_TYPE), *(each.rejections for each in lessons.values())])
        rejected = _sampled(joined(widened(self.features.views.catalogue, rejections, _AROUND_A_REJECTION))[0])
        merging = slots_to_states(chains)
        spreading = (merging / merging.sum(axis=0)).T
        model = GroupModel.fitted(knowledge.statistics, chains, Shares(self.features, first=True), knowledge.caution)

        def guess(batch: np.ndarray, only_rejected: bool) -> Statistics:
            self.progress.check()
            rows, shares = self.features.rows(batch), []
            for (video_id, first, end), scores in parted(model.scores(rows), batch):
                evidence, wanted = model.evidence(scores), np.ones(end - first, bool)
                if lesson := lessons.get(video_id):
                    evidence += model.constraints(lesson, first, end)
                    wanted = lesson.slots[first:end] == UNKNOWN
                    wanted &= lesson.ruled_out(first, end).any(axis=1) == only_rejected
                posteriors = chains.posteriors(evidence)
                shares.append(
                    np.where(posteriors > 1e-4, posteriors, 0).astype(np.float32) @ spreading * wanted[:, None]
                )
            return Statistics.of(rows, np.vstack(shares), lengths_of(batch)) * (
                _REJECTED if only_rejected else _GUESSED
            )

        unknown = [
            key not in lessons or (lessons[key].slots[a:b] == UNKNOWN).any() for key, a, b in self._sample.tolist()
        ]
        work = [(each, False) for each in batches(self._sample[unknown], STEPS_A_BATCH)] + [
            (each, True) for each in batches(rejected, STEPS_A_BATCH)
        ]
        for _ in range(_ROUNDS):
            statistics = reduce(add, in_threads(lambda each: guess(*each), work), knowledge.statistics)
            model = GroupModel.fitted(statistics, chains, Shares(self.features, first=False), knowledge.caution)
        return model

    def _lessons(self, coding: Coding, group: Group) -> dict[int, Lesson]:
        coded = (each for each in self.video_ids if coding.labels.in_video(each) or coding.absences.in_video(each))
        return {each: Lesson.of(self.features.views.catalogue, coding, group, each) for each in coded}

    @cached_property
    def _sample(self) -> np.ndarray:
        return _sampled(whole_videos(self.features.views.catalogue, np.array(self.video_ids, int)))


def _sampled(passages: np.ndarray) -> np.ndarray:
    """Parts from all through them, of about `_MOST_STEPS` in all."""
    parts = cut_up(passages, LONGEST_PASSAGE)
    return parts[:: max(1, -(-int(lengths_of(parts).sum()) // _MOST_STEPS))]
