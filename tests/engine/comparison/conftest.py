import pytest

from shotseek.engine.library.library import StoredLibrary


@pytest.fixture(scope="module")
def stored(indexed):
    """For tests that only read."""
    with StoredLibrary(indexed) as library:
        yield library
