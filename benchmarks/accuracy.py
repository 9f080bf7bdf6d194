"""Measures accuracy on a labelled folder, through the command line. docs/figures.md gives the layout and the method.

The folder's table decides what is measured:

    labels.csv             whole clips, by each of --queries
    spans.csv              moments inside takes, by each of --queries
    train.csv, test.csv    concepts
    transitions.csv        cuts

Flags after `--` go to `shotseek search`, or for concepts to `concepts train`, or for cuts to `index`.
"""

import argparse
import io
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from labelled_sets import Entry, read_entries, span_precision

from shotseek.engine.cli.app import run
from shotseek.engine.evaluation.measures import average_precision

DRAWS = 3  # searches for each label
UNWANTED_SPANS = 15
FEWEST_SPANS = 8  # a label with fewer, on either side of the split, is not searched for
OVERLAPS = (0.1, 0.3, 0.5, 0.7)
CUT_SLACK_SECONDS = 2.5 / 30


@dataclass(frozen=True)
class Given:
    """What a search is told."""

    examples: int
    negatives: bool = False
    words: bool = False


QUERIES = {
    "marked": Given(5, negatives=True),
    "cold": Given(3),
    "one": Given(1),
    "words": Given(0, words=True),
    "words+one": Given(1, words=True),
    "words+three": Given(3, words=True),
}


@dataclass(frozen=True)
class Trial:
    """One search, and the label that it should find."""

    label: str
    like: list[Entry] = field(default_factory=list)
    unlike: list[Entry] = field(default_factory=list)
    text: str = ""
    concept: str = ""

    def topic(self, number: int) -> str:
        """Its line in a topics file."""
        like, unlike = ([entry.name for entry in side] for side in (self.like, self.unlike))
        parts = {"topic": str(number), "like": like, "unlike": unlike, "text": self.text, "concept": self.concept}
        return json.dumps({key: value for key, value in parts.items() if value})


def shotseek(*arguments: object) -> str:
    """A command's output. A figure from part of a set would mislead, so even a skipped file ends the run."""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as messages:
        status = run(list(map(str, arguments)), open_window=sys.exit)
    if status:
        sys.exit(messages.getvalue().strip())
    return output.getvalue()


def spans_by(key: str, output: str) -> dict[str, list[tuple[str, float, float]]]:
    """JSON lines as (file, start, end), in their order, and grouped by one of their keys."""
    groups = defaultdict(list)
    for line in map(json.loads, output.splitlines()):
        groups[line[key]].append((Path(line["video"]).name, line["start"], line["end"]))
    return groups


def rankings(library: Path, trials: list[Trial], flags: list[str]) -> list[list[tuple[str, float, float]]]:
    if not trials:
        sys.exit("No label has enough rows on both sides of the split.")
    with TemporaryDirectory() as scratch:
        topics = Path(scratch, "topics.jsonl")
        topics.write_text("\n".join(trial.topic(number) for number, trial in enumerate(trials)))
        hits = spans_by("topic", shotseek("search", library, "--topics", topics, "--top", 0, "--json", *flags))
    return [hits[str(number)] for number in range(len(trials))]


def as_words(label: str) -> str:
    """HighJump is "high jump"."""
    return re.sub(r"(?<=\w)(?=[A-Z])", " ", label).lower()


def draws(labels: set[str], given: Given) -> Iterator[tuple[str, Random]]:
    """Each label has seeds of its own, so that its searches do not change when another label is added."""
    for label, number in product(sorted(labels), range(DRAWS if given.examples else 1)):
        yield label, Random(f"{label}/{number}")


def clip_trials(training: list[Entry], tested: list[Entry], given: Given) -> Iterator[Trial]:
    """Examples come from different groups, because clips of one group are nearly the same."""
    for label, random in draws({each.label for each in training} & {each.label for each in tested}, given):
        own = [each for each in training if each.label == label]
        random.shuffle(own)
        like = list({each.group: each for each in own}.values())[: given.examples]
        unlike = [each for each in training if given.negatives and each.label != label]
        yield Trial(label, like, unlike, as_words(label) if given.words else "")


def span_trials(training: list[Entry], tested: list[Entry], given: Given) -> Iterator[Trial]:
    """Examples come from different takes."""
    counts = Counter(each.label for each in training) & Counter(each.label for each in tested)
    for label, random in draws({label for label, count in counts.items() if count >= FEWEST_SPANS}, given):
        mixed = random.sample(training, len(training))
        like = list({each.file: each for each in mixed if each.label == label}.values())[: given.examples]
        unlike = [each for each in mixed if given.negatives and each.label != label][:UNWANTED_SPANS]
        yield Trial(label, like, unlike, as_words(label) if given.words else "")


