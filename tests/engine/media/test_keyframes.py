import pytest
from footage import scenery

from shotseek.engine.media.keyframes import choose_described, choose_keyframes
from shotseek.engine.media.pieces import Piece, Sample


@pytest.mark.parametrize(
    ("steps", "lit", "described"),
    [
        (20, range(20), [10]),
        (20, range(8), [6]),
        (20, range(16, 20), [18]),
        (20, (), [10]),
        (1, (), [0]),
        (50, range(50), [15, 35]),
        (50, range(20), [15]),
    ],
)
def test_a_blank_keyframe_gives_way_to_the_nearest_picture(steps, lit, described):
    picture = scenery(0)
    samples = [Sample(step, step / 10, picture * (step in lit), picture[..., 0]) for step in range(steps)]
    piece = Piece(0, steps, 0, True, samples, None)
    assert [sample.time for sample in choose_described(piece, choose_keyframes(piece))] == described
