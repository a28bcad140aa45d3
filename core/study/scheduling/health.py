"""What a card's answers say about it: its tier, its health, gaps and misconceptions.

Marks are a fold over the reviews. They read the schedule and never change it.
"""

from dataclasses import dataclass, replace
from datetime import date
from enum import IntEnum
from typing import Any

from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.ratings import Answer, Confidence, Rating, RecallStyle


class Tier(IntEnum):
    """How far a card has evolved. A tier never falls."""

    NEW = 0
    LEARNED = 1
    PROVEN = 2
    MASTERED = 3


RUN = 3  # answers in a row that evolve or mend a card
STABILITY_NEEDED = {Tier.PROVEN: 10, Tier.MASTERED: 30}
GUESSES_FOR_GAP = 3
DAYS_TO_CLEAR_MISCONCEPTION = 2
RECENT, WRONG_FOR_STRUGGLING = 5, 3
LAPSES_FOR_LEECH, DAYS_TO_CLEAR_LEECH = 5, 3
STYLES_KEPT = 2

_Fields = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Marks:
    """The marks of one card for one learner, with the counts that lead to them."""

    tier: Tier = Tier.NEW
    right_run: int = 0
    good_run: int = 0
    lapsed: bool = False  # since it was Proven, and not yet mended by a run
    recent: tuple[bool, ...] = ()  # which of the last answers were wrong
    leech_lapses: int = 0
    leech_right_days: tuple[date, ...] = ()
    guesses: int = 0
    gap: bool = False
    misconception: bool = False
    confident_days: tuple[date, ...] = ()
    last_confidence: Confidence | None = None
    last_wrong: str = ""
    styles: tuple[RecallStyle, ...] = ()  # those in which it was last asked here

    @property
    def cracked(self) -> bool:
        return self.tier is Tier.MASTERED and self.lapsed

    @property
    def struggling(self) -> bool:
        return sum(self.recent) >= WRONG_FOR_STRUGGLING

    @property
    def leech(self) -> bool:
        return self.leech_lapses >= LAPSES_FOR_LEECH

    @property
    def flagged(self) -> bool:
        """Whether the card comes first among those that are due."""
        return self.gap or self.misconception

    @property
    def standing(self) -> tuple[int, ...]:
        """The tier and flags that a learner is shown, without the counts behind them."""
        return self.tier, self.cracked, self.struggling, self.leech, self.gap, self.misconception

    def rewritten(self) -> "Marks":
        return replace(self, leech_lapses=0, leech_right_days=())

    def after(self, answer: Answer, before: Schedule, after: Schedule, day: date) -> "Marks":
        lapse = answer.rating is Rating.AGAIN and before.phase is Phase.REVIEW
        styles = self.styles
        if answer.style is not RecallStyle.IMPORTED:
            styles = (*styles, answer.style)[-STYLES_KEPT:]
        # Each rule has fields of its own, and reads only those.
        return Marks(
            **_evolved(self, answer, lapse, after.stability or 0),
            **_tended(self, answer, lapse, day),
            **_understood(self, answer, day),
            styles=styles,
        )


def _evolved(marks: Marks, answer: Answer, lapse: bool, stability: float) -> _Fields:
    right = answer.quality.right
    right_run = marks.right_run + 1 if right else 0
    good_run = marks.good_run + 1 if right and answer.rating >= Rating.GOOD else 0
    lapsed = (marks.lapsed or (lapse and marks.tier >= Tier.PROVEN)) and right_run < RUN
    earned = {
        Tier.NEW: True,
        Tier.LEARNED: right_run >= RUN,
        Tier.PROVEN: good_run >= RUN and stability >= STABILITY_NEEDED[Tier.PROVEN],
        # The answer that makes a lapsed card Proven again cannot also make it Mastered.
        Tier.MASTERED: good_run >= RUN
        and stability >= STABILITY_NEEDED[Tier.MASTERED]
        and not marks.lapsed,
    }
    tier = max(marks.tier, *(tier for tier, met in earned.items() if met))
    return {"tier": tier, "right_run": right_run, "good_run": good_run, "lapsed": lapsed}


def _tended(marks: Marks, answer: Answer, lapse: bool, day: date) -> _Fields:
    lapses, right_days = marks.leech_lapses + lapse, () if lapse else marks.leech_right_days
    if marks.leech and answer.quality.right:
        right_days = _with(right_days, day)
        if len(right_days) >= DAYS_TO_CLEAR_LEECH:
            lapses, right_days = 0, ()
    recent = (*marks.recent, answer.quality.wrong)[-RECENT:]
    return {"recent": recent, "leech_lapses": lapses, "leech_right_days": right_days}


def _understood(marks: Marks, answer: Answer, day: date) -> _Fields:
    right, wrong = answer.quality.right, answer.quality.wrong
    guessed = right and answer.confidence is Confidence.GUESS
    confident = right and answer.rating >= Rating.GOOD
    guesses = marks.guesses + 1 if guessed else 0
    said = " ".join(answer.typed.casefold().split())[:100] if wrong else ""

    misconception, days = marks.misconception, marks.confident_days
    was_sure = Confidence.INSTANT in (marks.last_confidence, answer.confidence)
    if wrong and (was_sure or (said and said == marks.last_wrong)):
        misconception, days = True, ()
    elif misconception and confident:
        days = _with(days, day)
        if len(days) >= DAYS_TO_CLEAR_MISCONCEPTION:
            misconception, days = False, ()

    return {
        "guesses": guesses,
        "gap": (marks.gap or guesses >= GUESSES_FOR_GAP) and not confident,
        "misconception": misconception,
        "confident_days": days,
        "last_confidence": answer.confidence if right else None,
        "last_wrong": said,
    }


def _with(days: tuple[date, ...], day: date) -> tuple[date, ...]:
    return days if day in days else (*days, day)
