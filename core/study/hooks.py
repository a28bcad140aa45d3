"""The places where one feature adds to another's screens and rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from core.engine.activity import Destination
from core.engine.ports import Hook
from core.engine.screen import Button
from core.engine.text import Text
from core.engine.turn import Turn


@dataclass(frozen=True)
class TextUse:
    """Something that the learner can do with text that answered no question."""

    name: str
    label: str
    fits: Callable[[str], bool]
    use: Callable[[str, Turn], Destination]


@dataclass(frozen=True, slots=True)
class Offer:
    """A line and a row of `Go` buttons, put on another feature's screen."""

    text: Text
    buttons: tuple[Button, ...] = ()
    hides_count: bool = False  # at home, it stands in for the number of cards that are waiting


class Rank(IntEnum):
    """The kinds of next step, the most pressing first."""

    ASSIGNMENT = auto()
    GOAL = auto()
    UNFINISHED = auto()
    WAITING_CARDS = auto()
    TIME_ZONE = auto()
    BOSS = auto()
    QUEST = auto()
    MORE_TO_LEARN = auto()


@dataclass(frozen=True, slots=True)
class NextStep:
    """Something to do now, proposed for home: a line and a `Go` button. The best rank leads."""

    rank: Rank
    text: Text
    button: Button


# Buttons here are `Go` buttons, since the screen that shows them is not their feature's.
HOME_BUTTONS: Hook[Button] = Hook("home buttons")
WELCOME_BUTTONS: Hook[Button] = Hook("welcome buttons")
HOME_OFFERS: Hook[Callable[[Turn], Offer | None]] = Hook("home offers")
NEXT_STEPS: Hook[Callable[[Turn], NextStep | None]] = Hook("next steps")
TEXT_USES: Hook[TextUse] = Hook("text uses")
SUMMARY_OFFERS: Hook[Callable[[Turn], Offer | None]] = Hook("offers after a review or battle")
# Lines under a sitting's figures. Their buttons share a row.
SUMMARY_NOTES: Hook[Callable[[Turn], Offer | None]] = Hook("notes after a review or battle")
READING_BUTTONS: Hook[Callable[[int], Button]] = Hook("buttons for a reading, by its id")
CHAPTER_BUTTONS: Hook[Callable[[int], Button]] = Hook("buttons at a chapter's end, by its id")
REMINDER_LINES: Hook[Callable[[Turn], Text]] = Hook("lines in a reminder to review")
STATS_SECTIONS: Hook[Callable[[Turn], Text]] = Hook("stats sections")
AGENDA_SECTIONS: Hook[Callable[[int, Turn], Text]] = Hook("agenda sections, by group id")

BEFORE_SITTING: Hook[Callable[[Turn], None]] = Hook("before a review or battle")
AFTER_CALENDAR_CHANGE: Hook[Callable[[Turn], None]] = Hook("after calendar change")
# Given the id of a chapter that the learner has begun or gone back to reading.
ON_CHAPTER_OPENED: Hook[Callable[[int, Turn], None]] = Hook("on chapter opened")
ON_CHAPTER_FINISHED: Hook[Callable[[Turn], None]] = Hook("on turning to a chapter's last page")
AFTER_DELETION: Hook[Callable[[Turn], None]] = Hook("after a deck or cards are deleted")
# Given the id of the learner who was merged into the turn's, and is gone.
AFTER_LINK: Hook[Callable[[int, Turn], None]] = Hook("after link")
# Given the ids of chapters, and of those that their text is in now, while all are still stored.
# A chapter may be among both. Rows that only refer to a chapter are moved to the first new one.
AFTER_NEW_CHAPTERS: Hook[Callable[[Sequence[int], Sequence[int], Turn], None]] = Hook(
    "after chapters are split, joined or read again"
)
# Given about how many bytes the learner is to gain, it raises Refusal if they have no room.
# Measuring is slow, so it is called in a read.
ROOM_CHECKS: Hook[Callable[[int, Turn], object]] = Hook("room checks")
# Given a topic and a sentence for the operator.
ALERTS: Hook[Callable[[str, str, Turn], None]] = Hook("alerts")


def alert(turn: Turn, topic: str, sentence: str) -> None:
    for tell in turn.all(ALERTS):
        tell(topic, sentence, turn)
