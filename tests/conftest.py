import gc
import os
import shutil

import pytest
from footage import PATHS, action, numbered, write_video
from hypothesis import settings

from shotseek.engine.cli.app import run
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary

pytest_plugins = ["coded_takes", "concept_libraries", "made_once", "stand_in_models", "warm_workers", "wide_scenes"]

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each collection would go through all the modules and tests


def _write_clips(folder):
    for place, kind in enumerate(PATHS):
        for take in range(5):
            write_video(folder / f"{kind}{take}.mp4", action(kind, 10 * place + take + 10, frames=36 + 3 * take))
    write_video(
        folder / "a-reel.mp4", numbered(90, cuts=(30, 55)), tone=lambda t: 400 + 400 * (t >= 1.2) + 400 * (t >= 2.2)
    )


@pytest.fixture(scope="session")
def clips(made_once):
    """Five clips of each action, and a reel of three numbered shots: frames 0-29, 30-54 and 55-89."""
    return made_once("clips", _write_clips)


@pytest.fixture(scope="session")
def indexed(clips, made_once, tmp_path_factory):
    def index(folder):
        with StoredLibrary(folder, create=True) as library:
            index_footage(library, [clips])

    return shutil.copytree(made_once("indexed", index), tmp_path_factory.mktemp("indexed"), dirs_exist_ok=True)


@pytest.fixture
def library(indexed, tmp_path):
    """A copy of the indexed clips' library, which a test may change."""
    with StoredLibrary(shutil.copytree(indexed, tmp_path / "library")) as copy:
        yield copy


@pytest.fixture
def empty_library(tmp_path):
    with StoredLibrary(tmp_path / "empty", create=True) as made:
        yield made


@pytest.fixture
def shotseek(capsys):
    """Runs the command line, and gives its status, output and messages."""

    def call(*arguments):
        status = run(list(map(str, arguments)), open_window=lambda folder: print("window", folder) or 0)
        return status, *capsys.readouterr()

    return call
