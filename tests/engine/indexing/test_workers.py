import os
import time

from shotseek.engine.indexing import workers
from shotseek.engine.indexing.workers import Task, Workers
from shotseek.engine.progress import Progress


def test_a_crash_a_fault_or_a_slow_file_holds_up_nothing_else(tmp_path, monkeypatch):
    def work(path, spool, report):
        if path.name == "crash":
            os._exit(1)
        if path.name == "fault":
            raise MemoryError("too large")
        while path.name == "slow" and not path.exists():
            time.sleep(0.01)
        return "done"

    monkeypatch.setattr(workers, "_IN_ORDER_SECONDS", 0)
    outcomes = {}
    with Workers(2, tmp_path / "scratch") as pool:
        tasks = [Task(tmp_path / name, 1, work, {}) for name in ("slow", "crash", "fault", "quick")]
        for task, outcome in pool.run(tasks, "Working", Progress()):
            outcomes[task.path.name] = str(outcome)
            if task.path.name == "quick":
                (tmp_path / "slow").touch()
    assert list(outcomes.items()) == [
        ("crash", "the decoder crashed on it"),
        ("fault", "it could not be analysed (MemoryError: too large)"),
        ("quick", "done"),
        ("slow", "done"),
    ]
