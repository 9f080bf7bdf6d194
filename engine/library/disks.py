"""What differs from one disk, or one operating system, to the next."""

import errno
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path, PurePath

import psutil

from shotseek.engine.deferring import deferred_imports

with deferred_imports():
    import secrets

if sys.platform == "win32":
    fcntl = None
else:
    import fcntl

_ACCESS_IS_TRUE = sys.platform != "win32"  # there, `os.access` calls every folder writable
_FULL_BYTES = 1 << 16  # too few for SQLite's side files
_NETWORK_TYPES = {
    *("9p", "afpfs", "afs", "beegfs", "ceph", "cifs", "davfs", "glusterfs", "gpfs", "gvfsd-fuse", "lustre", "macfuse"),
    *("nfs", "nfs4", "rclone", "smb3", "smbfs", "sshfs", "vboxsf", "vmhgfs-fuse", "webdav"),
}


def can_write(folder: Path) -> bool:
    if not os.access(folder, os.W_OK):
        return False
    if _ACCESS_IS_TRUE:
        return True
    probe = folder / f".{secrets.token_hex(6)}"  # `tempfile` would trust `os.access`, and try other names for hours
    try:
        probe.touch()
    except OSError as error:
        return error.errno == errno.ENOSPC
    with suppress(OSError):
        probe.unlink()
    return True


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def is_full(folder: Path) -> bool:
    with suppress(OSError):
        return free_bytes(folder) < _FULL_BYTES
    return False


def is_on_network(path: PurePath) -> bool:
    """For a resolved path. Windows resolves a mapped drive's letter to its share."""
    if path.drive.startswith("\\\\") and not path.drive.endswith(":"):
        return True
    with suppress(OSError):
        mounts = {type(path)(each.mountpoint): each for each in psutil.disk_partitions(all=True)}
        if mount := next((mounts[each] for each in (path, *path.parents) if each in mounts), None):
            return mount.fstype.removeprefix("fuse.") in _NETWORK_TYPES or "remote" in mount.opts.split(",")
    return False


def sqlite_address(path: PurePath) -> str:
    """SQLite refuses a host in an address, so a Windows share's goes in the path."""
    address = path.as_uri()
    return address if address.startswith("file:///") else address.replace("file://", "file:////", 1)


def flush(descriptor: int) -> None:
    """So that it outlasts a power cut. On macOS, `fsync` leaves it in the drive's cache."""
    if full := getattr(fcntl, "F_FULLFSYNC", None):
        with suppress(OSError):  # some file systems lack it
            fcntl.fcntl(descriptor, full)
            return
    os.fsync(descriptor)


def flush_folder(folder: Path) -> None:
    """The same, for the names in it. Windows has no way to, and no need."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            flush(descriptor)
        finally:
            os.close(descriptor)
