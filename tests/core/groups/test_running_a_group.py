from dataclasses import replace

import pytest
from sqlalchemy import delete, select

from core.engine.events import GroupMoved, Press, Reachable
from core.engine.text import Style
from storage.tables.cards import DECK
from storage.tables.groups import GROUP
from storage.tables.people import LEARNER
from tests.core.groups.scenes import Club, reviews_of, study


@pytest.fixture
def ann(club):
    return club.member("Ann")


def another_channel(club):
    place = replace(club.channel.place, chat="999")
    return Club(club.world, club.platform, club.world.chat(place))


async def test_the_first_use_creates_the_group_and_asks_for_a_deck(world):
    club = Club(world)
    await club.admin.send("/round")
    assert club.admin.labels == ["Upload a deck", "Share a deck"]
    assert [group.title for group in await world.rows(select(GROUP))] == ["Book club"]


async def test_anyone_may_press_the_homes_buttons_in_a_public_chat(chat):
    await chat.admin.send("/group")
    ann = chat.member("Ann")
    await chat.press(ann, "Join")
    assert ("You are in" in ann.toast, len(chat.channel.screens)) == (True, 1)
    await chat.press(ann, "Decks")
    assert "Capitals · 12 cards" in chat.text


async def test_a_late_reply_in_a_public_chat_is_talk_and_sets_nothing(world, chat):
    await chat.admin.send("/group schedule")
    await world.wait(minutes=11)
    assert (await chat.admin.send("7")).screen is None


async def test_a_member_changes_no_setting(ann):
    for line in ("zone Paris", "schedule 19:00", "starters hosts", "hosts Ann", "hold", "flags"):
        await ann.send(f"/group {line}")
        assert "Nothing was changed" in ann.text


async def test_admins_name_hosts_and_a_role_and_hosts_cannot(club, ann):
    await ann.send("/group join")
    await club.admin.send("/group hosts")
    await club.admin.press("Ann")
    await club.admin.send("/group role <@&55555>")
    for host in (ann, club.member("Ben", roles=("55555",))):
        await host.send("/group questions 7")
        assert "Questions: 7" in host.text
        await host.send("/group hosts Ann")
        assert "Only the group's admins" in host.text


async def test_rights_are_checked_at_each_press(club):
    await club.admin.send("/group delete Capitals")
    demoted = club.admin.within(club.channel, is_admin=False)
    await demoted.press("Delete it")
    assert "admins and hosts" in demoted.toast


async def test_hosts_set_who_may_start_a_round_and_where(club, ann):
    await club.admin.send("/group starters hosts")
    await club.admin.send("/group channels chosen")
    other = another_channel(club)
    await ann.send("/round")
    await other.admin.send("/round")
    assert "Only the hosts" in ann.text
    assert "has no rounds" in other.admin.text
    await other.admin.send("/group here on")
    for room in (club, other):
        await room.admin.send("/round")
        assert "Question 1" in room.text


async def test_each_channel_has_its_own_default_deck(club):
    await club.has_cards({"Egypt": "Nile"}, "Rivers")
    other = another_channel(club)
    await club.admin.send("/group default Capitals 1-4")
    await other.admin.send("/group default")
    await other.admin.press("Rivers")
    for room, heading in ((club, "of 4 · Capitals"), (other, "of 1 · Rivers")):
        await room.admin.send("/round")
        assert heading in room.text


async def test_a_weekly_round_opens_in_the_groups_zone_and_mentions_those_who_asked(
    world, club, ann
):
    await club.admin.send("/group schedule")
    await club.admin.send("Tuesday 19:00")
    await club.admin.send("/group zone Berlin")
    await club.admin.send("/group ping <@&55555>")
    await ann.send("/group mention on")
    await club.member("Ben").send("/group join")
    host = await club.admin.learner_id()
    await world.database.write(lambda sql: sql.run(delete(LEARNER).where(LEARNER.c.id == host)))
    await world.restart()
    await world.wait(hours=29, minutes=59)
    assert not club.channel.screens
    await world.wait(minutes=1)
    called = [span.link for span in club.channel.screen.text if span.style & Style.MENTION]
    assert called == ["role:55555", f"user:{ann.sender.account.id}"]
    await club.press(ann, "Join")
    await world.wait(minutes=5)
    assert "Question 1" in club.text


async def a_day_passes(world):
    await world.wait(hours=23, minutes=55)
    await world.wait(minutes=5)


async def test_a_schedule_stops_when_nobody_plays_and_a_host_restarts_it(world, club):
    await club.admin.send("/group schedule daily 11:55")
    for _ in range(5):
        await a_day_passes(world)
    assert len(club.channel.screens) == 3
    assert "the schedule has stopped" in club.text
    await club.admin.send("/group schedule")
    await club.admin.press("Restart")
    await a_day_passes(world)
    assert len(club.channel.screens) == 4


