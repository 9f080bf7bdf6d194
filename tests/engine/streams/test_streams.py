import cv2
import numpy as np
import pytest
from footage import movement_of, pan, portrait, scenery, write_video
from numpy.testing import assert_allclose

from shotseek.engine.media.pieces import pieces
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.streams import camera, colour, motion, place, pose
from shotseek.engine.streams.faces import has_frontal_face
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.material import SOUND_RATE, Material
from shotseek.engine.streams.registry import decoded_streams
from shotseek.engine.streams.stream import Rate


def flat(red, green, blue):
    return np.full((120, 160, 3), (blue, green, red), np.uint8)


@pytest.mark.parametrize("stream", [each for each in decoded_streams() if not each.learned], ids=lambda each: each.name)
@pytest.mark.parametrize(
    "pictures",
    [
        [flat(0, 0, 0)] * 3,
        [scenery(0)],
        [scenery(0), scenery(1)],
        [scenery(0, (32, 900))] * 2,
        [scenery(0, (2000, 32))] * 2,
    ],
    ids=["black", "one frame", "a jump", "tall", "wide"],
)
def test_every_stream_gives_finite_repeatable_rows_at_its_rate(stream, pictures):
    material = Material(movement_of(*pictures).piece, sound=np.zeros(len(pictures) * SOUND_RATE // 10, np.float32))
    found = stream.compute(material)
    values = found[stream.name] if stream.companions else found
    assert values.shape == (
        {Rate.STEP: len(pictures), Rate.LONG_STEP: (len(pictures) + 1) // 2}.get(stream.rate, 1),
        *stream.shape,
    )
    assert np.isfinite(values).all()
    assert stream.encode(material) == stream.encode(Material(material.piece, sound=material.sound))


@pytest.mark.parametrize(("rate", "speed"), [(5, 2), (10, 5), (25, 5), (50, 5)])
@pytest.mark.parametrize(("way", "direction"), [((1, 0), 0), ((0, 1), 2), ((-1, -1), 5)])
def test_motion_is_the_true_speed_at_any_frame_rate(tmp_path, rate, speed, way, direction):
    path = write_video(tmp_path / "a.mp4", pan(0, rate, np.array(way) * 10 * speed / rate), rate=rate)
    with VideoReader(path) as reader:
        values = np.median(motion.compute(Movement(next(pieces(reader, cuts=())))), axis=0)
    assert_allclose(np.median(values[:50].reshape(25, 2), axis=0), np.array(way) * speed, atol=0.3)
    assert values[50 + direction] > 0.9


def test_the_baseline_sees_the_histogram_of_the_mean_flow():
    flows = np.array([np.tile([3.0, 1], 25), np.tile([-3.0, 1], 25)])
    summary = motion.summarise(motion.with_histogram(flows), np.array([0, 2]))[0]
    assert_allclose(summary, [*np.tile([0, 1], 25), 0, 0, 1, 0, 0, 0, 0, 0], atol=0.01)


def test_munsell_values_of_white_black_and_red():
    white, black, red = colour.compute(movement_of(flat(255, 255, 255), flat(0, 0, 0), flat(255, 0, 0)))[:, :3]
    assert_allclose([white[1:], black[1:]], [[10, 0], [-1.6, 0]], atol=0.1)
    assert_allclose(red, [-0.7395, 6.157, 27.25], rtol=1e-3)  # worked through from the formula


def test_hue_is_averaged_as_an_angle():
    sides = flat(0, 200, 170), flat(0, 200, 110)
    hues = colour.compute(movement_of(*sides))[:, 0]
    assert hues[0] > 2.5 and hues[1] < -2.5
    striped = sides[0].copy()
    striped[:12] = sides[1][:12]
    assert abs(colour.compute(movement_of(striped))[0, 0]) > 2.9


def test_the_colour_hmm_sees_three_frames_stretched():
    assert colour.observed_steps(np.arange(12), np.full(12, 12)).tolist() == [2] * 4 + [6] * 4 + [10] * 4


def test_a_face_is_found_and_scenery_has_none():
    assert has_frontal_face(portrait())
    assert not has_frontal_face(scenery(0, (320, 240)))


@pytest.mark.parametrize(("zoom", "turn", "shift"), [(1, 0, (3, -2)), (1.03, 0, (0, 0)), (0.98, 1, (1, 0))])
def test_the_camera_is_measured_past_a_moving_subject_and_taken_out(zoom, turn, shift):
    matrix = cv2.getRotationMatrix2D((79.5, 59.5), -turn, zoom)
    matrix[:, 2] += shift
    before, after = scenery(0), cv2.warpAffine(scenery(0), matrix, (160, 120), borderMode=cv2.BORDER_REFLECT)
    before[20:60, 20:60] = after[24:64, 20:60] = scenery(1, (40, 40), contrast=2)
    movement = movement_of(before, after)
    assert_allclose(camera.compute(movement)[0], [*shift, 100 * (zoom - 1), 100 * np.radians(turn)], atol=0.35)
    assert np.median(np.abs(movement.own_flow[0, 35:, 40:])) < 0.15
    assert np.median(movement.own_flow[0, 15:25, 15:25, 1]) > 2.5


def test_place_and_pose_say_where_in_the_frame_a_thing_is():
    backdrop, square = scenery(0, contrast=0.3), scenery(1, (30, 30), contrast=3)
    pictures = [backdrop.copy() for _ in range(3)]
    for step, picture in enumerate(pictures):
        picture[80 + 2 * step : 110 + 2 * step, 6:36] = square
    moving, edges = (each.compute(movement_of(*pictures))[0].reshape(*each.REGIONS, -1) for each in (place, pose))
    assert np.unravel_index(moving.argmax(), moving.shape) in [(3, 0, 1), (3, 1, 1)]  # bottom left, downward
    assert np.unravel_index(edges.sum(axis=2).argmax(), pose.REGIONS) == (2, 0)
