"""Adding embeddings and transcripts to a library, with stand-ins for the networks."""

import io
import json
import shutil

import av
import numpy as np
import pytest
from camera_files import with_tracks
from filelock import FileLock
from footage import action, pitch, write_video
from stand_in_models import tinted

from shotseek.engine.api import CancelledError, Library, Progress, ShotseekError
from shotseek.engine.indexing import embedding, transcribing
from shotseek.engine.library.embedding_rows import EmbeddingRows
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.names import find_video
from shotseek.engine.library.transcripts import load_transcript
from shotseek.engine.media.sound import sound

KEYFRAMES = 24  # one for each clip, and one for each 2.5 s of the take


def said_in(folder, name="take.mp4"):
    with StoredLibrary(folder) as library:
        video = find_video(library.catalogue(), name)
        return [(video.track.seconds(cue.start), cue.text) for cue in load_transcript(library, video.id)]


def best(shotseek, folder, text):
    return json.loads(shotseek("search", folder, "--text", text, "--no-moments", "--json", "--top", 1)[1])[
        "video"
    ].split("/")[-1]


def stop_at(models, progress, function, count):
    calls = []
    models.before = lambda name: calls.append(name) or (calls.count(function) == count and progress.cancel())


def test_turning_it_on_embeds_and_transcribes_once(plain, models, shotseek):
    assert shotseek("index", plain, "--neural") == (0, "", f"Embedded {KEYFRAMES} keyframes. Transcribed 1 video.\n")
    assert shotseek("index", plain, "--neural") == (0, "", "There was nothing new to embed or transcribe.\n")
    assert (models.pictures, round(models.seconds)) == (KEYFRAMES, 30)
    assert "take.mp4" in shotseek("search", plain, "--said", "pitch 400")[1]


def test_stopped_embedding_is_searched_and_goes_on_where_it_was(plain, models, monkeypatch):
    monkeypatch.setattr(embedding, "_BATCH", 4)
    stop_at(models, progress := Progress(), "embeddings.of_pictures", 3)
    with Library(plain) as library:
        with pytest.raises(CancelledError):
            library.index(neural=True, video_model="none", progress=progress)
        ranking = library.search(text="green")
        assert [hit.shot.video.name[:3] for hit in ranking[:8]] == ["gre"] * 4 + ["blu"] * 4
        assert "cannot yet find 5 shots" in ranking.notice
        assert library.search("blue-rise0.mp4").choices.weights["appearance"] == 0
        assert library.index().embedded == KEYFRAMES - 8
        assert library.search("blue-rise0.mp4").choices.weights["appearance"] > 0.1
    assert models.pictures == KEYFRAMES


def test_stopped_transcription_goes_on_where_it_was(plain, models, monkeypatch):
    monkeypatch.setattr(transcribing, "CHUNK_SECONDS", 10)
    stop_at(models, progress := Progress(), "speech.transcribe", 2)
    with Library(plain) as library:
        with pytest.raises(CancelledError):
            library.index(neural=True, progress=progress)
        assert said_in(plain) == [(1, "pitch 400")]
        library.index()
    assert said_in(plain) == [(1, "pitch 400"), (11, "pitch 500"), (21, "pitch 600")]
    assert round(models.seconds) == 30


def test_videos_with_subtitles_are_not_transcribed_and_speech_can_be_left_out(plain, models, shotseek, tmp_path):
    shotseek("index", plain, "--speech-model", "None")
    shotseek("index", plain, "--neural")
    assert (models.pictures, said_in(plain)) == (KEYFRAMES, [])
    (tmp_path / "take.srt").write_text("1\n00:00:03,000 --> 00:00:04,000\nHello\n")
    shotseek("import", plain, "--subtitles", tmp_path / "take.srt")
    assert shotseek("index", plain, "--speech-model", "a/whisper")[0] == 0
    assert (models.seconds, said_in(plain)) == (0, [(3, "Hello")])


def test_new_footage_is_embedded_unasked_and_changed_footage_afresh(embedded, models, shotseek, tmp_path):
    path = write_video(tmp_path / "new" / "a.mp4", tinted(action("sink", 1, 60), "red"), tone=lambda time: 700)
    shutil.copy(path, path.with_name("copy.mp4"))
    assert "Embedded 1 keyframe." in shotseek("index", embedded, path.parent)[2]
    assert said_in(embedded, "a.mp4") == [(1, "pitch 700")]
    write_video(path, tinted(action("sink", 1, 60), "blue"))
    shotseek("index", embedded, path.parent)
    with Library(embedded) as library:
        matches = {hit.shot.video.name for hit in library.search(text="red") if hit.score > 1}
    assert matches & {"a.mp4", "copy.mp4"} == {"copy.mp4"}
    assert said_in(embedded, "a.mp4") == []


