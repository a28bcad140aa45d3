"""The steps of an exercise, from its preview to its rating."""

from dataclasses import replace

from core.engine.activity import Advance, Move, Stay
from core.engine.capabilities import capabilities_at
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Resumed, Typed
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import tr
from core.feed.exercises.board import SUPPORT, Board, Support
from core.feed.exercises.exercise import Exercise
from core.feed.exercises.marking import ACCURATE, MARK, MAX_TYPED, Doubts, settle
from core.feed.exercises.rating import Result
from core.feed.running import cards_of, onward, rate
from core.feed.states import (
    Exercising,
    FellShort,
    ModelMarking,
    Previewing,
    Run,
    SelfMarking,
    Settled,
    State,
    Studying,
    Working,
)
from core.feed.store import RUNS
from core.study.cards.store import CARDS
from core.study.game.ledger import LEDGER, XpKind
from core.study.model.token_caps import has_large_model
from core.study.people.learners import learner_of
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.ratings import Answer, Quality, Rating, RecallStyle

PASS_XP = 15


def play(state: Exercising, given: Input, turn: Turn) -> Move[State]:
    run = state.run
    match state, given:
        case Previewing(), Pressed("why"):
            return Stay(replace(state, explained=True))
        case Previewing(_, placement), Pressed("start" | "skip" as choice):
            board = _laid_out(run, placement.exercise, turn)
            if choice == "skip":
                return Advance(_skipped(run, board, turn))
            worked = board.support is Support.WORKED
            return Advance(Studying(run, board) if worked else _working(run, board, turn))
        case Studying(_, board) | Working(_, board), Pressed("skip"):
            return Advance(_skipped(run, board, turn))
        case Studying(_, board), Pressed("next"):
            return Advance(_working(run, board, turn))
        case Working(_, board) | FellShort(_, board), Pressed("give_up"):
            return Advance(conclude(run, board, (), turn))
        case Working(), _:
            return _work(state, given, turn)
        case ModelMarking() | SelfMarking(), _:
            return _mark(state, given, turn)
        case FellShort(_, board), Pressed("retry"):
            return Advance(_working(run, board.for_retry(), turn))
        case Settled(), Pressed("next"):
            return Advance(onward(run, turn))
    return Stay(state)


def conclude(run: Run, board: Board, remarks: tuple[str, ...], turn: Turn) -> Settled:
    """Rate the concepts that were tested, and award XP for a pass."""
    result = _stored(run, board, turn)
    rating = result.rating
    assert rating, "an exercise is concluded only after an attempt"
    quality = Quality.WRONG if rating is Rating.AGAIN else Quality.CORRECT
    millis = round(1000 * result.seconds / len(board.tested))
    answer = Answer(quality, rating, style=RecallStyle.EXERCISE, millis=millis)
    xp = sum(rate(run.lessons[at], answer, result.kind, turn) for at in board.tested)
    if result.passed:
        learner = learner_of(turn)
        today = learner.today(turn.now)
        turn.use(LEDGER).add(learner.id, today, XpKind.COMBAT, "exercises", PASS_XP)
        xp += PASS_XP if learner.settings.game else 0
    tally = replace(
        run.tally,
        exercises=run.tally.exercises + 1,
        passed=run.tally.passed + result.passed,
        xp=run.tally.xp + xp,
    )
    return Settled(replace(run, tally=tally), board, rating, xp, remarks)


def _laid_out(run: Run, exercise: Exercise, turn: Turn) -> Board:
    """The starting board, with help to suit the concept's phase at the start of the run."""
    lead = run.lessons[exercise.lead]
    studied = turn.use(CARDS).studied(turn.learner_id, lead.card_id)
    phase = studied.memory.schedule.phase if studied and not lead.content else Phase.NEW
    return Board.laid_out(exercise, SUPPORT[phase], turn.now)


def _working(run: Run, board: Board, turn: Turn) -> Working:
    """Show the board and restart its clock, which runs only while it is showing."""
    selects = capabilities_at(turn.place).drop_downs
    return Working(run, replace(board, touched=turn.now), selects)


def _work(state: Working, given: Input, turn: Turn) -> Move[State]:
    """Handle input on the board.

    Filling a slot keeps the step number, so that quick taps all count.
    """
    run, board = state.run, state.board.clocked(turn.now)
    cursor = board.cursor
    match given:
        case Pressed("put", value) if cursor is not None:
            return Stay(_working(run, board.put(cursor, int(value)), turn))
        case Pressed("set", value):
            at, option = map(int, value.split(":"))
            return Stay(_working(run, board.put(at, option), turn))
        case Typed(typed) if cursor is not None:
            return Stay(_working(run, board.typed(cursor, clip(typed, MAX_TYPED)), turn))
        case Pressed("undo") if board.history:
            return Advance(_working(run, board.undone(), turn))
        case Pressed("undo"):
            turn.toast(tr("There is nothing to undo."))
        case Pressed("hint"):
            if hinted := board.hinted():
                return Advance(_working(run, hinted, turn))
            turn.toast(tr("The last one is yours."))
        case Pressed("submit"):
            if cursor is None:
                return Advance(_submitted(run, board, turn))
            turn.toast(tr("Fill number {number} first.", number=cursor + 1))
        case Resumed():
            board = state.board
    return Stay(_working(run, board, turn))


def _submitted(run: Run, board: Board, turn: Turn) -> State:
    accepted, doubts = settle(board)
    if not doubts:
        return _marked(run, board.submitted(accepted), (), turn)
    if not has_large_model(turn):
        return SelfMarking(run, board, accepted, doubts)
    turn.start(MARK, Doubts(doubts))
    return ModelMarking(run, board, accepted, doubts)


def _mark(state: ModelMarking | SelfMarking, given: Input, turn: Turn) -> Move[State]:
    run, board, accepted, doubts = state.run, state.board, state.accepted, state.doubts
    match given:
        case JobDone():
            marks = list(zip(doubts, MARK.result(given).marks, strict=True))
            accepted += tuple(doubt.slot for doubt, mark in marks if mark.accuracy >= ACCURATE)
            remarks = tuple(
                tr("“{typed}”: {remark}", typed=doubt.typed, remark=mark.remark)
                for doubt, mark in marks
                if mark.remark
            )
            return Advance(_marked(run, board.submitted(accepted), remarks, turn))
        case JobFailed() | Pressed("myself"):
            if isinstance(given, JobFailed):
                turn.note(given.reason)
            return Advance(SelfMarking(run, board, accepted, doubts))
        case Pressed("same" | "different" as verdict):
            if verdict == "same":
                accepted += (doubts[0].slot,)
            else:
                board = replace(board, seen=board.seen + 1)
            if doubts[1:]:
                return Advance(SelfMarking(run, board, accepted, doubts[1:]))
            return Advance(_marked(run, board.submitted(accepted), (), turn))
    return Stay(state)


def _marked(run: Run, board: Board, remarks: tuple[str, ...], turn: Turn) -> Settled | FellShort:
    return conclude(run, board, remarks, turn) if board.passed else FellShort(run, board, remarks)


def _skipped(run: Run, board: Board, turn: Turn) -> State:
    _stored(run, board, turn)
    return onward(run, turn)


def _stored(run: Run, board: Board, turn: Turn) -> Result:
    result, cognitive = Result.of(board), run.lessons[board.exercise.lead].concept.cognitive
    tested = cards_of(run, board.tested, turn)
    turn.use(RUNS).add_result(turn.learner_id, turn.now, result, cognitive, tested)
    return result
