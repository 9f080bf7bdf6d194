"""Running the networks on a Dask cluster. Each worker fetches the models for itself, and keeps them loaded."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.tasks import Task
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.records import Video
from shotseek.engine.neural.host import WorkerHost
from shotseek.engine.progress import Progress


@dataclass(frozen=True)
class Job:
    video: Video
    weight: float  # its part in the progress bar
    arguments: tuple


class NetworkCluster:
    """It connects once there is work."""

    def __init__(self, scheduler: str) -> None:
        self._scheduler, self._opened = scheduler, ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def run(
        self, work: Callable[..., Any], jobs: list[Job], verb: str, report: IndexReport, progress: Progress
    ) -> Iterator[tuple[Video, Any]]:
        """What `work(host, video, progress, *arguments)` gives for each job. A video that cannot be read must wait."""
        if not jobs:
            return
        tasks = [
            Task(job.video.path, job.weight, _on_worker, {"work": work, "job": job}, str(number))
            for number, job in enumerate(jobs)
        ]
        for task, outcome in self._workers.run(tasks, verb, progress):
            if isinstance(outcome, UnreadableVideoError):
                report.awaited.add(task.path)
            elif isinstance(outcome[0], ShotseekError):
                raise ShotseekError(f"A worker at {self._scheduler} says: {outcome[0]}")
            else:
                yield task.options["job"].video, outcome[0]

    @cached_property
    def _workers(self) -> Workers:
        scratch = Path(self._opened.enter_context(TemporaryDirectory(prefix="shotseek-")))
        return self._opened.enter_context(Workers(scratch, scheduler=self._scheduler))


class _SignsOfLife(Progress):
    """Each check tells the worker's watchdog that the work goes on."""

    def __init__(self, report: Callable[[float], None]) -> None:
        super().__init__()
        self._report = report

    def check(self) -> None:
        self._report(0)


def _on_worker(_: Path, __: Path, *, report: Callable[[float], None], work: Callable[..., Any], job: Job) -> Any:
    progress = _SignsOfLife(report)
    try:
        return work(WorkerHost(), job.video, progress, *job.arguments)
    except ShotseekError as error:  # or a model's fault would be blamed on the file
        return error
