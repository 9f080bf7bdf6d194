"""A soft-margin SVM, solved on the few training vectors that matter."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from shotseek.engine.progress import Progress

STAGE = "Training the SVM"
PAPER_C = 8000.0
_JOINING = 300  # vectors added to the working set in each round
_TOLERANCE = 1e-3  # libsvm's own
_MOST_ITERATIONS = 200_000  # a round; with C = 8000 and classes that overlap, libsvm can take minutes

warnings.filterwarnings("ignore", "Solver terminated early", ConvergenceWarning)


@dataclass(frozen=True)
class Svm:
    support: np.ndarray  # (vectors, size)
    coefficients: np.ndarray  # (vectors,): y α
    bias: float
    gamma: float | None  # of the RBF kernel; None is the dot product

    @property
    def direction(self) -> np.ndarray:
        """With the dot product, the decision value is `vector @ direction + bias`."""
        return self.coefficients @ self.support

    def decide(self, vectors: np.ndarray) -> np.ndarray:
        if self.gamma is None:
            return vectors @ self.direction + self.bias
        return rbf_kernel(vectors, self.support, gamma=self.gamma) @ self.coefficients + self.bias


def train_svm(
    positives: np.ndarray, negatives: np.ndarray, *, c: float, gamma: float | None = None, progress: Progress
) -> Svm:
    """Train on the positives and some negatives, add those that break the margin, and repeat.

    When none is left this is the solution for all of them, at a fraction of the cost, and the search
    can be cancelled between rounds.
    """
    working = np.argsort(-(negatives @ (positives.mean(axis=0) - negatives.mean(axis=0))))[:_JOINING]
    while True:
        progress.report(STAGE)
        vectors = np.vstack([positives, negatives[working]])
        gram = vectors @ vectors.T if gamma is None else rbf_kernel(vectors, gamma=gamma)
        solver = SVC(C=c, kernel="precomputed", tol=_TOLERANCE, max_iter=_MOST_ITERATIONS, random_state=0)
        solver.fit(gram, np.arange(len(vectors)) < len(positives))
        svm = Svm(vectors[solver.support_], solver.dual_coef_[0], float(solver.intercept_[0]), gamma)
        excess = svm.decide(negatives) + 1
        excess[working] = 0
        joining = np.argsort(-excess)[: min(_JOINING, np.count_nonzero(excess > _TOLERANCE))]
        if not len(joining):
            return svm
        working = np.concatenate([working, joining])
