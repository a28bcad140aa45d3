"""Grades against every form of every accepted answer, and returns the best verdict."""

from collections.abc import Iterator
from functools import lru_cache, partial

import regex

from core.study.grading import folding
from core.study.grading.accents import with_tone_marks
from core.study.grading.aliases import is_given_away
from core.study.grading.doubt import may_be_right
from core.study.grading.enumerations import is_ordered, one_item_a_line
from core.study.grading.forms import CONJUNCTION, forms
from core.study.grading.lists import compare_alternatives, compare_list
from core.study.grading.names import is_name
from core.study.grading.notation import is_notation, with_flat_signs
from core.study.grading.notes import is_from_example, without_notes
from core.study.grading.phrases import compare, plain_words
from core.study.grading.readings import readings_in
from core.study.grading.rewording import reworded
from core.study.grading.sentences import content_of
from core.study.grading.verdicts import (
    EXACT,
    INCOMPLETE,
    MISORDERED,
    UNSURE,
    WRONG,
    DeckContext,
    Grade,
    best,
)

_NO_CONTEXT = DeckContext()
_LONGEST_READ = 600  # characters; longer texts are only compared as they stand
_LONGEST_WEIGHED, _TERSEST = 300, 20  # past this, any text a twentieth as long may be a summary
_MOST_REWORDED = 12
_TERM_WORDS, _LONGEST_TERM, _LONGEST_FORMULA = 3, 36, 20  # words, bytes and characters
_OFFERS_A_CHOICE = regex.compile(r"\bor\b|\[\.\.\.\]")


def grade(
    expected: str, typed: str, context: DeckContext | None = None, *, doubt: bool = True
) -> Grade:
    """Mark `typed` against the card's answer and any others that the learner has accepted.

    Without `doubt`, a possible paraphrase is wrong, which spares loading the word lists.
    """
    context = context or _NO_CONTEXT
    given = folding.tidy(typed)
    if not given:
        return WRONG
    result, answer = WRONG, folding.tidy(expected)
    readings = (*context.readings, *readings_in(answer[:200]))
    for each in (answer, *map(folding.tidy, (*context.accepted, *readings))):
        if each in readings and is_given_away(each, context.question):
            continue
        for candidate in _grades(each, given, context):
            if candidate.exact:
                return candidate
            result = best((result, candidate))
    if doubt and result == WRONG and _is_in_doubt(answer, given, context, bool(readings)):
        result = UNSURE
    if (result.reason or not result.sure) and context.is_other_answer(folding.answer_key(typed)):
        return WRONG
    return result


def can_be_settled(expected: str) -> bool:
    """Whether the answer is a term, a name, a number or a formula, which is seldom reworded."""
    answer = without_notes(folding.tidy(expected[:_LONGEST_READ]))
    is_formula = is_notation(answer) or regex.match(r"-?\d", answer)
    if is_name(answer) or (is_formula and len(answer) <= _LONGEST_FORMULA):
        return True
    shortest = min(map(plain_words, right_answers(expected)), key=len, default=[])
    is_term = len(content_of(shortest)) <= _TERM_WORDS and len(shortest) <= _TERM_WORDS + 1
    return bool(shortest) and is_term and len("".join(shortest).encode()) <= _LONGEST_TERM


def right_answers(expected: str) -> list[str]:
    """The parts of a card's answer that are right by themselves, without their notes."""
    answer = folding.tidy(expected[:_LONGEST_READ])
    return [*_whole_answers(answer, ""), *readings_in(answer[:200])]


@lru_cache(maxsize=64)  # a round grades many answers to one card
def _whole_answers(answer: str, question: str) -> tuple[str, ...]:
    bare = without_notes(answer) if len(answer) <= _LONGEST_READ else answer
    return tuple(forms(one_item_a_line(bare, question), question))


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
    strict, question = context.strict_spelling, context.question
    compare_phrase = partial(compare, strict=strict, needs_article=context.require_articles)
    whole_answers = _whole_answers(answer, question)
    if len(typed) > 8 * len(answer) + 40:
        return
    for form in dict.fromkeys((answer, *whole_answers)):
        yield compare_phrase(form, typed)
    as_list = best(compare_list(form, typed, compare_phrase) for form in whole_answers)
    # "spicy" is half of one sense of "hot and spicy; salty", but may be a sense by itself.
    is_a_sense = as_list == INCOMPLETE and ";" in whole_answers[0] and "\n" not in whole_answers[0]
    is_a_sense = is_a_sense and bool(CONJUNCTION.search(whole_answers[0]))
    may_be_a_set = as_list == MISORDERED and not is_ordered(whole_answers[0], question)
    yield UNSURE if is_a_sense or may_be_a_set else as_list
    if as_list != MISORDERED:
        yield compare_alternatives(whole_answers, typed, compare_phrase)
    if len(answer + typed) <= _LONGEST_READ and not is_given_away(typed, question):
        for form in whole_answers[:_MOST_REWORDED]:
            yield from reworded(form, typed, question, compare_phrase, strict=strict)


def _is_in_doubt(answer: str, typed: str, context: DeckContext, has_reading: bool) -> bool:
    if len(answer) > _LONGEST_WEIGHED:
        return len(typed) * _TERSEST >= len(answer)
    if len(typed) > 8 * len(answer) + 40 or folding.reading_aids_clash(answer, typed):
        return False
    if is_given_away(typed, context.question) and not _OFFERS_A_CHOICE.search(context.question):
        return False
    if is_from_example(typed, answer):
        return False
    answer, typed = folding.without_reading_aids(answer), folding.without_reading_aids(typed)
    whole_answers = _whole_answers(answer, context.question)
    has_reading = has_reading or bool(context.accepted)
    return bool(whole_answers) and may_be_right(
        whole_answers, typed, context.question, has_reading=has_reading
    )
