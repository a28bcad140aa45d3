"""The Comprehension screen, its commands, and what exams add to other features' screens."""

from core.dialogs.paging import Paging, number_in
from core.dialogs.piped import with_released_pager
from core.dialogs.readings import choose_chapter
from core.engine.activity import CommandSpec, Destination
from core.engine.gateway import Argument, Scope
from core.engine.registry import Feature
from core.engine.screen import HOME, Go, Look, Screen, go, row, rows
from core.engine.text import Text, bold, dim, join, lines, paragraphs, rich, text
from core.engine.turn import Turn
from core.engine.wording import format_date, phrase, tr, tr_n
from core.exams import group
from core.exams.building.flow import BUILDER, exam, group_exam
from core.exams.building.waiting import WAITING, Commission, generate
from core.exams.cards.flow import CARD_MAKER, from_text, is_worth_cards, make
from core.exams.hosting import notice
from core.exams.hosting.draft import DRAFTING
from core.exams.hosting.posted import HOSTED_EXAM, host_exam
from core.exams.jobs import PaperOrder
from core.exams.passage import PASSAGE, passage_of_card
from core.exams.singly.ahead import write_ahead
from core.exams.sitting.flow import SIT, open_sitting
from core.exams.sitting.terms import with_terms
from core.exams.store import EXAMS, Record, Stage
from core.exams.wording import coverage, name_of
from core.study import hooks
from core.study.model.token_caps import has_model
from core.study.people.exams import AFTER_EXAM_CHANGE
from core.study.people.groups import AFTER_ZONE_CHANGE, GROUP_BUTTONS
from core.study.people.learners import learner_of
from core.study.readings.store import suggest_readings
from core.study.time.study_days import Calendar

HISTORY_SHOWN = 200
HISTORY_PAGE = 5

_READING = (Argument("reading", phrase("A reading's title, or part of it"), suggested=True),)


def _comprehension(_args: str, turn: Turn) -> Destination:
    body = paragraphs(
        bold(f"📝 {tr('Comprehension')}"),
        lines(
            rich("{button}: a few questions on one chapter", button=bold(tr("Quick Check"))),
            rich("{button}: a paper on 2–6 chapters", button=bold(tr("Build Exam"))),
            rich(
                "{button}: results, retakes and unfinished papers",
                button=bold(tr("Review History")),
            ),
        ),
        None
        if has_model(turn)
        else dim(tr("No model is set, so papers are self-marked practice.")),
    )
    return Screen(
        body,
        (
            row(go(tr("Quick Check"), "check", look=Look.PRIMARY), go(tr("Build Exam"), "exam")),
            row(go(tr("Review History"), "history"), go(tr("Make cards"), "make")),
            row(HOME),
        ),
    )


def _check(args: str, turn: Turn) -> Destination:
    chosen = choose_chapter("check", f"📝 {tr('Quick Check')}", args, turn)
    if isinstance(chosen, Screen):
        return chosen
    return generate(Commission(PaperOrder((chosen.id,))), turn)


def _history(args: str, turn: Turn) -> Destination:
    store, back = turn.use(EXAMS), row(go(tr("Back"), "comprehension"), HOME)
    total = store.count_sittings(turn.learner_id)
    if not total:
        body = lines(bold(f"📝 {tr('History')}"), tr("You have sat no check or exam yet."))
        return Screen(body, (row(go(tr("Quick Check"), "check", look=Look.PRIMARY), HOME),))
    paging = Paging.of(min(total, HISTORY_SHOWN), number_in(args), HISTORY_PAGE)
    skip, calendar = paging.number * HISTORY_PAGE, learner_of(turn).calendar
    records = list(enumerate(store.history(turn.learner_id, skip, HISTORY_PAGE), skip + 1))
    older = tr_n(
        "The latest {shown} of {n} paper",
        "The latest {shown} of {n} papers",
        total,
        shown=HISTORY_SHOWN,
    )
    body = paragraphs(
        lines(bold(f"📝 {tr('History')}"), dim(older) if total > HISTORY_SHOWN else None),
        *(_record(number, record, calendar, turn) for number, record in records),
        lines(paging.label, dim(tr("Tap a number to see the results, retake it or go on."))),
    )
    numbers = tuple(go(str(number), "paper", str(record.sitting_id)) for number, record in records)
    turns = paging.buttons_to(lambda to: Go("history", str(to)))
    return with_released_pager(Screen(body, rows(numbers, turns, back)), paging)


