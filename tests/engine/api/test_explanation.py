import pytest
from footage import number_of

from shotseek.engine.api import Explanation, Library, Settings, ShotseekError


def test_a_picture_is_the_frame_asked_for(opened):
    shot = opened.shot("a-reel.mp4@1.5")
    pictures = [opened.picture(shot, at) for at in (shot.start, 1.8, None, shot.end)]
    assert [number_of(each[..., ::-1]) for each in pictures] == [30, 45, 42, 54]
    assert pictures[0].shape == (shot.height, shot.width, 3)
    with pytest.raises(ShotseekError, match="outside the shot"):
        opened.picture(shot, 0.5)


def test_examples_are_explained(opened):
    names = ["rise0.mp4", "rise1.mp4", "rise2.mp4", "rise3.mp4", "back0.mp4"]
    ranking = opened.search(names)
    explanation = Explanation(ranking)
    assert explanation.odd_example() == opened.shot("back0.mp4")
    heat = explanation.heat("rise4.mp4")
    assert heat.max() > 0.5 and heat.mean() < 0.25
    frames = explanation.state_frames(1)
    assert frames
    for row in frames:
        alignment = ranking.align(row["video"])
        step = alignment.edges.searchsorted(row["seconds"], "right") - 1
        assert alignment.states[step] == row["state"]
    with pytest.raises(ShotseekError, match="no description"):
        explanation.likeness("rise0.mp4")
    with pytest.raises(ShotseekError, match="no HMM"):
        Explanation(opened.search(names, settings=Settings(method="linear"))).odd_example()


def test_a_description_is_explained(embedded, models):
    with Library(embedded) as library:
        assert set(library.neural_models()) == {"image", "speech", "video"}
        explanation = Explanation(library.search(text="red"))
        red, green = (explanation.likeness(name) for name in ("red-back0.mp4", "green-back0.mp4"))
        assert min(row["likeness"] for row in red) > max(row["likeness"] for row in green)
        assert (red[0]["start"], red[-1]["end"]) == (0, pytest.approx(library.shot("red-back0.mp4").end))
