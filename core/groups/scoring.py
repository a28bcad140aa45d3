"""Certainty-based marking, under which honest certainty scores best."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.engine.wording import phrase
from core.study.grading import Verdict
from core.study.scheduling.ratings import Answer, Confidence, Quality, Rating, RecallStyle


class Certainty(StrEnum):
    """How sure a member says they are, before they know."""

    UNSURE = "unsure"
    FAIRLY = "fairly"
    CERTAIN = "certain"


class Stake(NamedTuple):
    """A row of the marking table. `chance` is how often such answers ought to be right."""

    label: str
    right: int
    wrong: int
    if_chosen: Rating
    if_typed: Rating
    confidence: Confidence
    chance: float


STAKES = {
    Certainty.UNSURE: Stake(
        phrase("Unsure", context="certainty"), 1, 0, Rating.HARD, Rating.HARD, Confidence.GUESS, 0.5
    ),
    Certainty.FAIRLY: Stake(
        phrase("Fairly sure", context="certainty"),
        2,
        -2,
        Rating.GOOD,
        Rating.GOOD,
        Confidence.KNEW,
        0.75,
    ),
    Certainty.CERTAIN: Stake(
        phrase("Certain", context="certainty"),
        3,
        -6,
        Rating.GOOD,
        Rating.EASY,
        Confidence.INSTANT,
        0.95,
    ),
}


@dataclass(frozen=True, slots=True)
class Marked:
    """One member's answer to a question that has closed."""

    learner_id: int
    card_id: int | None  # None once the card is deleted
    said: str
    certainty: Certainty
    verdict: Verdict

    @property
    def right(self) -> bool:
        return self.verdict is Verdict.RIGHT

    @property
    def points(self) -> int:
        """The points won or lost. A close typed answer scores 0."""
        stake = STAKES[self.certainty]
        return {Verdict.RIGHT: stake.right, Verdict.WRONG: stake.wrong}.get(self.verdict, 0)

    @property
    def certain_and_wrong(self) -> bool:
        return self.certainty is Certainty.CERTAIN and self.verdict is Verdict.WRONG


def review_for(marked: Marked, *, typed: bool, new: bool) -> Answer | None:
    """The review that an answer becomes. None for an unsure right choice on a `new` card."""
    stake = STAKES[marked.certainty]
    match marked.verdict:
        case Verdict.RIGHT:
            if new and not typed and marked.certainty is Certainty.UNSURE:
                return None
            quality, rating = Quality.CORRECT, stake.if_typed if typed else stake.if_chosen
        case Verdict.CLOSE:
            quality, rating = Quality.PARTIAL, Rating.HARD
        case Verdict.WRONG:
            quality, rating = Quality.WRONG, Rating.AGAIN
    return Answer(
        quality, rating, stake.confidence, RecallStyle.ROUND, marked.said if typed else ""
    )


@dataclass(frozen=True, slots=True)
class Score:
    """One member's answers in sum: at each certainty, how many were given, right and wrong."""

    levels: Mapping[Certainty, Sequence[int]]

    @property
    def answers(self) -> int:
        return sum(given for given, _, _ in self.levels.values())

    @property
    def points(self) -> int:
        return sum(
            right * STAKES[level].right + wrong * STAKES[level].wrong
            for level, (_, right, wrong) in self.levels.items()
        )

    @property
    def calibration(self) -> float:
        """1 − mean of |stated confidence − observed accuracy|. "Certain" cannot be too right."""
        surplus = {
            level: right - given * STAKES[level].chance
            for level, (given, right, _) in self.levels.items()
        }
        gap = sum(
            max(-by, 0) if level is Certainty.CERTAIN else abs(by) for level, by in surplus.items()
        )
        return 1 - gap / self.answers if self.levels else 0.0


def calibration(answers: Iterable[Marked]) -> float:
    verdicts = defaultdict(list)
    for answer in answers:
        verdicts[answer.certainty].append(answer.verdict)
    levels = {
        level: (len(given), given.count(Verdict.RIGHT), given.count(Verdict.WRONG))
        for level, given in verdicts.items()
    }
    return Score(levels).calibration


def by_member(answers: Iterable[Marked]) -> dict[int, list[Marked]]:
    theirs: dict[int, list[Marked]] = {}
    for answer in answers:
        theirs.setdefault(answer.learner_id, []).append(answer)
    return theirs


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"
