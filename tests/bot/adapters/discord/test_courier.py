import asyncio
import time
from dataclasses import replace

import pytest

from bot.adapters.discord import pacing
from bot.adapters.discord.adapter import DiscordAdapter
from core.engine.delivery import Delivery, Later, Obstacle, Priority, Refused, Sent, Unknown
from core.engine.events import Place, Platform
from core.engine.screen import Media, MediaKind, Screen
from core.engine.text import Span, Style, text
from tests.bot.adapters.discord.scripted import CARD, saying
from tests.standins.discord import DROP, DiscordStandIn

PICTURED = replace(CARD, media=(Media("p", MediaKind.PICTURE, "lima.png"),))


@pytest.fixture
async def courier(discord, gateway):
    """An adapter that only sends."""
    gateway.files = {"p": b"png"}
    adapter = discord.adapter(gateway)
    yield adapter
    await adapter.aclose()


@pytest.fixture
async def channel(discord):
    return (await discord.server()).channel


def post(channel, screen=CARD, **fields):
    return Delivery(Place(Platform.DISCORD, channel.id, channel.server.id), screen, **fields)


def dm(person, screen=CARD, **fields):
    return Delivery(Place(Platform.DISCORD, person.id), screen, **fields)


def texts(messages):
    return [shown.text for shown in messages]


async def test_a_process_that_only_sends_never_connects_and_opens_a_dm_once(discord, courier):
    ann = discord.person()
    for nonce in "ab":
        assert isinstance(await courier.deliver(dm(ann), nonce, ""), Sent)
    assert [shown.labels for shown in ann.messages] == [["Show answer", "Stop"]] * 2
    assert (discord.requests["open_dm"], discord.socket.logins, discord.commands) == (1, 0, {})


@pytest.mark.parametrize("code", [50007, 50278])
async def test_a_closed_dm_is_blocked_after_one_try(discord, courier, code):
    ann = discord.person()
    ann.dm.closed = code
    assert await courier.deliver(dm(ann, PICTURED), "n", "") == Refused(Obstacle.BLOCKED)
    assert discord.requests["send"] == 1


@pytest.mark.parametrize("status", [DROP, 502])
async def test_a_send_of_unknown_outcome_is_not_doubled_by_its_repeat(discord, courier, status):
    ann = discord.person()
    long = dm(ann, saying("word " * 1000))
    discord.fail("send", status, applied=True)
    assert await courier.deliver(long, "n", "") == Unknown()
    for _ in range(2):
        assert isinstance(await courier.deliver(long, "n", ""), Sent)
    assert len(ann.messages) == 2


@pytest.mark.parametrize(
    ("route", "status", "code", "seconds"),
    [
        ("send", 429, 0, 40),
        ("send", 503, 0, 5),
        ("open_dm", 500, 0, 5),
        ("open_dm", 400, 40003, 30),
        ("me", 502, 0, 5),
        ("me", 401, 0, 300),
    ],
)
async def test_what_certainly_did_not_arrive_is_put_off(
    discord, courier, route, status, code, seconds
):
    ann = discord.person()
    discord.fail(route, status, code=code, retry_after=40)
    assert await courier.deliver(dm(ann), "n", "") == Later(seconds)
    assert ann.messages == []
    assert isinstance(await courier.deliver(dm(ann), "n", ""), Sent)


async def test_an_outage_puts_a_delivery_off(gateway):
    async with DiscordStandIn() as gone:
        ann = gone.person()
    courier = DiscordAdapter(gateway, gone.token, gone.api_url)
    assert isinstance(await courier.deliver(dm(ann), "n", ""), Later)
    await courier.aclose()


async def test_a_ref_edits_its_messages_as_they_grow_and_shrink(courier, channel):
    first = await courier.deliver(post(channel), "a", "")
    assert channel.public[0].labels == ["Answer", "Show answer", "Stop"]
    grown = await courier.deliver(post(channel, saying("word " * 1000)), "b", first.ref)
    assert [shown.labels for shown in channel.public] == [[], ["Home"]]
    assert await courier.deliver(post(channel, Screen(text("Over"))), "c", grown.ref) == first
    assert [(shown.text, shown.labels) for shown in channel.public] == [("Over", [])]


async def test_an_edit_uploads_only_files_that_changed(courier, channel, gateway):
    sent = await courier.deliver(post(channel, PICTURED), "a", "")
    uploaded = channel.public[0].files
    sent = await courier.deliver(post(channel, replace(PICTURED, text=text("3 in"))), "b", sent.ref)
    assert channel.public[0].files is uploaded
    gateway.files["p"] = b"other"
    await courier.deliver(post(channel, PICTURED), "c", sent.ref)
    assert channel.public[0].files == {"picture-1.png": b"other"}


async def test_a_deleted_message_is_posted_again(courier, channel):
    sent = await courier.deliver(post(channel, PICTURED), "a", "")
    channel.delete(channel.public[0])
    assert await courier.deliver(post(channel, PICTURED), "b", sent.ref) != sent
    assert [list(shown.files) for shown in channel.public] == [["picture-1.png"]]


async def test_an_archived_thread_gets_a_new_message_and_a_locked_one_refuses(
    discord, courier, channel
):
    thread = discord.channel(channel.server, parent=channel)
    sent = await courier.deliver(post(thread, saying("One")), "a", "")
    thread.archived = True
    await courier.deliver(post(thread, saying("Two")), "b", sent.ref)
    assert texts(thread.public) == ["One", "Two"]
    thread.locked = True
    refusal = await courier.deliver(post(thread), "c", "")
    assert refusal == Refused(Obstacle.FORBIDDEN, "Manage Threads")


