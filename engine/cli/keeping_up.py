"""Embeddings for the shots that a command has changed. They come last, so that stopping them loses nothing."""

from collections.abc import Collection

from shotseek.engine.cli.terminal import progress_bar, say
from shotseek.engine.indexing.neural import catch_up
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.library.library import StoredLibrary


def embed_again(library: StoredLibrary, video_ids: Collection[int]) -> None:
    with progress_bar() as progress:
        catch_up(library, report := IndexReport(), progress, video_ids)
    for line in report.problems():
        say(line)
