"""What the bot's learners and groups use, worked out away from the write lock."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from core.admin.policy import POLICY, Rule
from core.admin.store import HOLDINGS, RULES, Alert
from core.engine.turn import Turn
from core.engine.work import Job, Lane, Workbench
from core.study.cards.card import Owner
from core.study.model.token_caps import ALLOWANCE, USAGE, month_start

MOST_LISTED = 40
MOST_RULES = 200
_RECENT = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Use:
    """One learner's or group's bytes, and their tokens this month."""

    subject: str
    name: str
    size: int
    tokens: int


@dataclass(frozen=True, slots=True)
class Report:
    """The lists hold those who take the most disk and those who take the most tokens."""

    learner_count: int
    group_count: int
    size: int
    tokens: int
    month_cap: int | None
    private: bool
    learners: tuple[Use, ...]
    groups: tuple[Use, ...]
    rules: tuple[Rule, ...]
    alerts: tuple[Alert, ...]


MEASURE = Job("admin report", Lane.QUICK, str, Report)


async def measure(_nothing: str, bench: Workbench) -> Report:
    return await bench.read(_report)


def _report(turn: Turn) -> Report:
    holdings, rules, allowance = turn.use(HOLDINGS), turn.use(RULES), turn.use(ALLOWANCE)
    month = month_start(turn.now)
    sizes, tokens = holdings.sizes(), holdings.tokens(month)

    def use(owner: Owner) -> Use:
        holder = holdings.holder(owner)
        return Use(holder.subjects[0], holder.name, sizes.get(owner, 0), tokens.get(owner, 0))

    def listed(*, groups: bool) -> tuple[Use, ...]:
        return tuple(map(use, dict.fromkeys(_most(sizes, groups) + _most(tokens, groups))))

    return Report(
        *holdings.headcount(),
        size=sum(sizes.values()),
        tokens=turn.use(USAGE).since(month),
        month_cap=allowance.month if allowance else None,
        private=bool(turn.use(POLICY).allowed),
        learners=listed(groups=False),
        groups=listed(groups=True),
        rules=tuple(rules.latest(MOST_RULES)),
        alerts=tuple(rules.alerts(turn.now - _RECENT)),
    )


def _most(amounts: Mapping[Owner, int], groups: bool) -> list[Owner]:
    owners = (owner for owner in amounts if (owner.group_id is not None) == groups)
    return sorted(owners, key=amounts.__getitem__, reverse=True)[:MOST_LISTED]
