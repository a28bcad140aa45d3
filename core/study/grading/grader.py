"""Grades against every form of every accepted answer, and returns the best verdict."""

from collections.abc import Iterator
from functools import partial

from core.study.grading import folding
from core.study.grading.accents import with_tone_marks
from core.study.grading.enumerations import one_item_a_line
from core.study.grading.forms import forms
from core.study.grading.lists import compare_alternatives, compare_list
from core.study.grading.notation import with_flat_signs
from core.study.grading.phrases import compare
from core.study.grading.verdicts import EXACT, MISORDERED, WRONG, DeckContext, Grade, best

_NO_CONTEXT = DeckContext()


def grade(expected: str, typed: str, context: DeckContext | None = None) -> Grade:
    """Mark `typed` against the card's answer and any others that the learner has accepted."""
    context = context or _NO_CONTEXT
    given = folding.tidy(typed)
    if not given:
        return WRONG
    result = WRONG
    for answer in (expected, *context.accepted):
        for candidate in _grades(folding.tidy(answer), given, context):
            if candidate.exact:
                return candidate
            result = best((result, candidate))
    if result.reason and context.is_other_answer(folding.answer_key(typed)):
        return WRONG
    return result


def _grades(answer: str, typed: str, context: DeckContext) -> Iterator[Grade]:
    if answer == typed:
        yield EXACT
    if folding.reading_aids_clash(answer, typed):
        return
    answer, typed = with_tone_marks(answer, typed), with_tone_marks(typed, answer)
    answer, typed = with_flat_signs(answer, typed), with_flat_signs(typed, answer)
    answer, typed = folding.reconcile_capitals(
        folding.without_reading_aids(answer), folding.without_reading_aids(typed)
    )
    compare_phrase = partial(compare, strict=context.strict_spelling)
    listed = one_item_a_line(answer, context.question)
    whole_answers = forms(listed, context.question)
    if len(typed) > 8 * len(answer) + 40:
        return
    for form in dict.fromkeys((answer, *whole_answers)):
        yield compare_phrase(form, typed)
    as_list = best(compare_list(form, typed, compare_phrase) for form in whole_answers)
    yield as_list
    if as_list != MISORDERED:
        yield compare_alternatives(whole_answers, typed, compare_phrase)
