"""Setting work, doing it, and being reminded of it."""

from datetime import timedelta
from random import Random

from core.classes.work import Duty, Kind, Status, Work
from core.engine.events import Platform
from core.study.people.learners import Learner, Settings
from tests.core.classes.scenes import Class, answer_cards, do_today, reminders, take_check
from tests.core.library.exporting.test_restoring import BOOK
from tests.pretend import START


async def test_cards_are_spread_and_only_those_behind_are_reminded_outside_quiet_hours(world):
    group = await Class.open(world)
    ann, ben, cy, di = [await group.joined(name) for name in ("Ann", "Ben", "Cy", "Di")]
    await cy.alone.send("/settings quiet 16:00-20:00")
    await di.alone.send("/remind off")
    await group.admin.send("/assign 21-30 by friday")
    assert "Due Friday 15 January" in group.text

    await ann.alone.send("/start")
    assert ann.alone.labels[0] == "Do today's cards"
    assert await do_today(ann.alone) == ["word21", "word22"]
    assert await do_today(ann.alone) == []
    await world.wait(hours=5)
    assert not reminders(ben)  # nobody is behind on the first day

    await world.wait(hours=24)
    assert [len(reminders(member)) for member in (ann, ben, cy, di)] == [0, 1, 0, 0]
    assert "3 for today" in ben.alone.text
    await ben.alone.press("Turn off")
    await ann.alone.send("/review")
    assert await answer_cards(ann.alone, 3) == ["word23", "word24", "word01"]
    await world.wait(hours=3)
    assert len(reminders(cy)) == 1
    await world.wait(hours=21)
    assert [len(reminders(member)) for member in (ann, ben, cy, di)] == [0, 1, 1, 0]
    await do_today(cy.alone)  # caught up while the reminder waited
    await world.wait(hours=3)
    assert len(reminders(cy)) == 1


async def test_a_host_sets_moves_and_withdraws_work_by_buttons_alone(world):
    group = await Class.open(world, Platform.TELEGRAM)
    ann, ben = await group.joined("Ann"), await group.joined("Ben")
    host = group.admin
    await host.send("/group hold Words")
    await host.send("/assign")
    for label in ("Set cards", "Cards 21–40", "Tomorrow"):
        await host.press(label)
    assert "releases 20 cards" in group.text

    await host.send("/assign")
    for label in ("🃏 Words lesson 2", "More time for one"):
        await host.press(label)
    await host.alone.press("Continue in private", on=group.channel.screen)
    await host.alone.press("Ben")
    await host.alone.send("today")
    assert "Everybody has until Tuesday 12 January" in host.alone.text
    await host.alone.press("In a week")
    assert "You have until Monday 18 January" in ben.alone.text
    assert "Ben" not in group.everything

    await world.wait(days=2)
    for member in (ann, ben):
        await member.alone.send("/assignments")
    assert ("overdue" in ann.alone.text, "overdue" in ben.alone.text) == (True, False)
    await host.alone.send("/assign")
    for label in ("🃏 Words lesson 2", "Move the deadline", "Friday"):
        await host.alone.press(label)
    assert "is now due Friday 15 January" in group.text
    await ann.alone.send("/cards word21")
    for label in ("1", "Suspend"):
        await ann.alone.press(label)
    assert await do_today(ann.alone) == [f"word{number}" for number in range(22, 29)]

    await host.send("/assign")
    for label in ("🃏 Words lesson 2", "Withdraw", "Withdraw it"):
        await host.press(label)
    await ben.alone.send("/assignments")
    assert "Nothing is set" in ben.alone.text


