"""Why a shot ranks where it does: its course through the positive HMM's states."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shotseek.engine.hmm.inference import best_path, infer, posterior_path
from shotseek.engine.hmm.model import MixtureHMM
from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.timeline import Span


@dataclass(frozen=True)
class Alignment:
    """A shot, step by step."""

    edges: np.ndarray  # (steps + 1,): seconds in the video at which each step begins, and the last ends
    states: np.ndarray  # (steps,): the best path
    posteriors: np.ndarray  # (steps, states)
    evidence: np.ndarray  # (steps,): log-likelihood ratio of the positive to the negative HMM


@dataclass(frozen=True)
class Moment:
    example: Span
    time: int  # ticks


@dataclass(frozen=True)
class Aligner:
    """The HMMs that took part in a ranking, and the sequences that they were shown."""

    catalogue: Catalogue
    observe: Callable[[Span], tuple[Sequences, np.ndarray]]  # also gives the second at which each step begins
    positive: MixtureHMM
    negative: MixtureHMM
    examples: list[Span]
    follows_posteriors: bool = False  # under broad Gaussians, the Viterbi path can stray far from what was scored

    def align(self, span: Span) -> Alignment:
        sequence, starts = self.observe(span)
        posterior = infer(self.positive, sequence)
        evidence = posterior.step_log_likelihoods - infer(self.negative, sequence).step_log_likelihoods
        track = self.catalogue.videos[span.video_id].track
        edges = np.concatenate([[track.seconds(span.start)], starts[1:], [track.seconds(span.end)]])
        path = (posterior_path if self.follows_posteriors else best_path)(self.positive, posterior)
        return Alignment(edges, path, posterior.states.T, evidence)

    def typical_moments(self, count: int) -> list[list[Moment]]:
        """For each state, the middle of its most telling run in each of up to `count` examples."""
        found: list[list[tuple[float, Moment]]] = [[] for _ in range(self.positive.states)]
        for span in self.examples:
            alignment = self.align(span)
            track = self.catalogue.videos[span.video_id].track
            best: dict[int, tuple[float, Moment]] = {}
            for state, first, end in runs(alignment.states):
                strength = float(np.logaddexp(0, alignment.evidence[first:end]).sum())
                if state not in best or strength > best[state][0]:
                    middle = track.ticks(alignment.edges[[first, end]].mean())
                    best[state] = strength, Moment(span, min(middle, span.end - 1))
            for state, entry in best.items():
                found[state].append(entry)
        return [[moment for _, moment in sorted(each, key=lambda entry: -entry[0])[:count]] for each in found]


def runs(states: np.ndarray) -> list[tuple[int, int, int]]:
    """A path as (state, first step, end step)."""
    firsts = np.flatnonzero(np.diff(states, prepend=-1)).tolist()
    return list(zip(states[firsts].tolist(), firsts, [*firsts[1:], len(states)], strict=True))