def test_a_missing_file_waits(plain, models, shotseek, tmp_path):
    path = write_video(tmp_path / "drive" / "a.mp4", action("sink", 1, 60), tone=lambda time: 700)
    shotseek("index", plain, path)
    path.parent.rename(tmp_path / "away")
    status, _, told = shotseek("index", plain, "--neural")
    assert status == 1 and f"Cannot read {path}" in told
    (tmp_path / "away").rename(path.parent)
    assert shotseek("index", plain, "--neural")[2] == "Embedded 1 keyframe. Transcribed 1 video.\n"


def test_a_split_shot_keeps_its_embeddings_and_its_parts_get_their_own(embedded, shotseek):
    for time in (10, 10.5):
        assert shotseek("edit", embedded, "--split", f"take.mp4@{time}")[0] == 0
    with Library(embedded) as library:
        ranking = library.search(text="red")
    assert not ranking.notice
    assert next(hit.score for hit in ranking if (hit.shot.start, hit.shot.end) == (10, 10.5)) > 1


def test_turning_it_off_or_changing_the_model_loses_nothing(embedded, models, shotseek):
    assert "are kept" in shotseek("index", embedded, "--no-neural")[2]
    assert "index LIB --neural" in shotseek("search", embedded, "--text", "red")[2]
    shotseek("index", embedded, "--image-model", "a/blind")
    assert "a/blind, cannot read words" in shotseek("search", embedded, "--text", "red")[2]
    assert "appearance" in shotseek("search", embedded, "--like", "red-rise0.mp4", "red-back0.mp4")[2]
    shotseek("index", embedded, "--image-model", "https://hub.example/google/siglip-base-patch16-224/")
    assert best(shotseek, embedded, "blue").startswith("blue")
    assert models.pictures == 2 * KEYFRAMES


def test_a_folder_of_the_same_weights_serves_until_they_change(embedded, models, shotseek, tmp_path):
    folder = shutil.copytree(tmp_path / "hub" / "google" / "siglip-base-patch16-224", tmp_path / "mine")
    shotseek("index", embedded, "--image-model", folder)
    assert models.pictures == KEYFRAMES
    (folder / "model.safetensors").write_text("tuned")
    assert f"{folder} has changed" in shotseek("search", embedded, "--text", "red")[2]
    shotseek("index", embedded, "--neural")
    assert models.pictures == 2 * KEYFRAMES


@pytest.mark.parametrize("damage", [lambda data: data[:-5], lambda data: bytes(5) + data[5:]])
def test_check_rebuilds_damaged_embeddings(embedded, shotseek, damage):
    def vectors():
        with StoredLibrary(embedded) as library:
            appearance = EmbeddingRows.in_use(library.catalogue())
            return appearance.means(appearance.in_shots)

    before, (store,) = vectors(), (embedded / "stores").glob("embeddings-*")
    store.write_bytes(damage(store.read_bytes()))
    status, _, told = shotseek("check", embedded)
    assert status == 0 and "damaged embeddings" in told
    assert np.array_equal(vectors(), before)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--image-model", "./nowhere"], "There is no model in"),
        (["--image-model", " "], "name is empty"),
        (["--speech-model", "a/bert"], "not a Whisper model"),
        (["--no-neural", "--image-model", "a/b"], "not both"),
    ],
)
def test_a_wrong_model_is_refused_before_a_library_is_made(colourful, models, shotseek, tmp_path, flags, message):
    status, _, told = shotseek("index", tmp_path / "new", colourful / "clips", *flags)
    assert status == 2 and message in told
    assert not (tmp_path / "new").exists()


def test_without_the_extra_one_sentence_says_what_to_do(plain, no_extra, shotseek):
    for arguments in (("index", plain, "--neural"), ("search", plain, "--text", "red")):
        status, _, told = shotseek(*arguments)
        assert status == 2 and 'pip install ".[neural]"' in told
        assert told.count("\n") == 1 and ". " not in told


def test_without_the_extra_an_embedded_library_still_indexes_and_ranks_by_appearance(embedded, no_extra, tmp_path):
    with Library(embedded) as library:
        report = library.index(write_video(tmp_path / "a.mp4", action("sink", 1)))
        assert len(report.added) == 1 and "needs the neural extra" in report.unfinished
        assert library.search(["red-rise0.mp4", "red-back0.mp4"]).choices.weights["appearance"] > 0.3
        with pytest.raises(ShotseekError, match="needs the neural extra"):
            library.search(text="red")


