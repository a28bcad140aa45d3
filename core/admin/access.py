"""Who is let in."""

from dataclasses import dataclass, replace

from core.admin.policy import POLICY, Access, Rule, group_subject
from core.admin.store import HOLDINGS, RULES
from core.engine.capabilities import capabilities, capabilities_at
from core.engine.errors import Refusal
from core.engine.events import Command, Event, GroupMoved, MemberLeft, Notice, Press
from core.engine.registry import BEFORE_EVENT, ON_NOTICE, Feature
from core.engine.store import CONVERSATIONS
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.study.people.groups import GROUPS
from core.study.people.learners import LEARNERS, Preference

_MOST_VISITS = 20
# Commands and activities. "mute" turns a reminder off, and "parting" keeps a former group's decks.
_WAYS_OUT = ("export", "forget", "mute", "parting")
_LOOK_BACK = 10
_BLOCKED = phrase("This bot’s admins have blocked your account. Nothing of yours was deleted.")


@dataclass(frozen=True, slots=True)
class Visits:
    """The groups in which a learner has used a private bot, though they may not have joined."""

    groups: tuple[str, ...] = ()


VISITS = Preference("visits", Visits())


def _check(event: Event, turn: Turn) -> None:
    """Refuse an event from somebody who is not let in, except to export or delete their data."""
    try:
        _let_in(event, turn)
    except Refusal as refusal:
        known = turn.acting_for and turn.use(HOLDINGS).met_before(turn.acting_for, turn.now)
        if event.place.public or not known:
            raise
        if not _is_way_out(event, turn):
            way_out = tr("You can still /export or /forget your data.")
            raise Refusal(f"{refusal} {way_out}") from None


def check_learner(turn: Turn) -> None:
    """Refuse a learner who comes by no account, as in a sync, if any of theirs is blocked."""
    accounts, policy = turn.use(LEARNERS).accounts(turn.learner_id), turn.use(POLICY)
    rules = turn.use(RULES).of(set(map(str, accounts)) - policy.admins)
    if any(rule.access is Access.BLOCKED for rule in rules):
        raise Refusal(_BLOCKED)
    on_host = any(capabilities(account.platform).on_host for account in accounts)
    if policy.allowed and not on_host and not _is_vouched_for(turn):
        raise Refusal(tr("This bot is private. Ask whoever runs it to admit you."))


def _is_way_out(event: Event, turn: Turn) -> bool:
    match event.content:
        case Command(name):
            return name.lower() in _WAYS_OUT
        case Press(token) if token.startswith("/"):
            return token[1:].partition(" ")[0] in _WAYS_OUT
        case Press(token):  # never a stale one, which would draw whatever else they had open
            open_ = turn.use(CONVERSATIONS).recent(turn.learner_id, _LOOK_BACK, titled=False)
            ours = (saved for saved in open_ if saved.kind in _WAYS_OUT)
            return any(token.startswith(f"{saved.address}.") for saved in ours)
    return False


def _let_in(event: Event, turn: Turn) -> None:
    policy, account = turn.use(POLICY), str(event.sender.account)
    if account in policy.admins or capabilities_at(event.place).on_host:
        return
    group = group_subject(event.place)
    decided = turn.use(RULES).access(account, group)
    if decided.get(account) is Access.BLOCKED:
        raise Refusal(_BLOCKED)
    if decided.get(group) is Access.BLOCKED:
        raise Refusal(tr("This bot’s admins have blocked this group. Nothing in it was deleted."))
    if not policy.allowed or account in policy.allowed or decided.get(account) is Access.ADMITTED:
        return
    if group in policy.allowed or decided.get(group) is Access.ADMITTED:
        if isinstance(event.content, Command) and turn.acting_for is not None:
            _note_visit(group, turn)
        return
    if group:
        raise Refusal(
            tr(
                "This bot is private. Ask whoever runs it to admit this group, {group}.",
                group=group,
            )
        )
    if not _is_vouched_for(turn):
        raise Refusal(
            tr(
                "This bot is private. Ask whoever runs it to admit {account}. If your group "
                "already uses it, send /group there first.",
                account=account,
            )
        )


def _note_visit(group: str, turn: Turn) -> None:
    if group not in (before := VISITS.get(turn).groups):
        VISITS.set(turn, Visits((group, *before)[:_MOST_VISITS]))


def _is_vouched_for(turn: Turn) -> bool:
    """Whether the learner is let in through a group, or through another account of theirs."""
    if turn.acting_for is None:
        return False
    groups = turn.use(GROUPS).of_member(turn.acting_for)
    subjects = {f"{group.platform}:{group.key}" for group in groups}
    subjects.update(VISITS.get(turn).groups, map(str, turn.use(LEARNERS).accounts(turn.acting_for)))
    policy = turn.use(POLICY)
    access = dict.fromkeys(subjects & (policy.allowed | policy.admins), Access.ADMITTED)
    rules = turn.use(RULES).of(subjects)
    access |= {rule.subject: rule.access for rule in rules if rule.access is not Access.USUAL}
    return Access.ADMITTED in access.values()


def _follow_move(notice: Notice, turn: Turn) -> None:
    """Move a Telegram group's rule to its new id when it becomes a supergroup."""
    if not isinstance(notice, GroupMoved):
        return
    store, old = turn.use(RULES), group_subject(notice.place)
    new = group_subject(replace(notice.place, group=notice.new_group))
    rule = next(iter(store.of([old])), Rule(old))
    if rule.access is Access.USUAL and old in turn.use(POLICY).allowed:
        rule = replace(rule, access=Access.ADMITTED)
    if not store.of([new]):
        store.save(replace(rule, subject=new), turn.now)


def _end_visit(notice: Notice, turn: Turn) -> None:
    """Withdraw the access that a group gave to somebody who has left it."""
    if isinstance(notice, MemberLeft) and (
        who := turn.use(CONVERSATIONS).learner_of(notice.account)
    ):
        gone, before = group_subject(notice.place), VISITS.get(turn, who).groups
        if gone in before:
            VISITS.set(turn, Visits(tuple(group for group in before if group != gone)), who)


FEATURE: Feature = (
    BEFORE_EVENT.add(_check),
    ON_NOTICE.add(_follow_move),
    ON_NOTICE.add(_end_visit),
)
