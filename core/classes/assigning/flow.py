"""`/assign`: at once if it is given in words, and otherwise by buttons."""

import re
from dataclasses import replace
from datetime import datetime
from functools import partial

from core.classes.access import choose_class, hosted_class
from core.classes.assigning import changes, views
from core.classes.assigning.request import (
    NO_DECK,
    NO_READING,
    Request,
    exam_words,
    read_request,
    readings_of,
    split_deadline,
    understood,
)
from core.classes.assigning.states import (
    ChoosingChapters,
    ChoosingDeadline,
    ChoosingDeck,
    ChoosingLesson,
    ChoosingMember,
    ChoosingReading,
    Opened,
    State,
    Withdrawing,
)
from core.classes.store import ASSIGNMENTS
from core.classes.work import Student, Work
from core.dialogs.paging import Paging, number_in, page_of
from core.engine.activity import Activity, Advance, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import Button, Go, Look, Private, Screen, row
from core.engine.text import clip, text
from core.engine.turn import Turn
from core.engine.wording import synonyms, tr
from core.study.cards.card import tops
from core.study.cards.selection import MAX_LINE, find_deck
from core.study.cards.store import group_decks
from core.study.people.group_services import GROUP_SERVICES
from core.study.people.groups import Group, carry_rights, is_here
from core.study.readings.numbering import numbering_of
from core.study.time.dates import When, read_deadline
from core.study.time.study_days import Calendar

_WORK = re.compile(r"((?:cards|chapters|exam):[0-9]{1,18})( one)?")


class Assigning(Activity[State]):
    """Every step checks again that the sender hosts the class, and that the work is still there."""

    kind = "assign"
    states = State

    def view(self, state: State) -> Screen:
        return views.view(state)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        if not isinstance(given, Pressed | Typed):
            return Stay(state)
        group = hosted_class(state.group_id, turn)
        if isinstance(state, ChoosingDeck | ChoosingLesson | ChoosingReading | ChoosingChapters):
            return Advance(_choose(state, given, group, turn))
        match state, given:
            case ChoosingDeadline(), Pressed("by", typed) | Typed(typed):
                due = understood(partial(read_deadline, typed, turn.now, group.zone), turn)
                return Leave(state, _settle(state, due, group, turn))
            case Opened(_, work), Pressed("move"):
                return Advance(_deadline(work.title, group, turn, work=work))
            case Opened(_, work), Pressed("one"):
                return Leave(state, _for_one(work, group, turn))
            case Opened(_, work), Pressed("withdraw"):
                return Advance(Withdrawing(group.id, work))
            case Withdrawing(_, work), Pressed("sure"):
                return Leave(state, changes.withdraw(_work(work.key, group, turn), group, turn))
            case ChoosingMember(_, work), Pressed("page", page):
                return Advance(_members(work, "", int(page), group, turn))
            case ChoosingMember(_, work), Typed(name):
                return Advance(_members(work, name, 0, group, turn))
            case ChoosingMember(_, work), Pressed("pick", key):
                member = int(key), _student(int(key), group, turn).learner.name
                return Advance(replace(_deadline(work.title, group, turn, work), member=member))
        return Stay(state)


ASSIGNING = Assigning()


def command(args: str, turn: Turn) -> Destination:
    if isinstance(chosen := choose_class("assign", " ".join(args.split()), turn), Screen):
        return chosen
    group, line = chosen
    if len(line) > MAX_LINE:
        raise Refusal(
            tr("That is over {most:,} characters. Send /assign alone for buttons.", most=MAX_LINE)
        )
    if not line or line.startswith("page:"):
        page = number_in(line.removeprefix("page:"))
        return views.listing(group, changes.work_of(group.id, turn), page, turn.now)
    if found := _WORK.fullmatch(line):
        work = _work(found[1], group, turn)
        opened = Opened(group.id, work, group.zone, turn.now)
        return _for_one(work, group, turn) if found[2] else ASSIGNING.begin(opened)
    meant = understood(partial(_read_line, line, group, turn), turn)
    if isinstance(meant, tuple):
        request, deadline = meant
        return changes.assign(request, deadline.moment(group.zone), group, turn)
    return meant if isinstance(meant, Go) else ASSIGNING.begin(meant)


def _read_line(line: str, group: Group, turn: Turn) -> tuple[Request, When] | Go | State:
    """Work with its deadline, the way to an exam, or the phase that asks for what is missing."""
    if line.casefold() in synonyms("card, cards"):
        return _decks(0, group, turn)
    if line.casefold() in synonyms("chapter, chapters"):
        return _readings(0, group, turn)
    words, deadline = split_deadline(line, group, turn)
    if (exam := exam_words(words, deadline, group, turn)) is not None:
        if not is_here(turn, group):
            raise Refusal(tr("An exam is set in the class's channel. Send /assign exam there."))
        return Go("groupexam", exam)
    if not words:
        raise Refusal(tr("Say what to set, as in /assign 1-20 by friday, or send /assign alone."))
    return (read_request(words, group, turn), deadline) if deadline else _new(words, group, turn)


