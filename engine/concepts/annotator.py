"""The HMM with a state for each concept, and a last one, the background, that any block may take."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.concepts.images import Images
from shotseek.engine.concepts.latent import LatentSpace
from shotseek.engine.concepts.visual import Decorrelation
from shotseek.engine.hmm import tied
from shotseek.engine.hmm.inference import best_path_given
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.streams.blocks import COLUMNS

PAPER_SCALE = 0.5


@dataclass(frozen=True)
class TextStream:
    """One Gaussian a state over the shot's latent text vector, which every block emits."""

    space: LatentSpace
    gaussians: MixtureHMM

    def log_emissions(self, images: Images) -> np.ndarray:
        """(states, images): zero where nothing is said."""
        vectors = self.space.vectors(images)
        return tied.log_emissions(self.gaussians, vectors[:, None])[..., 0] * vectors.any(axis=1)


@dataclass(frozen=True)
class SourceStream:
    names: np.ndarray
    log_shares: np.ndarray  # (states, names)

    def log_emissions(self, images: Images) -> np.ndarray:
        """(states, images): zero for a source that training never met."""
        columns = {name: column for column, name in enumerate(self.names.tolist())}
        return np.pad(self.log_shares, ((0, 0), (0, 1)))[:, [columns.get(name, -1) for name in images.sources]]


@dataclass(frozen=True)
class Emissions:
    """Each stream's log emissions, before scaling. They broadcast to (states, images, blocks)."""

    visual: np.ndarray
    text: np.ndarray | float
    source: np.ndarray | float


@dataclass(frozen=True)
class Annotator:
    decorrelation: Decorrelation
    model: MixtureHMM
    row_priors: np.ndarray | None = None  # (rows, states): logarithms, in the place of transitions
    row_models: list[MixtureHMM] | None = None  # each row's own Gaussians
    text: TextStream | None = None
    source: SourceStream | None = None
    visual_scale: float = PAPER_SCALE
    text_scale: float = PAPER_SCALE

    def emissions(self, images: Images) -> Emissions:
        values = self.decorrelation(images.blocks)
        models = self.row_models or [self.model]
        rows = zip(models, np.split(values, len(models), axis=1), strict=True)
        visual = np.concatenate([tied.log_emissions(model, row) for model, row in rows], axis=2)
        if self.row_priors is not None:
            visual += self.row_priors.repeat(COLUMNS, axis=0).T[:, None]
        text, source = (each.log_emissions(images)[..., None] if each else 0.0 for each in (self.text, self.source))
        return Emissions(visual, text, source)

    def posteriors(self, emissions: Emissions) -> np.ndarray:
        """(states, images, blocks): equation 5."""
        return tied.state_posteriors(self.model, self._scaled(emissions))[1]

    def alignment(self, emissions: Emissions) -> np.ndarray:
        """(images, blocks): each block's state on the Viterbi path."""
        scaled = self._scaled(emissions)
        states, images, blocks = scaled.shape
        return best_path_given(self.model, scaled.reshape(states, -1), np.full(images, blocks)).reshape(images, blocks)

    def mean_posteriors(self, emissions: Emissions) -> np.ndarray:
        """(images, concepts): equation 6."""
        return self.posteriors(emissions).mean(axis=2)[:-1].T

    def scores(self, images: Images) -> np.ndarray:
        return self.mean_posteriors(self.emissions(images))

    def _scaled(self, emissions: Emissions) -> np.ndarray:
        return self.visual_scale * (emissions.visual + emissions.source) + self.text_scale * emissions.text
