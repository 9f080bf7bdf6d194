from itertools import pairwise

import numpy as np
import pytest
from footage import number_of, numbered, pan, scenery, write_video

from shotseek.engine.media.pieces import pieces
from shotseek.engine.media.reader import VideoReader


def read(path, cuts=None):
    with VideoReader(path) as reader:
        found = list(pieces(reader, cuts=cuts))
        return found, [round(piece.end * reader.time_base * 25) for piece in found if piece.ends_shot]


def test_cuts_fall_on_their_frames_and_no_piece_sees_another_shot(clips):
    found, ends = read(clips / "a-reel.mp4")
    assert ends == [30, 55, 90]
    for piece, (first, end) in zip(found, pairwise([0, *ends]), strict=True):
        seen = [number_of(sample.picture) for sample in [*piece.samples, piece.following] if sample]
        assert first <= min(seen) <= max(seen) < end


def test_whole_files_are_not_cut(clips):
    assert read(clips / "a-reel.mp4", cuts=())[1] == [90]


def test_a_flash_and_a_fast_pan_are_not_cuts(tmp_path):
    frames = list(pan(0, 30, (10, 0)))
    assert read(write_video(tmp_path / "pan.mp4", frames))[1] == [30]
    frames = [scenery(0)] * 15 + [np.full_like(frames[0], 250)] * 2 + [scenery(0)] * 13
    assert read(write_video(tmp_path / "flash.mp4", frames))[1] == [30]


@pytest.mark.parametrize("rate", [4, 25])
def test_a_long_take_comes_in_bounded_pieces_sampled_every_tenth_of_a_second(tmp_path, rate):
    found, _ = read(write_video(tmp_path / "a.mp4", numbered(32 * rate), rate=rate))
    assert [(len(piece.samples), piece.ends_shot) for piece in found] == [(100, False), (100, False), (120, True)]
    seen = [number_of(sample.picture) for piece in found for sample in piece.samples]
    assert seen == [step * rate // 10 for step in range(320)]


@pytest.mark.parametrize("after", [0, 10])
def test_a_cut_just_before_a_long_held_frame_is_kept(tmp_path, after):
    pictures = [scenery(0)] * 10 + [scenery(1)] * 11 + [scenery(2)] * after
    times = [*range(0, 2000, 100), *range(39_000, 41_000, 100)]
    found, ends = read(write_video(tmp_path / "a.mp4", pictures, rate=10, times=times))
    assert ends[:-1] == ([25, 978] if after else [25])
    assert [len(piece.samples) for piece in found[:5]] == [10, 100, 100, 100, 81]
