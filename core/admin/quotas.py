"""How much of the disk, and of the model, one learner or group may take."""

from collections.abc import Iterable

from core.admin.policy import MB, POLICY, group_subject, size_of
from core.admin.store import HOLDINGS, RULES
from core.engine.errors import Refusal
from core.engine.events import Event
from core.engine.registry import CHORES, Feature
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.cards.card import Owner
from core.study.hooks import ROOM_CHECKS
from core.study.model.token_caps import CARRIED_FOR, OWN_DAY_CAP, USAGE
from core.study.people.learners import LEARNERS


def check_room(event: Event, incoming: int, turn: Turn) -> None:
    """Refuse what would exceed a quota. Measuring is slow, so call it in a read, not in a turn."""
    holdings, account = turn.use(HOLDINGS), str(event.sender.account)
    for subject in (account, group_subject(event.place)):
        if not subject:
            continue
        holder = holdings.find(subject)
        quota = _quota(holder.subjects if holder else [subject], turn)
        used = holdings.size(holder.owner) if holder else 0
        _require_room(incoming, used, quota, own=subject == account)


def learner_quota(turn: Turn) -> int:
    return _quota(map(str, turn.use(LEARNERS).accounts(turn.learner_id)), turn)


def room_after(incoming: int, turn: Turn) -> int:
    """The bytes that the turn's learner would have left. As `check_room`, it is for a read."""
    used, quota = turn.use(HOLDINGS).size(Owner(turn.learner_id)), learner_quota(turn)
    _require_room(incoming, used, quota, own=True)
    return quota - used - incoming


def _quota(subjects: Iterable[str], turn: Turn) -> int:
    own = [rule.disk_mb for rule in turn.use(RULES).of(subjects) if rule.disk_mb is not None]
    return max(own, default=turn.use(POLICY).disk_mb) * MB


def _require_room(incoming: int, used: int, quota: int, *, own: bool) -> None:
    if used + incoming <= quota:
        return
    taken = tr("{used} of {quota} is taken.", used=size_of(used), quota=size_of(quota))
    if own:
        cause = tr("That does not fit in your space here: {taken}", taken=taken)
    else:
        cause = tr("That does not fit in this group’s space here: {taken}", taken=taken)
    advice = tr(
        "Nothing was lost, and studying goes on. Delete a deck or a reading, "
        "or ask this bot’s admins for more."
    )
    raise Refusal(f"{cause} {advice}")


def _own_day_cap(turn: Turn) -> int | None:
    rules = turn.use(RULES).of(map(str, turn.use(LEARNERS).accounts(turn.learner_id)))
    return max((rule.tokens for rule in rules if rule.tokens is not None), default=None)


def _drop_carried_tokens(turn: Turn) -> None:
    turn.use(USAGE).drop_carried(turn.now - CARRIED_FOR)


FEATURE: Feature = (
    OWN_DAY_CAP.add(_own_day_cap),
    ROOM_CHECKS.add(room_after),
    CHORES.add(_drop_carried_tokens),
)
