import pytest

from core.engine.events import Platform
from tests.core.groups.scenes import Club


@pytest.fixture
async def club(world):
    """A Discord server that has a deck."""
    made = Club(world)
    await made.has_cards()
    return made


@pytest.fixture
async def chat(world):
    """A Telegram group that has a deck."""
    made = Club(world, Platform.TELEGRAM)
    await made.has_cards()
    return made
