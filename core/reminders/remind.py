"""`/remind`, the buttons under every reminder, and the offer that is made once."""

from dataclasses import replace
from datetime import timedelta

from core.dialogs.settings import SETTINGS, SETTINGS_BUTTONS, Setting
from core.engine.activity import CommandSpec, Destination
from core.engine.capabilities import capabilities
from core.engine.errors import Refusal
from core.engine.events import Account, Platform
from core.engine.gateway import Argument
from core.engine.registry import Feature
from core.engine.screen import HOME, Go, Screen, go, row
from core.engine.text import text
from core.engine.turn import Turn
from core.engine.wording import format_time, phrase, synonyms, tr
from core.reminders import due, panel, timezone
from core.reminders.agenda import AGENDA, Agenda, Call, Reach
from core.reminders.alarm import ALARM, replan, set_alarm
from core.reminders.choices import CHOICES, NAMES, Choices, Kind, Quiet, is_off, read_quiet
from core.reminders.nudge import NUDGE
from core.reminders.prompts import PROMPT
from core.study.hooks import SUMMARY_OFFERS, Offer
from core.study.people.learners import LEARNERS, Preference, learner_of
from core.study.time.clock_times import read_time, read_timetable

SNOOZE = timedelta(hours=1)

_MOST_KEYWORDS = 10  # the rest of a longer line stays in one piece
_OFFERED = Preference("reminders offered", False)


def _remind(args: str, turn: Turn) -> Destination:
    choices = CHOICES.get(turn)
    match [_keyword(word) for word in args.casefold().split(maxsplit=_MOST_KEYWORDS)]:
        case []:
            due.start_afresh(turn)
            return panel.overview(turn)
        case ["off"]:
            _choose(turn, replace(choices, kinds=frozenset(), assignments=False))
            return Screen(
                text(tr("🔕 All reminders are off.")), (row(panel.SETTINGS_BUTTON, HOME),)
            )
        case ["on"]:
            choices = replace(choices, kinds=_switched_on(choices), assignments=True)
        case ["assignments", "on"]:
            CHOICES.set(turn, replace(choices, assignments=True))
            return _answer(tr("⏰ I will remind you when you are behind with class work."), turn)
        case ["assignments", "off"]:
            CHOICES.set(turn, replace(choices, assignments=False))
            return _answer(
                tr("🔕 No more reminders of class work, until /remind assignments on."), turn
            )
        case [kind, "off"] if kind in NAMES:
            choices = replace(choices, kinds=choices.kinds - {Kind(kind)})
        case [kind, "on"] if kind in NAMES:
            choices = replace(choices, kinds=choices.kinds | {Kind(kind)})
        case ["journal", *at] if at:
            journal_at = read_time(" ".join(at))
            choices = replace(choices, kinds=choices.kinds | {Kind.JOURNAL}, journal_at=journal_at)
        case ["quiet", *hours]:
            return Go("settings", " ".join(["quiet", *hours]))
        case [platform] if platform in list(Platform):
            choices = replace(choices, account=_account_on(Platform(platform), turn))
        case _:
            return _set_times(args, choices, turn)
    _choose(turn, choices)
    return timezone.question() if timezone.is_missing(turn) else panel.overview(turn)


def _keyword(word: str) -> str:
    """The English for a word that turns something on or off, or that names a kind of reminder."""
    kinds = (synonyms("review"), synonyms("journal"), synonyms("weekly"))
    meant = (words[0] for words in (synonyms("on"), *kinds) if word in words)
    return "off" if is_off(word) else next(meant, word)


def _set_times(args: str, choices: Choices, turn: Turn) -> Destination:
    """Set the reminder's days and times. If only days are given, the times stay."""
    timetable = read_timetable(args)
    timetable = replace(timetable, times=timetable.times or choices.review.times)
    agenda = _choose(turn, replace(choices, kinds=_switched_on(choices), review=timetable))
    if timezone.is_missing(turn):
        turn.note(
            tr(
                "✅ I will remind you {when}, as soon as I know your time zone.",
                when=str(timetable),
            )
        )
        return timezone.question()
    return panel.confirmation(turn, agenda, opted_in=not choices.kinds)


