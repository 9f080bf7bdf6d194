"""Wide pictures in which small squares shake, several at once, and clips that differ only in their sound."""

import shutil
from itertools import combinations

import numpy as np
import pytest
from footage import SOUND_RATE, action, scenery, write_video

from shotseek.engine.api import Library

WIDE, RATE, SIDE = (480, 270), 10, 20
PLACES = [(70, 60), (380, 70), (230, 200)]
WAYS = {"-": (0, 0), "a": (1, 0), "d": (0, 1), "z": (1, 1), "s": (1, -1)}
# Each scene has two ways of shaking. Its name has a letter for each place.
SCENES = [
    ("".join(pair) + "-")[turn:] + ("".join(pair) + "-")[:turn]
    for number, pair in enumerate(combinations("adzs", 2))
    for turn in (number % 3, (number + 1) % 3)
]
TAKE = ["dd-aaa--zzdd--ss-zz-dd--", "-ss-dd-zzaaa-ssdd-aaa-zz"]  # for two places, a letter a second


def wide_scene(scripts, seed, seconds_a_letter=1):
    backdrop = scenery(seed, WIDE, contrast=0.6)
    for frame in range(RATE * seconds_a_letter * len(scripts[0])):
        picture = backdrop.copy()
        for number, (script, place) in enumerate(zip(scripts, PLACES, strict=False)):
            swing = np.multiply(WAYS[script[frame // RATE // seconds_a_letter]], 6 * np.sin(frame * np.pi / 5))
            x, y = np.rint(place + swing).astype(int)
            picture[y : y + SIDE, x : x + SIDE] = scenery(100 + seed + number, (SIDE, SIDE), contrast=3)
        yield picture


def box_at(place):
    x, y = PLACES[place]
    return f"{x - 15},{y - 15},50,50"


def place_of(box):
    x, y, width, height = box
    (found,) = [n for n, (left, top) in enumerate(PLACES) if x < left + 10 < x + width and y < top + 10 < y + height]
    assert max(width, height) < 3 * SIDE
    return found


def noise_of(kind, seed, seconds):
    random, time = np.random.default_rng(seed), np.arange(int(seconds * SOUND_RATE)) / SOUND_RATE
    pace, hiss = random.uniform(0.9, 1.1), random.normal(size=len(time))
    return {
        "clap": 0.3 * hiss * np.exp(-25 * (time % (0.17 * pace))),
        "whistle": 0.3 * np.sin(2 * np.pi * 1500 * pace * time + 30 * np.sin(20 * time)),
        "drum": 0.6 * np.sin(2 * np.pi * 90 * pace * time) * np.exp(-9 * (time % 0.5)),
    }[kind] + 0.001 * hiss


def _library(folder, indexed, clips):
    """It starts from the clips' library, whose vocabulary takes longer to learn than these take to index."""
    with Library(shutil.copytree(indexed, folder / "library")) as library:
        library.index(folder / "clips", whole_files=True, workers=1)
        library.remove(clips)


@pytest.fixture(scope="session")
def wide_folder(clips, indexed, made_once):
    def make(folder):
        for seed, name in enumerate(SCENES):
            write_video(folder / "clips" / f"scene {name}.mp4", wide_scene(name, seed, 2), rate=RATE, crf="26")
        write_video(folder / "clips" / "take.mp4", wide_scene(TAKE, 50), rate=RATE, crf="26")
        _library(folder, indexed, clips)

    return made_once("wide", make) / "library"


@pytest.fixture
def wide(wide_folder, tmp_path):
    with Library(shutil.copytree(wide_folder, tmp_path / "wide")) as library:
        yield library


HEARD = ["drum", "clap", "whistle", "drum", "whistle", "clap", "drum", "whistle"]  # in the concert, for 3 s each


@pytest.fixture(scope="session")
def noisy_folder(clips, indexed, made_once):
    def make(folder):
        for seed, (kind, take) in enumerate(np.ndindex(3, 5)):
            kind, pictures = ("clap", "whistle", "drum")[kind], action(("rise", "sink", "back")[take % 3], seed, 16)
            write_video(folder / "clips" / f"{kind}{take}.mp4", pictures, rate=8, sound=noise_of(kind, seed, 2))
        write_video(folder / "clips" / "silent.mp4", action("rise", 70, 16), rate=8)
        sound = np.concatenate([noise_of(kind, 30 + seed, 3) for seed, kind in enumerate(HEARD)])
        pictures = [each for turn in range(12) for each in action(("rise", "sink", "back")[turn % 3], 80 + turn, 16)]
        write_video(folder / "clips" / "concert.mp4", pictures, rate=8, sound=sound)
        _library(folder, indexed, clips)

    return made_once("noisy", make) / "library"


@pytest.fixture
def noisy(noisy_folder, tmp_path):
    with Library(shutil.copytree(noisy_folder, tmp_path / "noisy")) as library:
        yield library
