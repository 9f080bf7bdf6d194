"""Finds moments in long takes that are cross-faded from a set's test clips, and compares with fixed windows.

SET is a folder with clips/ and a labels.csv of `clip,label,group,split`. Half of each take is filler: a person
standing idle, or unrelated footage. Fillers are as long as clips and come in the same shuffle, so a join says nothing.
Each search has four training examples of one label and no negatives. Only hits in the test takes are measured.
"""

import argparse
import json
import tempfile
from functools import cache, partial
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import av
import cv2
import numpy as np
from labelled_sets import read_entries, span_precision

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_span
from shotseek.engine.progress import Progress
from shotseek.engine.search import searching
from shotseek.engine.search.moments.proposals import Proposals, propose
from shotseek.engine.search.query import Query
from shotseek.engine.search.scorers.examples import ExampleScorer
from shotseek.engine.search.settings import Settings
from shotseek.engine.takes.steps import beginning_in, in_ticks, lengths_of, passages_of

EXAMPLES = 4
MOST_CLIPS = 16  # of one label on each side of the split
CLIPS_A_TAKE = 20
FADE_SECONDS = 0.4
IDLE_FRAMES = 3  # from a clip's start, played to and fro
OVERLAPS = (0.3, 0.5, 0.7)


def frames_of(path, size, rate, start=0.0):
    """Pictures at a given size and rate."""
    with av.open(str(path)) as container:
        container.seek(int(start * av.time_base))
        shown = 0
        for frame in container.decode(video=0):
            while frame.time is not None and frame.time + 1e-3 >= start + shown / rate:
                yield cv2.resize(frame.to_ndarray(format="bgr24"), size, interpolation=cv2.INTER_AREA)
                shown += 1


@cache
def shape_of(path):
    """Size, rate and seconds."""
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        return (stream.width, stream.height), round(stream.average_rate), container.duration / av.time_base


def filler(clips, unrelated, count, random):
    size, rate, _ = shape_of(clips[0])
    if random.random() < 0.5:
        still = list(islice(frames_of(random.choice(clips), size, rate), IDLE_FRAMES))
        return [(still + still[-2:0:-1])[frame % (2 * IDLE_FRAMES - 2)] for frame in range(count)]
    path = random.choice([each for each in unrelated if shape_of(each)[2] > count / rate + 1])
    return list(islice(frames_of(path, size, rate, random.uniform(0, shape_of(path)[2] - count / rate - 1)), count))


