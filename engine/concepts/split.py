"""Holding out a check set: whole videos, the later ones of each source, with every concept on both sides."""

import numpy as np

from shotseek.engine.concepts.images import Labelled


def choose_check(counts: np.ndarray, sizes: np.ndarray, sources: np.ndarray, share: float) -> np.ndarray:
    """Which videos to hold out, to make up about `share` of the ranges. They are given in date order.

    counts: (videos, concepts), of labelled ranges with each concept. sizes: (videos,), of labelled ranges.
    A concept that only one video has stays in training.
    """
    lateness = np.empty(len(sizes))
    for source in np.unique(sources):
        own = sources == source
        lateness[own] = (np.cumsum(sizes[own]) - sizes[own] / 2) / sizes[own].sum()
    latest_first = np.lexsort((-np.arange(len(sizes)), -lateness))
    totals = counts.sum(axis=0)
    check, held = np.zeros(len(sizes), bool), np.zeros_like(totals)

    def hold_out(video: int, most: float) -> None:
        if not check[video] and (held + counts[video] <= most * totals)[counts[video] > 0].all():
            check[video] = True
            held[:] += counts[video]

    # As in the paper, the dividing date gives way to concepts that would otherwise be scarce on one side.
    for concept in np.argsort(totals, kind="stable"):
        for most in (2 * share, 0.75):
            for video in latest_first[counts[latest_first, concept] > 0]:
                if held[concept] >= (share / 2 * totals[concept] if most < 0.5 else 1):
                    break
                hold_out(video, most)
    size = sizes[check].sum()
    for video in latest_first:
        if size + sizes[video] / 2 > share * sizes.sum():
            break
        if not check[video]:
            hold_out(video, 2 * share)
            size += sizes[video] * check[video]
    return check


def stretches(check: Labelled, count: int) -> np.ndarray:
    """(images,): which of up to `count` unbroken stretches each is in. Neighbours are too alike to test each other.

    They are of whole videos in date order, or of whole ranges where there are too few videos.
    """
    groups = check.groups if len(np.unique(check.groups[check.known])) >= count else check.ranges
    names, places = np.unique(groups, return_inverse=True)
    return places * min(count, len(names)) // len(names)
