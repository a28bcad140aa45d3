import pytest

from tests.bot.formats.anki.oracle import opened
from tests.unsandboxed import imports_on_a_thread  # noqa: F401


@pytest.fixture
def anki(tmp_path):
    with opened(tmp_path) as collection:
        yield collection
