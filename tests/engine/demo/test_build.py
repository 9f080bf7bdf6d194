import av
import numpy as np
import pytest
from rankings import rank

from shotseek.engine.cli.app import run
from shotseek.engine.concepts.stored import load_report
from shotseek.engine.demo.build import build_demo, scene_of
from shotseek.engine.demo.kinds import KINDS
from shotseek.engine.demo.script import load_reels
from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import load_marks, save_marks
from shotseek.engine.progress import Progress
from shotseek.engine.search.settings import Settings

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    build_demo(folder, Progress())
    return folder


@pytest.fixture
def library(demo):
    """Its marks are put back afterwards."""
    with StoredLibrary(demo / "Demo library") as library:
        marks = load_marks(library)
        yield library
        save_marks(library, dict.fromkeys(load_marks(library)) | marks)


def shots_of(library):
    catalogue = library.catalogue()
    return [catalogue.shot(row) for row in range(len(catalogue.shots))]


def test_the_detector_finds_every_scripted_cut_and_no_other(library):
    for reel in load_reels():
        ends = [shot.end for shot in shots_of(library) if shot.video.name == reel.file_name]
        assert ends == pytest.approx(reel.ends(), abs=1e-3)


def test_three_take_offs_in_different_light_are_marked(library):
    marks = load_marks(library)
    scenes = [scene_of(shot) for shot in shots_of(library) if marks.get(shot.span)]
    assert [scene.kind for scene in scenes] == ["take-off"] * 3
    assert len({scene.light for scene in scenes}) == len(marks) == 3


def test_every_take_off_ranks_above_every_landing(library):
    catalogue = library.catalogue()
    ranked = rank(library, list(load_marks(library)), [], Settings())
    kinds = [scene_of(catalogue.shot(row)).kind for row in ranked.rows]
    assert [kind for kind in kinds if kind in ("take-off", "landing")] == ["take-off"] * 9 + ["landing"] * 7


def test_a_second_build_renders_nothing_and_keeps_the_users_marks(demo, library):
    save_marks(library, {next(iter(load_marks(library))): None, shots_of(library)[1].span: False})

    def state():
        written = {path: path.stat().st_mtime_ns for path in (demo / "footage").iterdir()}
        return written, load_marks(library), library.catalogue().revision

    before = state()
    assert build_demo(demo, Progress()) == library.folder
    assert state() == before


def test_a_library_with_no_marks_gets_the_examples_again(demo, library):
    examples = load_marks(library)
    save_marks(library, dict.fromkeys(examples))
    build_demo(demo, Progress())
    assert load_marks(library) == examples


def test_a_deleted_reel_is_rendered_again_to_the_byte(demo):
    path = demo / "footage" / load_reels()[-1].file_name
    before = path.read_bytes()
    path.unlink()
    build_demo(demo, Progress())
    assert path.read_bytes() == before


def test_every_reel_has_quiet_sound_from_start_to_end(demo):
    for reel in load_reels():
        with av.open(str(demo / "footage" / reel.file_name)) as container:
            assert [stream.codec_context.name for stream in container.streams] == ["h264", "aac"]
            rate = container.streams.audio[0].rate
            wave = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
        assert len(wave) / rate == pytest.approx(reel.ends()[-1], abs=0.1)
        assert all(part.std() > 0.002 for part in np.array_split(wave, 30))
        assert np.abs(wave).max() < 0.5


def test_cancelling_leaves_no_half_written_file(tmp_path):
    progress = Progress(lambda stage, share: progress.cancel())
    with pytest.raises(CancelledError):
        build_demo(tmp_path, progress)
    assert not list((tmp_path / "footage").iterdir())


def test_a_spoiled_reel_is_named(tmp_path):
    (tmp_path / "footage").mkdir()
    for reel in load_reels():
        (tmp_path / "footage" / reel.file_name).write_bytes(b"not a video")
    with pytest.raises(ShotseekError, match=load_reels()[0].file_name):
        build_demo(tmp_path, Progress())


def test_the_command_prints_the_ranking_and_opens_the_window(demo, capsys):
    opened = []
    assert run(["demo", "--folder", str(demo)], open_window=lambda folder: opened.append(folder) or 7) == 7
    assert opened == [demo / "Demo library"]
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[1:]]
    assert len(rows) == 12
    assert [row[2] for row in rows if "like" in row] == ["take-off"] * 3


def test_the_command_says_why_no_window_opened(demo, capsys):
    def refuse(folder):
        raise ShotseekError("There is no display.")

    assert run(["demo", "--folder", str(demo)], open_window=refuse) == 0
    assert "There is no display." in capsys.readouterr().err


def test_the_command_copes_with_only_negative_marks(demo, library, capsys):
    save_marks(library, dict.fromkeys(load_marks(library), False))
    assert run(["demo", "--folder", str(demo), "--no-window"], open_window=pytest.fail) == 0
    assert "no ranking" in capsys.readouterr().err


def test_the_concepts_are_found_in_the_reel_that_has_no_labels(library):
    reel, names = load_reels()[-1].file_name, [each.name for each in load_report(library).concepts]
    assert names == ["aeroplane", "meadow", "vehicle", "water"]
    assert reel not in {library.catalogue().videos[span.video_id].path.name for span in load_labels(library)}
    for name in names:
        scores = {True: [], False: []}
        for hit in rank(library, concept=name):
            if hit.shot.video.name == reel:
                scores[name in KINDS[scene_of(hit.shot).kind].concepts].append(hit.score)
        assert len(scores[True] + scores[False]) == 10
        assert min(scores[True]) > max(scores[False]), name
