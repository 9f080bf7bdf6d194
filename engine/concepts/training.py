"""Training a system: first without the check set, to measure and combine its parts, and then on all the labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from shotseek.engine.concepts.annotator import Annotator
from shotseek.engine.concepts.detector import Concept, Detector
from shotseek.engine.concepts.images import Labelled, scores_in_chunks
from shotseek.engine.concepts.members import TITLES, Members, Report
from shotseek.engine.concepts.ranks import average_precisions
from shotseek.engine.concepts.selection import choose_systems
from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.stacking import Blend, Prior, Stack
from shotseek.engine.concepts.training_set import TrainingSet
from shotseek.engine.library.rows import ENOUGH
from shotseek.engine.progress import Progress

# Speech may tell everything or nothing, so the check set moves its weights freely. Those of the picture hardly vary.
_AUTO_PRIORS = {
    **dict.fromkeys(TITLES, Prior(0, 0.15)),
    "kernel": Prior(6, 0.5),
    "maxent": Prior(0.6, 0.15),
    "rows": Prior(1.2, 0.15),
    "text": Prior(1, 0.7),
    "words": Prior(4, 4),
    "appearance": Prior(10, 3),
}
_SVM_PRIORS = {
    **dict.fromkeys(TITLES, Prior(0.5, 1)),
    "rows": Prior(2, 3),
    "text": Prior(4, 4),
    "appearance": Prior(10, 3),
}
_HMMS = ("baseline", "rows", "text", "source")

NO_EMBEDDINGS = "Many labelled shots have no embeddings yet, so appearance is left out."


@dataclass(frozen=True)
class Trained:
    detector: Detector
    concepts: list[Concept]
    systems: dict[str, float]  # the check set's mean AP under each system that took part
    notices: list[str]


def train(data: TrainingSet, settings: ConceptSettings, progress: Progress) -> Trained:
    check = data.labelled[data.held_out] if data.labelled.truth[data.held_out].any() else None
    first = Members(data.labelled[~data.held_out] if check else data.labelled, settings, check=check)
    progress.report("Reading the labelled shots", 0)
    names, notices = _plan(settings, first)
    scores = {}
    for name, report in _stages(names, progress, "Training {}", 0, 0.65 if check else 1):
        member = first.train(name, report)
        if check:
            scores[name] = scores_in_chunks(member.scores, check.images, progress.check)

    combiners = _combine(settings.system, names, scores, check, len(data.concepts), progress)
    usual = next(iter(combiners), names[-1])
    chosen = [usual] * len(data.concepts)
    if check and settings.system == "auto":
        chosen = choose_systems(scores, usual, check)
    combiners = {name: combiner for name, combiner in combiners.items() if name in chosen}
    used = {*chosen, *(name for combiner in combiners.values() for name in combiner.inputs)}
    shown = "rows" if settings.system in ("svm", "auto") else usual

    final = first
    if check:
        final = Members(data.labelled, settings, earlier=first)
        needed = [name for name in names if name in (*used, shown, "baseline")]
        for name, report in _stages(needed, progress, "Training {} on all the labels", 0.75, 1):
            final.train(name, report)
    explainer = final.trained[shown]
    members = {name: final.trained[name] for name in names if name in used}
    detector = Detector(members, combiners, chosen, explainer if isinstance(explainer, Annotator) else None)

    precisions = {name: average_precisions(each, check) for name, each in scores.items()} if check else {}
    means = {name: float(np.nanmean(each)) for name, each in precisions.items() if not np.isnan(each).all()}
    if not means:
        notices.append("There are too few labels to hold some out, so nothing could be checked.")
    return Trained(detector, list(_concepts(data, chosen, precisions)), means, data.notices + notices)


def _plan(settings: ConceptSettings, members: Members) -> tuple[list[str], list[str]]:
    """The members to train, in order, and a notice for each stream that drops out."""
    system = settings.system
    notices: list[str] = []
    if system in ("baseline", "maxent"):
        return [system], notices
    if system == "rows":
        return ["baseline", "rows"], notices
    if not members.space:
        notices.append("The labelled shots have no transcripts to learn from, so the text stream is left out.")
    if system != "text" and not members.has_sources:
        notices.append("The labelled shots are all from one source or folder, so the source stream is left out.")
    if system in _HMMS:
        return ["baseline", system], notices
    if (embedded := members.embedded) is not None and embedded < ENOUGH:
        notices.append(NO_EMBEDDINGS)
    wanted = {
        "appearance": (embedded or 0) >= ENOUGH,
        "text": members.space,
        "source": members.has_sources,
        **{letter: letter in settings.features and len(settings.features) > 1 for letter in "CET"},
        **dict.fromkeys(("maxent", "kernel"), system == "auto"),
        "words": system == "auto" and members.space,
    }
    return [name for name in TITLES if wanted.get(name, True)], notices


def _stages(names: list[str], progress: Progress, title: str, start: float, end: float) -> Iterator[tuple[str, Report]]:
    edges = np.array([0, *accumulate(TITLES[name][1] for name in names)])
    edges = start + (end - start) * edges / edges[-1]
    for name, left, right in zip(names, edges, edges[1:], strict=False):

        def report(share: float, name: str = name, left: float = left, right: float = right) -> None:
            progress.report(title.format(TITLES[name][0]), left + share * (right - left))

        report(0)
        yield name, report


def _combine(
    system: str,
    names: list[str],
    scores: dict[str, np.ndarray],
    check: Labelled | None,
    concepts: int,
    progress: Progress,
) -> dict[str, Blend | Stack]:
    """The combiners, with the usual one first. Their held-out scores are added to `scores`."""
    if system not in ("svm", "auto"):
        return {}
    priors = {name: (_SVM_PRIORS if system == "svm" else _AUTO_PRIORS)[name] for name in names}
    if not check:
        return {"blend": Blend.usual(priors, concepts).pruned()}
    blend, blended = Blend.train(priors, scores, check)
    stack, scores["svm"] = Stack.train(
        blend, blended, scores, check, lambda share: progress.report("Stacking", 0.65 + share / 10)
    )
    if system == "svm":
        return {"svm": stack}
    scores["blend"] = blended
    return {"blend": blend.pruned(), "svm": stack}


def _concepts(data: TrainingSet, chosen: list[str], precisions: dict[str, np.ndarray]) -> Iterator[Concept]:
    firsts = data.labelled.range_firsts
    truth, held_out = data.labelled.truth[firsts], data.held_out[firsts]
    for place, (name, system) in enumerate(zip(data.concepts, chosen, strict=True)):
        precision = float(precisions[system][place]) if precisions else np.nan
        counts = int(truth[:, place].sum()), int(truth[held_out, place].sum())
        yield Concept(name, *counts, None if np.isnan(precision) else precision, system)
