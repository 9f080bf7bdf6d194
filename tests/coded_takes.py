"""Three takes of 3 s actions. A person has coded the first two, and left "back" unlabelled."""

import shutil
from itertools import chain

import pytest
from footage import action, write_video

from shotseek.engine.api import Library

TAKES = {
    "one": ["rise", "sink", "back", "rise", "back", "sink", "rise"],
    "two": ["sink", "rise", "back", "sink", "rise", "back", "sink"],
    "new": ["back", "sink", "rise", "back", "rise", "sink", "back"],
}


def ranges(take, kind):
    return [f"{take}.mp4@{3 * place}-{3 * place + 3}" for place, each in enumerate(TAKES[take]) if each == kind]


@pytest.fixture(scope="session")
def coded_folder(clips, indexed, made_once):
    """It starts from the clips' library, whose vocabulary takes longer to learn than these take to index."""

    def make(folder):
        for name, kinds in TAKES.items():
            write_video(
                folder / "takes" / f"{name}.mp4", chain(*(action(kind, 1, frames=24) for kind in kinds)), rate=8
            )
        with Library(shutil.copytree(indexed, folder / "library")) as library:
            library.index(folder / "takes", whole_files=True, workers=1)
            library.remove(clips)
            for kind in ("rise", "sink"):
                library.label([*ranges("one", kind), *ranges("two", kind)], kind)

    return made_once("coded", make) / "library"


@pytest.fixture
def coded(coded_folder, tmp_path):
    with Library(shutil.copytree(coded_folder, tmp_path / "coded")) as library:
        yield library


@pytest.fixture(scope="session")
def model_file(coded_folder, tmp_path_factory):
    """Exported from those two takes, as fully coded."""
    folder = tmp_path_factory.mktemp("model")
    with Library(shutil.copytree(coded_folder, folder / "library")) as library:
        library.coding.define("Rise", key="1")
        library.coding.set_fully_coded(["one.mp4", "two.mp4"])
        library.coding.export_model(folder / "takes.shotseek-model")
    return folder / "takes.shotseek-model"
