import pytest

from bot.adapters.discord import turns
from tests.bot.adapters.discord.scripted import ScriptedGateway
from tests.standins.discord import DiscordStandIn


@pytest.fixture(autouse=True)
def _never_late(monkeypatch):
    """A slow turn is answered in another way, so a test that wants one sets these itself."""
    assert max(turns.DEFER_SECONDS, turns.SUGGEST_SECONDS) <= 2  # of Discord's three
    monkeypatch.setattr(turns, "DEFER_SECONDS", 60)
    monkeypatch.setattr(turns, "SUGGEST_SECONDS", 60)


@pytest.fixture
def gateway():
    return ScriptedGateway()


@pytest.fixture
async def discord():
    async with DiscordStandIn(spec=True) as standin:
        standin.deadline = 60
        yield standin
    assert not [error for error in standin.rejected if "specification" in error.message]


@pytest.fixture
async def adapter(discord, gateway):
    async with discord.running(discord.adapter(gateway)) as running:
        yield running


@pytest.fixture
def ann(discord, adapter):
    return discord.person("Ann")


@pytest.fixture
async def club(discord, adapter):
    return await discord.server("Club")


@pytest.fixture
def member(ann, club):
    return ann.at(club.channel)
