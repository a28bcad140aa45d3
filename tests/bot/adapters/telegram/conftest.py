import pytest

from bot.adapters.telegram.adapter import TelegramAdapter
from tests.bot.adapters.telegram.script import Script
from tests.standins.telegram import TOKEN, Telegram, running, without_hurry


@pytest.fixture
async def telegram(monkeypatch):
    without_hurry(monkeypatch)
    async with Telegram() as server:
        yield server


@pytest.fixture
def script():
    return Script()


@pytest.fixture
async def courier(telegram, script):
    async with TelegramAdapter(script, TOKEN, telegram.url) as adapter:
        yield adapter


@pytest.fixture
async def ada(telegram, courier):
    """A person in front of the running bot."""
    async with running(courier):
        yield telegram.person("Ada")