def _outcome(record: Record, turn: Turn) -> str:
    stored = record.in_group and turn.use(EXAMS).sitting(record.sitting_id, turn.learner_id)
    sitting = with_terms(stored, turn) if stored else None
    if sitting and sitting.keys_wait and sitting.stage is Stage.SUBMITTED:
        return tr("Handed in", context="exam")
    score = record.score and ((sitting and sitting.counted) or record.score)
    return f"{score} · {score.percent}" if score else tr("Unfinished", context="exam")


def _record(number: int, record: Record, calendar: Calendar, turn: Turn) -> Text:
    day = format_date(calendar.local(record.started_at), year=True, short=True)
    return lines(
        text(bold(f"{number}. {_outcome(record, turn)}"), dim(f" · {day}")),
        join(" · ", (name_of(record.paper), tr("group exam") if record.in_group else None)),
        coverage(record.paper),
    )


FEATURE: Feature = (
    BUILDER,
    WAITING,
    SIT,
    PASSAGE,
    CARD_MAKER,
    DRAFTING,
    HOSTED_EXAM,
    notice.GROUP_EXAM,
    notice.REDRAW,
    AFTER_EXAM_CHANGE.add(notice.redraw),
    AFTER_ZONE_CHANGE.add(notice.redraw_open),
    CommandSpec(
        "check", _check, phrase("A quick check on one chapter"), _READING, suggest=suggest_readings
    ),
    CommandSpec(
        "exam", exam, phrase("Build an exam on 2–6 chapters"), _READING, suggest=suggest_readings
    ),
    CommandSpec("history", _history, phrase("Your checks and exams")),
    CommandSpec(
        "make",
        make,
        phrase("Draft cards from a chapter, text or topic"),
        (Argument("from", phrase("A reading's title, some text, or a topic")),),
    ),
    CommandSpec(
        "groupexam",
        group_exam,
        phrase("Set one exam for the whole group"),
        (Argument("exam", phrase("As in: chapters 1-3 by friday, or a deck")),),
        Scope.GROUP,
    ),
    CommandSpec("hostexam", host_exam),
    CommandSpec("comprehension", _comprehension),
    CommandSpec("paper", lambda args, turn: open_sitting(number_in(args), turn)),
    CommandSpec("passage", passage_of_card),
    CommandSpec("sit", group.sit),
    hooks.HOME_BUTTONS.add(go(phrase("Comprehension"), "comprehension")),
    hooks.HOME_BUTTONS.add(go(phrase("Make cards"), "make")),
    hooks.WELCOME_BUTTONS.add(go(phrase("Make cards"), "make")),
    hooks.READING_BUTTONS.add(lambda key: go(tr("Make cards"), "make", f"reading:{key}")),
    hooks.READING_BUTTONS.add(lambda key: go(tr("Quick Check"), "check", f"reading:{key}")),
    hooks.READING_BUTTONS.add(lambda key: go(tr("Build Exam"), "exam", f"reading:{key}")),
    hooks.CHAPTER_BUTTONS.add(lambda key: go(tr("Quick Check"), "check", f"chapter:{key}")),
    hooks.CHAPTER_BUTTONS.add(lambda key: go(tr("Make cards"), "make", f"chapter:{key}")),
    hooks.ON_CHAPTER_OPENED.add(write_ahead),
    hooks.TEXT_USES.add(hooks.TextUse("make", phrase("Make cards"), is_worth_cards, from_text)),
    GROUP_BUTTONS.add(go(phrase("Exam"), "groupexam")),
    hooks.AGENDA_SECTIONS.add(group.agenda_section),
)
