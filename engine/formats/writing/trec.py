"""Results as a TREC run: topic, Q0, document, rank, score, tag."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.excerpts import Excerpt, Export, one_line
from shotseek.engine.progress import Progress


def write(export: Export, path: Path, progress: Progress) -> None:
    topics: defaultdict[str, list[Excerpt]] = defaultdict(list)
    for excerpt in export.excerpts:
        topics["_".join(one_line(" ".join(excerpt.topic.split())).split()) or "1"].append(excerpt)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for topic, excerpts in topics.items():
            if len(names := sorted({excerpt.topic for excerpt in excerpts})) > 1:
                raise ShotseekError(f'A TREC run would call both "{names[0]}" and "{names[1]}" {topic}. Rename one.')
            above = np.finfo(np.float32).max
            for place, excerpt in enumerate(sorted(excerpts, key=lambda excerpt: excerpt.rank or 0), 1):
                progress.check()
                # trec_eval ignores ranks. It sorts by score, in single precision, and breaks ties by name.
                score = np.float32(len(excerpts) + 1 - place if excerpt.score is None else excerpt.score)
                above = min(score, above - max(abs(np.spacing(above / 2)) * 2, np.float32(1e-9)))
                file.write(f"{topic} Q0 {_document(excerpt)} {place} {above!s} shotseek\n")


def _document(excerpt: Excerpt) -> str:
    start, end = excerpt.seconds
    return str(excerpt.shot_id) if excerpt.whole else f"{excerpt.shot_id}@{start:.3f}-{end:.3f}"
