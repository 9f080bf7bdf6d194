"""What the subcommands print. Results go to standard output, and all else to standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from shotseek.engine.api.starting import deferred_imports

with deferred_imports():
    import json

    from rich import progress as bars
    from rich.console import Console
    from rich.table import Column

    from shotseek.engine.api import IndexReport, Outcome, Progress, Shot
    from shotseek.engine.api.wording import clock

DONE, SOME_SKIPPED, REFUSED = 0, 1, 2
SHOT_HEADINGS = ("id", "start", "end", "video")

# A file's name must not be able to move the cursor or recolour the terminal.
_VISIBLE = {code: f"\\x{code:02x}" for code in [*range(10), *range(11, 32), *range(127, 160)]}


def say(message: str) -> None:
    print(message.translate(_VISIBLE), file=sys.stderr)


def say_outcome(outcome: Outcome) -> int:
    """Returns the exit status."""
    say(str(outcome))
    return DONE


def say_report(report: IndexReport) -> int:
    """Returns the exit status."""
    for line in [*report.problems(), report.summary()]:
        say(line)
    return SOME_SKIPPED if report.skipped else DONE


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown only on a terminal."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    stage = bars.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1))
    columns = (stage, bars.BarColumn(30), bars.TaskProgressColumn(), bars.TimeElapsedColumn())
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, expand=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1.001)  # never quite finished, so that the clock runs on
        yield Progress(lambda text, share: bar.update(task, description=text.translate(_VISIBLE), completed=share or 0))


def shot_record(shot: Shot) -> dict[str, Any]:
    return {"id": shot.id, "video": str(shot.video), "start": round(shot.start, 6), "end": round(shot.end, 6)}


def shot_cells(shot: Shot) -> tuple[str, ...]:
    return str(shot.id), clock(shot.start), clock(shot.end), str(shot.video)


def print_records(records: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(f"{json.dumps(record)}\n" for record in records)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """One row a line, with the last column never cut or wrapped, so that a path can be copied."""
    lines = [headings, *rows]
    widths = [max(len(line[column]) for line in lines) for column in range(len(headings) - 1)]
    for *cells, last in lines:
        print(*map(str.rjust, cells, widths), last.translate(_VISIBLE).replace("\n", "\\n"), sep="  ")
