"""A library's files as an archive."""

from shotseek.engine.library.library import StoredLibrary


class LibraryArchive:
    def __init__(self, library: StoredLibrary) -> None:
        self._library = library