def write_take(path, labels, unrelated, random):
    """Returns (label, start, end) for each clip, in seconds from the middle of one fade to that of the next."""
    clips = list(labels)
    size, rate, _ = shape_of(clips[0])
    fade, truth, written, tail = round(FADE_SECONDS * rate), [], 0, []
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=rate, options={"preset": "veryfast", "crf": "18"})
        stream.width, stream.height, stream.thread_count = *size, 1

        def write(pictures):
            for picture in pictures:
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))

        for place in random.permutation(2 * len(clips)):
            clip = clips[place // 2]
            pictures = list(frames_of(clip, size, rate))
            if place % 2:
                pictures = filler(clips, unrelated, len(pictures), random)
            else:
                truth.append((labels[clip], (written + fade / 2) / rate, (written + len(pictures) - fade / 2) / rate))
            for frame, earlier in enumerate(tail):
                share = (frame + 1) / (fade + 1)
                pictures[frame] = cv2.addWeighted(earlier, 1 - share, pictures[frame], share, 0)
            write(pictures[:-fade])
            written, tail = written + len(pictures) - fade, pictures[-fade:]
        write(tail)
        container.mux(stream.encode())
    return truth


def compose(folder, labels, unrelated):
    """The takes of one side of the split, as {file name: truth}. They are kept for another run."""
    record = folder.with_suffix(".json")
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        random = np.random.default_rng(0)
        takes = {}
        for number, clips in enumerate(np.array_split(random.permutation(list(labels)), len(labels) // CLIPS_A_TAKE)):
            name = f"{folder.name}{number}.mp4"
            takes[name] = write_take(folder / name, {clip: labels[clip] for clip in clips}, unrelated, random)
        record.write_text(json.dumps(takes))
    return json.loads(record.read_text())


def read_split(folder, split):
    """{clip: label}"""
    entries = read_entries(folder / "labels.csv", split)
    labels = sorted({each.label for each in entries})
    kept = [each for label in labels for each in [each for each in entries if each.label == label][:MOST_CLIPS]]
    return {folder / "clips" / each.file: each.label for each in kept}


def prepare(options, work):
    """The library's folder, the training examples as (name, label), and the test takes' truth."""
    unrelated = sorted(path for path in options.unrelated.iterdir() if path.suffix in (".mp4", ".webm"))
    tested, trained = ("train", "test") if options.swap else ("test", "train")
    truth = compose(work / tested, read_split(options.set, tested), unrelated)
    training = read_split(options.set, trained)
    if options.ranges:
        takes = compose(work / trained, training, unrelated)
        paths = [work / trained]
        examples = [(f"{name}@{start:.3f}-{end:.3f}", label) for name in takes for label, start, end in takes[name]]
    else:
        paths, examples = list(training), [(clip.name, label) for clip, label in training.items()]
    with StoredLibrary(work / ("ranges" if options.ranges else f"{trained} clips"), create=True) as library:
        index_footage(library, [work / tested, *paths], whole_files=True)
        return library.folder, examples, truth


def searches(catalogue, examples):
    """(label, spans): each label's training examples, four at a time."""
    for label in sorted({label for _, label in examples}):
        spans = [find_span(catalogue, name) for name, own in examples if own == label]
        for first in range(0, len(spans) - EXAMPLES + 1, EXAMPLES):
            yield label, spans[first : first + EXAMPLES]


def precision(catalogue, spans, truth, label, least):
    wanted = {name: [(start, end) for own, start, end in moments if own == label] for name, moments in truth.items()}
    in_videos = ((catalogue.videos[video_id], ticks) for video_id, *ticks in spans.tolist())
    hits = [(video.path.name, *map(video.track.seconds, ticks)) for video, ticks in in_videos]
    return span_precision(hits, wanted, least)


def parse(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--unrelated", type=Path, help="a folder of other video (default: footage, beside SET)")
    parser.add_argument("--ranges", action="store_true", help="mark the examples as ranges in takes of their own")
    parser.add_argument("--swap", action="store_true", help="exchange the training and test clips, for tuning")
    parser.add_argument("--work", type=Path, help="where to keep one set's takes and index between runs")
    options = parser.parse_args(arguments)
    options.unrelated = options.unrelated or options.set.resolve().parent / "footage"
    return options


def windows(hop):
    """In the HMM's place: spans of the examples' mean length, `hop` of that apart and at least a step."""

    def slide(model, stretches, most, progress):
        catalogue = model.views.catalogue
        length = round(lengths_of(beginning_in(catalogue, model.positives)).mean())
        found = []
        for video_id, first, end in beginning_in(catalogue, stretches).tolist():
            firsts = np.arange(first, max(end - length, first) + 1, max(1, round(hop * length)))
            found.append(passages_of(video_id, firsts, np.minimum(firsts + length, end)))
        spans = in_ticks(catalogue, np.concatenate(found))
        return Proposals(spans, np.zeros(len(spans)))

    return slide


def find(library, like, proposer):
    """Whatever proposes the spans, the features, the SVM and the merging are the same."""
    with patch.object(searching, "ExampleScorer", partial(ExampleScorer, proposer=proposer)):
        return searching.search(library, library.catalogue(), Query(like), Settings(), Progress()).spans()


PROPOSERS = {
    "Fixed windows, half a length apart": windows(0.5),
    "Fixed windows, at every step": windows(0),
    "Fixed windows, placed by a rigid HMM": partial(propose, stiffness=1e4),
    "Moments": propose,
}


def main():
    options = parse()
    with tempfile.TemporaryDirectory() as scratch:
        folder, examples, truth = prepare(options, options.work or Path(scratch))
        library = StoredLibrary(folder)
        catalogue = library.catalogue()
        queries = list(searches(catalogue, examples))
        print(f"{sum(map(len, truth.values()))} moments in {len(truth)} takes, and {len(queries)} searches.")
        print(f"{'mAP at temporal overlap':>36}", *(f"{least:5}" for least in OVERLAPS))
        figures = {}
        for name, proposer in PROPOSERS.items():
            found = [(label, find(library, like, proposer)) for label, like in queries]
            figures[name] = [
                np.mean([precision(catalogue, spans, truth, label, least) for label, spans in found])
                for least in OVERLAPS
            ]
            print(f"{name:>36}", *(f"{value:.3f}" for value in figures[name]))
    *sliding, rigid, own = (values[OVERLAPS.index(0.5)] for values in figures.values())
    print(f"mAP at temporal overlap 0.5 (sliding windows {max(sliding):.3f}, a rigid HMM {rigid:.3f}): {own:.3f}")


if __name__ == "__main__":
    main()
