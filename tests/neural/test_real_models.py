"""The extra's real models, on drawn pictures and synthetic speech. `scripts/test --neural` runs these."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module

import cv2
import numpy as np
import pytest
from distributed import LocalCluster
from footage import SOUND_RATE, scenery, write_video
from scipy.io import wavfile
from scipy.signal import resample_poly

from shotseek.engine.api import CancelledError, Library, Progress, Settings, ShotseekError
from shotseek.engine.indexing import transcribing
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_video
from shotseek.engine.library.transcripts import load_transcript
from shotseek.engine.neural import models
from shotseek.engine.neural.host import Host

SHOT_SECONDS = 5
SENTENCES = {1: "The train to London leaves at seven.", 3: "My brother bought a yellow house."}  # by shot
IN_FLOATS = """
import sys, numpy as np
from pathlib import Path
from shotseek.engine.neural.hosted import embeddings, windows
embeddings.quickened = windows.quickened = lambda model: model
pictures = list(np.load("pictures.npy"))
np.save("stills", embeddings.of_pictures(Path(sys.argv[1]), pictures))
np.save("windows", windows.embed(Path(sys.argv[2]), [[each] * 8 for each in pictures]))
"""


def drawn(colour, shape, seed):
    picture = np.full((240, 320, 3), 245, np.uint8)
    (x, y), ink = np.random.default_rng(seed).integers(100, 140, 2).tolist(), {"red": (0, 0, 220), "blue": (220, 60, 0)}
    if shape == "circle":
        return cv2.circle(picture, (x + 40, y), 70, ink[colour], -1, cv2.LINE_AA)
    return cv2.fillPoly(picture, [np.array([(x + 40, y - 75), (x + 120, y + 65), (x - 40, y + 65)])], ink[colour])


def spoken(sentence, folder):
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", folder / "speech.wav", sentence], check=True)
    rate, samples = wavfile.read(folder / "speech.wav")
    return resample_poly(samples / 40_000, SOUND_RATE, rate)


def music(seconds):
    """Plucked chords with overtones, and a drum."""
    random, time = np.random.default_rng(0), np.arange(SOUND_RATE // 2) / SOUND_RATE
    beats = [
        sum(np.sin(2 * np.pi * 220 * 2 ** (note / 12) * part * time) / part for note in chord for part in (1, 2, 3, 4))
        * np.exp(-4 * time)
        + random.standard_normal(len(time)) * np.exp(-40 * time)
        for chord in random.choice([0, 2, 4, 7, 9, 12], (2 * seconds, 3))
    ]
    return np.concatenate(beats) / 10


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Stills of shapes, and a reel whose four shots have silence, a sentence, music and a sentence."""
    folder = tmp_path_factory.mktemp("neural")
    (folder / "footage").mkdir()
    for seed, (colour, shape, take) in enumerate(np.ndindex(2, 2, 2)):
        colour, shape = ("red", "blue")[colour], ("circle", "triangle")[shape]
        cv2.imwrite(str(folder / "footage" / f"{colour} {shape} {take}.png"), drawn(colour, shape, seed))
    sound = np.zeros((4, SHOT_SECONDS * SOUND_RATE))
    sound[2] = music(SHOT_SECONDS)
    for shot, sentence in SENTENCES.items():
        speech = spoken(sentence, folder)
        sound[shot, SOUND_RATE : SOUND_RATE + len(speech)] = speech
    pictures = [scenery(shot) for shot in range(4) for _ in range(10 * SHOT_SECONDS)]
    write_video(folder / "footage" / "reel.mp4", pictures, rate=10, sound=sound.ravel())
    hiss = np.random.default_rng(0).normal(0, 0.02, 3 * SOUND_RATE)
    write_video(folder / "footage" / "music.mp4", [scenery(9)] * 22, rate=2, sound=np.append(music(8), hiss))
    with Library(folder / "library", create=True) as library, pytest.MonkeyPatch.context() as patch:
        patch.setattr(transcribing, "CHUNK_SECONDS", 17)  # so that one ends inside the second sentence
        library.index(folder / "footage", neural=True, workers=1)
    return folder


@pytest.fixture
def library(folder):
    with Library(folder / "library") as opened:
        yield opened


@pytest.fixture(scope="module")
def host():
    with Host() as started:
        yield started


