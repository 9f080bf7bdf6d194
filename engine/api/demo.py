"""The sample footage and its library."""

from shotseek.engine.api.arguments import FilePath, path_of
from shotseek.engine.api.library import Library
from shotseek.engine.library.records import Shot
from shotseek.engine.progress import Progress


def open_demo(folder: FilePath | None = None, *, progress: Progress | None = None) -> Library:
    """Whatever is missing of it is made first, in `folder` or else in the user's cache."""
    from shotseek.engine.demo.build import build_demo, default_demo_folder

    return Library(build_demo(default_demo_folder() if folder is None else path_of(folder), progress or Progress()))


def shown_in(shot: Shot) -> str | None:
    """The kind of scene that the demo's script put there, or None for other footage. No ranker sees this."""
    from shotseek.engine.demo.build import scene_of

    return scene.kind if (scene := scene_of(shot)) else None
