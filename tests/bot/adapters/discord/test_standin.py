"""The stand-in refuses what Discord refuses, or the other tests would prove nothing."""

import aiohttp
import pytest

from tests.standins.discord_api import COMMAND, MESSAGE, MODAL, SUBMIT
from tests.standins.discord_rules import SPEC
from tests.standins.discord_world import APPLICATION

BUTTON = {"type": 2, "style": 2, "label": "A", "custom_id": "a"}
HELLO = {"type": MESSAGE, "data": {"content": "Hello"}}


def row(*ids):
    return {"type": 1, "components": [{**BUTTON, "custom_id": name} for name in ids]}


@pytest.fixture
async def post(discord):
    """Send a body, and return Discord's error code or None."""
    async with aiohttp.ClientSession(headers={"Authorization": f"Bot {discord.token}"}) as session:

        async def send(path, body):
            async with session.post(discord.api_url + path, json=body) as response:
                return (await response.json()).get("code")

        discord.spec = False
        yield send


def callback(interaction):
    return f"/interactions/{interaction.id}/{interaction.payload['token']}/callback"


@pytest.mark.parametrize(
    "body",
    [
        {"content": "😀" * 1001},
        {"embeds": [{"description": "x" * 4097}]},
        {"embeds": [{"description": "x" * 3001}] * 2},
        {"content": "x", "components": [row(name) for name in "abcdef"]},
        {"content": "x", "components": [row(*"abcdef")]},
        {"content": "x", "components": [row("a"), row("a")]},
        {"content": "x", "components": [row("a" * 101)]},
    ],
)
async def test_a_message_past_a_limit_is_refused(discord, post, body):
    assert await post(f"/channels/{discord.person().dm.id}/messages", body) == 50035


async def test_an_interaction_takes_one_response_in_time_and_its_token_expires(discord, post):
    ann = discord.person()
    prompt, late = await ann.interact(COMMAND, {}), await ann.interact(COMMAND, {})
    webhook = f"/webhooks/{APPLICATION}/{prompt.payload['token']}"
    assert await post(webhook, HELLO["data"]) == 10015
    assert [await post(callback(prompt), HELLO) for _ in range(2)] == [None, 40060]
    discord.deadline = discord.token_seconds = -1
    assert await post(callback(late), HELLO) == 10062
    assert await post(webhook, HELLO["data"]) == 50027


async def test_a_modal_cannot_answer_a_modal(discord, post):
    form = {"title": "T", "custom_id": "m", "components": [{"type": 10, "content": "x"}]}
    for kind, code in ((COMMAND, None), (SUBMIT, 50035)):
        interaction = await discord.person().interact(kind, {})
        assert await post(callback(interaction), {"type": MODAL, "data": form}) == code


@pytest.mark.skipif(not SPEC.exists(), reason="Discord's specification is not beside this checkout")
async def test_the_specification_catches_what_our_rules_do_not(discord, post):
    path, body = f"/channels/{discord.person().dm.id}/messages", {"content": "x", "tts": "loud"}
    assert await post(path, body) is None
    discord.spec = True
    assert await post(path, body) == 50035
    discord.rejected.clear()
