"""Grades a typed answer in a review or battle, and judges its speed."""

import re
from dataclasses import replace

from core.engine.turn import Turn
from core.engine.wording import phrase, synonyms
from core.review.choosing import grade_option
from core.review.states import Hand
from core.review.store import REVIEWS
from core.study.cards.card import Card
from core.study.cards.expected_answer import expected_for, readings_of
from core.study.cards.store import grading_context
from core.study.grading import DeckContext, Grade, Verdict, grade
from core.study.scheduling.ratings import Quality, RecallStyle

# Quick is the time to read the front and get a message through, plus the time to type.
QUICK_MILLIS, QUICK_MILLIS_A_CHARACTER = 6_000, 400

_GIVING_UP = re.compile(r"[?？؟]+|i (?:don['’]?t|do not) know[.!?]*")


def is_an_attempt(typed: str, hand: Hand) -> bool:
    """Whether the text is short enough to be an answer, and not something like pasted notes."""
    short = len(typed) <= 2 * len(hand.face.content.answer) + 60
    return hand.style.self_rated or short or bool(grade_option(hand.face, typed))


def gives_up(typed: str) -> bool:
    """Whether the text asks for the answer, in place of giving one."""
    words = typed.strip().casefold()
    return bool(_GIVING_UP.fullmatch(words)) or words.rstrip(".!?") in synonyms("idk, dunno")


def graded(typed: str, hand: Hand, card: Card, turn: Turn) -> Grade:
    """Grade a typed answer. Where cards of a deck ask the same, any of their answers will do."""
    if chosen := grade_option(hand.face, typed):
        return chosen
    content, store, options = hand.face.content, turn.use(REVIEWS), card.deck.options
    if hand.style is RecallStyle.PARRY:
        context = DeckContext(
            accepted=tuple(store.fronts_sharing_back(card, typed)),
            strict_spelling=options.strict_spelling,
            is_other_answer=lambda _key: store.is_another_front(card, typed),
            question=content.front.plain,
            readings=readings_of(content),
            require_articles=options.require_articles,
        )
        return grade(content.answer, typed, context)
    context = grading_context(card, turn)
    result = grade(expected_for(content), typed, context)
    if result.verdict is Verdict.WRONG and not (content.front.media or content.wrong_options):
        for twin in store.asking_the_same(card):
            theirs = replace(context, accepted=twin.accepted, readings=readings_of(twin))
            if grade(expected_for(twin), typed, theirs).exact:
                return Grade(Verdict.RIGHT, reason=phrase("it fits another card with this front"))
    return result


def quality_of(result: Grade, typed: str, millis: int) -> Quality:
    match result.verdict:
        case Verdict.RIGHT:
            quick = millis <= QUICK_MILLIS + QUICK_MILLIS_A_CHARACTER * len(typed)
            return Quality.PERFECT if result.exact and quick else Quality.CORRECT
        case Verdict.CLOSE:
            return Quality.PARTIAL
        case Verdict.WRONG:
            return Quality.WRONG
