"""From a new class to its CSV through the real client libraries, against the stand-ins."""

from tests.core.groups.test_on_discord import discord, server  # noqa: F401
from tests.core.groups.test_on_telegram import (  # noqa: F401
    _no_budget,
    group,
    serving,
    settle,
    telegram,
)


async def test_on_discord_only_the_host_sees_the_grades(world, discord, server):  # noqa: F811
    host = discord.person("Olga").at(server.channel, admin=True)
    ann = discord.person("Ann").at(server.channel)
    await host.slash("group", setting="kind", value="class")
    await world.worker.drain()
    await ann.press("Join", on=server.channel.public[-1])
    await host.slash("assign", work="1-4 by friday")
    await world.worker.drain()
    assert "1 for today" in (await ann.press("My assignments", on=server.channel.public[-1])).text
    await host.slash("gradebook")
    await world.worker.drain()
    await host.press("CSV", on=await host.sees("Ann"))
    await world.worker.drain()
    sent = await host.sees("A row for each member")
    assert sent.ephemeral
    assert b'"Ann","yes"' in sent.files["gradebook.csv"]
    assert len(server.channel.public) == 2


async def test_on_telegram_the_grades_open_by_a_deep_link(world, telegram, serving, group):  # noqa: F811
    host, ann = telegram.person("Olga").join(group, admin=True), telegram.person("Ann").join(group)
    await settle(world, host.write("/group kind class"))
    assert "never see your private decks" in await ann.toast("Join")
    await settle(world, host.write("/assign 1-4 by friday"))
    assert "1 for today" in (await ann.follow("My assignments")).text
    await host.send("/gradebook")
    await host.follow("Continue in private")
    await world.worker.drain()
    await host.private.sees("Ann")
    await host.private.press("CSV")
    await world.worker.drain()
    await host.private.sees("A row for each member")
    assert not [message for message in group.history if "Ann" in (message.text or "")]