def _choose(state: State, given: Pressed | Typed, group: Group, turn: Turn) -> State:
    match state, given:
        case ChoosingDeck(), Pressed("page", page):
            return _decks(int(page), group, turn)
        case ChoosingDeck(), Pressed("pick", key):
            return _lessons(int(key), 0, group, turn)
        case ChoosingDeck(), Typed(name):
            return _lessons(find_deck(name, group_decks(turn, group.id)).id, 0, group, turn)
        case ChoosingLesson(_, deck_id), Pressed("page", page):
            return _lessons(deck_id, int(page), group, turn)
        case ChoosingLesson(_, deck_id), Pressed("pick", number):
            lesson = f"lesson {number}" if int(number) else ""
            return _new(f"deck:{deck_id} {lesson}", group, turn)
        case ChoosingLesson(_, deck_id), Typed(words):
            return _new(f"deck:{deck_id} {words}", group, turn)
        case ChoosingReading(), Pressed("page", page):
            return _readings(int(page), group, turn)
        case ChoosingReading(), Pressed("pick", key):
            return _chapters(int(key), 0, group, turn)
        case ChoosingChapters(_, reading_id, ticked=ticked), Pressed("page", page):
            return replace(_chapters(reading_id, int(page), group, turn), ticked=ticked)
        case ChoosingChapters(ticked=ticked), Pressed("pick", number):
            return replace(state, ticked=tuple(sorted({*ticked} ^ {int(number)})))
        case ChoosingChapters(_, reading_id, ticked=ticked), _:
            numbers = given.text if isinstance(given, Typed) else ", ".join(map(str, ticked))
            return _new(f"reading:{reading_id} chapters {numbers}", group, turn)
    return state


def _decks(page: int, group: Group, turn: Turn) -> State:
    decks = tops(group_decks(turn, group.id))
    if not decks:
        raise Refusal(NO_DECK)
    if len(decks) == 1:
        return _lessons(decks[0].id, 0, group, turn)
    return ChoosingDeck(group.id, *page_of([(deck.id, deck.title) for deck in decks], page))


def _lessons(deck_id: int, page: int, group: Group, turn: Turn) -> ChoosingLesson:
    decks = group_decks(turn, group.id)
    if (deck := next((deck for deck in decks if deck.id == deck_id), None)) is None:
        raise Refusal(tr("That deck is not one of the class's any more."))
    lessons = turn.use(GROUP_SERVICES).lessons(deck, decks, turn)
    options = [(number, lesson.title) for number, lesson in enumerate(lessons, 1)]
    return ChoosingLesson(group.id, deck_id, *page_of(options if options[1:] else [], page))


def _readings(page: int, group: Group, turn: Turn) -> State:
    readings = [(reading.id, reading.title) for reading in readings_of(group, turn)]
    if not readings:
        raise Refusal(NO_READING)
    if len(readings) == 1:
        return _chapters(readings[0][0], 0, group, turn)
    return ChoosingReading(group.id, *page_of(readings, page))


def _chapters(reading_id: int, page: int, group: Group, turn: Turn) -> ChoosingChapters:
    if all(reading.id != reading_id for reading in readings_of(group, turn)):
        raise Refusal(tr("That reading is not one of the class's any more."))
    numbering = numbering_of(reading_id, turn)
    shown, paging = page_of(numbering.contents, page)
    options = tuple((numbering.number(one), numbering.label(one)) for one in shown)
    return ChoosingChapters(group.id, reading_id, options, paging)


def _new(words: str, group: Group, turn: Turn) -> ChoosingDeadline:
    return replace(_deadline(_request(words, group, turn).title, group, turn), words=words)


def _request(words: str, group: Group, turn: Turn) -> Request:
    return understood(partial(read_request, words, group, turn), turn)


def _deadline(title: str, group: Group, turn: Turn, work: Work | None = None) -> ChoosingDeadline:
    return ChoosingDeadline(group.id, title, Calendar(group.zone).local(turn.now).date(), work=work)


def _settle(state: ChoosingDeadline, due: datetime, group: Group, turn: Turn) -> Screen:
    if state.work is None:
        return changes.assign(_request(state.words, group, turn), due, group, turn)
    work = _work(state.work.key, group, turn)
    if state.member is None:
        return changes.move(work, due, group, turn)
    return changes.extend(work, _student(state.member[0], group, turn), due, group, turn)


def _for_one(work: Work, group: Group, turn: Turn) -> Destination:
    if not (turn.place and turn.place.public):
        return ASSIGNING.begin(_members(work, "", 0, group, turn))
    carry_rights(turn, group)
    door = Private("assign", f"class:{group.id} {work.key} one")
    why = text(tr("Nothing about one member is posted here, so this goes on in our own chat."))
    return Screen(why, (row(Button(tr("Continue in private"), door, Look.PRIMARY)),))


def _members(work: Work, name: str, page: int, group: Group, turn: Turn) -> ChoosingMember:
    learners = (student.learner for student in turn.use(ASSIGNMENTS).students(group.id))
    found = [(one.id, one.name) for one in learners if name.casefold() in one.name.casefold()]
    if not found:
        raise Refusal(
            tr("No member is called “{name}”.", name=clip(name, 40))
            if name
            else tr("Nobody has joined.")
        )
    shown, paging = page_of(found, page)
    return ChoosingMember(group.id, work, shown, Paging() if name else paging)


def _student(learner_id: int, group: Group, turn: Turn) -> Student:
    for student in turn.use(ASSIGNMENTS).students(group.id):
        if student.learner.id == learner_id:
            return student
    raise Refusal(tr("They are no longer in the class."))


def _work(key: str, group: Group, turn: Turn) -> Work:
    for work in changes.work_of(group.id, turn):
        if work.key == key:
            return work
    raise Refusal(tr("That work is no longer set. /assign lists what is."))