@pytest.mark.parametrize("text", ["red circle", "Blue triangle", "red triangle"])
def test_a_description_finds_its_pictures(library, text):
    assert [hit.shot.video.stem[:-2] for hit in library.search(text=text)[:2]] == [text.lower()] * 2


def test_the_program_itself_never_imports_torch(library):
    for module in ("shotseek.gui.window", "shotseek.engine.cli.app"):
        import_module(module)
    library.search("red circle 0.png", text="circle")
    assert not {"torch", "transformers", "huggingface_hub"} & sys.modules.keys()


def test_a_description_that_is_cut_short_says_so(library):
    assert "only its start" in library.search(text="a red circle and " * 30).notice


def test_appearance_tells_shapes_apart(library):
    ranking = library.search(["red circle 0.png", "blue circle 0.png"], settings=Settings(weights={"appearance": 1}))
    assert {hit.shot.video.stem.split()[1] for hit in ranking[:4]} == {"circle"}


def test_the_video_model_knows_a_window_again_in_the_dark(host):
    def window(shape, seed, light=1):
        frames = (np.roll(drawn("red", shape, seed), 6 * step, axis=1) for step in range(8))
        return [(frame * light).astype(np.uint8) for frame in frames]

    folder, _ = models.fetch(host, models.VIDEO_MODEL, Progress())
    windows = [window("circle", 0), window("triangle", 1), window("circle", 2, 0.06), window("triangle", 3, 0.06)]
    vectors = host.call(Progress(), "windows.embed", folder, windows)
    cosines = vectors @ vectors.T
    assert cosines[2, 0] > max(cosines[2, 1], cosines[2, 3]) and cosines[3, 1] > max(cosines[3, 0], cosines[3, 2])


@pytest.mark.parametrize(("words", "shot"), [('"train to London"', 1), ("brother yellow house", 3)])
def test_a_spoken_sentence_is_found_in_its_own_shot(folder, shotseek, words, shot):
    _, output, told = shotseek("search", folder / "library", "--said", words, "--json")
    hits = [(hit["start"], hit["end"]) for hit in map(json.loads, output.splitlines())]
    assert (hits, told) == ([(shot * SHOT_SECONDS, (shot + 1) * SHOT_SECONDS)], "")


def test_silence_music_and_noise_yield_no_words(folder):
    with StoredLibrary(folder / "library") as library:
        tune, reel = (find_video(library.catalogue(), name) for name in ("music.mp4", "reel.mp4"))
        assert load_transcript(library, tune.id) == []
        edges = [edge for cue in load_transcript(library, reel.id) for edge in (cue.start, cue.end)]
    assert {reel.track.seconds(edge) // SHOT_SECONDS for edge in edges} == SENTENCES.keys()


def test_a_cluster_makes_the_same_embeddings_and_transcripts(folder, library, tmp_path):
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Library(tmp_path / "library", create=True) as other,
    ):
        assert not other.index(folder / "footage", neural=True, scheduler=cluster.scheduler_address).problems()
        here, there = (each.search(text="red circle") for each in (library, other))
        assert [hit.score for hit in there] == pytest.approx([hit.score for hit in here], abs=0.02)
        assert "London" in " ".join(cue["text"] for cue in other.transcript("reel.mp4"))


def test_multiplying_bytes_hardly_moves_an_embedding(host, tmp_path):
    pictures = np.array([drawn("red", "circle", 0), drawn("blue", "triangle", 1), cv2.resize(scenery(1), (320, 240))])
    image, video = (models.fetch(host, name, Progress())[0] for name in (models.IMAGE_MODEL, models.VIDEO_MODEL))
    np.save(tmp_path / "pictures.npy", pictures)
    subprocess.run([sys.executable, "-c", IN_FLOATS, image, video], cwd=tmp_path, check=True)
    stills = host.call(Progress(), "embeddings.of_pictures", image, list(pictures))
    windows = host.call(Progress(), "windows.embed", video, [[each] * 8 for each in pictures])
    for found, name in ((stills, "stills.npy"), (windows, "windows.npy")):
        assert (found * np.load(tmp_path / name)).sum(axis=1).min() > 0.99


