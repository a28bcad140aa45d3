"""Closing a question: its answers are marked and reviewed in batches, and then counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.engine.turn import Turn
from core.engine.work import Task
from core.groups.rounds.states import Asking, Marking, Question, Revealed, Round, Split
from core.groups.rounds.store import ANSWERS, QUESTIONS, Paper
from core.groups.scoring import Certainty, Marked, review_for
from core.study.cards.card import Card
from core.study.cards.expected_answer import expected_for
from core.study.cards.store import CARDS, grading_context
from core.study.grading import Grade, Verdict, grade
from core.study.people.learners import LEARNERS
from core.study.people.shared_answers import shared_answers
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.recording import record

REVIEWS_AT_ONCE = 25
MARKED_AT_ONCE = 250
GRADED_AT_ONCE = 10  # different answers, since a typed one can take some milliseconds


@dataclass(frozen=True, slots=True)
class _Batch:
    round_id: int
    typed: bool
    answers: tuple[Marked, ...]


def paper_of(round_: Round, round_id: int) -> Paper:
    return Paper(round_.room.group_id, round_id, round_.number)


def close_in_steps(state: Asking, turn: Turn) -> Revealed | Marking:
    """Mark one batch of answers. While that leaves others, call it again in a new turn."""
    paper = paper_of(state.round, turn.activity_id)
    if _mark_some(state.question, paper, turn):
        return Marking(state)
    answers = turn.use(ANSWERS).of_question(paper)
    unanswered = 0 if answers else state.round.unanswered + 1
    round_ = replace(state.round, last_closed=paper.number, unanswered=unanswered)
    return Revealed(round_, state.question, _split(state.question, answers))


def close(state: Asking, turn: Turn) -> Revealed:
    """Mark all the answers in this turn, however many they are."""
    while isinstance(closed := close_in_steps(state, turn), Marking):
        pass
    return closed


def _mark_some(question: Question, paper: Paper, turn: Turn) -> bool:
    """True if there may be more."""
    card = turn.use(QUESTIONS).card(question.card_id)
    given = turn.use(ANSWERS).unmarked(paper, MARKED_AT_ONCE)
    different = list(dict.fromkeys(said for said, _ in given.values()))
    grades = {said: _grade(question, said, card, turn) for said in different[:GRADED_AT_ONCE]}
    card_id = card.id if card else None
    answers = [
        Marked(member, card_id, said, sure or Certainty.UNSURE, grades[said].verdict)
        for member, (said, sure) in given.items()
        if said in grades
    ]
    turn.use(ANSWERS).mark(paper, answers)
    for at in range(0, len(answers), REVIEWS_AT_ONCE):
        some = tuple(one for one in answers[at : at + REVIEWS_AT_ONCE] if grades[one.said].sure)
        batch = _Batch(paper.round_id, not question.options, some)
        if len(answers) <= REVIEWS_AT_ONCE:
            _review(batch, turn)
        else:
            key = f"round reviews:{paper.round_id}:{paper.number}:from {answers[at].learner_id}"
            turn.schedule_for(None, REVIEW_ANSWERS, batch, turn.now, key)
    return len(different) > GRADED_AT_ONCE or len(given) == MARKED_AT_ONCE


def _grade(question: Question, said: str, card: Card | None, turn: Turn) -> Grade:
    if question.options:
        return Grade(Verdict.RIGHT if said == question.key else Verdict.WRONG)
    context = grading_context(card, turn) if card else None
    return grade(expected_for(question.content), said, context)


def _review(batch: _Batch, turn: Turn) -> None:
    """Record each answer as a review in the member's own schedule.

    The learner is not locked. A press holds that lock while it waits for the round's, so taking it
    here could deadlock.
    """
    turn.activity_id = batch.round_id  # the reviews' sitting
    for marked in batch.answers:
        if marked.card_id and (
            studied := turn.use(CARDS).studied(marked.learner_id, marked.card_id)
        ):
            new = studied.memory.schedule.phase is Phase.NEW
            if answer := review_for(marked, typed=batch.typed, new=new):
                record(turn, turn.use(LEARNERS).get(marked.learner_id), studied, answer)


REVIEW_ANSWERS = Task("round reviews", _Batch, _review)


def _split(question: Question, answers: Sequence[Marked]) -> Split:
    verdicts, chosen = Counter(a.verdict for a in answers), Counter(a.said for a in answers)
    said = [(option, chosen[option]) for option in question.options] or shared_misses(answers)
    return Split(
        tuple(said),
        verdicts[Verdict.RIGHT],
        verdicts[Verdict.CLOSE],
        verdicts[Verdict.WRONG],
        sum(answer.certain_and_wrong for answer in answers),
    )


def shared_misses(answers: Sequence[Marked]) -> list[tuple[str, int]]:
    return shared_answers((a.learner_id, a.said) for a in answers if a.verdict is Verdict.WRONG)
