"""Writing files whole or not at all, and over nothing unless asked to."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.disks import flush
from shotseek.engine.phrases import listed


class AlreadyThereError(ShotseekError):
    """A front may ask, and try again with `overwrite`."""

    def __init__(self, paths: Sequence[Path]) -> None:
        names = listed([path.name for path in paths])
        many = f"{len(paths):,} of the files already exist in {paths[0].parent}:{names}"
        super().__init__(many if len(paths) > 1 else f"{paths[0]} already exists.")


@contextmanager
def new_file(path: Path, *, overwrite: bool = False) -> Iterator[Path]:
    """Gives an empty hidden file beside `path` to fill. It becomes `path` if the block ends well, or else goes."""
    with new_files([path], overwrite=overwrite) as (draft,):
        yield draft


@contextmanager
def new_files(paths: Sequence[Path], *, overwrite: bool = False) -> Iterator[list[Path]]:
    """As `new_file`, for files of one folder. None appears until all are written."""
    drafts: list[Path] = []
    made: list[Path] = []
    try:
        _check(paths, overwrite)
        for path in paths:
            drafts.append(path.with_name(f".shotseek-{secrets.token_hex(6)}.part"))
            drafts[-1].touch(exist_ok=False)
        yield drafts
        for draft in drafts:
            with draft.open("r+b") as file:
                flush(file.fileno())
        for draft, path in zip(drafts, paths, strict=True):
            if overwrite:
                draft.replace(path)
            else:
                _claim(draft, path)
                made.append(path)
        made.clear()
    except OSError as error:
        place = paths[0] if len(paths) == 1 else f"into {paths[0].parent}"
        raise ShotseekError(f"Cannot write {place}: {error.strerror or error}.") from error
    finally:
        for path in (*drafts, *made):
            with suppress(OSError):
                path.unlink()


@contextmanager
def folder_for_files(folder: Path) -> Iterator[None]:
    """Makes the folder if need be, and takes it away again if nothing came of it."""
    try:
        if new := not folder.is_dir():
            folder.mkdir()
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise ShotseekError(f"Cannot make the folder {folder}: {cause}.") from error
    try:
        yield
    finally:
        if new:
            with suppress(OSError):
                folder.rmdir()


def _check(paths: Sequence[Path], overwrite: bool) -> None:
    taken = [path for path in paths if os.path.lexists(path)]
    for path in taken:
        if path.is_dir():
            raise ShotseekError(f"{path} is a folder. Name a file to write.")
        if path.is_symlink() or not path.is_file():  # a rename would take the place of the link or device itself
            raise ShotseekError(f"{path} is a link or a device. Name an ordinary file to write.")
    if taken and not overwrite:
        raise AlreadyThereError(taken)
    if not paths[0].parent.is_dir():
        raise ShotseekError(f"There is no folder {paths[0].parent} to write into.")


def _claim(draft: Path, path: Path) -> None:
    """A link, unlike a rename, fails if the name was taken meanwhile. Memory cards and some shares have none."""
    try:
        path.hardlink_to(draft)
    except OSError:
        if os.path.lexists(path):
            raise AlreadyThereError([path]) from None
        draft.rename(path)
