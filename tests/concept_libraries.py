import os
import shutil

import pytest
from concept_footage import LABELLED, REEL, UNLABELLED, shown, still_name, words, write_reel, write_still

from shotseek.engine.api import ConceptSettings, Library, coding_files
from shotseek.engine.formats.coding.placing import ImportOptions
from shotseek.engine.formats.reading.annotations import import_transcripts
from shotseek.engine.library.library import StoredLibrary


def import_labels(stored, path):
    return coding_files.import_labels(stored, path, ImportOptions()).summary


def _make_scenes(folder):
    numbers = [*LABELLED, *UNLABELLED]
    for number in numbers:
        path = folder / "footage" / ("north", "south")[number % 2] / still_name(number)
        os.utime(write_still(path, shown(number), number), (10**9, 10**9))  # all of one day, long before the reel
    write_reel(folder / "footage" / "north" / "reel.mp4", REEL, 100)
    labels = [f"{still_name(number)},{name}" for number in LABELLED for name in sorted(shown(number)) or [""]]
    speech = [f"{still_name(number)},{words(shown(number), number)}" for number in numbers]
    (folder / "labels.csv").write_text("\n".join(["shot,concept", *labels]))
    (folder / "speech.csv").write_text("\n".join(["shot,text", *speech]))
    with Library(folder / "bare", create=True) as library:
        library.index(folder / "footage", workers=1)
    with StoredLibrary(shutil.copytree(folder / "bare", folder / "labelled")) as stored:
        import_labels(stored, folder / "labels.csv")
        import_transcripts(stored, folder / "speech.csv")


@pytest.fixture(scope="session")
def made_scenes(made_once):
    """Stills in two folders and a reel, under `footage`, with tables of labels and words, and a library of them."""
    return made_once("scenes", _make_scenes)


@pytest.fixture(scope="session")
def scenes(made_scenes, tmp_path_factory):
    """This process's copy of the tables and libraries."""
    folder = tmp_path_factory.mktemp("scenes")
    return shutil.copytree(made_scenes, folder, ignore=shutil.ignore_patterns("footage"), dirs_exist_ok=True)


@pytest.fixture(scope="session")
def trained_folder(scenes, made_once):
    """For tests that only search."""

    def train(folder):
        with Library(shutil.copytree(scenes / "labelled", folder, dirs_exist_ok=True)) as library:
            library.train_concepts(ConceptSettings(gaussians=4))
            library.search(concept="sun")  # so that no later search writes to it

    return shutil.copytree(made_once("trained", train), scenes / "trained")


def _copy(folder, tmp_path):
    with Library(shutil.copytree(folder, tmp_path / "my-library")) as library:
        yield library


@pytest.fixture
def bare(scenes, tmp_path):
    """With no labels or words."""
    yield from _copy(scenes / "bare", tmp_path)


@pytest.fixture
def labelled(scenes, tmp_path):
    yield from _copy(scenes / "labelled", tmp_path)


@pytest.fixture
def trained(trained_folder, tmp_path):
    yield from _copy(trained_folder, tmp_path)
