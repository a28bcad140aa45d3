"""What a typed answer is worth."""

from core.study.answers import Quality
from core.study.grading import Grade, Verdict

# Quick is the time to read the front and get a message through, plus the time to type.
QUICK_MILLIS, QUICK_MILLIS_A_CHARACTER = 6_000, 400
LONGEST_STORED_MILLIS = 3_600_000


def is_an_attempt(typed: str, answer: str) -> bool:
    """Text far longer than the answer is something else, such as notes pasted in."""
    return len(typed) <= 2 * len(answer) + 60


def quality_of(grade: Grade, typed: str, millis: int) -> Quality:
    match grade.verdict:
        case Verdict.RIGHT:
            quick = millis <= QUICK_MILLIS + QUICK_MILLIS_A_CHARACTER * len(typed)
            return Quality.PERFECT if grade.exact and quick else Quality.CORRECT
        case Verdict.CLOSE:
            return Quality.PARTIAL
        case Verdict.WRONG:
            return Quality.WRONG
