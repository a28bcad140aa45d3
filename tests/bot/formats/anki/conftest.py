import pytest

from tests.bot.formats.anki.oracle import opened


@pytest.fixture
def anki(tmp_path):
    with opened(tmp_path) as collection:
        yield collection


@pytest.fixture
def other_anki(tmp_path):
    with opened(tmp_path) as collection:
        yield collection
