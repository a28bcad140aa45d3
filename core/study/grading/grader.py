"""Chooses the verdict."""

from core.study.grading.folding import answer_key
from core.study.grading.verdicts import DeckContext, Grade, Verdict


def grade(expected: str, typed: str, context: DeckContext | None = None) -> Grade:
    """Mark `typed` against the card's answer and any others that the learner has accepted."""
    answers = (expected, *(context.accepted if context else ()))
    if answer_key(typed) in map(answer_key, answers):
        return Grade(Verdict.RIGHT, exact=True)
    return Grade(Verdict.WRONG)
