"""What each stage costs on a local Dask cluster, in hours of one core for an hour of FOOTAGE.

Backfilling adds the streams that a library of the first release lacks. Each stage includes loading its models once.
"""

import argparse
import tempfile
import time
from pathlib import Path

from distributed import LocalCluster

from shotseek.engine.api import Library
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.library.writer import LibraryWriter
from shotseek.engine.neural.models import NO_MODEL, SPEECH_MODEL
from shotseek.engine.parallel import core_count
from shotseek.engine.streams.registry import STREAMS

LATER_STREAMS = "place", "pose", "actors", "sound"


def forget_later_streams(stored):
    catalogue = stored.catalogue()
    names = [
        store_of(STREAMS[name], part, catalogue.vocabulary) for name in LATER_STREAMS for part in STREAMS[name].parts
    ]
    with LibraryWriter(stored) as writer:
        writer.forget([(video_id, name) for video_id in catalogue.videos for name in names])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    footage, cores = parser.parse_args().footage, core_count()
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(n_workers=cores, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Library(Path(scratch, "library"), create=True) as library,
    ):

        def stage(name, *paths, **options):
            began = time.perf_counter()
            if problems := library.index(*paths, scheduler=cluster.scheduler_address, **options).problems():
                raise SystemExit("\n".join(problems))
            took, seconds = time.perf_counter() - began, library._stored.catalogue().seconds.sum()
            print(
                f"{name}: {took:.1f} s on {cores} workers, or {cores * took / seconds:.2f} core-hours an hour.",
                flush=True,
            )

        stage("Indexing", footage)
        forget_later_streams(library._stored)
        stage("Backfilling")
        stage("Embedding", speech_model=NO_MODEL)
        stage("Transcribing", speech_model=SPEECH_MODEL)


if __name__ == "__main__":
    main()
