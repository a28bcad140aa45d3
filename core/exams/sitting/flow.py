"""The conversation of a check or an exam, from its cover to its results."""

from dataclasses import replace
from datetime import timedelta

from core.engine.activity import Activity, Advance, Destination, Leave, Move, Resume, Stay
from core.engine.errors import Refusal
from core.engine.inputs import (
    Input,
    JobDone,
    JobFailed,
    JobProgress,
    Pressed,
    Resumed,
    Stopped,
    Typed,
)
from core.engine.screen import Screen
from core.engine.turn import Turn
from core.engine.wording import tr, tr_n
from core.exams.cards.saving import deck_named, draft_of, keep
from core.exams.hosting.notice import redraw
from core.exams.marking import Answer, Mark, Marker, Verdict
from core.exams.paper import Format
from core.exams.passage import passage_for
from core.exams.sitting import questions, results
from core.exams.sitting.progress import at_stage, next_blank, onward, opening, ruled, saved
from core.exams.sitting.states import (
    Answering,
    Asking,
    Cover,
    Disputing,
    Feedback,
    HandedIn,
    InBrief,
    InFull,
    Judging,
    Marking,
    MarkingFailed,
    Overview,
    Paused,
    Results,
    SelfMarking,
    State,
    Summary,
)
from core.exams.sitting.terms import with_terms
from core.exams.store import EXAMS, Sitting, Stage
from core.exams.wording import PRESET_NOUNS

MAX_ANSWER = 12_000
REDRAW_AFTER = timedelta(minutes=1)  # so that a run of marks edits the group's results once


class Sit(Activity[State]):
    """Sitting a paper. Each answer and mark is stored at once, so it outlives this activity."""

    kind = "sitting"
    states = State

    def view(self, state: State) -> Screen:
        return questions.view(state) if isinstance(state, Answering) else results.view(state)

    def title(self, state: State) -> str:
        over = state.sitting.stage is Stage.SUBMITTED and not state.sitting.to_mark
        if over or isinstance(state, Paused | HandedIn):
            return ""
        options = state.sitting.paper.options
        return str(PRESET_NOUNS[options.preset]) if options else tr("quick check")

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        before = state.sitting
        state = replace(state, sitting=_load(before.id, turn))
        sitting = state.sitting
        is_in = sitting.stage is Stage.SUBMITTED
        if sitting.terms and is_in and isinstance(state, Judging | Disputing):
            redraw(sitting.paper_id, turn, REDRAW_AFTER)
        match state, given:
            case _, Stopped():
                turn.abandon()
                return Advance(Paused(state.sitting))
            case _, Pressed("onward"):
                if isinstance(state, HandedIn) and sitting.keys_wait:
                    turn.toast(tr("Not yet."))
                return Advance(onward(state.sitting, turn))
            case Cover(), Resumed():
                return Stay(opening(sitting, turn))
            case _ if is_in and sitting.keys_wait and not isinstance(state, Marking):
                return Advance(HandedIn(sitting))  # also if the exam has been opened again
            case SelfMarking(_, at) | Disputing(_, at), _ if _by_host(sitting, at):
                turn.note(tr("A host has marked that answer meanwhile."))
                return Advance(onward(sitting, turn))
            case _, Pressed("passage", position):
                return Leave(state, passage_for(state.sitting, int(position), turn))
            case Marking(), JobDone() if before.is_check:
                latest = max(at for at, answer in enumerate(before.answers) if answer.text)
                return Advance(Feedback(state.sitting, latest))
        if isinstance(state, Answering):
            return _answer(state, given, turn)
        if isinstance(state, Judging):
            return _judge(state, given, turn)
        if isinstance(state, HandedIn):
            return Advance(onward(sitting, turn))
        return _look_back(state, given, turn)


SIT = Sit()


def start_sitting(paper_id: int, turn: Turn) -> Destination:
    return open_sitting(turn.use(EXAMS).start(paper_id, turn.learner_id, turn.now), turn)


def open_sitting(sitting_id: int, turn: Turn) -> Destination:
    """Open a sitting where the learner left it, or at its scores if it is over."""
    sitting = _load(sitting_id, turn)
    live = turn.activities.find(SIT, str(sitting_id), turn.learner_id)
    if live and live.saved.title:
        return Resume(live.id)
    return SIT.begin(opening(sitting, turn), str(sitting_id))


def _load(sitting_id: int, turn: Turn) -> Sitting:
    if sitting := turn.use(EXAMS).sitting(sitting_id, turn.learner_id):
        return with_terms(sitting, turn)
    raise Refusal(tr("That paper is not in your history. /history lists what is."))


def _by_host(sitting: Sitting, position: int) -> bool:
    mark = sitting.answers[position].mark
    return mark is not None and mark.by is Marker.HOST


def _answer(state: Answering, given: Input, turn: Turn) -> Move[State]:
    sitting = state.sitting
    match state, given:
        case Asking(_, position), Pressed("pick", option):
            chosen = sitting.paper.questions[position].options[int(option)]
            return Advance(_answered(sitting, position, chosen, turn))
        case Asking(_, position), Typed(typed):
            return _written(sitting, position, typed, turn)
        case Asking(_, position), Pressed("skip"):
            return Advance(_answered(sitting, position, "", turn))
        case Asking(_, position), Pressed("clear"):
            return Advance(Asking(saved(sitting, position, Answer(), turn), position))
        case _, Pressed("to", position):
            return Advance(Asking(sitting, int(position)))
        case _, Pressed("overview"):
            return Advance(Overview(sitting))
        case _, Pressed("lock"):
            return Advance(onward(at_stage(sitting, Stage.OPEN_BOOK, turn), turn))
        case _, Pressed("submit"):
            return Advance(onward(_submitted(sitting, turn), turn))
    return Stay(state)


