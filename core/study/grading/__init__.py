"""Grades a typed answer as right, close or wrong. `docs/reference/grading.md` has the rules."""

from core.study.grading.difference import difference
from core.study.grading.folding import answer_key
from core.study.grading.grader import can_be_settled, grade
from core.study.grading.verdicts import DeckContext, Grade, Verdict

__all__ = ["DeckContext", "Grade", "Verdict", "answer_key", "can_be_settled", "difference", "grade"]
