"""Training the HMM systems. An image's blocks may take only its own concepts' states, and the background."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from shotseek.engine.concepts.annotator import PAPER_SCALE, Annotator, SourceStream, TextStream
from shotseek.engine.concepts.images import Images, Labelled, scores_in_chunks
from shotseek.engine.concepts.latent import LatentSpace
from shotseek.engine.concepts.ranks import average_precisions
from shotseek.engine.concepts.visual import Decorrelation
from shotseek.engine.hmm import tied
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.training import Smoothing
from shotseek.engine.streams.blocks import BLOCKS, COLUMNS, ROWS

SIZES = (1, 2, 4, 6, 8, 12, 16, 20, 25, 30, 40, 50, 65, 80, 100)
ITERATIONS = 4  # at each size
SMOOTHING = Smoothing(variance_floor=0.25, pseudocount=1.0)

_BLOCKS_A_GAUSSIAN = 20
_BACKGROUND_GAUSSIANS = 16  # a finer background would take the concepts' own blocks from them
_FURTHER_ITERATIONS = 2  # for a system that starts from the baseline's Gaussians
_ROW_PRIOR_BLOCKS = 10  # a row's Gaussian leans on the shared one as if it had seen this many blocks there
_TEXT_PRIOR_IMAGES = 1e4
_VISUAL_SCALES = (PAPER_SCALE, 0.25)
_TEXT_SCALES = (0.1, 0.02, 0.05, 0.25, PAPER_SCALE)  # the first stands where there is no check set

Report = Callable[[float], None]  # hears the share done


@dataclass(frozen=True)
class Observed:
    """Training images as the tied HMM takes them."""

    labelled: Labelled
    values: np.ndarray
    allowed: np.ndarray

    @classmethod
    def of(cls, labelled: Labelled, decorrelation: Decorrelation) -> "Observed":
        allowed = np.column_stack([labelled.truth, np.ones(len(labelled), bool)])
        return cls(labelled, decorrelation(labelled.images.blocks), allowed)

    @property
    def most_gaussians(self) -> np.ndarray:
        """For each state, as many as its share of the blocks can support."""
        blocks = BLOCKS * (self.allowed / self.allowed.sum(axis=1, keepdims=True)).sum(axis=0)
        most = np.maximum(1, blocks // _BLOCKS_A_GAUSSIAN).astype(int)
        most[-1] = min(most[-1], _BACKGROUND_GAUSSIANS)
        return most


def train_baseline(
    labelled: Labelled, features: str, gaussians: int, report: Report, start: Annotator | None = None
) -> Annotator:
    """From one Gaussian a state up to `gaussians`, or on from a baseline that was trained on fewer images."""
    decorrelation = start.decorrelation if start else Decorrelation.of(labelled.images.blocks, features)
    observed = Observed.of(labelled, decorrelation)
    most = np.minimum(observed.most_gaussians, gaussians)
    model = start.model if start else tied.flat_model(observed.values, observed.allowed, SMOOTHING)
    sizes = [*(size for size in SIZES if size < most.max() and not start), most.max()]
    work = np.cumsum([0, *np.repeat(np.add(sizes, 15), ITERATIONS)])
    for step in range(len(work) - 1):
        model = tied.grown(model, np.minimum(most, sizes[step // ITERATIONS]))
        model = tied.reestimated(model, _expect(model, observed, report, work[step] / work[-1]), SMOOTHING)
    return Annotator(decorrelation, model)


def train_rows(baseline: Annotator, labelled: Labelled, report: Report, *, row_gaussians: bool) -> Annotator:
    """Equation 8, with priors that depend on the row and not on the state before."""
    observed = Observed.of(labelled, baseline.decorrelation)
    model, priors = baseline.model, np.zeros((ROWS, baseline.model.states))
    for step in range(_FURTHER_ITERATIONS):
        counts = _expect(model, observed, report, step / _FURTHER_ITERATIONS, by_step=priors.repeat(COLUMNS, axis=0))
        model = tied.reestimated(model, counts, SMOOTHING)
        by_row = counts.by_step.reshape(ROWS, COLUMNS, -1).sum(axis=1) + SMOOTHING.pseudocount
        priors = np.log(by_row / by_row.sum(axis=1, keepdims=True))
    rows = zip(np.split(observed.values, ROWS, axis=1), priors, strict=True)
    own = [_adapted(model, values, observed.allowed, prior) for values, prior in rows] if row_gaussians else None
    return replace(baseline, model=model, row_priors=priors, row_models=own)


def _adapted(model: MixtureHMM, values: np.ndarray, allowed: np.ndarray, prior: np.ndarray) -> MixtureHMM:
    counts = tied.expect(model, values, allowed, by_step=np.tile(prior, (COLUMNS, 1)))
    shared = np.concatenate([model.means, model.variances + model.means**2, np.ones_like(model.means[..., :1])], -1)
    return tied.reestimated(model, replace(counts, moments=counts.moments + _ROW_PRIOR_BLOCKS * shared), SMOOTHING)


def train_joint(
    baseline: Annotator, labelled: Labelled, space: LatentSpace | None, report: Report, *, with_source: bool
) -> Annotator:
    """Learned transitions, with a stream for the text if there is a space for it, and one for the source.

    The blocks alone align an image. Its text, repeated for every block, would give them all to one concept.
    """
    observed = Observed.of(labelled, baseline.decorrelation)
    states = baseline.model.states
    model = replace(baseline.model, transitions=0.5 * np.eye(states) + 0.5 / states)
    for step in range(_FURTHER_ITERATIONS):
        counts = _expect(model, observed, report, step / _FURTHER_ITERATIONS)
        model = tied.reestimated(model, counts, SMOOTHING)
    shares = counts.by_sequence / BLOCKS
    text = _text_stream(space, labelled, shares) if space else None
    source = _source_stream(labelled, shares) if with_source else None
    return replace(baseline, model=model, text=text, source=source, text_scale=_TEXT_SCALES[0])


def _text_stream(space: LatentSpace, labelled: Labelled, shares: np.ndarray) -> TextStream | None:
    vectors = space.vectors(labelled.images)
    spoken = vectors.any(axis=1)
    if not spoken.any():
        return None
    vectors, shares = vectors[spoken], shares[spoken]
    centre, spread = vectors.mean(axis=0), vectors.var(axis=0) + 0.05
    totals = shares.sum(axis=0)[:, None]
    means = (shares.T @ vectors + centre) / (totals + 1)
    scatter = np.maximum(shares.T @ vectors**2 - totals * means**2, 0)
    variances = (scatter + _TEXT_PRIOR_IMAGES * spread) / (totals + _TEXT_PRIOR_IMAGES)
    return TextStream(space, tied.single_gaussians(means, variances))


def _source_stream(labelled: Labelled, shares: np.ndarray) -> SourceStream:
    names, columns = np.unique(labelled.images.sources.astype(str), return_inverse=True)
    counts = np.zeros((len(names), shares.shape[1]))
    np.add.at(counts, columns, shares)
    counts += 5 * counts.sum(axis=1, keepdims=True) / counts.sum()  # as if each state had five images from all over
    return SourceStream(names, np.log(counts / counts.sum(axis=0)).T)


def with_best_scales(annotator: Annotator, check: Labelled, check_cancelled: Callable[[], None]) -> Annotator:
    options = [
        replace(annotator, visual_scale=visual, text_scale=text)
        for visual, text in product(_VISUAL_SCALES, _TEXT_SCALES if annotator.text else _TEXT_SCALES[:1])
    ]

    def under_each(images: Images) -> np.ndarray:
        emissions = annotator.emissions(images)
        return np.stack([option.mean_posteriors(emissions) for option in options], axis=1)

    scores = scores_in_chunks(under_each, check.images, check_cancelled).swapaxes(0, 1)
    return options[np.argmax([np.nansum(average_precisions(each, check)) for each in scores])]


def _expect(
    model: MixtureHMM, observed: Observed, report: Report, share: float, by_step: np.ndarray | None = None
) -> tied.Counts:
    return tied.expect(model, observed.values, observed.allowed, by_step=by_step, check=lambda: report(share))
