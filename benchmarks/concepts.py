"""Train the baseline concept HMM at the paper's size, and time its iterations against scikit-learn's GaussianMixture.

The peer fits one mixture for each concept, to the blocks of the keyframes that are labelled with it. Both sides start
from the trained Gaussians, diagonal, and work on the same float32 values. The peer's blocks are gathered off the clock,
and only its E step and M step are timed. Ours also has a background state, and aligns the blocks to the concepts.
"""

import argparse
import resource
import statistics
import time

import numpy as np
from sklearn.mixture import GaussianMixture

from shotseek.engine.concepts.growing import SMOOTHING, Observed
from shotseek.engine.concepts.images import Images, Labelled
from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.training import train
from shotseek.engine.concepts.training_set import TrainingSet
from shotseek.engine.hmm import tied
from shotseek.engine.progress import Progress
from shotseek.engine.streams.blocks import BLOCKS, DIMENSIONS

KEYFRAMES, CONCEPTS, GAUSSIANS = 40_000, 39, 100
LOOKS, LOOKS_A_CONCEPT, CHECKED = 400, 60, 3000


def synthetic_keyframes(random):
    """Each has 1 to 5 concepts, of Zipf frequencies. A block shows one of them, in a look that others may share."""
    frequencies = 1 / np.arange(2, CONCEPTS + 2)
    looks = 0.4 * random.standard_normal((LOOKS, DIMENSIONS))
    own_looks = random.integers(0, LOOKS, (CONCEPTS, LOOKS_A_CONCEPT))
    blocks, truth = np.empty((KEYFRAMES, BLOCKS, DIMENSIONS), np.float16), np.zeros((KEYFRAMES, CONCEPTS), bool)
    for keyframe in range(KEYFRAMES):
        concepts = random.choice(CONCEPTS, random.integers(1, 6), replace=False, p=frequencies / frequencies.sum())
        shown = own_looks[random.choice(concepts, BLOCKS), random.integers(0, LOOKS_A_CONCEPT, BLOCKS)]
        blocks[keyframe] = looks[shown] + random.standard_normal((BLOCKS, DIMENSIONS))
        truth[keyframe, concepts] = True
    nothing, numbers = np.full(KEYFRAMES, "", object), np.arange(KEYFRAMES)
    labelled = Labelled(Images(blocks, nothing, nothing), truth, np.ones(KEYFRAMES, bool), numbers, numbers)
    return TrainingSet([str(each) for each in range(CONCEPTS)], labelled, numbers >= KEYFRAMES - CHECKED, [])


def shotseek_iteration(model, observed):
    began = time.perf_counter()
    tied.reestimated(model, tied.expect(model, observed.values, observed.allowed), SMOOTHING)
    return time.perf_counter() - began


def scikit_learn_iteration(model, observed):
    seconds = 0
    for concept in range(CONCEPTS):
        blocks = observed.values[observed.allowed[:, concept]].reshape(-1, DIMENSIONS)
        mixture = GaussianMixture(GAUSSIANS, covariance_type="diag")
        mixture.weights_, mixture.means_, mixture.precisions_cholesky_ = (
            part[concept].astype(np.float32) for part in (model.weights, model.means, model.variances**-0.5)
        )
        began = time.perf_counter()
        mixture._m_step(blocks, mixture._e_step(blocks)[1])  # `fit` would add checks, and a second E step
        seconds += time.perf_counter() - began
        assert blocks.dtype == mixture.means_.dtype == np.float32
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="iterations that are timed on each side, in turn")
    rounds = parser.parse_args().rounds

    data = synthetic_keyframes(np.random.default_rng(0))
    print(f"{KEYFRAMES:,} keyframes, {CONCEPTS} concepts, {data.labelled.truth.sum() / KEYFRAMES:.1f} on a keyframe.")
    began = time.perf_counter()
    trained = train(data, ConceptSettings(system="baseline", gaussians=GAUSSIANS), Progress())
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    baseline = trained.detector.members["baseline"]
    assert (tied.sizes_of(baseline.model)[:CONCEPTS] == GAUSSIANS).all()
    print(f"Grown to {GAUSSIANS} Gaussians a concept in {seconds:.0f} s. Check mAP {trained.systems['baseline']:.3f}.")
    print(f"Peak memory {peak:.0f} MB; the limit is 4000.")

    observed = Observed.of(data.labelled, baseline.decorrelation)
    sides = shotseek_iteration, scikit_learn_iteration
    times = [[side(baseline.model, observed) for side in sides] for _ in range(rounds)]
    ours, theirs = map(statistics.median, zip(*times, strict=True))
    print(f"One iteration (median of {rounds}): Shotseek {ours:.2f} s, scikit-learn {theirs:.2f} s.")
    print(f"Times faster than scikit-learn: {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
