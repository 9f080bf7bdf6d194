"""A study of the coding that the window holds, and parts of one."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import cv2
import numpy as np

from shotseek.engine.api.library import Library
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding import Coding
from shotseek.engine.progress import Progress
from shotseek.engine.segmenting.segments import Segments
from shotseek.engine.study.segmentation import segment_library

if TYPE_CHECKING:
    from shotseek.engine.api.study import Study

_UNTESTED = "The machine's errors are still being estimated. The results can be saved once they are."


def study_of(
    library: Library, catalogue: Catalogue, coding: Coding, machine: bool, found: Segments | None, progress: Progress
) -> "Study":
    """`found` are the machine's segments, if they are at hand. Its errors take longer, and are left to `tested`."""
    from shotseek.engine.api.study import Study
    from shotseek.engine.study.estimate import Estimate

    stored = library._stored
    segments = segment_library(catalogue, coding, None, None, progress, machine=machine and not found)
    if not machine:
        return Study.of(stored, segments, progress, machine=False)
    return Study(replace(segments, found=found or segments.found), Estimate(why_none=_UNTESTED), stored)


def tested(study: "Study", progress: Progress) -> "Study":
    return study.of(study._library, study.segments, progress, machine=True)


def without(study: "Study", video_ids: Collection[int], labels: Collection[str]) -> "Study":
    """As if `Library.study` had been asked for the others. Nothing is trained again."""
    segments = study.segments
    videos = [video for video in segments.videos if video.id not in video_ids]
    shown = {label: group for label, group in segments.labels.items() if label not in labels}
    return replace(study, segments=replace(segments, videos=videos, labels=shown))


def ethogram_picture(study: "Study", dots_per_inch: float, progress: Progress) -> np.ndarray | None:
    """BGR."""
    from shotseek.engine.study.ethogram import draw_ethogram

    data = draw_ethogram(study.segments, "png", dots_per_inch, progress).data
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
