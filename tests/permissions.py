"""Being bound by file modes, even as root."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor

_VERSION_3, _CAP_DAC_OVERRIDE = 0x20080522, 1


def bound_by_permissions(function, *arguments):
    """Calls a function on a thread that lacks root's right to write anywhere.

    It stays the same user. Another could not import, or read the package's metadata, from under a private folder.
    """
    with ThreadPoolExecutor(1, initializer=_drop_the_override if os.getuid() == 0 else None) as thread:
        return thread.submit(function, *arguments).result()


def _drop_the_override():
    """Linux keeps capabilities for each thread. `os.access` reads the permitted set, and all else the effective."""
    libc = ctypes.CDLL(None)
    header, sets = (ctypes.c_uint32 * 2)(_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, sets) == 0
    for place in range(3):  # effective, permitted, inheritable
        sets[place] &= ~(1 << _CAP_DAC_OVERRIDE)
    assert libc.capset(header, sets) == 0


def make_read_only(folder):
    for path in (folder, *folder.rglob("*")):
        path.chmod(path.stat().st_mode & ~0o222)
    return folder
