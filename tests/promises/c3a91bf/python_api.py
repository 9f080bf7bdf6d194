"""Uses every name, argument and attribute in this release's docs/python.md. Run it in a copy of this folder."""

from collections.abc import Sequence
from contextlib import contextmanager
from pathlib import Path

from distributed import LocalCluster
from hmmlearn.hmm import GMMHMM

from shotseek.engine.api import (
    Alignment,
    BlockMap,
    CancelledError,
    Choices,
    Concept,
    ConceptReport,
    ConceptSettings,
    Hit,
    IndexReport,
    Library,
    Progress,
    Ranking,
    Settings,
    Shot,
    ShotseekError,
)

FOOTAGE = Path("footage").absolute()
CLUSTER = {"n_workers": 1, "processes": False, "host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
RISES = ["red-rise0.mp4", "blue-rise0.mp4"]


@contextmanager
def raising(kind):
    try:
        yield
    except kind:
        return
    raise AssertionError(f"No {kind.__name__} was raised")


def names(hits):
    return [hit.shot.video.stem for hit in hits]


def index():
    with raising(ShotseekError):
        Library("new")
    with Library(folder="new", create=True) as library:
        assert library.folder == Path("new").absolute() and library.concepts() is None
        Path("empty.mp4").touch()
        stages = []
        listening = Progress(listener=lambda stage, share: stages.append((stage, share)))
        paths = "footage/reel.mp4", Path("empty.mp4")
        report = library.index(*paths, sensitivity=0.6, workers=1, progress=listening)
        assert isinstance(report, IndexReport) and (report.added, report.shots) == ([FOOTAGE / "reel.mp4"], 3)
        assert "empty" in report.skipped[Path("empty.mp4").absolute()] and report.damaged == {} and report.notes == []
        assert stages and all(stage and (share is None or 0 <= share <= 1) for stage, share in stages)
        assert library.index("footage/reel.mp4").unchanged == [FOOTAGE / "reel.mp4"]
        with LocalCluster(**CLUSTER) as cluster:
            library.index("footage/reel.mp4", whole_files=True, scheduler=cluster.scheduler_address)
        assert len(library.shots()) == 1


def use_the_neural_extra(library):
    offline = library.index(neural=True, speech_model="openai/whisper-tiny")
    assert Path("/footage/take.mp4") in offline.awaited
    report = library.index("footage")
    assert len(report.relinked) == 16 and report.transcribed == [FOOTAGE / "take.mp4"]
    assert library.index(neural=True, image_model="facebook/dinov2-small", speech_model="none").embedded >= 19
    library.index(neural=False)
    with raising(ShotseekError):
        library.search(text="green")
    (FOOTAGE / "face.jpg").unlink()
    assert library.index("footage").missing == [FOOTAGE / "face.jpg"]


def name_shots(library):
    shots = library.shots()
    assert [(each.video, each.start) for each in shots] == sorted((each.video, each.start) for each in shots)
    shot = shots[-2]
    assert isinstance(shot, Shot) and (shot.id, shot.video, shot.start) == (22, Path("/footage/reel.mp4"), 2.7)
    assert (shot.end, shot.width, shot.height) == (3.6, 160, 120)
    assert [each.video.name for each in shots if each.has_face] == ["face.jpg"]
    quick = Settings(method="rbf", stream="colour")
    ranking = library.search(shots[0], settings=quick)
    hit = next(hit for hit in ranking if hit.shot == shots[0])
    for name in (hit, shots[0].id, shots[0].video, "blue-back0.mp4", "blue-back0.mp4@0.5", "blue-back0.mp4@0-1.2"):
        assert list(library.search([name], settings=quick)) == list(ranking)
    assert ranking.choices is None
    with raising(ShotseekError):
        library.search("nothing.mp4")


def search(library):
    ranking = library.search(like=RISES, unlike=["red-back0.mp4"], settings=Settings(moments=False))
    assert isinstance(ranking, Ranking) and isinstance(ranking, Sequence) and len(ranking) == 19
    assert isinstance(ranking[0], Hit) and all("rise" in name for name in names(ranking[:4]))
    assert [hit.rank for hit in ranking] == list(range(1, 20)) and ranking[-1].rank == 19
    assert [hit.score for hit in ranking] == sorted((hit.score for hit in ranking), reverse=True)
    assert ranking.notice == ""
    assert len(ranking.to_teach(count=2)) == 2 and 2 < len(names(ranking.to_teach())) <= 12

    choices = ranking.choices
    assert isinstance(choices, Choices) and abs(sum(choices.weights.values()) - 1) < 0.01
    assert "HMM" in str(choices)
    assert [type(model) for model in ranking.models()] == [GMMHMM, GMMHMM]
    alignment = ranking.align(shot=ranking[0].shot)
    steps = len(alignment.states)
    assert isinstance(alignment, Alignment) and alignment.posteriors.shape == (steps, choices.states)
    assert (len(alignment.evidence), len(alignment.edges), alignment.edges[0]) == (steps, steps + 1, 0)

    moments = library.search(["take.mp4@0-2", "take.mp4@6-8"], "take.mp4@2-4", settings=Settings(moments=True))
    assert all(hit.shot.id == 13 and hit.shot.end - hit.shot.start < 4 for hit in moments[:3])
    assert not any(name.startswith(("red", "blue")) for name in names(library.search(text="green")[:5]))
    assert names(library.search(said="kite")) == ["red-rise0"] and library.search(said="kite harbour").notice
    assert names(library.search(RISES, text="red", concept="red", said="kite")) == ["red-rise0"]
    with raising(ShotseekError):
        library.search(concept="red").models()
    cancelling = Progress(lambda stage, share: cancelling.cancel())
    with raising(CancelledError):
        library.search(RISES, progress=cancelling)


def choose_settings(library):
    fixed = Settings(weights={"order": 0.5}, states=3, dimensions=8, candidates=10, c=2, moments=False, no_faces=True)
    ranking = library.search(RISES, settings=fixed)
    assert (ranking.choices.weights["order"], ranking.choices.states, ranking.choices.dimensions) == (0.5, 3, 8)
    assert "face" not in names(ranking)
    assert names(library.search(concept="red", settings=Settings(only_faces=True))) == ["face"]
    assert names(library.search(concept="red", settings=Settings(min_seconds=1.3, max_seconds=2))) == ["reel"]
    paper = Settings(
        method="fisher",
        stream="colour",
        gaussians=2,
        negative_gaussians=1,
        covariance_gradients=True,
        diagonal_information=True,
    )
    assert [model.n_mix for model in library.search(RISES, settings=paper).models()] == [2, 1]
    assert (Settings().method, Settings().candidates, Settings().gaussians) == ("auto", 1000, 4)


def train_concepts(library):
    library.label(["green-back0.mp4", "green-rise0.mp4", "green-rise1.mp4"], "green", "plain")
    library.label(shots="red-back1.mp4")
    settings = ConceptSettings(system="rows", features="CE", gaussians=2, row_gaussians=True)
    report = library.train_concepts(settings=settings, progress=Progress(lambda stage, share: None))
    assert isinstance(report, ConceptReport) and report.settings == library.concepts().settings == settings
    assert report.systems["rows"] == report.mean_average_precision > 0 and report.seconds >= 0
    assert all(isinstance(notice, str) for notice in report.notices)
    green = next(concept for concept in report.concepts if concept.name == "green")
    assert isinstance(green, Concept) and (green.labels, green.checked, green.system) == (3, 1, "rows")
    assert 0 < green.average_precision <= 1

    best = library.search(concept="blue")[0]
    found = library.block_map(shot=best, concept="blue")
    assert isinstance(found, BlockMap) and best.shot.start <= found.seconds < best.shot.end
    assert found.posteriors.shape == (5, 7) and [len(row) for row in found.aligned] == [7] * 5
    assert "blue" in {concept for row in found.aligned for concept in row}
    library.train_concepts(ConceptSettings(system="maxent"))
    with raising(ShotseekError):
        library.block_map(best, "blue")


index()
library = Library(Path("library"))
for part in (name_shots, search, choose_settings, train_concepts, use_the_neural_extra):
    part(library)
library.close()
