"""docs/python.md against the package. Its example of concepts runs in tests/engine/concepts, which has the stills."""

import inspect
import re
from pathlib import Path

import pytest

from shotseek.engine import api

GUIDE = (Path(__file__).parents[3] / "docs" / "python.md").read_text()


def test_the_examples_run_one_after_the_other(clips, tmp_path, monkeypatch, capsys):
    (tmp_path / "footage").mkdir()
    for clip in clips.iterdir():
        name = clip.name.replace("rise", "dive").replace("sink", "jump").removeprefix("a-")
        (tmp_path / "footage" / name).symlink_to(clip)
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL):
        if "ConceptSettings" not in example:
            exec(example, names)
    printed = capsys.readouterr().out
    assert re.match(r"1 \S+ dive\d.mp4 0.0 ", printed)
    assert list(names["frame"]["rank"]) == list(range(1, 19))
    assert "\nrbf/motion " in printed and "Exported 5 shots to dives.otio." in printed
    assert printed.endswith("0.0 0.6\n0.6 1.2\nRemoved 1 video.\nChecked 15 videos. The library is sound.\n")


def test_every_public_name_is_there_and_is_documented():
    assert [name for name in api.__all__ if getattr(api, name).__name__ != name or f"`{name}" not in GUIDE] == []


@pytest.mark.parametrize("kind", [api.Library, api.Search])
def test_every_method_is_documented_with_its_arguments(kind):
    for name, method in inspect.getmembers(kind, inspect.isfunction):
        if not name.startswith("_"):
            arguments = set(inspect.signature(method).parameters) - {"self", "progress", "overwrite"}
            written = re.findall(rf"`(?:\w+\.)?{name}\((.*?)\)`", GUIDE)
            assert arguments in [set(re.findall(r"(?:^|, )\*?(\w+)", each)) for each in written], name
