"""Jobs, timers, tasks and deliveries, through a small feature of the test's own."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

import pytest
from sqlalchemy import select

from bot.work.worker import LEASE, Worker
from core.engine.activity import Activity, Advance, CommandSpec, Stay
from core.engine.delivery import Delivery, Later, Unknown
from core.engine.errors import Refusal
from core.engine.events import Outage, Platform, Press
from core.engine.gateway import Scope
from core.engine.inputs import JobDone, JobFailed, Pressed, TimerFired
from core.engine.screen import Screen, act
from core.engine.store import WORK
from core.engine.text import text
from core.engine.work import Job, Lane, Task
from storage.tables import engine as tables

SHOUT = Job("shout", Lane.QUICK, str, str)


@dataclass(frozen=True)
class Saying:
    words: str
    count: int = 0


class Echo(Activity[Saying]):
    kind, states = "echo", Saying

    def view(self, state):
        buttons = (act("Skip", "skip"), act("Count", "count"), act("Break", "break"))
        return Screen(text(f"{state.words} {state.count}"), (buttons,))

    def step(self, state, given, turn):
        match given:
            case JobDone():
                return Advance(Saying(SHOUT.result(given)))
            case JobFailed(_, reason):
                return Advance(Saying(reason))
            case TimerFired(_, disturbed):
                return Advance(Saying("disturbed" if disturbed else "rang"))
            case Pressed("count"):
                return Stay(Saying(state.words, state.count + 1))
            case Pressed("skip"):
                return Advance(Saying("skipped"))
            case Pressed("break"):
                knock("half done", turn)
                raise ZeroDivisionError
        return Stay(state)


class Chorus(Echo):
    kind, shared = "chorus", True


ECHO, CHORUS = Echo(), Chorus()


async def shout(words, bench):
    if words == "no":
        raise Refusal("I will not.")
    return words.upper()


def start_job(args, turn):
    turn.start(SHOUT, args)
    return ECHO.begin(Saying("working"))


def start_timer(args, turn):
    turn.set_timer("bell", turn.now + timedelta(seconds=30))
    return ECHO.begin(Saying("waiting"))


def knock(args, turn):
    turn.send(Delivery(turn.place, Screen(text("knock")), once=args == "once"))


RAN = []
NOTE = Task("note", str, lambda words, turn: RAN.append(words))


@pytest.fixture
def extra():
    RAN.clear()
    return (
        *(ECHO, CHORUS, NOTE, SHOUT.run_by(shout)),
        CommandSpec("job", start_job),
        CommandSpec("timer", start_timer),
        CommandSpec("knock", knock),
        CommandSpec("sing", lambda args, turn: CHORUS.begin(Saying("la")), scope=Scope.GROUP),
        CommandSpec("later", lambda a, t: t.schedule(NOTE, a, t.now + timedelta(hours=1), "note")),
    )


async def claim_and_die(world, lane):
    await world.engine.write(lambda t: t.use(WORK).claim(lane, t.now, t.now + LEASE, 9, None))
    await world.restart()


@pytest.mark.parametrize(("words", "shown"), [("hi", "HI 0"), ("no", "I will not. 0")])
async def test_a_jobs_end_replaces_the_waiting_screen(world, ada, words, shown):
    await ada.send(f"/job {words}")
    assert (ada.text, world.deliveries[-1].replace) == (shown, True)


async def test_a_result_is_dropped_once_its_activity_has_moved_on(ada):
    await ada.send("/job hi", settle=False)
    await ada.press("Skip")
    assert ada.text == "skipped 0"


async def test_a_postponed_view_never_covers_the_reply_to_a_later_press(world, ada):
    world.receipts.append(Later(5))
    await ada.send("/job hi")
    await ada.press("Skip")
    await ada.press("Skip")
    await world.wait(seconds=5)
    assert ada.text == "skipped 0"


async def test_a_late_result_does_not_take_over_from_a_review(world, ada):
    await ada.has_cards({"France": "Paris"})
    await ada.send("/job hi", settle=False)
    await ada.send("/review")
    assert not world.deliveries[-1].replace
    await ada.send("Paris")
    assert "Knew it" in ada.labels


async def test_a_dead_processs_job_is_run_again_when_its_lease_ends(world, ada):
    await ada.send("/job hi", settle=False)
    await claim_and_die(world, Lane.QUICK)
    await world.wait(seconds=1)
    assert ada.text == "working 0"
    await world.wait(seconds=LEASE.seconds)
    assert ada.text == "HI 0"


@pytest.mark.parametrize("trouble", ["", "restart", "outage", "late"])
async def test_a_timer_knows_whether_the_bot_was_away(world, ada, trouble):
    await ada.send("/timer")
    await world.wait(seconds=10)
    if trouble == "restart":
        await world.restart()
    if trouble == "outage":
        await world.engine.notify(Outage(Platform.TELEGRAM))
    await world.wait(seconds=200 if trouble == "late" else 20)
    assert ada.text == ("disturbed 0" if trouble else "rang 0")


async def test_a_task_replaces_its_namesake_and_runs_once_among_several_workers(world, ada):
    await ada.send("/later first")
    await ada.send("/later second")
    world.clock.now += timedelta(hours=1)
    await asyncio.gather(*(Worker(world.engine, {}).drain() for _ in range(4)))
    assert RAN == ["second"]


@pytest.mark.parametrize(
    ("kind", "receipt", "arrivals"),
    [("once", Unknown(), 0), ("once", Later(5), 1), ("", Unknown(), 1)],
)
async def test_only_a_send_that_may_be_doubled_is_repeated_when_in_doubt(
    world, ada, kind, receipt, arrivals
):
    world.receipts.append(receipt)
    await ada.send(f"/knock {kind}")
    await world.wait(seconds=10)
    assert len(world.deliveries) == arrivals
    assert await world.rows(select(tables.WORK).where(tables.WORK.c.kind == "send")) == []


async def test_a_doubtful_send_is_repeated_where_the_platform_drops_repeats(world, ada):
    world.repeat_window = 120
    world.receipts.append(Unknown())
    await ada.send("/knock once")
    await world.wait(seconds=20)
    assert len(world.deliveries) == 1


async def test_a_claim_is_no_try(world, ada):
    await ada.send("/knock once", settle=False)
    await claim_and_die(world, Platform.TELEGRAM)
    await world.wait(seconds=20)
    assert len(world.deliveries) == 1


async def test_a_fault_rolls_the_whole_turn_back(world, ada):
    world.expects_faults = True
    await ada.send("/timer")
    with pytest.raises(AssertionError, match="the turn failed"):
        await ada.press("Break")
    await ada.press("Count")
    assert (ada.text, world.deliveries) == ("waiting 1", [])


async def test_simultaneous_presses_in_a_channel_all_count_and_their_edits_merge(world, ada):
    club = world.channel()
    await ada.within(club).send("/sing")
    members = [world.person().within(club) for _ in range(30)]
    await asyncio.gather(*(each.press("Count", club.screen, settle=False) for each in members))
    await world.wait()
    assert (club.text, len(club.screens), len(world.deliveries)) == ("la 30", 1, 2)


async def test_a_channels_buttons_do_nothing_in_another_group(world, ada):
    club = world.channel()
    await ada.within(club).send("/sing")
    await ada.within(world.channel()).press("Count", club.screen)
    await ada.press("Count", club.screen)
    assert club.text == "la 0"


@pytest.mark.parametrize("token", ["", "x", "1.1", "9" * 60 + ".0.a", "-1.0.a", "/", "٣.٠.a", "\0"])
async def test_a_malformed_token_is_answered_calmly(ada, token):
    assert (await ada.do(Press(token))).toast


async def test_the_running_worker_starts_due_work_by_itself(world, ada):
    async with Worker(world.engine, {Platform.TELEGRAM: world}, await ada.learner_id()) as worker:
        await ada.send("/job hi", settle=False)
        await asyncio.wait_for(worker.settled(), 30)
    assert ada.text == "HI 0"
