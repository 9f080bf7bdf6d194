from fractions import Fraction

import cv2
import numpy as np
import pytest
from footage import SIZE, action, pan, scenery, write_video

from shotseek.engine.media.boundaries import GLIMPSE_SIZE, REACH_SECONDS, USUAL_SENSITIVITY, CutDetector
from shotseek.engine.media.reader import VideoReader


def glimpses(path):
    with VideoReader(path) as reader:
        return reader.time_base, [(frame.start, reader.glimpse(frame, GLIMPSE_SIZE)) for frame in reader.frames()]


def detect(time_base, frames, sensitivity=USUAL_SENSITIVITY):
    detector = CutDetector(time_base, sensitivity)
    return [cut for frame in frames for cut in detector.push(*frame)] + detector.finish()


@pytest.fixture
def boundaries(tmp_path):
    """As frame numbers."""

    def find(pictures, sensitivity=USUAL_SENSITIVITY, **options):
        time_base, frames = glimpses(write_video(tmp_path / "a.mp4", pictures, **options))
        starts = [start for start, _ in frames]
        return [starts.index(cut) for cut in detect(time_base, frames, sensitivity)]

    return find


def take(seed, frames):
    return list(pan(seed, frames, (0.25, 0)))


def dissolve(first, second, share):
    return (first + share * (np.float32(second) - first)).astype(np.uint8)


def wipe(first, second, share):
    return np.where(np.arange(SIZE[0])[:, None] < share * SIZE[0], second, first)


def iris(first, second, share):
    y, x = np.mgrid[-1 : 1 : SIZE[1] * 1j, -1 : 1 : SIZE[0] * 1j]
    return np.where(np.hypot(x, y)[..., None] < share * 2**0.5, second, first)


def through_black(first, second, share):
    return dissolve(first if share < 0.5 else second, 0, min(1, 1.1 - abs(2.2 * share - 1.1)))


def through_white(first, second, share):
    return 255 - through_black(255 - first, 255 - second, share)


def joined(effect, length, seeds=(0, 1), side=25):
    shares = np.clip((np.arange(length + 2 * side) - side + 1) / (length + 1), 0, 1)
    return list(map(effect, *(take(seed, len(shares)) for seed in seeds), shares))


def test_cuts_fall_on_their_frames_even_around_short_shots_and_at_the_ends(boundaries):
    lengths = [4, 20, 4, 20, 6, 6, 20, 4]
    pictures = [picture for seed, length in enumerate(lengths) for picture in take(seed, length)]
    assert boundaries(pictures) == list(np.cumsum(lengths[:-1]))


def test_a_cut_is_found_between_two_fast_pans(boundaries):
    assert boundaries([*pan(0, 25, (8, 0)), *pan(1, 25, (-8, 2))]) == [25]


@pytest.mark.parametrize("length", [6, 16, 36])
@pytest.mark.parametrize("effect", [dissolve, wipe, iris, through_black, through_white])
def test_a_gradual_transition_gives_one_boundary_near_its_middle(boundaries, effect, length):
    (found,) = boundaries(joined(effect, length))
    assert abs(found - 25 - length / 2) <= 1 + length / 4


def test_black_is_a_shot_only_when_it_is_long(boundaries):
    black = [np.zeros_like(scenery(0))]
    assert boundaries(take(0, 20) + black * 10 + take(1, 20)) == [25]
    assert boundaries(take(0, 20) + black * 50 + take(1, 20)) == [20, 70]
    assert boundaries(black * 10 + take(0, 20) + black * 10) == []


@pytest.mark.parametrize("length", [1, 4])
@pytest.mark.parametrize("strength", [0.5, 1])
def test_a_flash_is_no_cut(boundaries, length, strength):
    pictures = take(0, 40)
    pictures[20 : 20 + length] = [dissolve(picture, 255, strength) for picture in pictures[20 : 20 + length]]
    assert boundaries(pictures) == []


def test_a_change_of_light_is_no_cut(boundaries):
    assert boundaries([dissolve(picture, 0, 0.6 * (number >= 20)) for number, picture in enumerate(take(0, 40))]) == []


