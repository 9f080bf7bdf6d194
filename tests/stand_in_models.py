"""Stand-ins for the networks, so that all that surrounds them is tested without the extra.

The image model sees how much there is of each colour, and reads their names. The speech model hears a tone's pitch.
"""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from footage import action, pitch, write_video

from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.neural import host, words
from shotseek.engine.neural.utterances import RATE
from shotseek.engine.progress import Progress

COLOURS = ("red", "green", "blue")
TAKE = ["green"] * 4 + ["red"] * 2 + ["green"] * 3 + ["blue"] * 2 + ["green"]  # 2.5 s each


def tinted(pictures, colour):
    return (picture // 3 + np.uint8(120 * (np.array(COLOURS[::-1]) == colour)) for picture in pictures)


def _make_colourful(folder):
    for seed, (colour, kind, take) in enumerate(np.ndindex(3, 2, 2)):
        colour, kind = COLOURS[colour], ("rise", "back")[kind]
        write_video(folder / "clips" / f"{colour}-{kind}{take}.mp4", tinted(action(kind, seed, 20), colour), rate=15)
    pictures = [picture for colour in TAKE for picture in tinted(action("sink", 50, 5), colour)]
    write_video(folder / "clips" / "take.mp4", pictures, rate=2, tone=lambda time: 400 + 100 * (time // 10))
    with StoredLibrary(folder / "library", create=True) as library:
        index_footage(library, [folder / "clips"], whole_files=True, workers=1)


@pytest.fixture(scope="session")
def colourful(made_once):
    """Two clips of each action in each colour, and a long take whose sound rises by 100 Hz every 10 s."""
    return made_once("colourful", _make_colourful)


@pytest.fixture
def plain(colourful, tmp_path):
    """The folder of a library of those, with no embeddings."""
    return shutil.copytree(colourful / "library", tmp_path / "plain")


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr(host, "_PACKAGES", ("a_package_that_is_not_installed",))


@pytest.fixture
def models(monkeypatch, tmp_path):
    """Gives what they were asked to do. `before` is called ahead of each task, with its name."""
    asked = SimpleNamespace(pictures=0, windows=0, seconds=0.0, before=lambda name: None)

    def fetch(name, *_):
        (folder := tmp_path / "hub" / name).mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text('{"model_type": "whisper"}' if "whisper" in name else "{}")
        if not (weights := folder / "model.safetensors").exists():
            weights.write_text(name)
        return folder

    def of_pictures(_, pictures):
        asked.pictures += len(pictures)
        vectors = np.array([np.tile(picture.mean(axis=(0, 1)) ** 2, 4) for picture in pictures])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def of_windows(_, windows):
        asked.windows += len(windows)
        vectors = np.array([np.tile(np.mean(frames, axis=(0, 1, 2)) ** 2, 4) for frames in windows])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def transcribe(_, samples, is_last, language=""):
        asked.seconds += (seconds := len(samples) / RATE)
        return [(1.0, 2.0, f"pitch {pitch(samples[RATE : 2 * RATE], RATE):.0f} {language}".strip())], seconds

    functions = {
        "hub.fetch": fetch,
        "shapes.of_image_model": lambda _, name: (12, "blind" not in name),
        "embeddings.of_pictures": of_pictures,
        "embeddings.of_words": lambda _, text: (np.tile([float(each in text) for each in COLOURS], 4) / 2, True),
        "shapes.of_video_model": lambda _, name: 12,
        "windows.embed": of_windows,
        "speech.language_code": lambda _, language: {"german": "de"}.get(language, language),
        "speech.transcribe": transcribe,
    }

    def run(_, progress, work, function, *arguments, reports):
        asked.before(function)
        progress.check()
        return functions[function](*arguments)

    monkeypatch.setattr(host, "_PACKAGES", ())
    monkeypatch.setattr(host.Host, "run", run)
    monkeypatch.setattr(host, "_hosted", lambda name, *given: run(None, Progress(), None, name, *given, reports=False))
    monkeypatch.setattr(words, "_folders", {})
    monkeypatch.setattr(words, "_known", {})
    return asked


@pytest.fixture
def embedded(plain, models, shotseek):
    assert shotseek("index", plain, "--neural")[0] == 0
    return plain
