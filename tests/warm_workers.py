"""Real worker processes serve one test after another, since starting one takes longer than indexing a few clips."""

import multiprocessing
from collections import deque

import pytest

from shotseek.engine.child import start_worker
from shotseek.engine.indexing import processes, workers

_idle = deque()


class _Borrowed:
    """A worker that is stopped while it is busy, or after it has failed, really ends."""

    def __init__(self, environment):
        try:
            self._worker = _idle.pop()
        except IndexError:
            self._worker = start_worker(environment)

    def submit(self, *job):
        self._job = self._worker.submit(*job)
        return self._job

    def shutdown(self, kill_workers=False):
        worker, self._worker = self._worker, None
        if worker and self._job.done() and not self._job.exception():
            _idle.append(worker)
        elif worker:
            worker.shutdown(kill_workers=kill_workers)


@pytest.fixture(scope="session", autouse=True)
def warm_workers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(processes, "start_worker", _Borrowed)
        patch.setattr(workers, "core_count", lambda: 2)  # or a large machine would keep dozens
        patch.setattr(workers, "_IN_ORDER_SECONDS", 600)  # ids follow the paths, however slow the machine
        yield
    while _idle:
        _idle.pop().shutdown(kill_workers=True)


@pytest.fixture
def own_workers(monkeypatch):
    """The test's workers start and end as a user's do. Gives a function that lists those that are alive."""
    monkeypatch.setattr(processes, "start_worker", start_worker)
    others = set(multiprocessing.active_children())
    return lambda: set(multiprocessing.active_children()) - others
