"""Getting whole analysed videos out of the workers."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.indexing.analysis import analyse
from shotseek.engine.indexing.planning import AnalysisJob
from shotseek.engine.indexing.segments import Analysis, join
from shotseek.engine.indexing.tasks import Task
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.records import SourceFile
from shotseek.engine.library.vocabularies import VocabularyRecord
from shotseek.engine.progress import Progress


def task_key(source: SourceFile, *details: object) -> str:
    return hashlib.blake2b(os.fsencode(repr((source, details))), digest_size=12).hexdigest()


def decode(
    pool: Workers,
    catalogue: Catalogue,
    record: VocabularyRecord,
    jobs: list[AnalysisJob],
    progress: Progress,
    verb: str,
) -> Iterator[tuple[AnalysisJob, Analysis | UnreadableVideoError]]:
    if not jobs:
        return
    vocabulary = catalogue.mapped(record.store("vocabulary")).tobytes()
    tasks = {}
    for job in jobs:
        options = {"cutting": job.cutting, "record": record, "outputs": job.outputs}
        options |= {"sequence_rate": job.source.sequence_rate, "end": job.end}
        key = task_key(job.source, job.cutting, job.outputs.stores(record))
        tasks[Task(job.source.path, job.source.size, analyse, options | {"vocabulary": vocabulary}, key)] = job
    while tasks:
        again = {}
        for task, outcome in pool.run(list(tasks), verb, progress):
            job = tasks[task]
            if not job.source.is_untouched():
                yield job, UnreadableVideoError("it changed or went away while it was being read")
            elif isinstance(outcome, UnreadableVideoError):
                yield job, outcome
            elif analysed := join(outcome):
                yield job, analysed
            else:
                again[replace(task, options=task.options | {"seconds": (0, None)})] = job
        tasks = again
