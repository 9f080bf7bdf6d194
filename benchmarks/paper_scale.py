"""Train both HMMs and the SVM and rank every shot at the paper's scale, against the same job on hmmlearn.

Both sides get the same observations and starting parameters, ten iterations and diagonal covariances.
The peer is handed its observations already standardised and in double precision, off the clock.
"""

import argparse
import resource
import statistics
import time

import numpy as np
from scipy.stats import spearmanr
from sklearn.svm import SVC

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.hmm.training import initial_model
from shotseek.engine.library.rows import Runs
from shotseek.engine.progress import Progress
from shotseek.engine.search.paper.observations import Observations
from shotseek.engine.search.paper.score_kernel import ITERATIONS, SMOOTHING, train_score_kernel
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.registry import STREAMS

POSITIVES, NEGATIVES, SHOTS, KINDS = 27, 4626, 61_894, 600
SETTINGS = Settings(method="modified", states=2, c=8000)
STREAM = STREAMS["motion"]


def synthetic_library(random):
    """Shots of 20 to 60 steps that pass from one mean to another. Kind 0 is wanted, and is about 0.2% of them."""
    lengths = random.integers(20, 61, POSITIVES + NEGATIVES + SHOTS)
    kinds = np.concatenate(
        [np.zeros(POSITIVES), random.integers(1, KINDS, NEGATIVES), random.integers(0, KINDS, SHOTS)]
    )
    phases = 0.3 * random.standard_normal((KINDS, 2, *STREAM.shape))
    bounds = bounds_of(lengths)
    steps = np.empty((bounds[-1], *STREAM.shape), np.float16)
    for first, length, kind in zip(bounds, lengths, kinds.astype(int), strict=False):
        course = phases[kind, (np.arange(length) > random.uniform(0.3, 0.7) * length).astype(int)]
        own = 0.35 * random.standard_normal(STREAM.shape)
        steps[first : first + length] = course + own + random.standard_normal(course.shape)
    ranges = Runs(bounds[:-1], lengths)
    return steps, ranges[:POSITIVES], ranges[POSITIVES:-SHOTS], ranges[-SHOTS:], kinds[-SHOTS:] == 0


def run_shotseek(steps, positives, negatives, shots):
    """The product's own ranker, from the stored float16 steps: standardising and starting the models count too."""
    began = time.perf_counter()
    observations = Observations(STREAM, steps, shots)
    kernel = train_score_kernel(observations, positives, negatives, SETTINGS, Progress())
    scores = observations.each_batch(kernel.decide, shots, Progress(), "")
    np.argsort(-scores)
    return time.perf_counter() - began, scores


def hmmlearn_vector(positive, negative, steps):
    """The Modified score, from hmmlearn's own sufficient statistics."""
    statistics, log_likelihood = positive._do_estep(steps, None)
    occupancy = statistics["post_mix_sum"]
    sums = statistics["m_n"] - positive.means_weight[:, :, None] * positive.means_prior
    return np.concatenate(
        [
            [log_likelihood - negative.score(steps)],
            (statistics["trans"] / positive.transmat_).ravel(),
            (occupancy / positive.weights_).ravel(),
            ((sums - occupancy[:, :, None] * positive.means_) / positive.covars_).ravel(),
        ]
    )


def run_hmmlearn(observations, positives, negatives, sample):
    """Returns the time to train, the time to score the sample, and its scores."""
    sets = [observations.sequences(ranges) for ranges in (positives, negatives, sample)]
    values = [each.values.astype(np.float64) for each in sets]
    models = []
    for sequences, gaussians in zip(sets, (SETTINGS.gaussians, SETTINGS.negative_gaussians), strict=False):
        model = initial_model(sequences, states=SETTINGS.states, gaussians=gaussians, smoothing=SMOOTHING).to_hmmlearn()
        model.set_params(n_iter=ITERATIONS, implementation="scaling")  # the quicker of its two
        model.monitor_.n_iter, model.monitor_.tol = ITERATIONS, -np.inf
        model.startprob_prior = model.transmat_prior = model.weights_prior = 1 + SMOOTHING.pseudocount
        model._init = lambda *_: None  # it would run k-means, and then throw the result away
        models.append(model)

    def vectors(which):
        model_steps = np.split(values[which], sets[which].bounds[1:-1])
        return np.array([hmmlearn_vector(*models, steps) for steps in model_steps])

    began = time.perf_counter()
    for which, model in enumerate(models):
        model.fit(values[which], sets[which].lengths)
    models[0].params = "stmw"  # so that scoring gathers no covariance statistics
    labels = np.arange(POSITIVES + NEGATIVES) < POSITIVES
    svm = SVC(kernel="linear", C=SETTINGS.c).fit(np.vstack([vectors(0), vectors(1)]), labels)
    trained = time.perf_counter()
    scores = vectors(2) @ svm.coef_[0] + svm.intercept_[0]
    return trained - began, time.perf_counter() - trained, scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=5000, help="shots that hmmlearn scores")
    sample = min(parser.parse_args().sample, SHOTS)

    steps, positives, negatives, shots, wanted = synthetic_library(np.random.default_rng(0))
    run_shotseek(steps, positives, negatives[:100], shots[:100])  # loads the compiled loops
    runs = [run_shotseek(steps, positives, negatives, shots) for _ in range(5)]
    ours, scores = statistics.median(seconds for seconds, _ in runs), runs[0][1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    size = steps.nbytes / 2**20
    print(
        f"{len(steps):,} steps, {size:.0f} MB as stored. Peak memory {peak:.0f} MB; the limit is {2 * size + 500:.0f}."
    )
    print(f"Shotseek: {ours:.2f} s (median of 5). {wanted[np.argsort(-scores)[:100]].sum()} of its top 100 are wanted.")

    training, scoring, their_scores = run_hmmlearn(
        Observations(STREAM, steps, shots), positives, negatives, shots[:sample]
    )
    scoring *= SHOTS / sample
    print(f"hmmlearn: {training:.1f} s to train and {scoring:.1f} s to rank, from {sample:,} shots.")
    print(f"Rank correlation of the two on those shots: {spearmanr(scores[:sample], their_scores).statistic:.4f}")
    print(f"Times faster than hmmlearn: {(training + scoring) / ours:.1f}")


if __name__ == "__main__":
    main()
