"""What a paper must hold."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.engine.wording import phrase, tr

MIN_CHAPTERS = 2
MAX_CHAPTERS = 6
MIN_CHAPTER_WORDS = 100
CHECK_QUESTIONS = 9
WORDS_A_CHECK_QUESTION = 25


class Section(StrEnum):
    """A part of a paper."""

    RECALL = "recall"
    INTERPRETATION = "interpretation"
    SYNTHESIS = "synthesis"


class Preset(StrEnum):
    """An exam's size."""

    QUIZ = "quiz"
    MIDTERM = "midterm"
    FINAL = "final"


class Difficulty(StrEnum):
    """A challenging exam has more written answers, and an essay."""

    STANDARD = "standard"
    CHALLENGING = "challenging"


SECTION_NAMES = {
    Section.RECALL: phrase("Recall", context="section"),
    Section.INTERPRETATION: phrase("Interpretation", context="section"),
    Section.SYNTHESIS: phrase("Synthesis", context="section"),
}
PRESET_NAMES = {
    Preset.QUIZ: phrase("Quiz", context="exam"),
    Preset.MIDTERM: phrase("Midterm", context="exam"),
    Preset.FINAL: phrase("Final", context="exam"),
}


class _Row(NamedTuple):
    recall: int
    interpretation: int
    synthesis: int
    minutes: tuple[int, int]
    written_standard: int
    written_challenging: int


PRESETS = {
    Preset.QUIZ: _Row(3, 5, 4, (12, 18), 5, 6),
    Preset.MIDTERM: _Row(5, 8, 5, (25, 35), 7, 9),
    Preset.FINAL: _Row(6, 11, 7, (40, 60), 9, 12),
}


@dataclass(frozen=True, slots=True)
class Blueprint:
    """Exact counts for the sections, and the least number of written answers and essays."""

    recall: int
    interpretation: int
    synthesis: int
    written: int
    essays: int = 0

    @property
    def counts(self) -> dict[Section, int]:
        return dict(zip(Section, (self.recall, self.interpretation, self.synthesis), strict=True))

    @property
    def total(self) -> int:
        return self.recall + self.interpretation + self.synthesis

    @property
    def written_interpretation(self) -> int:
        """How many interpretation questions must be written, given that all synthesis is."""
        return max(self.written - self.synthesis, 0)


@dataclass(frozen=True, slots=True)
class Options:
    """What the learner chose for an exam."""

    preset: Preset = Preset.QUIZ
    difficulty: Difficulty = Difficulty.STANDARD
    open_synthesis: bool = True

    @property
    def blueprint(self) -> Blueprint:
        row = PRESETS[self.preset]
        hard = self.difficulty is Difficulty.CHALLENGING
        written = row.written_challenging if hard else row.written_standard
        return Blueprint(row.recall, row.interpretation, row.synthesis, written, essays=int(hard))

    @property
    def minutes(self) -> str:
        least, most = PRESETS[self.preset].minutes
        return tr("{least}–{most} min", least=least, most=most)


def check_blueprint(words: int) -> Blueprint:
    """The blueprint of a quick check on a chapter of this many words."""
    total = min(max(words // WORDS_A_CHECK_QUESTION, 1), CHECK_QUESTIONS)
    open_book = total // 2
    return Blueprint(total - open_book, open_book, 0, written=(open_book + 1) // 2)
