"""`/admin`: see what is used, and admit, block and set quotas."""

import re
from dataclasses import replace
from typing import Any

from core.admin import views
from core.admin.policy import POLICY, Access, OperatorPolicy, Rule, subject_in
from core.admin.report import MEASURE, measure
from core.admin.states import Measuring, Page, Quota, Reading, Ruling, SettingQuota, State
from core.admin.store import HOLDINGS, RULES
from core.dialogs.amounts import whole_number
from core.dialogs.waiting import not_loaded
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.events import Command, Event
from core.engine.gateway import Argument
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Typed
from core.engine.registry import BEFORE_EVENT, Feature
from core.engine.screen import Go, Screen
from core.engine.turn import Turn
from core.engine.wording import phrase, synonyms, tr
from core.study.model.token_caps import ALLOWANCE

_VERBS = {"admit": Access.ADMITTED, "block": Access.BLOCKED, "unblock": Access.USUAL}
_FIELDS = {Quota.DISK: "disk_mb", Quota.TOKENS: "tokens"}
_MOST = 999_999_999
_USAGE = phrase(
    "Send /admin, /admin WHO, /admin admit WHO, /admin block WHO, /admin unblock WHO or "
    "/admin quota WHO disk|tokens NUMBER. WHO is telegram:ID or discord:ID."
)


class Administering(Activity[State]):
    """The `/admin` conversation. Every step checks again that the sender is still an admin."""

    kind = "admin"
    states = State

    def view(self, state: State) -> Screen:
        return views.view(state)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if isinstance(given, Pressed | Typed):
            _require_admin(turn)
        match state, given:
            case Measuring(), JobDone():
                return Advance(Reading(MEASURE.result(given)))
            case Measuring(), JobFailed(_, reason):
                return Leave(state, not_loaded(reason, Go("admin")))
            case Reading(), Pressed("turn", number):
                return Advance(replace(state, number=int(number)))
            case Reading(report), Pressed("page", page):
                return Advance(Reading(report, Page(page)))
            case Ruling(rule), Pressed("access", access):
                return Advance(_set_access(rule.subject, Access(access), turn))
            case Ruling(), Pressed("quota", quota):
                return Advance(SettingQuota(state, Quota(quota)))
            case SettingQuota(ruling, quota), Typed(amount) | Pressed("usual" as amount):
                return Advance(_set_quota(ruling.rule.subject, quota, amount, turn))
            case SettingQuota(ruling), Pressed("back"):
                return Advance(_ruling(ruling.rule.subject, turn))
        return Stay(state)


ADMINISTERING = Administering()


def _command(args: str, turn: Turn) -> Destination:
    _require_admin(turn)
    state: State
    match re.sub(r"\s*:\s*", ":", args.lower()).split():
        case []:
            turn.start(MEASURE, "")
            state = Measuring()
        case [who]:
            state = _ruling(_subject(who), turn)
        case [verb, who] if verb in _VERBS:
            state = _set_access(_subject(who), _VERBS[verb], turn)
        case ["quota", who, "disk" | "tokens" as quota, *amount]:
            state = _set_quota(_subject(who), Quota(quota), " ".join(amount), turn)
        case _:
            raise Refusal(_USAGE)
    return ADMINISTERING.begin(state)


def _require_admin(turn: Turn) -> None:
    account = str(turn.sender.account) if turn.sender else ""
    if account not in turn.use(POLICY).admins:
        raise Refusal(
            tr(
                "/admin is for the accounts in LOREBOUND_ADMINS. Yours is {account}.",
                account=account,
            )
        )


def _keep_private(event: Event, _turn: Turn) -> None:
    """Refuse `/admin` in a public chat.

    The usual link to a private chat would let any member's command run as an admin who taps it.
    """
    content = event.content
    if event.place.public and isinstance(content, Command) and content.name.lower() == "admin":
        raise Refusal(tr("Send /admin in our own chat."))


def _subject(typed: str) -> str:
    if (subject := subject_in(typed)) is None:
        raise Refusal(_USAGE)
    return subject


def _ruling(subject: str, turn: Turn) -> Ruling:
    holder, allowance = turn.use(HOLDINGS).find(subject), turn.use(ALLOWANCE)
    return Ruling(
        _rule(subject, turn),
        holder.name if holder else "",
        holder.owner.group_id is not None if holder else ":-" in subject,
        turn.use(POLICY).disk_mb,
        allowance.day if allowance else None,
    )


def _rule(subject: str, turn: Turn) -> Rule:
    return next(iter(turn.use(RULES).of([subject])), Rule(subject))


def _set_access(subject: str, access: Access, turn: Turn) -> Ruling:
    if access is Access.BLOCKED and turn.use(POLICY).admins & set(_with_linked(subject, turn)):
        raise Refusal(tr("That is an admin. Take them out of LOREBOUND_ADMINS first."))
    return _change(subject, turn, access=access)


def _set_quota(subject: str, quota: Quota, typed: str, turn: Turn) -> Ruling:
    if quota is Quota.TOKENS and _ruling(subject, turn).is_group:
        raise Refusal(tr("A group’s tokens count against the member who asks, so set that quota."))
    units = synonyms("mb") if quota is Quota.DISK else synonyms("tokens")
    typed = typed.lower().strip()
    amount = None if typed in synonyms("usual") else whole_number(typed, 0, _MOST, units)
    return _change(subject, turn, **{_FIELDS[quota]: amount})


def _change(subject: str, turn: Turn, **changes: Any) -> Ruling:
    for each in _with_linked(subject, turn):
        turn.use(RULES).save(replace(_rule(each, turn), **changes), turn.now)
    turn.note(tr("✅ Saved."))
    return _ruling(subject, turn)


def _with_linked(subject: str, turn: Turn) -> tuple[str, ...]:
    holder = turn.use(HOLDINGS).find(subject)
    return holder.subjects if holder else (subject,)


def feature(house: OperatorPolicy) -> Feature:
    """The parts of `/admin`. With no admins, the command is left out of the menus."""
    summary = phrase("Usage, access and quotas (admins only)") if house.admins else ""
    order = Argument("order", phrase("Such as: admit telegram:123, or block discord:456"))
    return (
        CommandSpec("admin", _command, summary, (order,)),
        ADMINISTERING,
        MEASURE.run_by(measure),
        BEFORE_EVENT.add(_keep_private),
    )
