import asyncio
import logging

import pytest

from bot.adapters.discord.adapter import DiscordAdapter
from bot.diagnostics import logs
from core.engine.errors import Refusal
from core.engine.events import Outage, Reachable
from tests.standins.discord import DROP
from tests.standins.discord_rules import permission_bits
from tests.standins.discord_world import APPLICATION, BOT_PERMISSIONS


async def refusal(adapter):
    with pytest.raises(Refusal) as caught:
        await adapter.run(asyncio.Event(), print)
    await adapter.aclose()
    return str(caught.value)


async def test_it_announces_an_invite_link_with_the_permissions_it_needs(discord, adapter):
    [line] = discord.announced
    assert f"client_id={APPLICATION}" in line
    assert f"permissions={permission_bits(*BOT_PERMISSIONS)}" in line
    assert "scope=bot+applications.commands" in line


async def test_the_menu_becomes_slash_commands(discord, adapter):
    review, round_ = discord.commands["review"], discord.commands["round"]
    assert (review["contexts"], review["integration_types"]) == ([0, 1, 2], [0, 1])
    assert (round_["contexts"], round_["integration_types"]) == ([0], [0])
    assert review["options"][0]["autocomplete"]
    assert [(o["type"], o["required"]) for o in round_["options"]] == [(4, False), (3, False)]


async def test_an_application_without_user_install_still_gets_its_commands(discord, gateway):
    discord.user_install = False
    async with discord.running(discord.adapter(gateway)):
        assert discord.commands["review"]["integration_types"] == [0]


@pytest.mark.parametrize("user_install", [True, False])
async def test_the_entry_point_command_is_kept_and_other_old_ones_go(
    discord, gateway, user_install
):
    launch = {"id": "7", "type": 4, "name": "launch", "description": "Launch", "handler": 2}
    launch |= {"integration_types": [0], "contexts": [0]}
    discord.commands = {"launch": launch, "old": launch | {"id": "8", "type": 1, "name": "old"}}
    discord.user_install = user_install
    async with discord.running(discord.adapter(gateway)):
        assert discord.commands["launch"] == launch
        assert ("review" in discord.commands, "old" in discord.commands) == (True, False)


@pytest.mark.parametrize("ending", ["", "/", "/api", "/api/v10/"])
async def test_the_api_address_alone_is_enough_however_it_ends(discord, gateway, ending):
    adapter = DiscordAdapter(gateway, f" {discord.token}\n", discord.root + ending)
    async with discord.running(adapter):
        assert discord.socket.logins == 1


@pytest.mark.parametrize("token", ["wrong", "two\nlines", "“quoted”"])
async def test_a_bad_token_is_a_sentence(discord, gateway, token):
    sentence = await refusal(DiscordAdapter(gateway, token, discord.api_url))
    assert sentence.startswith("Discord refused the token.")


async def test_a_token_that_is_reset_while_running_is_a_sentence(discord, gateway):
    running = asyncio.create_task(refusal(discord.adapter(gateway)))
    await discord.socket.connected()
    await discord.socket.drop(4004)
    assert (await running).startswith("Discord refused the token.")


async def test_settings_that_cannot_work_are_named(discord, gateway):
    for address in (f"{discord.root}/nothing", "127.0.0.1", "localhost:8080"):
        elsewhere = DiscordAdapter(gateway, discord.token, address)
        assert "LOREBOUND_DISCORD_API_URL" in await refusal(elsewhere)
    no_scheme = DiscordAdapter(gateway, discord.token, discord.api_url, "127.0.0.1")
    assert "LOREBOUND_DISCORD_GATEWAY_URL" in await refusal(no_scheme)
    discord.interactions_endpoint = "https://example.org/hook"
    assert "Interactions Endpoint URL" in await refusal(discord.adapter(gateway))
    with pytest.raises(Refusal, match="shard count"):
        discord.adapter(gateway, shard_ids=[2], shard_count=2)


async def test_a_check_gives_the_invite_link_or_says_what_to_mend(discord, gateway):
    adapter, club = discord.adapter(gateway), await discord.server("Club")
    discord.fail("me", 401)
    with pytest.raises(Refusal, match="refused the token"):
        await adapter.check()
    assert APPLICATION in await adapter.check()
    club.denied = {"embed_links", "attach_files"}
    with pytest.raises(Refusal, match="lacks Embed Links, Attach Files in Club"):
        await adapter.check()
    discord.fail("list_servers", 503)
    with pytest.raises(Refusal, match="out of reach"):
        await adapter.check()
    await adapter.aclose()
    assert discord.socket.logins == 0


async def test_an_outage_at_the_start_is_waited_out(discord, gateway, monkeypatch):
    monkeypatch.setattr("bot.adapters.discord.adapter.FIRST_PAUSE", 0.001)
    discord.fail("me", 503, times=2)
    discord.fail("application", DROP, times=2)
    discord.fail("set_commands", 503)
    async with discord.running(discord.adapter(gateway)):
        assert [line[:13] for line in discord.announced] == ["Discord is do", "Discord is up"]
        assert await gateway.next_notice(Outage)
        assert await discord.person().slash("review")


async def test_the_last_logins_of_the_day_are_not_spent(discord, gateway):
    discord.logins_left = 3
    adapter, stop, lines = discord.adapter(gateway), asyncio.Event(), []
    await adapter.run(stop, lambda line: (lines.append(line), stop.set()))
    await adapter.aclose()
    assert "no more logins for 60 minutes" in lines[0]
    assert discord.socket.logins == 0


async def test_a_dropped_connection_resumes_and_misses_nothing(discord, ann, gateway):
    await gateway.next_notice(Outage)
    await discord.socket.drop()
    assert await ann.say("sent in the gap")
    assert await gateway.next_notice(Outage)
    assert (discord.socket.logins, len(discord.announced)) == (1, 1)


async def test_stopping_finishes_the_turn_in_hand(discord, gateway):
    ann = discord.person()
    gateway.open.clear()
    async with discord.running(discord.adapter(gateway)):
        await ann.send("last words")
        await gateway.entered.wait()
        asyncio.get_running_loop().call_later(0.05, gateway.open.set)
    assert ann.screen.text == "Capital of Peru?"


async def test_joining_and_leaving_a_server_are_noticed(discord, adapter, gateway):
    await adapter.client.wait_until_ready()
    club = await discord.server("Club")
    joined = await gateway.next_notice(Reachable)
    assert (joined.place.group, joined.place.title, joined.reachable) == (club.id, "Club", True)
    await discord.remove_bot(club)
    assert await gateway.next_notice(Reachable) == Reachable(joined.place, reachable=False)


async def test_shards_share_the_servers_and_the_first_has_the_commands_and_dms(discord, gateway):
    async with discord.running(discord.adapter(gateway, shard_ids=[1], shard_count=2)):
        assert (list(discord.socket.sessions), discord.commands) == ([1], {})
        async with discord.running(discord.adapter(gateway, shard_ids=[0], shard_count=2)):
            assert await discord.person().slash("review")
    assert len(gateway.events) == 1


async def test_no_token_and_no_text_reach_the_log(discord, gateway, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(caplog.handler, "formatter", logs.Discreet((), as_json=True))
    async with discord.running(discord.adapter(gateway)):
        ann = discord.person()
        await ann.say("my secret")
        discord.fail("callback", 404, code=10062, times=2)
        await ann.start_press("Stop")
        await ann.next_screen()
    assert "10062" in caplog.text
    assert not any(word in caplog.text for word in (discord.token, "interaction-token", "secret"))