def _written(sitting: Sitting, position: int, typed: str, turn: Turn) -> Move[State]:
    is_essay = sitting.paper.questions[position].format is Format.ESSAY
    whole = f"{sitting.answers[position].text}\n\n{typed}".lstrip() if is_essay else typed
    if len(whole) > MAX_ANSWER:
        raise Refusal(
            tr(
                "An answer takes up to {most:,} characters, so that message was not added. "
                "What you sent before it is saved.",
                most=MAX_ANSWER,
            )
        )
    if is_essay:
        return Stay(Asking(saved(sitting, position, Answer(whole), turn), position))
    return Advance(_answered(sitting, position, whole, turn))


def _answered(sitting: Sitting, position: int, text: str, turn: Turn) -> State:
    sitting = saved(sitting, position, Answer(text), turn)
    if not sitting.is_check:
        return next_blank(sitting, position + 1)
    sitting = ruled(sitting, position, turn)
    return onward(sitting, turn) if sitting.to_mark else Feedback(sitting, position)


def _submitted(sitting: Sitting, turn: Turn) -> Sitting:
    for position in range(len(sitting.answers)):
        sitting = ruled(sitting, position, turn)
    if (terms := sitting.terms) and terms.is_late:
        turn.note(questions.lateness(terms))
    elif terms:
        redraw(sitting.paper_id, turn, REDRAW_AFTER)  # it may have been the last with extra time
    return at_stage(sitting, Stage.SUBMITTED, turn)


def _judge(state: Judging, given: Input, turn: Turn) -> Move[State]:
    sitting = state.sitting
    match state, given:
        case Marking(), JobProgress(_, note):
            return Stay(Marking(sitting, note))
        case Marking(), JobFailed(_, reason):
            return Advance(MarkingFailed(sitting, reason))
        case Marking(), JobDone():
            return Advance(onward(sitting, turn))
        case SelfMarking(_, position), Pressed("verdict", verdict):
            answer = replace(sitting.answers[position], mark=Mark(Verdict(verdict), Marker.SELF))
            return Advance(_by_hand(saved(sitting, position, answer, turn), turn))
        case _, Pressed("self-mark"):
            turn.abandon()
            return Advance(_by_hand(sitting, turn))
    return Stay(state)


def _by_hand(sitting: Sitting, turn: Turn) -> State:
    if sitting.keys_wait:
        return HandedIn(sitting)
    return SelfMarking(sitting, sitting.to_mark[0]) if sitting.to_mark else onward(sitting, turn)


def _look_back(state: Feedback | Disputing | Results, given: Input, turn: Turn) -> Move[State]:
    sitting = state.sitting
    missed_only = isinstance(state, InBrief | InFull | Disputing) and state.missed_only
    match state, given:
        case Feedback() | InFull() as shown, Pressed("flag"):
            answer = sitting.answers[shown.position]
            flagged = saved(
                sitting, shown.position, replace(answer, flagged=not answer.flagged), turn
            )
            return Advance(replace(shown, sitting=flagged))
        case Feedback() | InFull() as shown, Pressed("dispute"):
            return Advance(Disputing(sitting, shown.position, missed_only))
        case Disputing() as disputing, Pressed(_, verdict):
            return Advance(_disputed(disputing, verdict, turn))
        case _, Pressed("brief", page):
            return Advance(InBrief(sitting, int(page), missed_only))
        case _, Pressed("full", position):
            return Advance(InFull(sitting, int(position), missed_only))
        case InFull(), Pressed("filter", position):
            return Advance(InFull(sitting, int(position), not missed_only))
        case _, Pressed("filter"):
            return Advance(InBrief(sitting, 0, not missed_only))
        case _, Pressed("cards"):
            _make_cards(sitting, turn)
            return Advance(Summary(sitting))
        case _, Pressed("retake"):
            if sitting.deadline and sitting.deadline >= turn.now:
                raise Refusal(tr("You can retake the group's paper once its deadline has passed."))
            return Leave(state, start_sitting(sitting.paper_id, turn))
    return Stay(state)


def _disputed(state: Disputing, verdict: str, turn: Turn) -> State:
    """Apply the learner's own verdict to a disputed mark. An empty one changes nothing."""
    sitting, position = state.sitting, state.position
    answer = sitting.answers[position]
    if verdict and (old := answer.mark) and verdict != old.verdict:
        by = Marker.SELF if old.by is Marker.SELF else Marker.DISPUTE
        overruled = old.verdict if old.by is Marker.MODEL else old.overruled
        mark = Mark(Verdict(verdict), by, old.feedback, overruled)
        sitting = saved(sitting, position, replace(answer, mark=mark), turn)
    if sitting.stage is Stage.SUBMITTED:
        return InFull(sitting, position, state.missed_only)
    return Feedback(sitting, position)


def _make_cards(sitting: Sitting, turn: Turn) -> None:
    paper = sitting.paper
    readings = {source.reading for source in paper.sources}
    deck = deck_named(readings.pop() if len(readings) == 1 else tr("Exams"))
    added = keep(
        [draft_of(paper.questions[at]) for at in sitting.missed], deck, paper.sources, turn
    )
    turn.note(
        tr_n(
            "✅ Added {n} card to “{deck}”. It will come up in /review.",
            "✅ Added {n} cards to “{deck}”. They will come up in /review.",
            added,
            deck=deck,
        )
        if added
        else tr("You already have a card for each of these.")
    )
