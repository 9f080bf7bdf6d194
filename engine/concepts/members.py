"""The single systems, each trained once on one set of images when it is first asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from shotseek.engine.concepts.annotator import Annotator
from shotseek.engine.concepts.classifiers import Embeddings, KernelRidge, MaximumEntropy
from shotseek.engine.concepts.growing import train_baseline, train_joint, train_rows, with_best_scales
from shotseek.engine.concepts.images import ImageScorer, Labelled
from shotseek.engine.concepts.latent import LatentSpace
from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.visual import BandMeans, Decorrelation

Report = Callable[[float], None]

# What the progress line calls each, and about how long it takes beside the others.
TITLES = {
    "baseline": ("the baseline HMM", 10),
    "rows": ("the HMM with rows", 3),
    "text": ("the HMM with text", 4),
    "source": ("the HMM with sources", 4),
    "C": ("the colour HMM", 2),
    "E": ("the edge HMM", 2),
    "T": ("the texture HMM", 2),
    "maxent": ("the maximum-entropy model", 1),
    "kernel": ("the kernel classifier", 2),
    "words": ("the classifier on words", 2),
    "appearance": ("the classifier on embeddings", 2),
}
_SUBSET_GAUSSIANS = 16


class Members:
    """`check` tunes the streams' scales. `earlier` was trained on some of the same images, and is gone on from."""

    def __init__(
        self,
        labelled: Labelled,
        settings: ConceptSettings,
        *,
        check: Labelled | None = None,
        earlier: "Members | None" = None,
    ) -> None:
        self._labelled, self._settings, self._check = labelled, settings, check
        self._earlier = earlier.trained if earlier else {}
        self.trained: dict[str, ImageScorer] = {}

    @cached_property
    def space(self) -> LatentSpace | None:
        texts = self._labelled.images.texts[self._labelled.range_firsts]
        return LatentSpace.of([text for text in texts if text])

    @property
    def has_sources(self) -> bool:
        return len(np.unique(self._labelled.images.sources[self._labelled.known].astype(str))) > 1

    @property
    def embedded(self) -> float | None:
        """The share of the images that have embeddings, or None where the library uses no image model."""
        looks = self._labelled.images.looks
        return None if looks is None else float(looks.any(axis=1).mean())

    def train(self, name: str, report: Report) -> ImageScorer:
        """The baseline must come before the other HMMs on the same features."""
        labelled, settings = self._labelled, self._settings
        member: ImageScorer
        match name:
            case "baseline":
                member = train_baseline(labelled, settings.features, settings.gaussians, report, self._start(name))
            case "C" | "E" | "T":
                gaussians = min(settings.gaussians, _SUBSET_GAUSSIANS)
                member = train_baseline(labelled, name, gaussians, report, self._start(name))
            case "rows":
                member = train_rows(self._baseline, labelled, report, row_gaussians=settings.row_gaussians)
            case "text" | "source":
                joint = train_joint(self._baseline, labelled, self.space, report, with_source=name == "source")
                member = self._scaled(joint, self._start(name), report)
            case "maxent":
                member = MaximumEntropy.train(self._layout, labelled, report)
            case "kernel":
                member = KernelRidge.train(self._layout, labelled, report)
            case "appearance":
                member = KernelRidge.train(Embeddings.of(labelled.images), labelled, report)
            case _:
                assert name == "words" and self.space
                member = KernelRidge.train(self.space, labelled, report)
        self.trained[name] = member
        return member

    def _scaled(self, annotator: Annotator, earlier: Annotator | None, report: Report) -> Annotator:
        if earlier:
            return replace(annotator, visual_scale=earlier.visual_scale, text_scale=earlier.text_scale)
        return with_best_scales(annotator, self._check, lambda: report(0.9)) if self._check else annotator

    def _start(self, name: str) -> Annotator | None:
        start = self._earlier.get(name)
        return start if isinstance(start, Annotator) else None

    @property
    def _baseline(self) -> Annotator:
        baseline = self.trained["baseline"]
        assert isinstance(baseline, Annotator)
        return baseline

    @cached_property
    def _layout(self) -> BandMeans:
        return BandMeans(Decorrelation.of(self._labelled.images.blocks, self._settings.features))
