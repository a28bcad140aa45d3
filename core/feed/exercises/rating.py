"""What a finished exercise tells FSRS, and how engaging it was."""

from collections.abc import Callable
from dataclasses import dataclass

from core.feed.exercises.board import Board, Support
from core.feed.exercises.exercise import Kind
from core.study.scheduling.ratings import Rating

READING_SECONDS = 8
ROUND_TRIP_SECONDS = 2  # for each tap, to the platform and back
SECONDS_AN_ELEMENT = {Kind.MATCHING: 7, Kind.FILLING: 9, Kind.SEQUENCING: 10}


@dataclass(frozen=True, slots=True)
class Result:
    """How an exercise went. One that was skipped has no attempts, and rates nothing."""

    kind: Kind
    support: Support
    baseline: float
    score: float = 0
    passed: bool = False
    attempts: int = 0
    hints: int = 0
    seconds: float = 0

    @classmethod
    def of(cls, board: Board) -> "Result":
        kind = board.exercise.kind
        expected = baseline(kind, len(board.entries) - len(board.given))
        taken = (board.attempts, board.hints, board.seconds)
        return cls(kind, board.support, expected, board.score, board.passed, *taken)

    @property
    def pace(self) -> float:
        return self.seconds / self.baseline

    @property
    def rating(self) -> Rating | None:
        applying = (rating for applies, rating in RATINGS if applies(self))
        return next(applying) if self.attempts else None

    @property
    def engagement(self) -> float:
        """From 0, for a skip, to 1 for one seen through in good time and unaided."""
        if not self.attempts:
            return 0
        in_time = min(max(2 - self.pace / 1.5, 0), 1)
        unaided = 1 / (1 + self.hints)
        persisted = self.passed or self.attempts > 1
        return 0.4 + 0.2 * in_time + 0.2 * unaided + 0.2 * persisted


# The first row that applies.
RATINGS: tuple[tuple[Callable[[Result], bool], Rating], ...] = (
    (lambda result: not result.passed or result.attempts > 3, Rating.AGAIN),
    (lambda result: result.hints > 1 or result.pace > 2, Rating.HARD),
    (lambda result: result.hints == 0 and result.pace < 0.8, Rating.EASY),
    (lambda _result: True, Rating.GOOD),
)


def baseline(kind: Kind, elements: int) -> float:
    """The expected seconds for an exercise, with a tap for each element and one to submit."""
    thinking = READING_SECONDS + SECONDS_AN_ELEMENT[kind] * elements
    return thinking + ROUND_TRIP_SECONDS * (elements + 1)
