import asyncio
from itertools import product

import pytest

from bot.adapters.telegram.adapter import TelegramAdapter
from bot.adapters.telegram.budget import Budget
from core.engine.delivery import Delivery, Later, Obstacle, Priority, Refused, Sent, Unknown
from core.engine.events import Place, Platform
from tests.bot.adapters.telegram.script import PICTURE, card
from tests.standins.telegram import TOKEN
from tests.standins.telegram_rules import ApiError


def to(chat, screen, topic="", priority=Priority.URGENT, **options):
    group = str(chat.id) if chat.id < 0 else ""
    place = Place(Platform.TELEGRAM, str(chat.id), group, topic, public=bool(group))
    return Delivery(place, screen, priority, **options)


def texts(chat):
    return [message.text for message in chat.messages.values()]


async def test_a_ref_edits_what_was_sent_without_a_second_upload(courier, telegram):
    group = telegram.group()
    sent = await courier.deliver(to(group, card("0 answered", PICTURE)), "n1", "")
    assert await courier.deliver(to(group, card("3 answered", PICTURE)), "n2", sent.ref) == sent
    assert (texts(group), len(telegram.files)) == (["3 answered"], 1)


@pytest.mark.parametrize(
    ("fault", "receipt"),
    [
        (429, Later(1)),
        (502, Later(2)),
        (500, Unknown()),
        ("lose", Unknown()),
        (ApiError("bot was blocked by the user", 403), Refused(Obstacle.BLOCKED)),
        (ApiError("chat not found"), Refused(Obstacle.BLOCKED)),
        (ApiError("something new"), Refused(Obstacle.REJECTED, "Something new")),
    ],
)
async def test_a_failed_send_is_reported_and_not_repeated(courier, telegram, fault, receipt):
    telegram.fail("sendMessage", fault)
    assert await courier.deliver(to(telegram.person().chat, card("Due")), "n", "") == receipt
    assert telegram.calls["sendMessage"] == 1


async def test_one_process_of_several_posts_results_anew_and_no_progress(telegram, script):
    chat = telegram.person().chat
    async with TelegramAdapter(script, TOKEN, telegram.url, processes=lambda: 2) as courier:
        for words, priority in (("Old", Priority.URGENT), ("50%", Priority.COSMETIC)):
            await courier.deliver(to(chat, card(words), "", priority, replace=True), words, "")
        await courier.deliver(to(chat, card("Done"), replace=True), "done", "")
    assert texts(chat) == ["Old", "Done"]


async def test_a_group_says_why_it_takes_nothing(courier, telegram):
    muted, forum = telegram.group(), telegram.group(forum=True)
    muted.refusal = ApiError("not enough rights to send text messages to the chat")
    forbidden = Refused(Obstacle.FORBIDDEN, "Send Messages")
    assert await courier.deliver(to(muted, card("Q")), "n1", "") == forbidden
    assert await courier.deliver(to(forum, card("Q"), "9"), "n2", "") == Refused(Obstacle.GONE)


async def test_a_long_429_is_honoured_without_another_request(courier, telegram):
    telegram.fail("sendMessage", ApiError("Too Many Requests", 429, retry_after=600))
    delivery = to(telegram.person().chat, card("Due"))
    await courier.deliver(delivery, "n", "")
    assert (await courier.deliver(delivery, "n", "")).seconds > 500
    assert telegram.calls["sendMessage"] == 1


async def test_a_screen_that_was_half_sent_goes_on_where_it_stopped(courier, telegram):
    chat = telegram.person().chat
    delivery = to(chat, card("word " * 300, PICTURE))
    telegram.fail("sendMessage", 502)
    assert isinstance(await courier.deliver(delivery, "n", ""), Later)
    assert isinstance(await courier.deliver(delivery, "n", ""), Sent)
    assert [message.form for message in chat.history] == ["photo", ""]


async def test_a_delivery_follows_a_group_to_its_new_id(courier, telegram, script):
    group = telegram.group()
    sent = await courier.deliver(to(group, card("Before")), "n1", "")
    supergroup = telegram.upgrade(group)
    await courier.deliver(to(group, card("After")), "n2", sent.ref)
    assert texts(supergroup) == ["After"]
    assert [notice.new_group for notice in script.notices] == [str(supergroup.id)]


async def test_what_is_for_one_member_stays_out_of_the_group(ada, courier, telegram):
    group = telegram.group()
    await ada.join(group).send("/round")
    await telegram.person("Bo").join(group).send("/round")
    mine = {"recipient": str(ada.id)}
    await courier.deliver(to(group, card("Your misses"), **mine), "n1", "")
    await courier.deliver(to(group, card("Imported"), replace=True, **mine), "n2", "")
    assert (texts(ada.chat), texts(group)) == (["Your misses"], ["Imported", "Card 2"])


