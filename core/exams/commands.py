"""The Comprehension screen, its commands, and what exams add to other features' screens."""

from core.dialogs.paging import Paging, number_in
from core.dialogs.piped import with_released_pager
from core.dialogs.readings import choose_chapter
from core.engine.activity import CommandSpec, Destination
from core.engine.gateway import Argument, Scope
from core.engine.registry import Feature
from core.engine.screen import HOME, Go, Look, Screen, go, row, rows
from core.engine.text import Text, bold, count, dim, lines, paragraphs, text
from core.engine.turn import Turn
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

_READING = (Argument("reading", "A reading's title, or part of it", suggested=True),)


def _comprehension(_args: str, turn: Turn) -> Destination:
    body = paragraphs(
        bold("📝 Comprehension"),
        lines(
            text(bold("Quick Check"), ": a few questions on one chapter"),
            text(bold("Build Exam"), ": a paper on 2–6 chapters"),
            text(bold("Review History"), ": results, retakes and unfinished papers"),
        ),
        None if has_model(turn) else dim("No model is set, so papers are self-marked practice."),
    )
    return Screen(
        body,
        (
            row(go("Quick Check", "check", look=Look.PRIMARY), go("Build Exam", "exam")),
            row(go("Review History", "history"), go("Make cards", "make")),
            row(HOME),
        ),
    )


def _check(args: str, turn: Turn) -> Destination:
    chosen = choose_chapter("check", "📝 Quick Check", args, turn)
    if isinstance(chosen, Screen):
        return chosen
    return generate(Commission(PaperOrder((chosen.id,))), turn)


def _history(args: str, turn: Turn) -> Destination:
    store, back = turn.use(EXAMS), row(go("Back", "comprehension"), HOME)
    total = store.count_sittings(turn.learner_id)
    if not total:
        body = lines(bold("📝 History"), "You have sat no check or exam yet.")
        return Screen(body, (row(go("Quick Check", "check", look=Look.PRIMARY), HOME),))
    paging = Paging.of(min(total, HISTORY_SHOWN), number_in(args), HISTORY_PAGE)
    skip, calendar = paging.number * HISTORY_PAGE, learner_of(turn).calendar
    records = list(enumerate(store.history(turn.learner_id, skip, HISTORY_PAGE), skip + 1))
    older = f"The latest {HISTORY_SHOWN} of {count(total, 'paper')}" * (total > HISTORY_SHOWN)
    body = paragraphs(
        lines(bold("📝 History"), dim(older)),
        *(_record(number, record, calendar, turn) for number, record in records),
        lines(paging.label, dim("Tap a number to see the results, retake it or go on.")),
    )
    numbers = tuple(go(str(number), "paper", str(record.sitting_id)) for number, record in records)
    turns = paging.buttons_to(lambda to: Go("history", str(to)))
    return with_released_pager(Screen(body, rows(numbers, turns, back)), paging)


def _outcome(record: Record, turn: Turn) -> str:
    stored = record.in_group and turn.use(EXAMS).sitting(record.sitting_id, turn.learner_id)
    sitting = with_terms(stored, turn) if stored else None
    if sitting and sitting.keys_wait and sitting.stage is Stage.SUBMITTED:
        return "Handed in"
    score = record.score and ((sitting and sitting.counted) or record.score)
    return f"{score} · {score.percent}" if score else "Unfinished"


def _record(number: int, record: Record, calendar: Calendar, turn: Turn) -> Text:
    day = calendar.local(record.started_at)
    return lines(
        text(bold(f"{number}. {_outcome(record, turn)}"), dim(f" · {day.day} {day:%b %Y}")),
        name_of(record.paper) + " · group exam" * record.in_group,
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
        "check", _check, "A quick check on one chapter", _READING, suggest=suggest_readings
    ),
    CommandSpec("exam", exam, "Build an exam on 2–6 chapters", _READING, suggest=suggest_readings),
    CommandSpec("history", _history, "Your checks and exams"),
    CommandSpec(
        "make",
        make,
        "Draft cards from a chapter, text or topic",
        (Argument("from", "A reading's title, some text, or a topic"),),
    ),
    CommandSpec(
        "groupexam",
        group_exam,
        "Set one exam for the whole group",
        (Argument("exam", "As in: chapters 1-3 by friday, or a deck"),),
        Scope.GROUP,
    ),
    CommandSpec("hostexam", host_exam),
    CommandSpec("comprehension", _comprehension),
    CommandSpec("paper", lambda args, turn: open_sitting(number_in(args), turn)),
    CommandSpec("passage", passage_of_card),
    CommandSpec("sit", group.sit),
    hooks.HOME_BUTTONS.add(go("Comprehension", "comprehension")),
    hooks.HOME_BUTTONS.add(go("Make cards", "make")),
    hooks.WELCOME_BUTTONS.add(go("Make cards", "make")),
    hooks.READING_BUTTONS.add(lambda key: go("Make cards", "make", f"reading:{key}")),
    hooks.READING_BUTTONS.add(lambda key: go("Quick Check", "check", f"reading:{key}")),
    hooks.READING_BUTTONS.add(lambda key: go("Build Exam", "exam", f"reading:{key}")),
    hooks.CHAPTER_BUTTONS.add(lambda key: go("Quick Check", "check", f"chapter:{key}")),
    hooks.CHAPTER_BUTTONS.add(lambda key: go("Make cards", "make", f"chapter:{key}")),
    hooks.ON_CHAPTER_OPENED.add(write_ahead),
    hooks.TEXT_USES.add(hooks.TextUse("make", "Make cards", is_worth_cards, from_text)),
    GROUP_BUTTONS.add(go("Exam", "groupexam")),
    hooks.AGENDA_SECTIONS.add(group.agenda_section),
)
