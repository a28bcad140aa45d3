"""Grades a typed answer in a review or battle, and judges its speed."""

from core.engine.turn import Turn
from core.review.choosing import grade_option
from core.review.states import Hand
from core.review.store import REVIEWS
from core.study.cards.card import Card
from core.study.cards.store import grading_context
from core.study.grading import DeckContext, Grade, Verdict, grade
from core.study.scheduling.ratings import Quality, RecallStyle

# Quick is the time to read the front and get a message through, plus the time to type.
QUICK_MILLIS, QUICK_MILLIS_A_CHARACTER = 6_000, 400


def is_an_attempt(typed: str, hand: Hand) -> bool:
    """Whether the text is short enough to be an answer, and not something like pasted notes."""
    short = len(typed) <= 2 * len(hand.face.content.answer) + 60
    return hand.style.self_rated or short or bool(grade_option(hand.face, typed))


def graded(typed: str, hand: Hand, card: Card, turn: Turn) -> Grade:
    """Grade a typed answer. A Parry accepts any front in the deck that has the same back."""
    if chosen := grade_option(hand.face, typed):
        return chosen
    if hand.style is RecallStyle.PARRY:
        store = turn.use(REVIEWS)
        context = DeckContext(
            accepted=tuple(store.fronts_sharing_back(card, typed)),
            strict_spelling=card.deck.options.strict_spelling,
            is_other_answer=lambda _key: store.is_another_front(card, typed),
        )
    else:
        context = grading_context(card, turn)
    return grade(hand.face.content.answer, typed, context)


def quality_of(result: Grade, typed: str, millis: int) -> Quality:
    match result.verdict:
        case Verdict.RIGHT:
            quick = millis <= QUICK_MILLIS + QUICK_MILLIS_A_CHARACTER * len(typed)
            return Quality.PERFECT if result.exact and quick else Quality.CORRECT
        case Verdict.CLOSE:
            return Quality.PARTIAL
        case Verdict.WRONG:
            return Quality.WRONG
