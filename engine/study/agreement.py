"""How well the machine agrees with a person, pooled over any videos, groups or labels."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from shotseek.engine.study.comparing import Compared


class Agreement(NamedTuple):
    """A measure is None where nothing defines it, as for the duration of point events."""

    videos: int
    accuracy: float | None
    baseline: float | None  # the accuracy of always giving the person's commonest answer
    precision: float | None
    kappa: float | None
    f1: float | None
    person_count: int
    machine_count: int
    count_error: float | None
    person_seconds: float | None
    machine_seconds: float | None
    duration_error: float | None


def overall(compared: Sequence[Compared]) -> Agreement:
    """Of all labels. Accuracy is of all the time compared, "none" included."""
    matrices = list(pooled_confusions(compared).values())
    time = sum(matrix.sum() for matrix in matrices)
    return _agreement(
        compared,
        accuracy=_ratio(sum(matrix.trace() for matrix in matrices), time),
        baseline=_ratio(sum(matrix.sum(axis=1).max() for matrix in matrices), time),
        kappa=_kappa(matrices),
        bouts=np.concatenate([each.bouts for each in compared]),
        seconds=np.concatenate([_label_seconds(each.confusion) for each in compared]),
    )


def of_label(compared: Sequence[Compared], label: str) -> Agreement:
    """`compared` are of its group. Accuracy is of the label's own time, as a rare one is right on most of the rest."""
    number = compared[0].group.labels.index(label)
    seconds = np.array([_label_seconds(each.confusion)[number] for each in compared])
    persons, machines, both = seconds.sum(axis=0)
    neither = sum(each.confusion.sum() for each in compared) - persons - machines + both
    return _agreement(
        compared,
        accuracy=_ratio(both, persons),
        baseline=None,
        kappa=_kappa([np.array([[both, persons - both], [machines - both, neither]])]),
        bouts=np.array([each.bouts[number] for each in compared]),
        seconds=seconds,
    )


def pooled_confusions(compared: Iterable[Compared]) -> dict[str, np.ndarray]:
    """By the group's name, for those that are not point events."""
    matrices = defaultdict(list)
    for each in compared:
        if not each.group.point:
            matrices[each.group.name].append(each.confusion)
    return {name: np.sum(own, axis=0) for name, own in matrices.items()}


def _label_seconds(confusion: np.ndarray) -> np.ndarray:
    """(labels, 3): the person's, the machine's, and both's."""
    return np.column_stack([confusion.sum(axis=1), confusion.sum(axis=0), confusion.diagonal()])[:-1]


def _agreement(
    compared: Sequence[Compared],
    *,
    accuracy: float | None,
    baseline: float | None,
    kappa: float | None,
    bouts: np.ndarray,
    seconds: np.ndarray,
) -> Agreement:
    """`bouts` and `seconds` have a row for each label in each video."""
    persons, machines, pairs = bouts.sum(axis=0).tolist()
    persons_time, machines_time, shared_time = seconds.sum(axis=0).tolist()
    lasting = not all(each.group.point for each in compared)
    return Agreement(
        videos=len({each.video.id for each in compared}),
        accuracy=accuracy,
        baseline=baseline,
        precision=_ratio(shared_time, machines_time),
        kappa=kappa,
        f1=_ratio(2 * pairs, persons + machines),
        person_count=persons,
        machine_count=machines,
        count_error=_error(bouts),
        person_seconds=persons_time if lasting else None,
        machine_seconds=machines_time if lasting else None,
        duration_error=_error(seconds),
    )


def _error(amounts: np.ndarray) -> float | None:
    """As a share of the person's. Too many in one video or label do not make up for too few in another."""
    return _ratio(np.abs(amounts[:, 1] - amounts[:, 0]).sum(), amounts[:, 0].sum())


def _kappa(matrices: Sequence[np.ndarray]) -> float | None:
    """Cohen's. Over several groups, agreement and chance are each pooled first (de Vries and others, 2008)."""
    time = sum(matrix.sum() for matrix in matrices)
    chance = sum(matrix.sum(axis=0) @ matrix.sum(axis=1) / matrix.sum() for matrix in matrices if matrix.any())
    return _ratio(sum(matrix.trace() for matrix in matrices) - chance, time - chance)


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole > 1e-7 else None  # sums of seconds leave crumbs where they should cancel