async def test_a_round_missed_while_the_bot_was_off_is_not_made_up(world, club):
    await club.admin.send("/group schedule daily 13:00")
    await world.wait(hours=3)
    assert not club.channel.screens
    await world.wait(hours=22)
    assert "Join" in club.channel.labels


async def test_removing_the_bot_ends_the_round_and_rests_the_schedule(world, club, ann):
    await club.admin.send("/group schedule daily 11:55")
    await ann.send("/round")
    await club.answer(ann, sure="Certain")
    await world.engine.notify(Reachable(club.channel.place, reachable=False))
    await a_day_passes(world)
    assert ("removed" in club.text, len(await reviews_of(ann))) == (True, 1)
    await world.engine.notify(Reachable(club.channel.place, reachable=True))
    await world.wait(seconds=0)
    assert "Hello" in club.text
    await a_day_passes(world)
    assert "Nobody joined" in club.text


async def test_a_group_that_moves_takes_in_one_made_under_its_new_id(world, chat):
    place = replace(chat.channel.place, chat="-100777", group="-100777")
    moved = Club(world, chat.platform, world.chat(place))
    ann = chat.member("Ann")
    await chat.admin.send("/group schedule daily 11:55")
    for room in (chat, moved):
        await ann.within(room.channel).send("/group join")
    await moved.has_cards({"Egypt": "Nile"}, "Rivers")
    for _ in range(2):
        await world.engine.notify(GroupMoved(chat.channel.place, place.group))
    await moved.admin.send("/group")
    assert "1 member\n\n📚 Capitals, Rivers" in moved.text
    await a_day_passes(world)
    assert "Nobody joined" in moved.text


async def test_the_raid_counts_solo_and_group_reviews_of_the_groups_decks_only(club, ann):
    await club.play(2, {ann: (False, None)})
    await ann.has_cards({"Egypt": "Nile"}, "Diary")
    await study(ann.alone, 1, "Diary")
    await study(ann.alone, 2, "Capitals 5-9")
    await ann.alone.send("/undo")
    await ann.send("/group raid")
    assert "197 / 200 HP" in ann.text


async def test_standings_reward_showing_up_and_anyone_can_opt_out(world, club, ann):
    ben = club.member("Ben")
    await club.play(1, {ann: (False, None), ben: (True, "Unsure")})
    await world.wait(days=1)
    await study(ann.alone, 1, "Capitals 5-9")
    await club.play(1, {ben: (True, "Certain")})
    await world.wait(days=1)
    await study(ann.alone, 1, "Capitals 10-12")
    await ann.send("/group standings")
    assert "🥇 Ann · 30\n🥈 Ben · 20" in ann.text
    await ann.press("Opt out")
    assert "Ann" not in ann.text
    await world.wait(days=7)
    await ann.send("/group standings")
    assert "Nobody has studied yet.\n\nLast week's best: Ben" in ann.text


async def test_the_agenda_lists_shared_misses_and_no_private_one(club, ann):
    await club.play(1, {ann: (False, None), club.member("Ben"): (False, None)}, "1-1")
    await ann.alone.send("/review Capitals 2-2")
    await ann.alone.send("my private guess")
    await ann.send("/group agenda")
    assert "1. France → Paris\nMissed by 2 of 2 · 2 said “" in ann.text
    assert "Spain" not in ann.text
    await ann.press("A round of misses")
    assert "Join" in club.channel.labels


async def test_one_group_never_reaches_anothers_data(world, club, ann):
    await ann.send("/group suggest Capitals Japan | Tokyo")
    await ann.send("/round")
    await club.answer(ann, right=False)
    question, ((deck,),) = club.channel.screen, await world.rows(select(DECK.c.id))
    rival = Club(world)
    await rival.has_cards({"Egypt": "Nile"}, "Rivers")
    spy = rival.admin
    routes = ("deck", "study", "browse", "add", "hold", "release", "restore", "give", "default")
    lines = [f"/group {route} {deck}" for route in routes]
    lines += [f"/group delete {deck} sure", f"/round deck:{deck}", "/round card:1", "/recap 2"]
    lines += ["/group flag 1", "/group edit 1", "/group accept 1", "/group flags", "/group agenda"]
    lines += ["/flag 1", "/share 1", f"/keep {deck}", "/answer 1 x"]
    for line in lines:
        for where in (spy, spy.alone):
            await where.send(line)
            assert not {"Capitals", "France", "Japan"} & set(where.text.split()), line
    await spy.do(Press(ann.token("Stop", on=question)))
    assert club.channel.screen == question
    await club.admin.send("/group")
    assert ("Capitals" in club.admin.text, "Flags (1)" in club.admin.labels) == (True, True)
