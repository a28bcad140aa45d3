"""The bot's model, behind token caps for each learner's day and for the whole month."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import NamedTuple, Protocol

from core.engine.ports import Hook, Port
from core.engine.turn import Turn
from core.engine.work import Workbench
from core.study.hooks import alert
from core.study.model.port import Cause, Completion, LanguageModel, Mode, ModelFailure, Request
from core.study.people.learners import today_of

# After `/forget`, an account's calls still count this long, so that it cannot reset its daily cap.
CARRIED_FOR = timedelta(days=1)

# What only the operator can mend, with the topic of the alert.
_ALERTS = {
    Cause.KEY: "key",
    Cause.UNKNOWN_MODEL: "key",
    Cause.QUOTA: "budget",
    Cause.MONTH_CAP: "budget",
    Cause.LOCAL: "model",
    Cause.TIMEOUT: "model",
    Cause.TOO_LONG: "model",
}


class Caps(NamedTuple):
    """The tokens that one learner's study day and one UTC month may take."""

    day: int
    month: int


@dataclass(frozen=True, slots=True)
class Allowance:
    """A model, and the tokens that one learner's study day and one UTC month may take."""

    model: LanguageModel
    day: int
    month: int
    thinking: int = 0  # tokens that each call may take beyond its reply
    mode: Mode = Mode.PAPER
    name: str = ""


class UsageStore(Protocol):
    """Stores the tokens that each model call reserved and used."""

    def lock(self) -> None:
        """Keep other transactions from reserving tokens until this one ends."""

    def since(self, start: datetime) -> int: ...

    def on_day(self, learner_id: int, day: date) -> int: ...

    def carried(self, learner_id: int, since: datetime) -> int:
        """Tokens that the learner's accounts spent before a `/forget`."""

    def drop_carried(self, before: datetime) -> None: ...

    def reserve(
        self, learner_id: int, group_id: int | None, day: date, now: datetime, tokens: int
    ) -> int: ...

    def settle(self, reservation: int, tokens: int) -> None: ...


ALLOWANCE: Port[Allowance | None] = Port("allowance")  # None when no model is set
USAGE: Port[UsageStore] = Port("model usage")
# A daily cap for the turn's learner in place of the usual one, if they have been given one.
OWN_DAY_CAP: Hook[Callable[[Turn], int | None]] = Hook("own day cap")


def has_model(turn: Turn) -> bool:
    return turn.use(ALLOWANCE) is not None


def is_small_model(turn: Turn) -> bool:
    """Whether the model is asked for one short thing at a time."""
    allowance = turn.use(ALLOWANCE)
    return allowance is not None and allowance.mode is Mode.QUESTION


def has_large_model(turn: Turn) -> bool:
    """Whether there is a model that is trusted to judge, as in marking an answer."""
    return has_model(turn) and not is_small_model(turn)


def month_start(now: datetime) -> datetime:
    return now.astimezone(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)


@dataclass(frozen=True)
class Metered:
    """The model as a job sees it. Each call, a retry too, is charged to the job's learner.

    The most that a call can cost is reserved before it is made, so calls at once cannot pass a
    cap. One that times out or is cancelled keeps its reservation, as it may still be billed.
    Near a cap, a call gets only as many spare tokens as are left. Work that nobody has asked for
    yet has only a `share` of each cap, so that it never takes the last of one.
    """

    bench: Workbench
    group_id: int | None = None
    share: float = 1

    async def complete(self, request: Request) -> Completion:
        try:
            return await self._charged(request)
        except ModelFailure as failure:
            if self.share == 1 and (topic := _ALERTS.get(failure.cause)):
                sentence = failure.wording
                await self.bench.write(lambda turn: alert(turn, topic, sentence))
            raise

    async def _charged(self, request: Request) -> Completion:
        model, granted, reservation = await self.bench.write(partial(self._reserve, request))
        try:
            completion = await model.complete(granted)
        except ModelFailure as failure:
            if failure.cause is not Cause.TIMEOUT:
                await self.bench.write(lambda turn: turn.use(USAGE).settle(reservation, 0))
            raise
        await self.bench.write(lambda turn: turn.use(USAGE).settle(reservation, completion.tokens))
        return completion

    def _reserve(self, request: Request, turn: Turn) -> tuple[LanguageModel, Request, int]:
        if (allowance := turn.use(ALLOWANCE)) is None:
            raise ModelFailure(Cause.UNSET)
        reservation, spare = reserve(
            turn,
            Caps(allowance.day, allowance.month),
            request.size + request.max_tokens,
            request.spare_tokens + allowance.thinking,
            self.share,
            self.group_id,
        )
        return allowance.model, replace(request, spare_tokens=spare), reservation


def reserve(
    turn: Turn,
    caps: Caps,
    tokens: int,
    spare: int = 0,
    share: float = 1,
    group_id: int | None = None,
) -> tuple[int, int]:
    """Charge the turn's learner. Gives the reservation, and as much of `spare` as was left."""
    usage, today = turn.use(USAGE), today_of(turn)
    own = (cap for lookup in turn.all(OWN_DAY_CAP) if (cap := lookup(turn)) is not None)
    usage.lock()
    month_left = int(caps.month * share) - usage.since(month_start(turn.now)) - tokens
    if month_left < 0:
        raise ModelFailure(Cause.MONTH_CAP, f"LOREBOUND_TOKENS_PER_MONTH is {caps.month:,}.")
    spent = usage.on_day(turn.learner_id, today)
    carried = usage.carried(turn.learner_id, turn.now - CARRIED_FOR)
    day_left = int(next(own, caps.day) * share) - spent - carried - tokens
    if day_left < 0:
        raise ModelFailure(Cause.DAY_CAP)
    spare = min(spare, month_left, day_left)
    return usage.reserve(turn.learner_id, group_id, today, turn.now, tokens + spare), spare
