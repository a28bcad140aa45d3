import asyncio

import pytest
from sqlalchemy import select

from core.engine.events import Platform
from core.engine.executor import Bench
from core.study.hooks import ALERTS
from core.study.model.port import Cause, ModelFailure, ask
from core.study.model.token_caps import Metered
from storage.tables.usage import CARRIED_TOKENS, MODEL_USAGE
from tests.bot.work.test_model import GOOD, PROMPT, two
from tests.core.admin.test_forgetting import forget
from tests.standins.openai import (
    TOKENS,
    after,
    fails,
    hangs,
    has_context,
    miscounts,
    says,
    thinks,
    with_model,
)

MOST = PROMPT.request().size + PROMPT.max_tokens


@pytest.fixture
def alerts():
    return []


@pytest.fixture
def extra(alerts):
    return (ALERTS.add(lambda topic, sentence, turn: alerts.append(topic)),)


async def call(person):
    """The cause of its failure, if any."""
    try:
        await ask(Metered(Bench(person.world.engine, await person.learner_id())), PROMPT, two)
    except ModelFailure as failure:
        return failure.cause


async def charges(world):
    return [row.tokens for row in await world.rows(select(MODEL_USAGE).order_by(MODEL_USAGE.c.id))]


async def test_a_retry_is_charged_and_a_refused_request_is_not(world, ada, monkeypatch, alerts):
    async with with_model(world, monkeypatch, miscounts(GOOD, "names"), says(GOOD), fails(401)):
        assert [await call(ada), await call(ada)] == [None, Cause.KEY]
    assert await charges(world) == [TOKENS, TOKENS, 0]
    assert alerts == ["key"]


async def test_a_call_that_times_out_is_charged_in_full(world, ada, monkeypatch):
    async with with_model(world, monkeypatch, hangs, model_timeout=0.05):
        assert await call(ada) is Cause.TIMEOUT
    assert await charges(world) == [MOST + 2000]


async def test_the_days_cap_is_each_learners_own_and_renews(world, ada, monkeypatch, alerts):
    async with with_model(world, monkeypatch, otherwise=says(GOOD), tokens_per_day=MOST):
        assert [await call(ada), await call(ada)] == [None, Cause.DAY_CAP]
        assert await call(world.person("Bo")) is None
        await world.wait(days=1)
        assert await call(ada) is None
    assert not alerts


async def test_being_forgotten_does_not_renew_the_day(world, ada, monkeypatch):
    linked = world.person("Ada", Platform.DISCORD)
    async with with_model(world, monkeypatch, otherwise=says(GOOD), tokens_per_day=MOST):
        await ada.send("/link")
        await linked.send(next(line for line in ada.text.splitlines() if line.startswith("/link")))
        assert await call(ada) is None
        for _ in range(2):
            await forget(ada)
            assert [await call(ada), await call(linked)] == [Cause.DAY_CAP] * 2
        await world.wait(days=1)
        assert await call(ada) is None
    await world.worker.do_chores()
    assert await world.rows(select(CARRIED_TOKENS)) == []


async def test_calls_at_once_cannot_pass_the_months_cap(world, monkeypatch, alerts):
    gate = asyncio.Event()
    held = after(gate, says(GOOD))
    cap = (MOST + 2000) * 2
    async with with_model(world, monkeypatch, otherwise=held, tokens_per_month=cap) as server:
        calls = asyncio.as_completed([call(world.person()) for _ in range(6)], timeout=60)
        assert [await next(calls) for _ in range(4)] == [Cause.MONTH_CAP] * 4
        gate.set()
        assert [await rest for rest in calls] == [None, None]
        assert len(server.requests) == 2
        await world.wait(days=31)
        assert await call(world.person()) is None
    assert set(alerts) == {"budget"}


@pytest.mark.parametrize(
    ("chosen", "effort", "limit"),
    [
        ({}, None, 2050),
        ({"model_reasoning": "none"}, "none", 50),
        ({"model_reasoning": "high"}, "high", 12_050),
        ({"tokens_per_day": MOST + 1500}, None, 1550),
        ({"tokens_per_month": MOST + 1500}, None, 1550),
    ],
)
async def test_a_call_has_room_to_think_within_the_caps(
    world, ada, monkeypatch, chosen, effort, limit
):
    async with with_model(world, monkeypatch, thinks(1400, says(GOOD)), **chosen) as server:
        assert await call(ada) is None
    [request] = server.requests
    assert (request.get("reasoning_effort"), request["max_tokens"]) == (effort, limit)


async def test_room_to_think_gives_way_to_a_small_context(world, ada, monkeypatch, alerts):
    async with with_model(world, monkeypatch, otherwise=has_context(2048, says(GOOD))) as server:
        assert await call(ada) is None
    assert [request["max_tokens"] for request in server.requests] == [2050, 50]
    assert (await charges(world), alerts) == ([TOKENS], [])