def test_a_model_with_no_text_side_downloads_with_its_size_shown_and_embeds(host, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    stages = []
    with Host() as downloader:
        place, _ = models.fetch(downloader, "facebook/dinov2-small", Progress(lambda *stage: stages.append(stage)))
    shares = [share for stage, share in stages if stage == "Downloading 88 MB: facebook/dinov2-small"]
    assert shares and shares == sorted(shares) and shares[-1] == 1
    assert host.call(Progress(), "shapes.of_image_model", place, "it") == (384, False)
    pictures = [drawn("red", shape, seed) for seed, shape in enumerate(["circle", "circle", "triangle"])]
    first, same, other = host.call(Progress(), "embeddings.of_pictures", place, pictures)
    assert first @ same > first @ other + 0.1


def test_speech_that_repeats_itself_is_not_taken_for_a_loop(host, tmp_path):
    samples = resample_poly(spoken("Testing, one two three. " * 5, tmp_path), 16_000, SOUND_RATE) * 32_000
    whisper = models.fetch_whisper(host, models.SPEECH_MODEL, Progress())
    lines, _ = host.call(Progress(), "speech.transcribe", whisper, samples.astype(np.int16), True)
    assert "testing" in lines[0][2].lower()


def test_a_model_of_another_kind_or_a_damaged_one_is_refused(host, tmp_path):
    whisper = models.fetch_whisper(host, models.SPEECH_MODEL, Progress())
    with pytest.raises(ShotseekError, match="not a model that embeds pictures"):
        host.call(Progress(), "shapes.of_image_model", whisper, "it")
    for name in ("config.json", "preprocessor_config.json"):
        (tmp_path / name).write_bytes((whisper / name).read_bytes())
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ShotseekError, match="cannot be run"):
        host.call(Progress(), "shapes.of_image_model", tmp_path, "it")


def test_offline_a_cached_model_serves_and_another_gets_one_sentence(folder, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with Host() as offline:
        assert models.fetch(offline, models.IMAGE_MODEL, Progress())[0].is_dir()
        with pytest.raises(ShotseekError, match=r"^Cannot download a/b: connect to the internet[^.]*\.$"):
            models.fetch(offline, "a/b", Progress())


@pytest.fixture
def hub(monkeypatch):
    """One that has no models, and never answers for `a/slow`."""
    asked, over = threading.Event(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if "slow" in self.path:
                asked.set()
                over.wait()
            else:
                self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield asked
        over.set()
        server.shutdown()


def test_a_misspelt_name_is_told_and_a_stalled_download_is_cancelled(hub):
    progress = Progress(lambda *_: hub.is_set() and progress.cancel())
    with Host() as downloader:
        for name in ("a/misspelt", "not a name"):
            with pytest.raises(ShotseekError, match="check its name"):
                models.fetch(downloader, name, progress)
        with pytest.raises(CancelledError):
            models.fetch(downloader, "a/slow", progress)


@pytest.mark.parametrize("lacking", ["alignment_heads", "generation_config.json"])
def test_a_whisper_without_its_settings_still_times_words_in_a_named_language(host, tmp_path, lacking):
    whisper, own = models.fetch_whisper(host, "openai/whisper-tiny", Progress()), tmp_path / "whisper"
    own.mkdir()
    for file in whisper.iterdir():
        if file.name != "generation_config.json":
            (own / file.name).symlink_to(file)
        elif lacking != file.name:
            (own / file.name).write_text(json.dumps({**json.loads(file.read_text()), lacking: None}))
    speech = np.concatenate([np.zeros(2 * SOUND_RATE), spoken(SENTENCES[1], tmp_path)])
    samples = (resample_poly(speech, 16_000, SOUND_RATE) * 32_000).astype(np.int16)
    for language in ("", "en"):
        ((start, end, text), *_), _ = host.call(Progress(), "speech.transcribe", own, samples, True, language)
        assert "london" in text.lower() and 1.5 < start < 2.5 < end
    heard, _ = host.call(Progress(), "speech.transcribe", own, samples, True, "ru")
    assert not any("train" in text for *_, text in heard)
    assert [host.call(Progress(), "speech.language_code", own, each) for each in ("german", "pt-br")] == ["de", "pt"]
    with pytest.raises(ShotseekError, match="knows no language"):
        host.call(Progress(), "speech.language_code", own, "klingon")
