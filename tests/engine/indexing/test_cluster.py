import os
import shutil
import signal
from threading import current_thread

import numpy as np
import pytest
from distributed import Client, LocalCluster

from shotseek.engine.api import Library
from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing import cluster as clustering
from shotseek.engine.indexing import embedding, roll_call, transcribing, workers
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.indexing.tasks import Task
from shotseek.engine.indexing.workers import Workers
from shotseek.engine.library.embedding_rows import EmbeddingRows
from shotseek.engine.library.networks import IMAGE, VIDEO
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.progress import Progress
from shotseek.engine.streams.registry import STREAMS

pytestmark = pytest.mark.long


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


def test_a_scheduler_with_no_workers_is_refused(shotseek, empty_library, clips):
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        status, _, messages = shotseek("index", empty_library.folder, clips, "--scheduler", cluster.scheduler_address)
    assert status == 2 and "has no workers" in messages


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        yield local


def test_a_cluster_that_loses_a_worker_makes_the_same_library(cluster, library, empty_library, clips):
    with Client(cluster) as client:
        doomed = [next(iter(client.run(os.getpid).values()))]

        def kill_one(stage, share):
            if stage.startswith("Indexing") and share > 0.2 and doomed:
                os.kill(doomed.pop(), signal.SIGKILL)

        report = index_footage(empty_library, [clips], scheduler=cluster.scheduler_address, progress=Progress(kill_one))
    assert (doomed, report.skipped) == ([], {})
    assert contents(empty_library) == contents(library)


def test_a_missing_stream_is_made_on_the_cluster(cluster, library, monkeypatch):
    before, video = contents(library), min(library.catalogue().videos)
    with LibraryWriter(library) as writer:
        writer.forget([(video, store_of(STREAMS["motion"]))])
    monkeypatch.delattr(workers, "Processes")
    with Library(library.folder) as opened:
        assert len(opened.catch_up(scheduler=cluster.scheduler_address).backfilled) == 1
    assert contents(library) == before


def test_a_cluster_embeds_and_transcribes_as_this_machine_does(plain, models, tmp_path, monkeypatch):
    def made(folder, **options):
        with Library(folder) as library:
            assert not library.index(neural=True, **options).problems()
            catalogue = library._stored.catalogue()
            rows = [EmbeddingRows.in_use(catalogue, kind) for kind in (IMAGE, VIDEO)]
            return [each.values[each.places].tolist() for each in rows], list(library.transcript("take.mp4"))

    monkeypatch.setattr(embedding, "_BATCH", 2)
    monkeypatch.setattr(transcribing, "CHUNK_SECONDS", 10)
    monkeypatch.setattr(transcribing, "_CHUNKS_A_TASK", 2)
    here, threads = made(shutil.copytree(plain, tmp_path / "copy")), set()
    models.before = lambda name: name.startswith(("embed", "windows", "speech")) and threads.add(current_thread().name)
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:  # threads, which see the stand-ins
        assert made(plain, scheduler=cluster.scheduler_address) == here
    assert len(here[1]) == 3 and threads == {"shotseek-networks_0"}


def test_a_frozen_workers_work_goes_to_another_and_with_none_left_it_stops(cluster, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(roll_call, "SILENT_SECONDS", 1.5)
    monkeypatch.setattr(roll_call, "_CALL_SECONDS", 0.1)
    tasks, stages = [Task(tmp_path, 1, lambda *_, report: os.getpid(), {}, f"task{number}") for number in range(6)], []
    progress = Progress(lambda stage, _: stages.append(stage))
    with Client(cluster) as client:
        client.wait_for_workers(2)
        client.run(lambda: __import__("shotseek.engine.indexing.cluster") and None)
        frozen, other = client.run(os.getpid).values()
        with Workers(tmp_path, scheduler=cluster.scheduler_address) as pool:
            os.kill(frozen, signal.SIGSTOP)
            try:
                assert [found for _, found in pool.run(tasks, "Doing", progress)] == [[other]] * 6
                assert "has stopped answering" in caplog.text
                os.kill(other, signal.SIGSTOP)
                monkeypatch.setattr(clustering, "_PATIENCE_SECONDS", 0.3)
                with pytest.raises(ShotseekError, match=r"No Dask worker at .* answers"):
                    list(pool.run(tasks, "Doing", progress))
            finally:
                for worker in (frozen, other):
                    os.kill(worker, signal.SIGCONT)
    assert stages[-1].startswith("Waiting for a Dask worker") and "Waiting for a Dask worker" in caplog.text
