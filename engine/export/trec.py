"""Results as a TREC run: topic, Q0, document, rank, score, tag."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.export.hits import Hit, Job, one_line
from shotseek.engine.progress import Progress


def write(job: Job, path: Path, progress: Progress) -> None:
    topics: defaultdict[str, list[Hit]] = defaultdict(list)
    for hit in job.hits:
        topics["_".join(one_line(" ".join(hit.topic.split())).split()) or "1"].append(hit)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for topic, hits in topics.items():
            if len(names := sorted({hit.topic for hit in hits})) > 1:
                raise ShotseekError(f'A TREC run would call both "{names[0]}" and "{names[1]}" {topic}. Rename one.')
            above = np.finfo(np.float32).max
            for place, hit in enumerate(sorted(hits, key=lambda hit: hit.rank or 0), 1):
                progress.check()
                # trec_eval ignores ranks. It sorts by score, in single precision, and breaks ties by name.
                score = np.float32(len(hits) + 1 - place if hit.score is None else hit.score)
                above = min(score, above - max(abs(np.spacing(above / 2)) * 2, np.float32(1e-9)))
                file.write(f"{topic} Q0 {_document(hit)} {place} {above!s} shotseek\n")


def _document(hit: Hit) -> str:
    start, end = hit.seconds
    return str(hit.shot_id) if hit.whole else f"{hit.shot_id}@{start:.3f}-{end:.3f}"