def file_precision(library: Path, trials: list[Trial], tested: list[Entry], flags: list[str]) -> float:
    """mAP over the test files, each of which stands where its best hit does."""
    pool, precisions = {each.file for each in tested}, []
    for trial, hits in zip(trials, rankings(library, trials, flags), strict=True):
        relevant = {each.file for each in tested if each.label == trial.label}
        files = dict.fromkeys(file for file, _, _ in hits if file in pool)
        precisions.append(average_precision(np.array([file in relevant for file in files]), len(relevant)))
    return float(np.mean(precisions))


def measure_clips(options: argparse.Namespace) -> Iterator[str]:
    training, tested = (read_entries(options.set / "labels.csv", side) for side in ("train", "test"))
    shotseek("index", options.library, options.set / "clips", "--whole-files", options.neural)
    for name in options.queries:
        trials = list(clip_trials(training, tested, QUERIES[name]))
        figure = file_precision(options.library, trials, tested, options.flags)
        yield f"{name}: {len(trials)} searches, mAP {figure:.3f}"


def measure_moments(options: argparse.Namespace) -> Iterator[str]:
    training, tested = (read_entries(options.set / "spans.csv", side) for side in ("train", "test"))
    shotseek("index", options.library, options.set / "clips", "--whole-files", options.neural)
    truths = defaultdict(lambda: {each.file: [] for each in tested})
    for each in tested:
        truths[each.label][each.file].append(each.times)
    for name in options.queries:
        trials = list(span_trials(training, tested, QUERIES[name]))
        found = list(zip(trials, rankings(options.library, trials, options.flags), strict=True))
        figures = (
            f"{np.mean([span_precision(hits, truths[trial.label], least) for trial, hits in found]):.3f} at {least}"
            for least in OVERLAPS
        )
        yield f"{name}: {len(trials)} searches, mAP by overlap {', '.join(figures)}"


def measure_concepts(options: argparse.Namespace) -> Iterator[str]:
    tested = read_entries(options.set / "test.csv")
    shotseek("index", options.library, options.set / "images", options.neural)
    shotseek("import", options.library, "--labels", options.set / "train.csv")
    if (transcripts := options.set / "transcripts.csv").exists():
        shotseek("import", options.library, "--transcripts", transcripts)
    shotseek("concepts", "train", options.library, *options.flags)
    trials = [Trial(name, concept=name) for name in sorted({each.label for each in tested} - {""})]
    yield f"concepts: {len(trials)} searches, mAP {file_precision(options.library, trials, tested, []):.3f}"


def measure_cuts(options: argparse.Namespace) -> Iterator[str]:
    transitions = read_entries(options.set / "transitions.csv")
    with TemporaryDirectory() as library:  # a kept one would keep the cuts of an earlier run
        shotseek("index", library, options.set / "clips", *options.flags)
        videos = spans_by("video", shotseek("shots", library, "--json"))
    cuts = [(file, start) for shots in videos.values() for file, start, _ in sorted(shots)[1:]]
    false = list(cuts)
    for each in transitions:
        earliest, latest = each.times[0] - CUT_SLACK_SECONDS, each.times[1] + CUT_SLACK_SECONDS
        if cut := next(((file, time) for file, time in false if file == each.file and earliest <= time <= latest), ()):
            false.remove(cut)
    found = len(cuts) - len(false)
    yield f"cuts: {found} of {len(transitions)} found, {len(false)} false, F1 {2 * found / len(cuts + transitions):.3f}"


MEASURES = {
    "labels.csv": measure_clips,
    "spans.csv": measure_moments,
    "test.csv": measure_concepts,
    "transitions.csv": measure_cuts,
}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path, metavar="SET", help="the labelled folder")
    what = "what each search is told (default: marked cold); those with words need --neural"
    parser.add_argument("--queries", nargs="+", choices=QUERIES, default=["marked", "cold"], help=what)
    parser.add_argument(
        "--neural", action="store_const", const="--neural", default="--no-neural", help="use the neural extra"
    )
    parser.add_argument("--library", type=Path, help="where to keep this set's index between runs")
    end = [*arguments, "--"].index("--")
    options = parser.parse_args(arguments[:end], argparse.Namespace(flags=arguments[end + 1 :]))
    measures = [measure for table, measure in MEASURES.items() if (options.set / table).exists()]
    if len(measures) != 1:
        parser.error(f"{options.set} must hold exactly one of {', '.join(MEASURES)}")
    with TemporaryDirectory() as scratch:
        options.library = options.library or Path(scratch)
        for line in measures[0](options):
            print(line, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
