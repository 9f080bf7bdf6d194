import cv2
import numpy as np
import pytest
from footage import scenery

from shotseek.engine.streams.blocks import PARTS, describe_blocks
from shotseek.engine.streams.stream import FEATURE_TYPE

GREY = np.full((140, 196, 3), 128, np.uint8)
STRIPES = np.where(np.arange(196) // 3 % 2, 200, 60).astype(np.uint8)[None, :, None].repeat(140, 0).repeat(3, 2)
AWKWARD = {
    "black": GREY * 0,
    "white": GREY | 255,
    "grey": GREY,
    "saturated": np.where(STRIPES > 99, np.uint8([255, 0, 0]), np.uint8([0, 255, 0])),
    "one pixel": scenery(0)[:1, :1],
    "one row": scenery(0, (600, 20))[:1],
    "one column": scenery(0, (20, 600))[:, :1],
    "large": scenery(0, (1280, 720)),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_any_picture_gives_35_blocks_of_80_values_that_can_be_stored(name):
    blocks = describe_blocks(AWKWARD[name])
    assert blocks.shape == (35, 80)
    assert np.isfinite(blocks.astype(FEATURE_TYPE)).all()


def test_the_three_parts_make_up_all_the_values():
    assert [column for letter in "CET" for column in range(80)[PARTS[letter]]] == list(range(80))


@pytest.mark.parametrize("size", [(196, 140), (700, 300), (105, 200)])
@pytest.mark.parametrize(("row", "column"), [(0, 6), (3, 1)])
def test_a_patch_shows_in_its_own_block(size, row, column):
    picture = GREY.copy()
    inside = np.s_[28 * row : 28 * row + 28, 28 * column : 28 * column + 28]
    picture[inside] = STRIPES[inside] * (0.2, 0.2, 1)
    change = np.abs(describe_blocks(cv2.resize(picture, size, interpolation=cv2.INTER_AREA)) - describe_blocks(GREY))
    assert {letter: divmod(change[:, PARTS[letter]].sum(axis=1).argmax(), 7) for letter in "CT"} == dict.fromkeys(
        "CT", (row, column)
    )
    assert change[:, PARTS["E"]].reshape(5, 7, -1)[row, column].max() > 0.5
    assert change.reshape(5, 7, -1)[4 - row, 6 - column].max() < 0.01


def test_edges_tell_direction_and_colour_does_not():
    upright, level = (
        describe_blocks(each)[17] for each in (STRIPES, cv2.transpose(STRIPES)[:140].repeat(2, 1)[:, :196])
    )
    assert [each[PARTS["E"]][:8].argmax() for each in (upright, level)] == [0, 4]
    assert upright[:6] == pytest.approx(level[:6], abs=0.3)


def test_a_picture_is_described_alike_at_any_resolution():
    large = scenery(3, (784, 560))
    full, half, other = (describe_blocks(each) for each in (large, cv2.pyrDown(large), scenery(4, (784, 560))))
    assert np.abs(full - half).mean() < 0.25 * np.abs(full - other).mean()
