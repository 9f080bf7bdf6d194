import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from numba import typeof

from shotseek.engine import precompiling
from shotseek.engine.api import CancelledError, Library, Progress, Settings
from shotseek.engine.compiled import Loop

ENGINE = Path(precompiling.__file__).parent
LOOP = """
from shotseek.engine.compiled import compiled

@compiled(inline="always")
def _twice(value):
    return 2 * value

@compiled("const int8[:,:], int64")
def corner(values, place):
    return _twice(values[place, place])
"""
INDEXING = """
from shotseek.engine.precompiling import Progress, compiling_meanwhile
with compiling_meanwhile(Progress(lambda stage, _: print(stage))):
    pass
"""
RANKING = """
import numpy as np
from shotseek.engine.loop import corner
print(corner(np.frombuffer(bytes([1, 2, 3, 4]), np.int8).reshape(2, 2), 1), len(corner.dispatcher.stats.cache_misses))
"""


def test_rankings_moments_and_segments_call_only_what_is_compiled_ahead(indexed, coded, monkeypatch):
    calls, call = set(), Loop.__call__

    def noting(loop, *arguments):
        calls.add((loop, tuple(map(typeof, arguments))))
        return call(loop, *arguments)

    monkeypatch.setattr(Loop, "__call__", noting)
    with Library(indexed) as library:
        for settings in (Settings(), Settings(candidates=5), Settings(method="modified")):
            library.search(["rise0.mp4", "rise1.mp4"], "sink0.mp4", settings=settings)
    coded.search("one.mp4@0-3", settings=Settings(moments=True))
    coded.segment()
    ahead = {(loop, signature) for loop in precompiling.loops() for signature in loop.signatures}
    assert len(calls) >= 8
    assert [(loop.__name__, types) for loop, types in calls - ahead] == []


def test_numba_is_used_through_compiled_alone():
    users = [
        path.name
        for path in ENGINE.rglob("*.py")
        if b"from numba" in (text := path.read_bytes()) or b"import numba" in text
    ]
    assert users == ["compiled.py"]


@pytest.mark.long
def test_a_package_that_cannot_be_written_to_is_compiled_once_and_again_when_it_changes(tmp_path):
    (engine := tmp_path / "shotseek" / "engine").mkdir(parents=True)
    for name in ("__init__", "compiled", "errors", "precompiling", "progress"):
        shutil.copy(ENGINE / f"{name}.py", engine)
    (engine.parent / "__init__.py").touch()
    (engine / "loop.py").write_text(LOOP)
    (engine / "__pycache__").touch()  # which stops even root
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}

    def run(program, cache=tmp_path / "cache"):
        command, chosen = [sys.executable, "-c", program], environment | {"XDG_CACHE_HOME": str(cache)}
        return subprocess.run(command, env=chosen, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    assert "Preparing" in run(INDEXING)
    assert run(INDEXING + RANKING) == "8 0\n"
    (engine / "loop.py").write_text(LOOP.replace("2 *", "10 *"))
    assert run("from shotseek.engine.precompiling import is_compiled; print(is_compiled())") == "False\n"
    if sys.platform == "linux":  # with nowhere at all to keep it
        assert run(INDEXING + RANKING, cache=engine / "loop.py") == "40 1\n"


def test_indexing_ends_by_waiting_for_the_compiling_which_can_be_cancelled(library, clips, monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as compiling:
        monkeypatch.setattr(precompiling, "_start", lambda: compiling)
        progress = Progress(lambda stage, _: "first search" in stage and progress.cancel())
        with Library(library.folder) as opened, pytest.raises(CancelledError):
            opened.index(clips, progress=progress)
        assert compiling.poll() is not None
