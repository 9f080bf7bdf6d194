import re
from xml.etree import ElementTree

import matplotlib
import pytest
from made_studies import machine, person, segmentation, span, video

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.groups import Group
from shotseek.engine.progress import Progress
from shotseek.engine.study.ethogram import draw_ethogram

SVG = "{http://www.w3.org/2000/svg}"
FIRST_COLOUR = "fill: #332288"


def drawn(found):
    return ElementTree.fromstring(draw_ethogram(found, "svg", 100, Progress()).data)


@pytest.mark.parametrize("count", [2, 13], ids=["lanes", "rows"])
def test_names_stay_text_whatever_the_callers_own_settings(count):
    behaviours = [Behaviour(name) for name in ("$\\frac$ & <b>", "_Hidden", "毛づくろい", "Rear")]
    videos = [
        video(60, 1, "$1$\n/take.mp4"),
        *(video(60, number, f"{number}/take.mp4") for number in range(2, count + 1)),
    ]
    found = segmentation(videos, [Group("", tuple(each.label for each in behaviours))], [], (), behaviours)
    with matplotlib.rc_context({"text.usetex": True}):
        texts = {each.text for each in drawn(found).iter(f"{SVG}text")}
        assert matplotlib.rcParams["text.usetex"]
    assert {each.name for each in behaviours} | {"2/take.mp4"} <= texts
    assert any(text.startswith("$1$") for text in texts)


def test_bars_lie_at_their_times_and_the_machines_are_thinner():
    segments = [person("a", 0, 10), machine("a", 30, 50)]
    figure = drawn(segmentation([video(60)], [Group("", ("a", "b"))], segments, [span(50, 60)]))
    boxes = []
    for path in figure.iter(f"{SVG}path"):
        if FIRST_COLOUR in path.get("style", ""):
            numbers = list(map(float, re.findall(r"[-\d.]+", path.get("d"))))
            boxes.append((min(numbers[::2]), max(numbers[::2]), max(numbers[1::2]) - min(numbers[1::2])))
    (zero, ten, thick), (start, end, thin) = boxes
    assert [(each - zero) / (ten - zero) * 10 for each in (start, end)] == pytest.approx([30, 50])
    assert thin < thick / 2
    assert {"Person", "Machine", "Not observed"} <= {each.text for each in figure.iter(f"{SVG}text")}


def test_a_figure_too_large_to_read_is_refused():
    found = segmentation([video(60, number) for number in range(1, 1002)], [Group("", ("a",))], [])
    with pytest.raises(ShotseekError, match="fewer videos or labels"):
        drawn(found)
