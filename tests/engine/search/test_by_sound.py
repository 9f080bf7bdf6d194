import shutil

import numpy as np
import pytest
from footage import PATHS, SOUND_RATE, action, write_video
from wide_scenes import HEARD, noise_of

from shotseek.engine.api import Library, Settings
from shotseek.engine.library.sound_rows import waveform


def names(hits):
    return [hit.shot.video.stem for hit in hits]


@pytest.mark.parametrize("kind", ["clap", "whistle", "drum"])
def test_a_sound_is_found_under_any_picture_and_inside_a_take(noisy, kind):
    ranking = noisy.search([f"{kind}{take}.mp4" for take in range(3)], settings=Settings(moments=True))
    best = [hit.shot for hit in ranking if hit.shot.video.stem != "silent"][: 5 + HEARD.count(kind)]
    assert sorted(each.video.stem for each in best if each.video.stem != "concert") == [f"{kind}{n}" for n in range(5)]
    assert {HEARD[int((each.start + each.end) / 6)] for each in best if each.video.stem == "concert"} == {kind}


def test_segments_go_by_sound(noisy):
    for place, kind in enumerate(HEARD[:4]):
        noisy.coding.label(f"concert.mp4@{3 * place}-{3 * place + 3}", kind)
    found = noisy.segment("concert.mp4")
    assert [each.label for each in found] == HEARD
    np.testing.assert_allclose([each.start for each in found], 3 * np.arange(8), atol=0.5)


def test_a_movement_is_not_matched_by_its_rooms_hum(indexed, clips, tmp_path):
    time = np.arange(2 * SOUND_RATE) / SOUND_RATE
    for seed, (kind, take) in enumerate((kind, take) for kind in PATHS for take in range(5)):
        room = (take > 2) != (kind != "rise")  # the examples' room has the other movements in it
        hum = 0.03 * np.sin(2 * np.pi * (100, 360)[room] * time) + np.random.default_rng(seed).normal(
            0, (0.002, 0.01)[room], len(time)
        )
        write_video(tmp_path / "in" / f"{kind}{take}.mp4", action(kind, seed, 16), rate=8, sound=hum)
    with Library(shutil.copytree(indexed, tmp_path / "library")) as library:
        library.index(tmp_path / "in", whole_files=True, workers=1)
        library.remove(clips)
        ranking = library.search([f"rise{take}.mp4" for take in range(3)])
    assert {name[:-1] for name in names(ranking[:5])} == {"rise"} and ranking.choices.weights["sound"] < 0.1


def test_silent_footage_stores_no_sound_and_edits_keep_the_waveform(noisy):
    def peaks(name):
        return waveform(noisy._stored.catalogue(), noisy.shot(f"{name}.mp4@0").span.video_id)

    before = peaks("concert")
    assert len(before) == 120 and 0.2 < before[32] < 0.23  # the whistle's 0.3, shared between two channels
    for name, at in ("concert", 7.5), ("silent", 1):
        noisy.split_shot(f"{name}.mp4", at)
    np.testing.assert_allclose(peaks("concert")[40:], before[40:], atol=0.05)
    assert not len(peaks("silent")) and not noisy.check().mended


def test_a_dub_is_no_copy_but_a_silent_proxy_is(noisy, tmp_path):
    write_video(tmp_path / "more" / "dub.mp4", action("rise", 3, 16), rate=8, sound=noise_of("drum", 40, 2))
    write_video(tmp_path / "more" / "proxy.mp4", action("sink", 4, 16), rate=8)
    noisy.index(tmp_path / "more", workers=1)
    ranking = noisy.search(["clap0.mp4", "clap1.mp4"], settings=Settings(moments=False))
    groups = [{names(ranking)[rank - 1] for rank in (first, *rest)} for first, rest in ranking.copies().items()]
    assert groups == [{"clap4", "proxy"}]
