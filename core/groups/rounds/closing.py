"""Closing a question: marks, reviews and the count of answers, all in one transaction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.engine.turn import Turn
from core.groups.rounds.states import Asking, Question, Revealed, Round, Split
from core.groups.rounds.store import ANSWERS, QUESTIONS, Paper
from core.groups.scoring import Certainty, Marked, review_for
from core.study.cards.card import Card
from core.study.cards.store import CARDS, grading_context
from core.study.grading import Verdict, answer_key, grade
from core.study.people.learners import LEARNERS
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.recording import record

SHARED_ANSWERS = 3


def paper_of(round_: Round, round_id: int) -> Paper:
    return Paper(round_.room.group_id, round_id, round_.number)


def close(state: Asking, turn: Turn) -> Revealed:
    question, paper = state.question, paper_of(state.round, turn.activity_id)
    card, given = turn.use(QUESTIONS).card(question.card_id), turn.use(ANSWERS).all_given(paper)
    verdicts = {said: _verdict(question, said, card, turn) for said, _ in set(given.values())}
    answers = [
        Marked(member, card.id if card else None, said, sure or Certainty.UNSURE, verdicts[said])
        for member, (said, sure) in given.items()
    ]
    turn.use(ANSWERS).mark(paper, answers)
    for answer in answers:
        _review(answer, question, turn)
    unanswered = 0 if answers else state.round.unanswered + 1
    round_ = replace(state.round, last_closed=paper.number, unanswered=unanswered)
    return Revealed(round_, question, _split(question, answers))


def _verdict(question: Question, said: str, card: Card | None, turn: Turn) -> Verdict:
    if question.options:
        return Verdict.RIGHT if said == question.key else Verdict.WRONG
    return grade(
        question.content.answer, said, grading_context(card, turn) if card else None
    ).verdict


def _review(marked: Marked, question: Question, turn: Turn) -> None:
    """Record an answer as a review in the member's own schedule.

    The learner is not locked. A press holds that lock while it waits for the round's, so taking it
    here could deadlock.
    """
    studied = turn.use(CARDS).studied(marked.learner_id, question.card_id)
    if studied is None:
        return
    new = studied.memory.schedule.phase is Phase.NEW
    if answer := review_for(marked, typed=not question.options, new=new):
        record(turn, turn.use(LEARNERS).get(marked.learner_id), studied, answer)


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
    """Wrong answers with how many gave them. One that a single member gave stays private."""
    wording: dict[str, str] = {}
    givers: dict[str, set[int]] = {}
    for answer in answers:
        if answer.verdict is Verdict.WRONG:
            wording.setdefault(key := answer_key(answer.said), answer.said)
            givers.setdefault(key, set()).add(answer.learner_id)
    shared = Counter({wording[key]: len(who) for key, who in givers.items() if len(who) > 1})
    return shared.most_common(SHARED_ANSWERS)
