"""Shot boundaries on transitions and distractors composed from single takes.

Usage: python benchmarks/transitions.py FOLDER [--clips 200] [--each 40] [--seed 0] [--sensitivity 0.5]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from shotseek.engine.media.boundaries import GLIMPSE_SIZE, USUAL_SENSITIVITY, CutDetector
from shotseek.engine.media.reader import VideoReader

RATE = 25  # every take is played at this rate
SIDE = 20  # frames of plain footage on each side of an effect
LONGEST_EFFECT = 40  # frames
LONGEST_TAKE = 250  # frames
TOLERANCE = 2  # frames
WIDTH, HEIGHT = GLIMPSE_SIZE

Effect = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]


def ramp(frames: np.ndarray) -> np.ndarray:
    return np.linspace(0, 1, len(frames) + 2)[1:-1, None, None, None]


def dissolve(first: np.ndarray, second: np.ndarray, _: np.random.Generator) -> np.ndarray:
    return first + ramp(first) * (second - first)


def wipe(first: np.ndarray, second: np.ndarray, random: np.random.Generator) -> np.ndarray:
    y, x = np.mgrid[-1 : 1 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]
    order = [x, -x, y, x + y, np.hypot(x, y), np.abs(x)][random.integers(6)]
    return np.where(((order - order.min()) / np.ptp(order))[..., None] < ramp(first), second, first)


def fade_through(level: int) -> Effect:
    def fade(first: np.ndarray, second: np.ndarray, random: np.random.Generator) -> np.ndarray:
        held = random.uniform(0, 0.3)
        strength = np.clip((np.abs(2 * ramp(first) - 1) - held) / (1 - held), 0, 1)
        return level + strength * (np.where(ramp(first) < 0.5, first, second) - level)

    return fade


def flash(take: np.ndarray, _: np.ndarray, random: np.random.Generator) -> np.ndarray:
    strength = random.uniform(0.4, 1.5) * (1 - ramp(take) + ramp(take)[0])
    return take * (1 + strength) + 150 * strength


def pan(take: np.ndarray, beside: np.ndarray, _: np.random.Generator) -> np.ndarray:
    """A blurred swing across two picture widths, that ends on the take again."""
    places = (WIDTH * (1 - np.cos(np.linspace(0, np.pi, len(take) + 1)))).round().astype(int)
    return np.array(
        [
            np.mean([strip[:, x : x + WIDTH] for x in range((start + end) // 2, end + 1)], axis=0)
            for strip, start, end in zip(np.concatenate([take, beside, take], axis=2), places, places[1:], strict=False)
        ]
    )


def occluder(take: np.ndarray, other: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Something dim and out of focus, up to 1.3 pictures wide, crosses the lens."""
    width = WIDTH * random.uniform(0.5, 1.3)
    thing = cv2.GaussianBlur(other[0], (0, 0), 2) * random.uniform(0.2, 0.8)
    centres = ramp(take) * (WIDTH + width) - width / 2
    cover = np.clip((width / 2 - np.abs(np.arange(WIDTH)[:, None] - centres)) / 3, 0, 1)
    return take + cover * (np.array([np.roll(thing, int(centre), axis=1) for centre in centres.ravel()]) - take)


# Each effect, with its least and greatest length in frames.
TRANSITIONS: dict[str, tuple[Effect, int, int]] = {
    "cut": (dissolve, 0, 0),
    "dissolve": (dissolve, 3, LONGEST_EFFECT),
    "wipe": (wipe, 5, LONGEST_EFFECT),
    "fade through black": (fade_through(0), 10, LONGEST_EFFECT),
    "fade through white": (fade_through(255), 10, LONGEST_EFFECT),
}
DISTRACTORS: dict[str, tuple[Effect, int, int]] = {
    "flash": (flash, 1, 5),
    "fast pan": (pan, 8, 30),
    "occluder": (occluder, 5, 25),
}


def compose(takes: list[np.ndarray], each: int, seed: int) -> Iterator[tuple[str, np.ndarray, int]]:
    """The kind, the frames and the effect's length. A quarter of the videos have black bars and a logo."""
    random = np.random.default_rng(seed)
    for kind, (effect, least, most) in (TRANSITIONS | DISTRACTORS).items():
        for _ in range(each):
            length = int(random.integers(least, most + 1))
            first, second = (
                there_and_back(takes[number], length + 2 * SIDE) for number in random.choice(len(takes), 2, False)
            )
            middle = effect(first[SIDE:-SIDE], second[SIDE:-SIDE], random)
            after = second if kind in TRANSITIONS else first
            frames = np.concatenate([first[:SIDE], middle, after[-SIDE:]]).clip(0, 255).astype(np.uint8)
            if random.random() < 0.25:
                frames[:, :4] = frames[:, -4:] = 0
                frames[:, 5:8, -9:-3] = 230
            yield kind, frames, length


def there_and_back(take: np.ndarray, count: int) -> np.ndarray:
    return np.concatenate([take, take[-2:0:-1]]).take(range(count), axis=0, mode="wrap").astype(np.float32)


def read(path: Path) -> np.ndarray:
    with VideoReader(path, threads=1) as reader:
        return np.array([reader.glimpse(frame, GLIMPSE_SIZE) for frame in islice(reader.frames(), LONGEST_TAKE)])


def boundaries(frames: np.ndarray, sensitivity: float) -> list[int]:
    detector = CutDetector(Fraction(1, RATE), sensitivity)
    return [cut for number, frame in enumerate(frames) for cut in detector.push(number, frame)] + detector.finish()


def report(takes: list[np.ndarray], each: int, seed: int, sensitivity: float) -> None:
    began = time.process_time()
    split = sum(bool(boundaries(take, sensitivity)) for take in takes)
    cost = 1000 * (time.process_time() - began) / sum(map(len, takes))
    found, false = Counter[str](), Counter[str]()
    for kind, frames, length in compose(takes, each, seed):
        cuts = boundaries(frames, sensitivity)
        hit = kind in TRANSITIONS and any(-TOLERANCE <= cut - SIDE <= length + TOLERANCE for cut in cuts)
        found[kind] += hit
        false[kind] += len(cuts) - hit
    for kind in TRANSITIONS | DISTRACTORS:
        recall = f"recall {found[kind] / each:.2f}" if kind in TRANSITIONS else ""
        print(f"{kind:20}{recall:13}{false[kind]} false in {each}")
    print(f"clips split: {split} of {len(takes)} ({split / len(takes):.1%}), at {cost:.2f} ms a frame")
    print(f"F1 {2 * found.total() / (found.total() + false.total() + each * len(TRANSITIONS)):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="videos of one shot each")
    parser.add_argument("--clips", type=int, default=200, help="how many of them to draw")
    parser.add_argument("--each", type=int, default=40, help="videos to compose of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sensitivity", type=float, default=USUAL_SENSITIVITY)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    paths = sorted(path for path in options.folder.glob("*") if path.is_file())
    if len(paths) < 2:
        parser.error("the folder must hold at least two videos")
    drawn = np.random.default_rng(options.seed).permutation(len(paths))[: options.clips]
    report([read(paths[number]) for number in drawn], options.each, options.seed, options.sensitivity)


if __name__ == "__main__":
    main()
