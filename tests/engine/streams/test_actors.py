"""Finding and following what moves."""

import cv2
import numpy as np
import pytest
from footage import movement_of, scenery
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from shotseek.engine.streams.actors.change import Changes
from shotseek.engine.streams.actors.described import closeups
from shotseek.engine.streams.actors.tracking import MOST_ACTORS, find_actors
from shotseek.engine.streams.material import Material

SIZE, SIDE, STEPS = (400, 240), 22, 40
WORLD = scenery(1, (640, 400), contrast=0.7)


def filmed(paths, *, camera=lambda step: (0, 0), spoil=lambda picture, step: picture, world=WORLD):
    """Each path gives a square's corner at a step, in the first frame's pixels. Returns the close-ups' actors."""
    pictures = []
    for step in range(STEPS):
        picture = world.copy()
        for number, path in enumerate(paths):
            x, y = np.rint(path(step)).astype(int) + np.array([100, 80])
            picture[y : y + SIDE, x : x + SIDE] = scenery(10 + number, (SIDE, SIDE), contrast=3)
        shift = np.float32([[1, 0, -100 - camera(step)[0]], [0, 1, -80 - camera(step)[1]]])
        pictures.append(spoil(cv2.warpAffine(picture, shift, SIZE), step))
    return [each.actor for each, _ in closeups(Material(movement_of(*pictures).piece))]


def misses(actor, path, camera=lambda step: (0, 0)):
    """How far its boxes' centres are from a square's, in pixels."""
    steps = 2 * (actor.first + np.arange(len(actor.boxes))) + 1
    centres = (actor.boxes[:, :2] + actor.boxes[:, 2:]) / 2 * SIZE
    return np.linalg.norm(centres - [np.add(path(step), SIDE / 2) - camera(step) for step in steps], axis=1)


def walker(step):
    return 60 + 5 * step, 60


def shaker(step):
    return 200 + 6 * np.sin(step), 170


def noisy(picture, step):
    return np.clip(picture + np.random.default_rng(step).normal(0, 7, picture.shape), 0, 255).astype(np.uint8)


def flickering(picture, step):
    return cv2.convertScaleAbs(picture, alpha=0.8 + 0.08 * np.sin(2 * step))


def compressed(picture, step):
    return cv2.imdecode(cv2.imencode(".jpg", noisy(picture, step), [cv2.IMWRITE_JPEG_QUALITY, 25])[1], cv2.IMREAD_COLOR)


def letterboxed(picture, step):
    picture[:24] = picture[-24:] = 0
    return picture


def panning(step):
    return 1.3 * step, 3 * np.sin(step / 4)


@pytest.mark.parametrize(
    "how",
    [{}, {"spoil": noisy}, {"spoil": flickering}, {"spoil": compressed}, {"camera": panning, "spoil": letterboxed}],
    ids=["clean", "noisy", "flickering", "compressed", "panning"],
)
def test_what_moves_is_followed_and_nothing_else(how):
    assert filmed([], **how) == []
    found, camera = filmed([walker, shaker], **how), how.get("camera", lambda step: (0, 0))
    assert len(found) == 2
    for actor, path in zip(sorted(found, key=lambda each: each.boxes[0, 1]), (walker, shaker), strict=True):
        assert misses(actor, path, camera).max() < 12 and len(actor.boxes) >= STEPS // 2 - 2


def test_before_a_blank_backdrop_the_actor_is_not_taken_for_the_camera():
    (actor,) = filmed([walker], world=np.full_like(WORLD, 200))
    assert misses(actor, walker).max() < 12


def test_two_that_cross_keep_their_ways():
    paths = [walker, lambda step: (260 - 5 * step, 72)]
    found = sorted(filmed(paths), key=lambda each: each.boxes[0, 0])
    assert [misses(actor, path).max() < 16 for actor, path in zip(found, paths, strict=True)] == [True, True]


def test_one_that_stops_is_the_same_when_it_goes_on_and_one_that_leaves_ends():
    def pausing(step):
        return 60 + 5 * (min(step, 10) + max(step - 28, 0)), 40

    paused, left = sorted(filmed([pausing, lambda step: (300 + 5 * step, 170)]), key=lambda each: each.boxes[0, 1])
    assert len(paused.boxes) == STEPS // 2 and misses(paused, pausing).max() < 14
    assert 9 <= len(left.boxes) <= 11


def test_a_lamp_that_blinks_is_no_actor():
    def blinking(picture, step):
        picture[100:130, 100:130] = cv2.add(picture[100:130, 100:130], (25.0 * (step // 2 % 2),) * 4)
        return picture

    assert filmed([], spoil=blinking) == []


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (33, 31)])
def test_any_size_of_picture_is_taken(size):
    changes = Changes(movement_of(*np.random.default_rng(0).integers(0, 255, (8, *size, 3), np.uint8)).piece)
    assert len(changes.maps) == 4 and np.isfinite(changes.shifts).all()


@given(
    arrays(np.float32, st.tuples(st.integers(0, 9), st.just(12), st.just(16)), elements=st.sampled_from([0, 0, 0, 1]))
)
def test_any_changes_give_a_few_sound_boxes_the_busiest_first(maps):
    found = find_actors(maps, np.tile(np.eye(3), (len(maps), 1, 1)))
    assert len(found) <= MOST_ACTORS and [each.energy for each in found] == sorted(
        (each.energy for each in found), reverse=True
    )
    assert all(
        each.first + len(each.boxes) <= len(maps) and (each.boxes[:, 2:] > each.boxes[:, :2]).all() for each in found
    )
