"""Handing tasks to workers, and gathering what comes back."""

import shutil
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from shotseek.engine.errors import ShotseekError, UnreadableVideoError
from shotseek.engine.indexing.cluster import Cluster
from shotseek.engine.indexing.processes import Processes
from shotseek.engine.indexing.tasks import PROGRESS, Split, Task, seal
from shotseek.engine.library.writer import FINISHED
from shotseek.engine.parallel import core_count
from shotseek.engine.progress import Progress

_POLL_SECONDS = 0.1
_IN_ORDER_SECONDS = 3.0  # how long finished files wait for an earlier one, so that ids mostly follow paths
_AHEAD = 8  # files in hand for each worker


@dataclass(eq=False)
class _InHand:
    """A task, as its one part or the parts that it was split into."""

    task: Task
    spools: list[Path] = field(default_factory=list)
    futures: list[Future] = field(default_factory=list)

    @property
    def done(self) -> bool:
        return all(future.done() for future in self.futures)

    def weight_done(self) -> float:
        shares = (
            1 if future.done() else _share(spool) for spool, future in zip(self.spools, self.futures, strict=True)
        )
        return self.task.weight * sum(shares) / len(self.spools)


def _share(spool: Path) -> float:
    with suppress(OSError, ValueError):
        return float((spool / PROGRESS).read_text())
    return 0.0


class Workers:
    """Leaving the `with` block stops whatever is still running."""

    def __init__(self, scratch: Path, *, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and count < 1:
            raise ShotseekError("There must be at least one worker.")
        self._scratch = scratch
        self._runner = Cluster(scheduler) if scheduler else Processes(count or core_count())
        self._threads = ThreadPoolExecutor(self._runner.slots)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._runner.stop()
        self._threads.shutdown(cancel_futures=True)

    def run(
        self, tasks: list[Task], verb: str, progress: Progress
    ) -> Iterator[tuple[Task, list | UnreadableVideoError]]:
        """Each task with its parts' results, or why it failed. Its spools last until the next is asked for."""
        total, finished, finished_weight = sum(task.weight for task in tasks) or 1, 0, 0.0
        unstarted, in_hand = deque(tasks), list[_InHand]()
        first_since = time.monotonic()
        while finished < len(tasks):
            while unstarted and len(in_hand) < _AHEAD * self._runner.slots:
                in_hand.append(_InHand(unstarted.popleft()))
                self._start(in_hand[-1], [{}])
            for each in in_hand:
                if each.done and isinstance(split := each.futures[0].result(), Split):
                    self._start(each, split.parts)
            share = (finished_weight + sum(each.weight_done() for each in in_hand)) / total
            eligible = in_hand if time.monotonic() - first_since > _IN_ORDER_SECONDS else in_hand[:1]
            ready = next((each for each in eligible if each.done), None)
            awaited = self._runner.awaited() if not ready and isinstance(self._runner, Cluster) else ""
            progress.report(awaited or f"{verb} {in_hand[0].task.path.name}, {finished + 1:,} of {len(tasks):,}", share)
            if ready is None:
                running = [future for each in in_hand for future in each.futures if not future.done()]
                wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                continue
            results = [future.result() for future in ready.futures]
            if isinstance(results[0], Split):
                continue
            if ready is in_hand[0]:
                first_since = time.monotonic()
            in_hand.remove(ready)
            finished, finished_weight = finished + 1, finished_weight + ready.task.weight
            yield ready.task, next((each for each in results if isinstance(each, UnreadableVideoError)), results)
            shutil.rmtree(self._scratch / ready.task.key, ignore_errors=True)

    def _start(self, holder: _InHand, parts: list[dict[str, Any]]) -> None:
        task = holder.task
        holder.spools = [
            self._scratch / task.key / (str(number) if part else "all") for number, part in enumerate(parts)
        ]
        holder.futures = [
            self._threads.submit(self._run, replace(task, options=task.options | part), spool, keep=bool(part))
            for part, spool in zip(parts, holder.spools, strict=True)
        ]

    def _run(self, task: Task, spool: Path, *, keep: bool) -> Any:
        if (spool / FINISHED).exists():
            return spool
        result = self._runner.run(task, spool)
        if result is None and keep:
            seal(spool)
        return spool if result is None else result
