import random
import time
import unicodedata

import pytest

from core.engine.text import plain
from core.study.grading import difference, grade

PIECES = [
    *"()[]/,;.-+^'\"%:!?&=|$½²é߷ßİıёか漢ש٣\n\u0301\u200f",
    *[" "] * 8,
    *(" and ", " or ", ", ", " / ", "the ", "a ", "one ", "hundred ", "ma3", "ال", "kg", "IV"),
    *("0", "1", "25", "1,000", "1/0", "10^", "e9", "word", "Paris", "Mediterranean"),
]


def jumbles(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices(PIECES, k=chance.randint(1, 8))) for _ in range(count)]


def test_an_answer_is_exact_against_itself_in_either_unicode_form():
    for text in jumbles(1, 500):
        answer = f"x{text}"
        assert grade(answer, unicodedata.normalize("NFD", answer)).exact, answer


def test_any_two_texts_get_a_consistent_grade_and_a_faithful_difference():
    for expected, typed in zip(jumbles(2, 1500), jumbles(3, 1500), strict=True):
        result = grade(expected, typed)
        assert result.verdict == "right" or not result.exact
        assert result.verdict == "wrong" or result.sure
        assert result.verdict != "close" or result.reason
        assert tuple(map(plain, difference(expected, typed))) == (typed.strip(), expected.strip())


@pytest.mark.parametrize(
    "template",
    ["{}", "-{}", "0.{}", "{} kg", "{}%", "1/{}", "x = {}", "the treaty of {} (Paris)", "B{}"],
)
def test_a_changed_digit_is_never_credited(template):
    chance = random.Random(template)
    for _ in range(40):
        digits = str(chance.randrange(1, 10 ** chance.randint(1, 12)))
        at = chance.randrange(len(digits))
        changed = (
            digits[:at] + chance.choice("0123456789".replace(digits[at], "")) + digits[at + 1 :]
        )
        result = grade(template.format(digits), template.format(changed))
        assert (result.verdict, result.sure) == ("wrong", True)


@pytest.mark.parametrize("unit", ["a", "1", "(", "a, ", "1 ", "a/", "ma1", "é", "one ", "(a) "])
def test_the_longest_answers_are_graded_without_runaway_matching(unit):
    expected = unit * (5000 // len(unit))
    started = time.process_time()
    assert grade(expected + "7", expected + "8").verdict == "wrong"
    assert time.process_time() - started < 10  # runaway matching takes minutes
