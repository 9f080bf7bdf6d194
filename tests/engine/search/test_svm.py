import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from shotseek.engine.progress import Progress
from shotseek.engine.search.paper.svm import train_svm


@pytest.mark.parametrize("gamma", [None, 0.05])
@pytest.mark.parametrize("seed", range(3))
def test_the_working_set_finds_the_solution_for_all_the_vectors(seed, gamma):
    random = np.random.default_rng(seed)
    positives, negatives = random.normal(0.9, 1, (25, 20)), random.normal(size=(2000, 20)) * random.uniform(0.3, 2, 20)
    both = np.vstack([positives, negatives])
    whole = SVC(C=10, kernel="rbf" if gamma else "linear", gamma=gamma or 1).fit(both, np.arange(len(both)) < 25)
    machine = train_svm(positives, negatives, c=10, gamma=gamma, progress=Progress())
    assert_allclose(machine.decide(both), whole.decision_function(both), atol=0.03, rtol=0.01)
