"""A round with many players is reviewed, counted and recapped in batches, to the same result."""

import pytest
from sqlalchemy import select

from core.engine.errors import Refusal
from core.engine.executor import Bench
from core.groups.rounds import closing, results
from storage.tables.groups import ROUND_ANSWER
from storage.tables.memory import REVIEW
from tests.core.groups.scenes import Club

pytestmark = pytest.mark.database

PLAYS = ((True, "Certain"), (True, "Fairly sure"), (False, "Certain"), (False, None), (False, None))


@pytest.fixture
async def answered(world, monkeypatch):
    monkeypatch.setattr(closing, "REVIEWS_AT_ONCE", 2)
    monkeypatch.setattr(results, "RECAPS_AT_ONCE", 2)
    monkeypatch.setattr(results, "COUNTED_AT_ONCE", 4)
    club = Club(world)
    await club.has_cards()
    await club.admin.send("/round 1")
    members = [club.member(name) for name in ("Ann", "Ben", "Cy", "Di", "Ed")]
    for member, play in zip(members, PLAYS, strict=True):
        await club.answer(member, *play)
    return club, members


async def test_reviews_are_recorded_by_tasks_that_survive_a_restart(world, answered):
    club, members = answered
    await club.press(club.admin, "Next", settle=False)
    assert not await world.rows(select(REVIEW))
    await world.restart()
    await world.wait()
    given = await world.rows(select(ROUND_ANSWER.c.learner_id, ROUND_ANSWER.c.sitting))
    assert sorted(await world.rows(select(REVIEW.c.learner_id, REVIEW.c.sitting))) == sorted(given)
    assert len(given) == len(members)


@pytest.mark.parametrize("job_fails", [False, True])
async def test_a_job_counts_the_answers_and_everyone_gets_one_recap(
    world, answered, monkeypatch, job_fails
):
    async def fail(*_):
        raise Refusal("No.")

    club, members = answered
    await club.next()
    await club.press(club.admin, "Next", settle=False)
    if job_fails:
        monkeypatch.setattr(Bench, "read", fail)
    await world.restart()
    await world.wait()
    assert "🥇 Ann · 3\n🥈 Ben · 2\nand 3 more played" in club.text
    assert "Best calibrated: Ann" in club.text
    assert "(3 missed)" in club.text
    assert "Counting" not in club.everything
    recaps = [d.recipient for d in world.deliveries if "Your round" in str(d.screen.text)]
    assert sorted(recaps) == [member.sender.account.id for member in members]


async def test_many_typed_answers_are_marked_over_several_turns(world, monkeypatch):
    monkeypatch.setattr(closing, "GRADED_AT_ONCE", 2)
    club = Club(world)
    await club.has_cards({"France": "Paris"})
    await club.admin.send("/round 1 typed")
    question = club.channel.screen
    for number, said in enumerate(("Paris", "paris", "Lyon", "Lyon", "Nice", "Metz", "Brest")):
        await club.member(f"M{number}").send(said, prompt=question.address)
    await club.press(club.admin, "Next", settle=False)
    assert sum(row.verdict is not None for row in await world.rows(select(ROUND_ANSWER))) == 3
    await club.member("Late").press("Certain", on=question, settle=False)
    await world.restart()
    await world.wait()
    verdicts = [row.verdict for row in await world.rows(select(ROUND_ANSWER))]
    assert sorted(verdicts) == ["right"] * 2 + ["wrong"] * 5
    assert "2 said “Lyon”" in club.text
    assert "Next" in club.channel.labels
