import os
import signal

import numpy as np
from distributed import Client, LocalCluster

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.progress import Progress
from shotseek.engine.streams.registry import STREAMS


def contents(library):
    catalogue = library.catalogue()
    pieces, shots = Pieces.of(catalogue), [catalogue.shot(row) for row in range(len(catalogue.shots))]
    rows = StepRows.of(catalogue, STREAMS["motion"])
    steps = rows.in_shots
    return (
        [(shot.video, shot.start, shot.end, shot.has_face, library.keyframes(shot.span, 5)) for shot in shots],
        pieces.vectors[pieces.rows].tobytes(),
        rows.values[np.concatenate([steps.firsts, steps.firsts + steps.lengths - 1])].tobytes(),
    )


def test_a_cluster_that_loses_a_worker_makes_the_same_library(library, empty_library, clips):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        doomed = [next(iter(client.run(os.getpid).values()))]

        def kill_one(stage, share):
            if stage.startswith("Indexing") and share > 0.2 and doomed:
                os.kill(doomed.pop(), signal.SIGKILL)

        report = index_footage(empty_library, [clips], scheduler=cluster.scheduler_address, progress=Progress(kill_one))
    assert (doomed, report.skipped) == ([], {})
    assert contents(empty_library) == contents(library)


def test_a_scheduler_with_no_workers_is_refused(shotseek, empty_library, clips):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        status, _, messages = shotseek("index", empty_library.folder, clips, "--scheduler", cluster.scheduler_address)
    assert status == 2 and "has no workers" in messages
