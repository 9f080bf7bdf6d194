"""The demo's footage and library, made where they are missing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pysubs2
from platformdirs import user_cache_path

from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.stored import load_report, train_concepts
from shotseek.engine.demo.encoding import write_reel
from shotseek.engine.demo.kinds import KINDS
from shotseek.engine.demo.script import Reel, Scene, load_reels, script_digest
from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.indexer import index_footage
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.labels import load_labels, save_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.marks import count_marks, save_marks
from shotseek.engine.library.records import Shot
from shotseek.engine.parallel import core_count
from shotseek.engine.progress import Progress
from shotseek.engine.search.saved import find_search, load_searches, save_search
from shotseek.engine.timeline import Span

_FRAMES_PER_REPORT = 10


def default_demo_folder() -> Path:
    """Named after the script, so that footage from an older one is never mistaken for this one's."""
    return user_cache_path("shotseek") / f"demo-{script_digest()}"


def build_demo(folder: Path, progress: Progress) -> Path:
    """Returns the library's folder. A library that has marks or labels keeps them, and gets no others."""
    footage = folder.expanduser() / "footage"
    with StoredLibrary(folder / "Demo library", create=True) as library:
        _render_missing(footage, progress)
        for reel in load_reels():
            _write_captions(reel, (footage / reel.file_name).with_suffix(".srt"))
        report = index_footage(library, [footage / reel.file_name for reel in load_reels()], progress=progress)
        if report.skipped:
            raise ShotseekError(f"{' '.join(report.problems())} Delete {footage} to have it rendered again.")
        if not count_marks(library):
            save_marks(library, dict.fromkeys(_examples(library.catalogue()), True))
            if [each.name for each in load_searches(library)[0]] == ["Search 1"]:
                save_search(library, replace(find_search(library), name="Take-offs"))
        if not load_labels(library):
            save_labels(library, _labels(library.catalogue()))
        if not load_report(library) and any(load_labels(library).values()):
            train_concepts(library, ConceptSettings(), progress)
        return library.folder


def scene_of(shot: Shot) -> Scene | None:
    """What the script put in the middle of a shot, or None for other footage. No ranker sees this."""
    reel = next((reel for reel in load_reels() if reel.file_name == shot.video.name), None)
    return reel.scene_at((shot.start + shot.end) / 2) if reel else None


def _examples(catalogue: Catalogue) -> list[Span]:
    shots = map(catalogue.shot, range(len(catalogue.shots)))
    return [shot.span for shot in shots if (scene := scene_of(shot)) and scene.example]


def _labels(catalogue: Catalogue) -> dict[Span, frozenset[str]]:
    """The last reel is left for the concepts to be found in."""
    shots = (
        shot
        for shot in map(catalogue.shot, range(len(catalogue.shots)))
        if shot.video.name != load_reels()[-1].file_name
    )
    return {shot.span: frozenset(KINDS[scene.kind].concepts) for shot in shots if (scene := scene_of(shot))}


def _write_captions(reel: Reel, path: Path) -> None:
    if not path.exists():
        captions = pysubs2.SSAFile()
        for scene, start, end in zip(reel.scenes, [0, *reel.ends()], reel.ends(), strict=False):
            captions.append(pysubs2.SSAEvent(round(1000 * start), round(1000 * end), KINDS[scene.kind].caption))
        captions.save(str(path))


def _render_missing(footage: Path, progress: Progress) -> None:
    missing = [reel for reel in load_reels() if not (footage / reel.file_name).exists()]
    total = sum(reel.frames_in(scene) for reel in missing for scene in reel.scenes)
    done, counting, stopped = 0, threading.Lock(), Progress()

    def after_frame() -> None:
        nonlocal done
        stopped.check()
        with counting:
            done += 1
            if done % _FRAMES_PER_REPORT == 0:
                progress.report("Rendering the sample footage", done / total)

    footage.mkdir(exist_ok=True)
    with ThreadPoolExecutor(core_count()) as pool:
        try:
            for job in [pool.submit(write_reel, reel, footage / reel.file_name, after_frame) for reel in missing]:
                job.result()
        finally:
            stopped.cancel()  # Ctrl+C reaches only this thread, and the pool waits for the others
