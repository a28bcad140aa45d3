"""How much of the disk, and of the model, one learner or group may take."""

from core.admin.policy import MB, POLICY, group_subject, size_of
from core.admin.store import HOLDINGS, RULES
from core.engine.errors import Refusal
from core.engine.events import Event
from core.engine.registry import CHORES, Feature
from core.engine.turn import Turn
from core.study.model.token_caps import CARRIED_FOR, OWN_DAY_CAP, USAGE
from core.study.people.learners import LEARNERS


def check_room(event: Event, incoming: int, turn: Turn) -> None:
    """Refuse what would exceed a quota. Measuring is slow, so call it in a read, not in a turn."""
    holdings, account = turn.use(HOLDINGS), str(event.sender.account)
    for subject, whose in ((account, "your"), (group_subject(event.place), "this group’s")):
        if not subject:
            continue
        holder = holdings.find(subject)
        rules = turn.use(RULES).of(holder.subjects if holder else [subject])
        own = [rule.disk_mb for rule in rules if rule.disk_mb is not None]
        quota = max(own, default=turn.use(POLICY).disk_mb) * MB
        used = holdings.size(holder.owner) if holder else 0
        if used + incoming > quota:
            raise Refusal(
                f"That does not fit in {whose} space here: {size_of(used)} of {size_of(quota)} "
                "is taken. Nothing was lost, and studying goes on. Delete a deck or a reading, "
                "or ask this bot’s admins for more."
            )


def _own_day_cap(turn: Turn) -> int | None:
    rules = turn.use(RULES).of(map(str, turn.use(LEARNERS).accounts(turn.learner_id)))
    return max((rule.tokens for rule in rules if rule.tokens is not None), default=None)


def _drop_carried_tokens(turn: Turn) -> None:
    turn.use(USAGE).drop_carried(turn.now - CARRIED_FOR)


FEATURE: Feature = (OWN_DAY_CAP.add(_own_day_cap), CHORES.add(_drop_carried_tokens))