async def test_a_result_replaces_the_reply_that_announced_it_however_quick(ada, courier, script):
    results = []

    async def set_off_work():
        delivery = to(ada.chat, card("Done"), replace=True)
        results.append(asyncio.create_task(courier.deliver(delivery, "n", "")))
        await asyncio.sleep(0.02)

    script.will(set_off_work)
    await ada.send("/review")
    await results[0]
    assert ([m.text for m in ada.chat.history], texts(ada.chat)) == (["Card 1", "Done"], ["Done"])


async def test_a_reminder_leaves_the_open_screen_alone(ada, courier):
    await ada.send("/review")
    await courier.deliver(to(ada.chat, card("Reminder", activity=9)), "n1", "")
    await courier.deliver(to(ada.chat, card("Result"), replace=True), "n2", "")
    assert texts(ada.chat) == ["Result", "Reminder"]


async def test_a_group_over_its_budget_is_told_later_before_telegram_objects(courier, telegram):
    telegram.rate_limits = True
    group = telegram.group()
    count = to(group, card("1 answered"), priority=Priority.COSMETIC)
    receipts = await asyncio.gather(*(courier.deliver(count, f"n{n}", "") for n in range(8)))
    assert sum(isinstance(receipt, Sent) for receipt in receipts) == len(group.history) < 8
    assert not telegram.errors


async def test_direct_replies_all_arrive_in_order_under_telegrams_limits(ada, telegram):
    telegram.rate_limits = True
    for _ in range(6):
        ada.write("/review")
    await ada.sees("Card 6")
    assert [message.text for message in ada.chat.history] == [f"Card {n}" for n in range(1, 7)]


class Simulation:
    """Offers messages to a budget every 10 ms, and notes when each priority got one through."""

    def __init__(self, seconds, offers, processes=1):
        self.now, self.sent = 1000.0, {}
        budgets = [Budget(lambda: self.now, lambda: processes) for _ in range(processes)]
        for tick in range(seconds * 100):
            self.now += 0.01
            for budget, (chat, priority) in product(budgets, offers(tick)):
                if not budget.delay(chat, priority):
                    budget.spend(chat, priority)
                    self.sent.setdefault(priority, []).append(self.now)

    def peak(self, seconds):
        times = [time for times in self.sent.values() for time in times]
        return max(sum(start <= time < start + seconds for time in times) for start in times)


def test_a_burst_of_reminders_leaves_room_for_direct_replies():
    def offers(tick):
        return [(tick + 10, Priority.BULK)] + [(1, None)] * (tick % 25 == 0)

    run = Simulation(10, offers)
    assert run.peak(1) <= 30
    assert len(run.sent[None]) == 40
    assert len(run.sent[Priority.BULK]) > 200


@pytest.mark.parametrize("processes", [2, 4, 13])
def test_several_processes_fill_the_limit_between_them_and_no_more(processes):
    run = Simulation(10, lambda tick: [(tick + 10, Priority.BULK)], processes)
    assert run.peak(1) <= 30
    assert len(run.sent[Priority.BULK]) > 200


def test_a_flood_of_direct_replies_starves_no_delivery():
    run = Simulation(5, lambda tick: [(1, None), (tick + 10, Priority.BULK)])
    assert len(run.sent[None]) == 500
    assert len(run.sent[Priority.BULK]) >= 10


def test_counts_yield_to_questions_within_a_groups_twenty_a_minute():
    def offers(tick):
        return [(-1, Priority.URGENT)] * (tick % 500 == 0) + [(-1, Priority.COSMETIC)]

    run = Simulation(120, offers)
    assert run.peak(60) <= 20
    assert len(run.sent[Priority.URGENT]) == 24
    assert run.sent[Priority.COSMETIC]


def test_every_question_of_a_quick_round_gets_a_count():
    def offers(tick):
        return [(-1, Priority.URGENT)] * (tick % 2300 in (0, 1500)) + [(-1, Priority.COSMETIC)]

    run = Simulation(138, offers)
    assert run.peak(60) <= 20
    assert len(run.sent[Priority.URGENT]) == 12
    for asked in run.sent[Priority.URGENT][::2]:
        assert any(asked + 4 < at < asked + 15 for at in run.sent[Priority.COSMETIC])


def test_one_chat_gets_a_delivery_a_second():
    assert Simulation(5, lambda tick: [(1, Priority.NORMAL)]).peak(1) == 1
