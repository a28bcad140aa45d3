"""Who is let in, and what admins see and do."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.settings import load
from bot.wiring.users import HouseSettings
from core.engine.errors import Refusal
from core.engine.events import GroupMoved, MemberLeft, Platform
from core.study.hooks import alert
from core.study.model.token_caps import OWN_DAY_CAP, USAGE
from core.study.people.groups import GROUPS
from storage.tables.people import LEARNER


async def is_let_in(person):
    await person.send("/help")
    return "is private" not in person.text and "have blocked" not in person.text


async def test_a_stranger_is_told_their_id_and_leaves_no_trace(world, ada, configure):
    await configure(allow=ada.sender.account)
    eve = world.person("Eve")
    await eve.send("/start")
    assert str(eve.sender.account) in eve.text
    await eve.send("hello")
    await eve.send("/forget")
    await eve.send("/export all json")
    await eve.upload("cards.csv", b"a,b\n")
    assert "is private" in eve.text
    assert await is_let_in(ada)
    assert await world.rows(select(LEARNER.c.name)) == [("Ada",)]


async def test_a_listed_group_lets_in_its_members_there_and_in_private(world, ada, configure):
    club, other = world.channel(Platform.TELEGRAM), world.channel(Platform.TELEGRAM)
    await configure(allow=f"telegram:{club.place.group}")
    assert not await is_let_in(ada)
    await ada.within(club).send("/group")
    assert await is_let_in(ada)
    assert not await is_let_in(ada.within(other))
    await world.engine.notify(GroupMoved(club.place, "-100777"))
    moved = world.chat(replace(club.place, chat="-100777", group="-100777"))
    assert await is_let_in(world.person("Bob").within(moved))


async def test_a_group_no_longer_vouches_for_somebody_who_left_it(world, ada, configure):
    club = world.channel(Platform.TELEGRAM)
    await configure(allow=f"telegram:{club.place.group}")
    await ada.within(club).send("/group join")
    assert await is_let_in(ada)
    await world.engine.notify(MemberLeft(club.place, ada.sender.account))
    assert not await is_let_in(ada)


async def test_admins_admit_and_block_without_a_restart(world, ada, root, configure):
    await configure(allow="telegram:1")
    assert not await is_let_in(ada)
    await root.send(f"/admin admit {ada.sender.account}")
    assert await is_let_in(ada)
    await root.press("Block")
    assert not await is_let_in(ada)
    await world.restart()
    assert not await is_let_in(ada)
    await root.send(f"/admin block {root.sender.account}")
    assert "That is an admin" in root.text


@pytest.mark.parametrize("how", ["blocked", "dropped from the list"])
async def test_whoever_is_kept_out_can_still_take_their_data_and_leave(
    world, ada, root, configure, how
):
    await ada.has_cards({"Peru": "Lima"})
    await ada.send("/review")
    card = ada.screen
    if how == "blocked":
        await root.send(f"/admin block {ada.sender.account}")
    else:
        await configure(allow="telegram:1")
    await ada.press("Show answer", on=card)
    assert "You can still /export or /forget" in ada.toast
    await ada.send("/export")
    await ada.press("CSV")
    assert b'"Peru","Lima"' in await world.engine.media(ada.screen.media[0].digest)
    await ada.press("Home")
    assert "You can still" in ada.toast
    await ada.send("/forget")
    await ada.press("Delete…")
    await ada.press("Delete everything")
    assert "deleted everything" in ada.text
    await ada.send("/export")
    assert "You can still" not in ada.text
    assert not await is_let_in(ada)
    assert "Ada" not in {name for (name,) in await world.rows(select(LEARNER.c.name))}


async def test_a_blocked_learner_can_turn_a_reminder_off(world, ada, root):
    await ada.has_cards({"Peru": "Lima"})
    await ada.send("/timezone UTC")
    await ada.send("/remind 13:00")
    await root.send(f"/admin block {ada.sender.account}")
    await world.wait(hours=1)
    await ada.press("Turn off")
    assert "are off" in ada.text


async def test_a_block_covers_linked_accounts(world, ada, root):
    other = world.person("Ada", Platform.DISCORD)
    await ada.send("/link")
    await other.send(next(line for line in ada.text.splitlines() if line.startswith("/link")))
    await root.send(f"/admin block {ada.sender.account}")
    assert not await is_let_in(other)
    await root.send(f"/admin unblock {ada.sender.account}")
    assert await is_let_in(other)


async def test_only_a_present_admin_may_act(world, ada, root, configure):
    await ada.send(f"/admin block {root.sender.account}")
    assert "LOREBOUND_ADMINS" in ada.text
    group = ada.within(world.channel(Platform.TELEGRAM))
    await group.send(f"/admin admit {ada.sender.account}")
    assert not group.labels  # no link that an admin could be lured into tapping
    await root.send(f"/admin {ada.sender.account}")
    await configure(admins="telegram:1")
    await root.press("Block")
    assert "LOREBOUND_ADMINS" in root.toast
    assert await is_let_in(ada)


async def test_the_report_gives_tokens_and_disk_by_learner_and_group(world, ada, root):
    club = world.channel(title="Book club")
    await ada.upload("big.bin", bytes(3 * 2**19))

    def spend(turn):
        group = turn.use(GROUPS).ensure(club.place)
        turn.use(USAGE).reserve(turn.learner_id, group.id, turn.now.date(), turn.now, 1234)

    await ada.turn(spend)
    await root.send("/admin")
    assert "2 learners · 1 group" in root.text
    await root.press("Groups")
    assert "Book club" in root.text
    assert "1,234 tokens" in root.text
    await root.press("Back")
    await root.press("Learners")
    assert root.labels[0] == "Ada"
    assert "1.5 MB · 1,234 tokens" in root.text
    await root.press("Ada")
    await root.press("Token quota")
    await root.send("lots")
    assert "whole number" in root.text
    await root.send("5,000")
    assert await ada.turn(lambda turn: [cap(turn) for cap in turn.all(OWN_DAY_CAP)]) == [5000]
    await root.press("Overview")
    await root.press("Rules")
    assert "5,000 tokens a day" in root.text


async def test_a_topic_is_raised_once_a_day(world, root):
    async def trouble(topic):
        await world.engine.write(lambda turn: alert(turn, topic, f"The {topic} failed."))
        await world.wait(hours=7)

    for topic in ("key", "key", "budget", "key", "key"):
        await trouble(topic)
    assert len(world.deliveries) == 3
    assert "The key failed." in root.text


@pytest.mark.parametrize(
    "typed",
    ["telegram:1,discord:2", "Telegram: 1; discord:2,", '["telegram:1", "discord:2"]'],
)
def test_a_list_is_read_as_people_write_it(monkeypatch, typed):
    monkeypatch.setenv("LOREBOUND_ALLOW", typed)
    assert load(HouseSettings).allow == {"telegram:1", "discord:2"}


@pytest.mark.parametrize("typed", ["123", "telegram:@ada", ","])
def test_an_unclear_list_is_refused_and_does_not_open_the_bot(monkeypatch, typed):
    monkeypatch.setenv("LOREBOUND_ALLOW", typed)
    with pytest.raises(Refusal, match="LOREBOUND_ALLOW"):
        load(HouseSettings)
