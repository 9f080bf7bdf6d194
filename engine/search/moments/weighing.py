"""How much each aspect of each view counts, for one search."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.search.auto.adaptation import HeldOut, Weights, usable_shares, with_fixed
from shotseek.engine.search.moments.aspects import Aspect, Described
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.stream import Rate
from shotseek.engine.takes.views import Views, usual_share

_USUAL = np.array([1.0, 0.8, 0.4, 0.7, 0.4])  # by aspect
_USUAL_SCORE = 0.3  # for the HMM's score vector
_LEAST_SEPARATION, _TRUST = 0.3, 1.5
_ALONE = 0.5  # for what lies around an example, where there is no other to say whether that matters


@dataclass(frozen=True)
class Weighing:
    aspects: np.ndarray  # (aspects, views)
    score: float  # the HMM's
    shares: Weights  # the same, as people see and fix them. Phases and the HMM's score make up order.

    @classmethod
    def chosen(
        cls, views: Views, described: Described, scores: np.ndarray, examples: int, settings: Settings
    ) -> "Weighing":
        """Each goes by how well, in it alone, the other examples pick out one that is left out.

        The examples come first in the training set.
        """
        parts = [*(own for aspect in described for own in aspect), scores]
        kernels = np.array([own @ own[:examples].T for own in parts])
        usual = np.outer(_USUAL, views.usual / views.usual.sum())
        # Windows of several seconds cannot tell where an action begins, or how it goes on.
        usual[Aspect.PHASES : Aspect.FAR, [stream.rate is Rate.WINDOW for stream in views.streams]] = 0
        weights = np.append(usual, _USUAL_SCORE)
        weights *= np.einsum("kii->k", kernels[:, :examples]) / examples + 1e-6  # a trimmed clip has nothing around it
        if min(examples, len(scores) - examples) >= 2:
            weights *= (np.maximum(HeldOut.of(kernels).separations, 0) + _LEAST_SEPARATION) ** _TRUST
        else:
            weights[Aspect.EDGES * len(views.each) : -1] *= _ALONE
        return cls._as_fixed(views, weights[:-1].reshape(len(Aspect), -1), weights[-1], settings)

    @classmethod
    def _as_fixed(cls, views: Views, aspects: np.ndarray, score: float, settings: Settings) -> "Weighing":
        own = np.delete(aspects, Aspect.PHASES, axis=0).sum(axis=0)
        of_views = [[share for share in stream.shares if share is not ORDER] for stream in views.streams]
        found = {
            share.name: total * share.usual_in_takes / usual_share(stream)
            for stream, total, shares in zip(views.streams, own, of_views, strict=True)
            for share in shares
        }
        found[ORDER.name] = aspects[Aspect.PHASES].sum() + score
        shares = with_fixed({name: found[name] for name in usable_shares(settings, found)}, settings)
        factors = np.array([sum(shares[share.name] for share in each) for each in of_views]) / own
        # Order is judged in the views that count, or in all where it is all that counts.
        order = np.append(aspects[Aspect.PHASES], score) * (np.append(factors, factors[0]) if factors.any() else 1)
        order *= shares[ORDER.name] / order.sum()
        aspects = aspects * factors
        aspects[Aspect.PHASES] = order[:-1]
        return cls(aspects, float(order[-1]), shares)

    def vectors(self, described: Described, scores: np.ndarray) -> np.ndarray:
        """(passages, size), of about unit length. What counts for nothing is left out."""
        parts = zip(
            [*(own for aspect in described for own in aspect), scores], [*self.aspects.ravel(), self.score], strict=True
        )
        return np.hstack([own * np.float32(np.sqrt(weight)) for own, weight in parts if weight > 0], dtype=np.float32)

    def inside(self) -> "Weighing":
        """For what a passage holds, whatever lies at its edges and beyond."""
        aspects = self.aspects * (np.arange(len(Aspect)) < Aspect.EDGES)[:, None]
        return Weighing(aspects, self.score, self.shares)