async def test_words_name_the_work_and_bad_ones_set_nothing(world):
    group = await Class.open(world)
    await group.has_book()
    await group.has_cards({"word50": "a", "word51": "b"}, "Words", tags=("verbs",))
    await group.joined("Ann")
    for words, problem in {
        "1-5 by someday": "could not read “someday”",
        "1-5 by 2020-01-01": "has passed",
        "by friday": "Say what to set",
        "Latin by friday": "no deck called",
        "90-99 by friday": "no such cards",
        "missed by friday": "differ for each member",
        "chapter 9 by friday": "are 1 to 4",
        "Oceans chapter 1 by friday": "which of the class's readings",
    }.items():
        await group.admin.send(f"/assign {words}")
        assert problem in group.admin.text, words
    titles = {
        "1-5 by friday": "Words 1-5",
        "cards 1-5 by thursday 9am": "Words 1-5",  # the same cards, so only the deadline moves
        "tag:verbs friday": "Words tag:verbs",
        "lesson 2 by 3 March": "Words lesson 2",
        "Words by 4 March": "Words",
        "chapters 1-2 by 5 March": "Rivers chapters 1-2",
        "read chapter 3 of rivers by 6 March": "Rivers chapter 3",
        "Rivers by 7 March": "Rivers",
    }
    for words in titles:
        await group.admin.send(f"/assign {words}")
    assert "“Words 1-5” is now due Thursday 14 January, 09:00" in group.everything
    assert list((await group.grades())["Ann"])[-8:] == [
        "check_points_self_marked",
        *dict.fromkeys(titles.values()),
    ]
    await group.has_cards({"uno": "one"}, "Spanish")
    await group.admin.send("/assign 1-5 by friday")
    assert "Say which deck" in group.admin.text


async def test_a_chapter_is_done_by_its_first_quick_check_with_own_marks_apart(world):
    group = await Class.open(world)
    await group.has_book()
    ann = (await group.joined("Ann")).alone
    await group.admin.send("/assign chapters 1-2 by friday")
    await ann.send("/start")
    await ann.press("Read, then check")
    assert "Springs" in ann.text
    await ann.press("Quick Check")
    await take_check(ann)
    by_rule = ann.text.partition("Recall: ")[2][0]
    await ann.press("Retake")
    await take_check(ann)
    row = (await group.grades())["Ann"]
    assert row["Rivers chapters 1-2"] == "50%"
    checks = [row[f"check_points{which}"] for which in ("", "_possible", "_self_marked")]
    assert checks == [by_rule, "5", "2"]
    await ann.send("/start")
    await ann.press("Read, then check")
    assert "Valleys" in ann.text


def test_whoever_does_each_days_share_is_never_behind_and_finishes_in_time():
    chance = Random(3)
    for _ in range(300):
        zone = chance.choice([None, "America/Chicago", "Asia/Tokyo"])
        learner = Learner(1, "Ann", Settings(zone))
        now = START + timedelta(hours=chance.randrange(24))
        due, size = now + timedelta(hours=chance.randrange(1, 500)), chance.randrange(1, 300)
        duty, done = Duty(Work(Kind.CARDS, 1, 1, "", due, size, now), learner, START, due), 0
        while now < due:
            assert duty.progress(done, now, None).status in (Status.ON_TRACK, Status.DONE)
            share = duty.share(size - done, 0, now)
            done += share
            assert duty.share(size - done, share, now) == 0
            now = learner.calendar.start_of(learner.today(now) + timedelta(1))
        assert done == size


async def test_a_range_and_its_deadline_are_read_as_people_type_them(world):
    group = await Class.open(world)
    for words, title, due in (
        ("1 - 2 for monday", "Words 1-2", "Monday 18 January"),
        ("cards 3 to 5 in 2 hours", "Words 3-5", "Monday 11 January, 14:00"),
        ("Words 6 through 9 by the end of the week", "Words 6-9", "Friday 15 January"),
    ):
        await group.admin.send(f"/assign {words}")
        assert f"🃏 {title}\n" in group.text
        assert f"Due {due} (UTC)" in group.text


async def test_a_book_that_is_sent_under_readings_can_be_set(world):
    host = (await Class.open(world, Platform.TELEGRAM)).admin
    await host.send("/group")
    for label in ("Readings", "Upload a book"):
        await host.press(label)
    await host.upload("rivers.md", BOOK.encode())
    await host.press("Import")
    await host.send("/assign chapter 1 by friday")
    assert "New assignment" in host.text
