"""What is kept of a training, and when shots are scored again."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from concept_footage import HEARD, picture, write_still
from footage import write_video

from shotseek.engine.api import CancelledError, ConceptSettings, Library, Progress, ShotseekError
from shotseek.engine.concepts import packing
from shotseek.engine.concepts.evidence import Evidence
from shotseek.engine.concepts.training import train
from shotseek.engine.concepts.training_set import TrainingSet
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary


def scores(library, concept, progress=None):
    ranking = library.search(concept=concept, progress=progress)
    return {f"{hit.shot.video.name}@{hit.shot.start:g}": hit.score for hit in ranking}


def differing(before, after):
    return {name for name in after if after[name] != pytest.approx(before.get(name, np.inf), abs=1e-4)}


def test_a_packed_detector_gives_the_very_same_scores(scenes):
    with StoredLibrary(scenes / "labelled") as library:
        data = TrainingSet.of(Evidence(library, library.catalogue()), load_labels(library))
    detector = train(data, ConceptSettings(system="svm", gaussians=2, row_gaussians=True), Progress()).detector
    images = data.labelled.images
    assert np.array_equal(packing.unpack(packing.pack(detector)).scores(images), detector.scores(images))


def test_a_moved_library_reopens_with_its_report_and_needs_no_scoring(trained, tmp_path):
    before, stages = scores(trained, "sun"), []
    with Library(shutil.copytree(trained.folder, tmp_path / "moved")) as moved:
        assert moved.concepts() == trained.concepts()
        assert scores(moved, "sun", Progress(lambda stage, _: stages.append(stage))) == before
    assert stages == []


@pytest.fixture(scope="module")
def grown(trained_folder, tmp_path_factory):
    """The trained library, with a still added since, and a reel whose second shot lasts 19 s."""
    folder = tmp_path_factory.mktemp("grown")
    pictures = [picture({"fence"}, 300)] * 10 + [picture({"sun"}, 301)] * 28
    write_video(
        folder / "new" / "later.mp4", pictures, rate=10, times=[*range(0, 2000, 100), *range(2000, 20_000, 1000)]
    )
    (folder / "new" / "later.srt").write_text("1\n00:00:01,200 --> 00:00:02,000\nGood morning\n")
    write_still(folder / "new" / "new.png", {"water"}, 310)
    with Library(shutil.copytree(trained_folder, folder / "library")) as library:
        library.index(folder / "new", workers=1)
        yield library


@pytest.mark.parametrize(
    ("concept", "shot"), [("fence", "later.mp4@0"), ("sun", "later.mp4@1"), ("water", "new.png@0")]
)
def test_new_footage_is_scored_without_training(trained, grown, concept, shot):
    after = scores(grown, concept)
    assert differing(scores(trained, concept), after) == {"later.mp4@0", "later.mp4@1", "new.png@0"}
    assert next(name for name in after if name.startswith(("later", "new"))) == shot
    assert list(after).index(shot) < 22  # as many as have each concept, and a little room
    assert grown.concepts() == trained.concepts()


def test_changed_words_and_boundaries_are_scored_again(trained, shotseek, tmp_path):
    silent = scores(trained, HEARD)
    (tmp_path / "reel.srt").write_text("1\n00:00:02,100 --> 00:00:02,400\nBank shares make a profit\n")
    assert shotseek("import", trained.folder, "--subtitles", tmp_path / "reel.srt")[0] == 0
    spoken = scores(trained, HEARD)
    assert differing(silent, spoken) == {"reel.mp4@2"}
    assert spoken["reel.mp4@2"] > silent["reel.mp4@2"]

    (tmp_path / "cuts.csv").write_text("video,start,end\nreel.mp4,0,1\nreel.mp4,1,2\nreel.mp4,2,2.5\nreel.mp4,2.5,4")
    assert shotseek("import", trained.folder, "--shots", tmp_path / "cuts.csv")[0] == 0
    cut = scores(trained, HEARD)
    assert cut["reel.mp4@2"] > cut["reel.mp4@2.5"]
    assert next(name for name in scores(trained, "fence") if name.startswith("reel")) == "reel.mp4@2.5"


def test_in_a_long_take_a_keyframe_goes_with_the_words_of_its_shot_that_are_near_it(grown):
    with StoredLibrary(grown.folder) as library:
        evidence = Evidence(library, library.catalogue())
        video = next(each for each in evidence.catalogue.videos.values() if each.path.name == "later.mp4")
        texts = evidence.images(evidence.described.in_video(video.id)).texts
    assert (texts[0], texts[1], texts[-1]) == ("", "Good morning", "")


def test_removed_videos_leave_the_others_scores_alone(trained, shotseek, made_scenes):
    before = scores(trained, "sun")
    shotseek("remove", trained.folder, made_scenes / "footage" / "north", "--with-marks")
    after = scores(trained, "sun")
    assert (len(after), differing(before, after)) == (27, set())
    shotseek("remove", trained.folder, made_scenes / "footage", "--with-marks")
    assert shotseek("search", trained.folder, "--concept", "sun") == (0, "", "The library has no shots.\n")


@pytest.mark.parametrize("share", [0, 0.4, 0.8])
def test_cancelling_leaves_the_earlier_detector(trained, share):
    report, before = trained.concepts(), scores(trained, "sun")
    progress = Progress(lambda _, done: (done or 0) >= share and progress.cancel())
    with pytest.raises(CancelledError):
        trained.train_concepts(ConceptSettings(system="rows", gaussians=2), progress=progress)
    with Library(trained.folder) as reopened:
        assert (reopened.concepts(), scores(reopened, "sun")) == (report, before)


def test_the_system_trained_last_is_used_even_by_a_library_that_is_already_open(trained):
    before = scores(trained, "sun")
    with Library(trained.folder) as other:
        other.train_concepts(ConceptSettings(system="maxent"))
        assert scores(trained, "sun") == scores(other, "sun") != before


def test_a_library_that_cannot_be_written_to_is_scored_but_not_trained(labelled, monkeypatch):
    labelled.train_concepts(ConceptSettings(system="maxent"))
    labelled.close()
    with monkeypatch.context() as patch:
        patch.setattr("os.access", lambda *_: False)  # file modes do not stop root
        with Library(labelled.folder) as frozen:
            found = scores(frozen, "sun")
            with pytest.raises(ShotseekError, match="Cannot write to the library"):
                frozen.train_concepts()
    assert found == scores(labelled, "sun")


def test_a_detector_from_another_version_asks_for_training(trained):
    with closing(sqlite3.connect(trained.folder / "library.sqlite")) as connection, connection:
        connection.execute("UPDATE detectors SET version = version + 1")
    assert trained.concepts() is None
    with pytest.raises(ShotseekError, match="another version of Shotseek"):
        trained.search(concept="sun")