@pytest.mark.parametrize(
    ("denied", "in_thread", "named"),
    [
        ({"view_channel"}, False, "View Channel"),
        ({"embed_links"}, False, "Embed Links"),
        ({"send_messages"}, False, "Send Messages"),
        ({"send_messages", "send_messages_in_threads"}, True, "Send Messages in Threads"),
    ],
)
async def test_a_missing_permission_is_named(discord, courier, channel, denied, in_thread, named):
    channel.denied = denied
    target = discord.channel(channel.server, parent=channel) if in_thread else channel
    assert await courier.deliver(post(target), "n", "") == Refused(Obstacle.FORBIDDEN, named)


async def test_without_leave_to_attach_files_the_question_says_so(courier, channel):
    channel.denied = {"attach_files"}
    await courier.deliver(post(channel, PICTURED), "n", "")
    assert "Attach Files permission.\nCapital of Peru?" in channel.public[0].text


async def test_a_deleted_channel_and_a_server_that_removed_the_bot_are_gone(
    discord, courier, channel
):
    deleted = discord.channel(channel.server, deleted=True)
    await discord.remove_bot(channel.server)
    for target in (deleted, channel):
        assert (await courier.deliver(post(target), "n", "")).obstacle is Obstacle.GONE


async def test_only_a_mention_span_notifies(courier, channel):
    call = text((Span("@club", Style.MENTION, "role:42"),), " @everyone <@43> <@&44>")
    await courier.deliver(post(channel, Screen(call)), "n", "")
    assert channel.public[0].pinged == ["42"]


async def test_a_late_result_takes_the_place_of_the_ephemeral_screen(adapter, member, gateway):
    gateway.will_show(saying("Working"))
    await member.slash("review")
    late = post(member.channel, saying("Half"), recipient=member.id, replace=True)
    sent = await adapter.deliver(late, "a", "")
    await adapter.deliver(replace(late, screen=CARD, replace=False), "b", sent.ref)
    assert [(s.text, s.ephemeral, s.labels[0]) for s in member.messages] == [
        ("Capital of Peru?", True, "Answer")
    ]


async def test_a_late_result_waits_for_the_reply_that_promised_it(adapter, ann, gateway):
    gateway.open.clear()
    gateway.will_show(saying("Working"))
    await ann.send("go")
    await gateway.entered.wait()
    result = dm(ann, saying("Done"), recipient=ann.id, replace=True)
    delivering = asyncio.create_task(adapter.deliver(result, "n", ""))
    gateway.open.set()
    await delivering
    assert texts(ann.messages) == ["Done"]


async def test_a_word_for_one_member_goes_by_token_then_by_dm_and_never_to_the_channel(
    discord, adapter, ann, member
):
    word = post(member.channel, saying("Yours"), recipient=member.id)
    await member.slash("review")
    await adapter.deliver(word, "a", "")
    assert (texts(member.messages)[1:], ann.messages) == (["Yours"], [])
    discord.token_seconds = -1
    await adapter.deliver(replace(word, replace=True), "b", "")
    assert texts(ann.messages) == ["Yours"]
    ann.dm.closed = 50007
    assert await adapter.deliver(word, "c", "") == Refused(Obstacle.BLOCKED)
    assert member.channel.public == []


async def test_a_word_from_one_server_is_not_shown_in_another(discord, adapter, ann, member):
    other = await discord.server("Other")
    await member.slash("review")
    await adapter.deliver(post(other.channel, saying("Theirs"), recipient=ann.id), "n", "")
    assert (texts(ann.messages), len(member.messages)) == (["Theirs"], 1)


async def test_reminders_keep_under_the_global_limit_and_urgent_posts_pass_them(gateway):
    async with DiscordStandIn(rate_limits=True) as discord:
        courier, channel = discord.adapter(gateway), (await discord.server()).channel
        people = [discord.person() for _ in range(30)]
        began = time.monotonic()
        reminders = asyncio.gather(
            *(courier.deliver(dm(who, priority=Priority.BULK), "n", "") for who in people)
        )
        await people[0].sees()
        await courier.deliver(post(channel, priority=Priority.URGENT), "n", "")
        assert not all(who.messages for who in people)
        receipts = await reminders
        await courier.aclose()
    assert {type(receipt) for receipt in receipts} <= {Sent, Later}
    assert time.monotonic() - began > (discord.requests.total() - 10) * pacing.GAP
    assert not discord.rejected


async def test_many_processes_each_keep_to_their_share_of_the_global_limit(discord, gateway):
    processes = 1
    courier = discord.adapter(gateway, processes=lambda: processes)
    count = post((await discord.server()).channel, priority=Priority.COSMETIC)
    assert isinstance(await courier.deliver(count, "alone", ""), Sent)
    processes = 4200  # a request in 100 seconds for each
    receipts = [await courier.deliver(count, nonce, "") for nonce in "ab"]
    await courier.aclose()
    assert [type(receipt) for receipt in receipts] == [Sent, Later]


async def test_count_updates_leave_a_channel_the_budget_for_the_reveal(gateway):
    async with DiscordStandIn(rate_limits=True) as discord:
        courier, channel = discord.adapter(gateway), (await discord.server()).channel
        sent = await courier.deliver(post(channel), "q", "")
        count = post(channel, saying("Some have answered"), priority=Priority.COSMETIC)
        receipts = [await courier.deliver(count, "c", sent.ref) for _ in range(6)]
        await courier.deliver(
            post(channel, saying("Lima"), priority=Priority.URGENT), "r", sent.ref
        )
        await courier.aclose()
    assert [type(receipt) for receipt in receipts] == [Sent] * 3 + [Later] * 3
    assert texts(channel.public) == ["Lima"]