@pytest.mark.parametrize("speed", [6, 14, 30])
def test_a_fast_pan_between_two_still_views_is_no_cut(boundaries, speed):
    moving = list(pan(0, 300 // speed, (speed, 0)))
    assert boundaries([moving[0]] * 20 + moving + [moving[-1]] * 20) == []


@pytest.mark.parametrize("speed", [12, 40])
@pytest.mark.parametrize("brightness", [0, 0.6])
def test_something_that_crosses_the_lens_is_no_cut(boundaries, speed, brightness):
    thing, pictures = cv2.blur(scenery(9), (9, 9)) * brightness, []
    for number, picture in enumerate(take(0, 70)):
        left = (number - 20) * speed - SIZE[0]
        covered = np.abs(np.arange(SIZE[0]) - left - SIZE[0] / 2)[:, None] <= SIZE[0] / 2
        pictures.append(np.where(covered, np.roll(thing, left, axis=1), picture).astype(np.uint8))
    assert boundaries(pictures) == []


def test_black_bars_and_a_logo_hide_nothing(boundaries):
    pictures = np.array(joined(dissolve, 12) + joined(through_white, 16, (2, 3)))
    pictures[:, :18] = pictures[:, -18:] = 0
    pictures[:, 20:26, -22:-6] = 255
    assert boundaries(pictures) == pytest.approx([31, 62, 95], abs=3)


@pytest.mark.parametrize(("shot_at", "rate"), [(5, 5), (5, 30), (12, 60), (120, 120)])
def test_any_frame_rate_with_or_without_repeated_frames(boundaries, shot_at, rate):
    pictures = [picture for seed in (0, 1) for picture in pan(seed, shot_at, (60 / shot_at, 0))]
    assert boundaries(np.repeat(pictures, rate // shot_at, axis=0), rate=rate) == [rate]


def test_a_variable_frame_rate(boundaries):
    pictures = joined(dissolve, 12) + take(2, 20)
    times = np.cumsum(np.random.default_rng(0).integers(10, 90, len(pictures)))
    assert boundaries(pictures, times=times.tolist()) == [pytest.approx(31, abs=4), 62]


@pytest.mark.parametrize("count", [1, 2])
def test_the_shortest_videos(boundaries, count):
    assert boundaries(take(0, count)) == []
    assert CutDetector(Fraction(1, 25)).finish() == []


def test_a_higher_sensitivity_finds_fainter_cuts(tmp_path):
    pictures, scene = [], scenery(0)
    for seed, share in enumerate(np.linspace(0.1, 1, 10), 1):
        pictures += [scene] * 15
        scene = wipe(scene, scenery(seed), share)
    video = glimpses(write_video(tmp_path / "a.mp4", pictures))
    low, usual, high = (set(detect(*video, sensitivity)) for sensitivity in (0, 0.5, 1))
    assert set() < low < usual < high


@pytest.fixture(scope="module")
def programme(tmp_path_factory):
    pictures = list(action("rise", 20))
    for number, effect in enumerate([dissolve, through_black, wipe, dissolve, through_white]):
        pictures += joined(effect, 10 + 5 * number, (2 * number, 2 * number + 1))
    return glimpses(write_video(tmp_path_factory.mktemp("programme") / "a.mp4", pictures))


def test_segments_with_context_agree_with_the_whole(programme):
    time_base, frames = programme
    whole, reach, length = detect(time_base, frames), REACH_SECONDS / time_base, round(1.7 / time_base)
    assert len(whole) == 10
    for start in range(0, frames[-1][0], length):
        found = detect(time_base, [frame for frame in frames if start - reach <= frame[0] < start + length + reach])
        inside = range(start, start + length)
        assert [cut for cut in found if cut in inside] == [cut for cut in whole if cut in inside]


def test_boundaries_are_reported_in_time_and_old_frames_are_let_go(programme):
    time_base, frames = programme
    detector = CutDetector(time_base)
    for start, picture in frames:
        assert all((start - cut) * time_base <= REACH_SECONDS for cut in detector.push(start, picture))
        assert len(detector._reel.glimpses) <= 2 * REACH_SECONDS * 25 + 1
    assert all((frames[-1][0] - cut) * time_base <= REACH_SECONDS for cut in detector.finish())
