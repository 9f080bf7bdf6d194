"""Finds a rare action among long stretches of nothing, in takes that are joined from a set's clips.

SET is as for moments.py. A take is a person standing idle, under sensor noise. Now and then comes a clip of any label,
so each label fills about a hundredth of the time. One take is coded, for one label at a time, and the rest are tested.
"""

import argparse
import json
import tempfile
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from labelled_sets import Entry, segment_figures
from moments import IDLE_FRAMES, frames_of, read_split, shape_of

from shotseek.engine.api import Library

TAKES, CLIPS_A_LABEL = 3, 4  # the second is in each take
RATE, SIZE = 5, (160, 120)
IDLE = 20  # times a clip's length, on average, around it


def write_take(path, labels, random):
    """Returns (label, start, end) for each clip. The person is idle as each begins, so no join gives one away."""
    noise, truth, written = random.normal(0, 2, (31, *SIZE[::-1], 3)).astype(np.int16), [], 0
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=RATE, options={"preset": "veryfast", "crf": "20"})
        stream.width, stream.height = SIZE
        for clip in random.permutation(list(labels)):
            pictures = list(frames_of(clip, SIZE, RATE))
            still = list(islice(frames_of(clip, SIZE, shape_of(clip)[1]), IDLE_FRAMES))
            before, after = random.integers(IDLE * len(pictures) // 4, 3 * IDLE * len(pictures) // 4, 2).tolist()
            truth.append((labels[clip], (written + before) / RATE, (written + before + len(pictures)) / RATE))
            idle = [still[each] for each in random.integers(len(still), size=before + after)]
            for picture in [*idle[:before], *pictures, *idle[before:]]:
                noisy = cv2.add(picture, noise[random.integers(len(noise))], dtype=cv2.CV_8U)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(noisy, "bgr24")))
            written += len(idle) + len(pictures)
        container.mux(stream.encode())
    return truth


def compose(folder, work):
    """{file name: truth}. The first take is of training clips. They are kept for another run."""
    if not (record := work / "truth.json").exists():
        (work / "takes").mkdir(parents=True, exist_ok=True)
        random, takes = np.random.default_rng(0), {}
        for number in range(TAKES):
            labels, chosen = read_split(folder, "test" if number else "train"), {}
            for label in sorted(set(labels.values())):
                own = [clip for clip in labels if labels[clip] == label]
                chosen |= dict.fromkeys(own[number :: len(own) // CLIPS_A_LABEL][:CLIPS_A_LABEL], label.lower())
            takes[f"take{number}.mp4"] = write_take(work / "takes" / f"take{number}.mp4", chosen, random)
        record.write_text(json.dumps(takes))
    return json.loads(record.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--work", type=Path, help="where to keep the takes and their index between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        truth = compose(options.set, work := options.work or Path(scratch))
        entries = [Entry(file, label, "", "", tuple(times)) for file, own in truth.items() for label, *times in own]
        coded, library = next(iter(truth)), Library(work / "library", create=True)
        library.index(work / "takes", whole_files=True)
        minutes = sum(video["seconds"] for video in library.videos()) / 60
        print(f"{len(entries)} clips in {minutes:.0f} minutes.")
        for fully_coded in True, False:
            found = []
            for label in sorted({each.label for each in entries}):
                bouts = [each.name for each in entries if (each.file, each.label) == (coded, label)]
                changes = [library.label(bouts, label), library.coding.set_fully_coded(coded, fully_coded)]
                found += [(each.video.name, each.start, each.end, label) for each in library.segment()]
                for change in reversed(changes):
                    change.undo()
            found, tested = (
                [each for each in found if each[0] != coded],
                [each for each in entries if each.file != coded],
            )
            share, f1 = segment_figures(found, tested, anywhere=True)
            said = "Fully coded" if fully_coded else "Only the bouts labelled"
            print(f"{said}: {len(found)} segments for {len(tested)}, F1 {f1:.3f}, {share:.3f} of their time")


if __name__ == "__main__":
    main()
