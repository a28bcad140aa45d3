"""The phases of a round."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from core.engine.text import Text
from core.engine.wording import Wording, tr
from core.groups.roster import Format, Room
from core.study.cards.card import Content
from core.study.cards.selection import Selection


class Mix(StrEnum):
    """How many places are kept for cards that no round has asked: half, none or all."""

    MIXED = "mixed"
    DUE = "due"
    NEW = "new"


@dataclass(frozen=True, slots=True)
class Round:
    """What lasts from the lobby to the end."""

    room: Room
    title: str  # empty, unless an earlier release worded it
    selection: Selection
    format: Format
    zone: str
    public: bool  # the channel has no private replies, so typing happens in private chats
    secret: str  # shows, in a private chat, that somebody has seen the channel
    host: str = ""  # the account that began it; empty if the schedule did
    cards: tuple[int, ...] = ()  # those still to be asked, and some to spare
    number: int = 0  # of the latest question
    last_closed: int = 0
    unanswered: int = 0  # questions in a row
    mix: Mix = Mix.MIXED
    deck: str = ""  # its title, or empty for all decks

    @property
    def label(self) -> str:
        parts = self.deck or tr("All decks"), self.selection.label(())
        return self.title or " · ".join(filter(None, parts))


@dataclass(frozen=True, slots=True)
class Question:
    """A card as it is asked. With no options, the answer is typed."""

    card_id: int
    top_deck_id: int
    content: Content
    key: str
    options: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Lobby:
    """Gathers the players for `seconds`, counted from its delivery."""

    round: Round
    seconds: int
    players: tuple[int, ...] = ()
    mentions: Text = ()
    delivered: bool = False


@dataclass(frozen=True, slots=True)
class Asking:
    """An open question. Its clock of `seconds` starts when it reaches the channel."""

    round: Round
    question: Question
    seconds: int
    answered: int = 0
    opened: datetime | None = None
    extended: bool = False


@dataclass(frozen=True, slots=True)
class Marking:
    """A question that has closed with more answers than one turn should mark."""

    asking: Asking

    @property
    def round(self) -> Round:
        return self.asking.round


@dataclass(frozen=True, slots=True)
class Split:
    """How the group answered. `said` counts each option, or the wrong answers typed by several."""

    said: tuple[tuple[str, int], ...]
    right: int
    close: int
    wrong: int
    certain_and_wrong: int

    @property
    def total(self) -> int:
        return self.right + self.close + self.wrong

    @property
    def calls_for_talk(self) -> bool:
        return self.certain_and_wrong >= max(2, self.total / 4)


@dataclass(frozen=True, slots=True)
class Revealed:
    """A closed question."""

    round: Round
    question: Question
    split: Split
    delivered: bool = False


@dataclass(frozen=True, slots=True)
class PausedAsking:
    """Paused on an open question. The answers so far are kept, and the clock is stopped."""

    asking: Asking

    @property
    def round(self) -> Round:
        return self.asking.round


@dataclass(frozen=True, slots=True)
class PausedRevealed:
    """The answer stays up for discussion."""

    revealed: Revealed

    @property
    def round(self) -> Round:
        return self.revealed.round


@dataclass(frozen=True, slots=True)
class Standing:
    """A line of the final table. Equal points share a place."""

    place: int
    name: Wording
    points: int


@dataclass(frozen=True, slots=True)
class Miss:
    """A card to go over."""

    front: Wording
    answer: str
    missed: int


@dataclass(frozen=True, slots=True)
class Ended:
    """The result. `remark` says why the round ended early."""

    round: Round
    round_id: int
    remark: Wording = ""
    players: int = 0
    standings: tuple[Standing, ...] = ()
    calibrated: Wording = ""
    misses: tuple[Miss, ...] = ()
    counting: bool = False  # a job is still working out the four above
    stops_schedule: bool = False


Running = Lobby | Asking | Marking | Revealed | PausedAsking | PausedRevealed
Playing = Running | Ended