def _switched_on(choices: Choices) -> frozenset[Kind]:
    """Review reminders beside the kinds that are on, or every kind if none is."""
    return choices.kinds | {Kind.REVIEW} if choices.kinds else frozenset(Kind)


def _choose(turn: Turn, choices: Choices) -> Agenda:
    """Save the choices and reschedule. This restarts reminders that were blocked or ignored."""
    here = turn.sender.account if turn.sender else None
    if choices.account is None and here and capabilities(here.platform).always_reachable:
        choices = replace(choices, account=here)
    agenda = replace(AGENDA.get(turn), reach=Reach.OPEN)
    if choices.review != CHOICES.get(turn).review:
        agenda = replace(
            agenda, passed={k: v for k, v in agenda.passed.items() if k != Kind.REVIEW}
        )
    CHOICES.set(turn, choices)
    _OFFERED.set(turn, True)
    due.start_afresh(turn)
    return replan(turn, agenda)


def _account_on(platform: Platform, turn: Turn) -> Account:
    here = [turn.sender.account] if turn.sender else []
    for account in (*here, *turn.use(LEARNERS).accounts(turn.learner_id)):
        if account.platform is platform:
            return account
    raise Refusal(
        tr(
            "You have no {platform} account linked. /link joins one to this.",
            platform=platform.title(),
        )
    )


def _snooze(args: str, turn: Turn) -> Destination:
    kind, agenda = _kind(args), AGENDA.get(turn)
    if agenda.next_of(kind) is None or agenda.is_paused(turn.now):
        return _answer(
            tr(
                "{reminders} are off for now. /remind shows how they are set.",
                reminders=NAMES[kind],
            ),
            turn,
        )
    moment = turn.now + SNOOZE
    set_alarm(turn, agenda.with_call(Call(kind, moment, moment, snoozed=True)))
    until = format_time(learner_of(turn).calendar.local(moment))
    return _answer(tr("⏰ Snoozed until {time}.", time=until), turn)


def _mute(args: str, turn: Turn) -> Destination:
    kind, choices = _kind(args), CHOICES.get(turn)
    CHOICES.set(turn, replace(choices, kinds=choices.kinds - {kind}))
    replan(turn)
    return _answer(
        tr("🔕 {reminders} are off. /remind turns them on again.", reminders=NAMES[kind]), turn
    )


def _kind(args: str) -> Kind:
    if args and args not in NAMES:
        raise Refusal(tr("The kinds of reminder are review, journal and weekly."))
    return Kind(args or Kind.REVIEW)


def _answer(sentence: str, turn: Turn) -> Destination:
    """Reply with `sentence`: as a toast if an activity is open, so that typing still goes there."""
    if turn.activities.unfinished(turn.learner_id):
        turn.toast(sentence)
        return None
    return Screen(text(sentence), (row(panel.SETTINGS_BUTTON, HOME),))


def _offer(turn: Turn) -> Offer | None:
    if _OFFERED.get(turn):
        return None
    _OFFERED.set(turn, True)
    question = text(tr("⏰ Would you like a reminder on days when cards are waiting?"))
    return Offer(question, (go(tr("Remind me"), "remind"),))


def _set_quiet(typed: str, turn: Turn) -> None:
    CHOICES.set(turn, replace(CHOICES.get(turn), quiet=read_quiet(typed)))
    replan(turn)


FEATURE: Feature = (
    ALARM,
    NUDGE,
    PROMPT,
    CommandSpec(
        "remind",
        _remind,
        phrase("Set a daily reminder"),
        (Argument("when", phrase("Such as 18:30, 6:30pm, “mon-fri 8:00”, or off")),),
    ),
    CommandSpec("snooze", _snooze),
    CommandSpec("mute", _mute),
    SUMMARY_OFFERS.add(_offer),
    SETTINGS_BUTTONS.add(panel.SETTINGS_BUTTON),
    SETTINGS.add(
        Setting(
            "quiet",
            phrase("Quiet hours"),
            phrase("Nothing arrives in these hours, unless you timed it yourself."),
            lambda turn: str(CHOICES.get(turn).quiet),
            _set_quiet,
            (str(Quiet()), "23:00–07:00", phrase("Off")),
            typed=True,
        )
    ),
)
