import pytest

from shotseek.engine.api import Library


@pytest.fixture
def opened(library):
    """The indexed clips, as a script has them."""
    with Library(library.folder) as public:
        yield public