def test_where_the_speech_model_cannot_be_had_the_rest_is_kept_and_told(plain, models, shotseek, tmp_path):
    def offline(name):
        if name == "hub.fetch" and models.pictures:
            raise ShotseekError("Cannot download it.")

    models.before = offline
    status, _, told = shotseek("index", plain, write_video(tmp_path / "a.mp4", action("sink", 1)), "--neural")
    assert status == 1 and "Cannot download it." in told and "choose none" in told
    assert "Indexed 1 file" in told and f"Embedded {KEYFRAMES + 1} keyframes" in told


def test_an_edit_embeds_only_its_own_video(plain, models, shotseek):
    stop_at(models, progress := Progress(), "embeddings.of_pictures", 1)
    with Library(plain) as library, pytest.raises(CancelledError):
        library.index(neural=True, progress=progress)
    assert shotseek("edit", plain, "--split", "red-rise0.mp4@0.7")[0] == 0
    assert (models.pictures, models.seconds) == (2, 0)


def test_two_programs_do_not_do_the_same_work(plain, models, shotseek):
    with FileLock(plain / "neural.lock"):
        assert "Another Shotseek" in shotseek("index", plain, "--neural")[2]
    assert models.pictures == 0


def write_broadcast(path, parts):
    """Each part is 3 s of a tone, with its own rate and its own gain in each channel."""
    with path.open("wb") as joined:
        for number, (rate, gains, hertz) in enumerate(parts):
            layout = "mono" if len(gains) == 1 else "stereo"
            with av.open(part := io.BytesIO(), "w", "mpegts") as container:
                picture = container.add_stream("libx264", rate=10, width=160, height=120, options={"bf": "0"})
                track = container.add_stream("aac", rate=rate, layout=layout)
                tone = np.outer(gains, np.sin(2 * np.pi * hertz * np.arange(3 * rate) / rate))
                frame = av.AudioFrame.from_ndarray(np.float32(tone), "fltp", layout)
                frame.sample_rate, frame.pts = rate, (3 * number + 1) * rate
                for count, image in enumerate(action("rise", 1, 30), 30 * number + 10):
                    (coded := av.VideoFrame.from_ndarray(image, "bgr24")).pts = count
                    container.mux(picture.encode(coded))
                container.mux([*picture.encode(), *track.encode(frame), *track.encode()])
            joined.write(part.getvalue())
    return path


def test_sound_that_changes_its_form_or_cancels_itself_is_heard(embedded, shotseek, tmp_path, monkeypatch):
    path = write_broadcast(tmp_path / "a.ts", [(44_100, [0.3], 500), (48_000, [0.3, -0.3], 800)])
    samples = np.concatenate(list(sound(path, 1, 7)))[:, 0]
    assert [round(pitch(samples[48_000 * second :][:48_000])) for second in (1, 4)] == [500, 800]
    monkeypatch.setattr(transcribing, "CHUNK_SECONDS", 3)
    assert shotseek("index", embedded, path)[0] == 0
    assert [text for _, text in said_in(embedded, "a.ts")] == ["pitch 500", "pitch 800"]


def test_the_language_is_remembered_and_another_transcribes_again(embedded, models, shotseek):
    def said(*flags):
        assert shotseek("index", embedded, *flags)[0] == 0
        with Library(embedded) as library:
            return library.transcript("take.mp4")[0]["text"], round(models.seconds)

    assert said("--speech-language", "German") == said("--neural") == ("pitch 400 de", 60)
    assert said("--speech-language", "auto") == ("pitch 400", 90)
    assert shotseek("index", embedded, "--speech-model", "none", "--speech-language", "de")[0] == 2


def test_a_second_microphone_is_transcribed_even_where_an_earlier_release_missed_it(embedded, models, tmp_path):
    card = with_tracks(tmp_path / "card.mxf", [{"pitch": 0}, {"pitch": 700}], frames=55)
    with Library(embedded) as library:
        library.index(card, workers=1)
        assert library.transcript("card.mxf")[0]["text"] == "pitch 700"
        assert library.catch_up().transcribed == []
        with library._stored.database.writing() as connection:
            connection.execute("UPDATE transcripts SET stamp = 'all'")
        assert library.catch_up().transcribed == [card]
