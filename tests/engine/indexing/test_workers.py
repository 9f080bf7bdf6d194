import ctypes
import os
import time

import pytest

from shotseek.engine.indexing import workers
from shotseek.engine.indexing.tasks import Task
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.progress import Progress

pytestmark = pytest.mark.long


def test_a_crash_a_hang_a_fault_or_a_slow_file_holds_up_nothing_else(tmp_path, monkeypatch, own_workers):
    def work(path, spool, report):
        if path.name == "crash":
            os._exit(1)
        if path.name == "hang":
            ctypes.PyDLL(None).sleep(600)  # without letting go of the GIL
        if path.name == "fault":
            raise MemoryError("too large")
        while path.name == "slow" and not path.exists():
            report(0)
            time.sleep(0.01)
        return "done"

    monkeypatch.setattr(workers, "_IN_ORDER_SECONDS", 0)
    monkeypatch.setattr("shotseek.engine.indexing.tasks.HANG_SECONDS", 3)
    outcomes = {}
    with Workers(tmp_path / "scratch", count=2) as pool:
        tasks = [Task(tmp_path / name, 1, work, {}, name) for name in ("slow", "crash", "hang", "fault", "quick")]
        for task, outcome in pool.run(tasks, "Working", Progress()):
            outcomes[task.path.name] = str(outcome)
            if task.path.name == "quick":
                (tmp_path / "slow").touch()
    assert list(outcomes.items()) == [
        ("crash", "the decoder crashed on it"),
        ("hang", "the decoder hung on it"),
        ("fault", "it could not be analysed (MemoryError: too large)"),
        ("quick", "['done']"),
        ("slow", "['done']"),
    ]
