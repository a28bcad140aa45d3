"""Taking a member's answer, which stays private and can be changed until the close."""

from dataclasses import replace
from datetime import timedelta

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import tr
from core.groups import membership
from core.groups.rounds.closing import paper_of
from core.groups.rounds.states import Asking, Question
from core.groups.rounds.store import ANSWERS, Given
from core.groups.rounds.views import LETTERS
from core.groups.scoring import STAKES, Certainty

EARLIEST_SECONDS = 10
LONGEST_ANSWER = 700


def answer(state: Asking, turn: Turn, said: str = "", certainty: Certainty | None = None) -> Asking:
    if len(said) > LONGEST_ANSWER:
        raise Refusal(
            tr(
                "That is over {most} characters, so it did not count. Be brief.",
                most=LONGEST_ANSWER,
            )
        )
    store, paper = turn.use(ANSWERS), paper_of(state.round, turn.activity_id)
    before = store.given(paper, turn.learner_id)
    given = Given(said or before.said, certainty or before.certainty)
    store.give(paper, turn.learner_id, given, turn.now)
    turn.toast(receipt(state.question, given))
    if before.said or not said:
        return state
    membership.play(turn, paper.group_id, state.question.top_deck_id)
    return replace(state, answered=state.answered + 1)


def receipt(question: Question, given: Given) -> str:
    """The acknowledgement of a member's answer. It never says whether the answer is right."""
    sure = STAKES[given.certainty].label if given.certainty else ""
    if not given.said:
        if question.options:
            return tr("{certainty}. Now pick a letter.", certainty=sure)
        return tr("{certainty}. Now give your answer.", certainty=sure)
    chosen = given.said in question.options
    said = (
        LETTERS[question.options.index(given.said)]
        if chosen
        else tr("“{words}”", words=clip(given.said, 30))
    )
    if not sure:
        return tr("{answer} noted. How sure are you? Until you say, it is “Unsure”.", answer=said)
    return tr(
        "{answer} · {certainty}. You can change it until the close.", answer=said, certainty=sure
    )


def all_in(state: Asking, turn: Turn) -> bool:
    """Whether the question can close early as everyone has answered. Never in a slow round."""
    round_ = state.round
    if state.opened is None or round_.format.slow or round_.unanswered or not round_.last_closed:
        return False
    if turn.now - state.opened < timedelta(seconds=EARLIEST_SECONDS):
        return False
    return turn.use(ANSWERS).all_back(paper_of(round_, turn.activity_id), round_.last_closed)
