"""The phases of a sitting. A battle is a review with a `Bout`, so both ask cards in one way."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from random import Random

from core.engine.text import clip
from core.engine.wording import Wording
from core.review.combat import Blow, Fight, Outcome
from core.review.styles import backwards
from core.study.cards.card import Content
from core.study.cards.store import Studied
from core.study.game.regions import RegionBoss
from core.study.game.xp import Earned
from core.study.hooks import Offer
from core.study.reflection.journal import Feeling, Question
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.health import Marks
from core.study.scheduling.queue import Pool
from core.study.scheduling.ratings import Answer, Quality, Rating, RecallStyle
from core.study.scheduling.recording import Recorded

HELD_COUNTED = 5_000  # cards behind a daily limit; more are "over" this
STEPS_COUNTED = 10  # the most learning cards counted, as counting them all would slow each turn


@dataclass(frozen=True, slots=True)
class Face:
    """A card as it was shown, with its sides swapped for a Parry. `name` is its real front."""

    card_id: int
    deck: str
    name: str
    content: Content
    phase: Phase
    marks: Marks
    reps: int
    to_teach: bool = False  # it was never answered, and its deck teaches before testing

    @classmethod
    def of(cls, studied: Studied, style: RecallStyle) -> "Face":
        card, memory = studied.card, studied.memory
        return cls(
            card_id=card.id,
            deck=card.deck.title,
            name=clip(card.content.front.plain, 70),
            content=backwards(card.content) if style is RecallStyle.PARRY else card.content,
            phase=memory.schedule.phase,
            marks=memory.marks,
            reps=memory.schedule.reps,
            to_teach=bool(card.deck.options.teach) and memory.schedule.phase is Phase.NEW,
        )


@dataclass(frozen=True, slots=True)
class Hand:
    """What is being asked: one card, or the two of a Combo."""

    style: RecallStyle
    faces: tuple[Face, ...]

    @classmethod
    def of(cls, style: RecallStyle, cards: list[Studied]) -> "Hand":
        return cls(style, tuple(Face.of(card, style) for card in cards))

    @property
    def face(self) -> Face:
        return self.faces[0]


@dataclass(frozen=True, slots=True)
class Tally:
    """The answers of one sitting. `missed` names the last card that was answered wrongly."""

    answers: int = 0
    cards: int = 0
    right: int = 0
    millis: int = 0
    xp: int = 0
    bonus: int = 0  # the part of `xp` that calibration earned
    evolved: int = 0
    missed: str = ""
    deck: str = ""  # the one that all its cards were from, if there is one


@dataclass(frozen=True, slots=True)
class Ending:
    """How a fight ended, and the XP that this paid on that day."""

    outcome: Outcome
    day: date
    spoils: int = 0


@dataclass(frozen=True, slots=True)
class Bout:
    """The fight that makes a sitting a battle. Practice stores no review and earns nothing."""

    fight: Fight
    practice: bool = False
    ending: Ending | None = None
    region: RegionBoss | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """How an answer changed a card's tier or health."""

    card_id: int
    name: str
    before: Marks
    after: Marks


@dataclass(frozen=True, slots=True)
class News:
    """The result of the last answer, to show above the next card."""

    quality: Quality
    xp: Earned
    blows: tuple[Blow, ...]
    changes: tuple[Change, ...]


@dataclass(frozen=True, slots=True)
class Correction:
    """A typed answer that was close or wrong and may yet be overruled, or a timeout."""

    hand: Hand
    answer: Answer
    reason: Wording = ""


@dataclass(frozen=True, slots=True)
class Disputable:
    """A correction that has been read, and can be overruled until the next answer."""

    answer: Answer


@dataclass(frozen=True, slots=True)
class Overruled:
    """An answer that the learner called right, and may have accepted from now on."""

    card_id: int
    typed: str


@dataclass(frozen=True, slots=True)
class TeachingOffer:
    """An offer to teach a deck's cards before testing them, made `after` so many answers."""

    deck_id: int
    deck: str
    after: int


@dataclass(frozen=True, slots=True)
class Sitting:
    """The state of a review or a battle, apart from the card being asked."""

    pool: Pool
    label: str
    began: datetime
    seed: int
    xp_before: int
    discerning: bool
    upcoming: tuple[int, ...] = ()  # only the next few cards, so that the state stays small
    beyond: int = 0  # how many planned cards follow `upcoming`
    new: int = 0  # how many cards at the plan's end are new
    steps: int = 0  # learning cards that will come back in this sitting
    last_card: int = 0
    styles: tuple[RecallStyle, ...] = ()
    tally: Tally = field(default_factory=Tally)
    bout: Bout | None = None
    news: News | None = None
    last: Correction | Disputable | Overruled | None = None
    taught: tuple[int, ...] = ()  # the latest cards that were introduced
    offer: TeachingOffer | None = None
    game: bool = True  # whether XP and the like are shown
    put_away: int = 0  # how many cards were suspended or buried

    @property
    def practice(self) -> bool:
        return self.bout is not None and self.bout.practice

    @property
    def xp(self) -> int:
        return self.xp_before + self.tally.xp

    def chance(self, purpose: str) -> Random:
        """A generator seeded by the position in the sitting, so that an undo rerolls nothing."""
        return Random(f"{self.seed} {self.tally.answers} {purpose}")

    def quiet(self) -> "Sitting":
        """The sitting without the result of the last answer."""
        return replace(self, news=None, last=None) if self.news or self.last else self


@dataclass(frozen=True, slots=True)
class Introducing:
    """A new card is showing with its answer. Nothing is recorded, and no timer runs."""

    sitting: Sitting
    hand: Hand
    shown_at: datetime
    expanded: bool = False


@dataclass(frozen=True, slots=True)
class Asking:
    """The question is showing. `seconds` is the time allowed, where a timer runs."""

    sitting: Sitting
    hand: Hand
    shown_at: datetime
    seconds: int = 0
    hinted: bool = False
    spoken_at: datetime | None = None  # while a voice message is being transcribed


@dataclass(frozen=True, slots=True)
class Judging:
    """The back is showing, and the learner says how well they knew it."""

    sitting: Sitting
    hand: Hand
    millis: int
    waits: dict[Rating, timedelta]  # empty where no intervals are shown
    typed: str = ""  # empty after "Show answer"
    quality: Quality = Quality.CORRECT
    reason: Wording = ""
    overruled: bool = False
    expanded: bool = False
    unmarked: str = ""  # what was typed, if the grader could not settle it or it was "idk"
    timed: bool = False  # whether a timer ran while that was typed
    heard: str = ""  # the words of a voice message, which are also `typed` if they were right


@dataclass(frozen=True, slots=True)
class Correcting:
    """A correction that needs a screen of its own. No timer runs here."""

    sitting: Sitting
    correction: Correction
    expanded: bool = False


@dataclass(frozen=True, slots=True)
class Outlook:
    """The cards still waiting or held back by limits, and when the next ones fall due."""

    waiting: int
    held_due: int
    held_new: int
    next_step: timedelta | None
    next_day: tuple[date, int] | None
    by_plan: bool = False  # a goal's plan holds cards that are due or new for a later day


@dataclass(frozen=True, slots=True)
class Summary:
    """The end. A sitting with no answers has no `question`."""

    sitting: Sitting
    outlook: Outlook
    streak: int
    offers: tuple[Offer, ...]
    question: Question | None
    felt: Feeling | None = None
    notes: tuple[Offer, ...] = ()


@dataclass(frozen=True, slots=True)
class PutAway:
    """A card that was suspended, or else buried, from its own screen."""

    card_id: int
    suspended: bool


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """All that undoing one answer restores."""

    sitting: Sitting
    style: RecallStyle
    card_ids: tuple[int, ...]
    recorded: tuple[Recorded, ...]
    ending: Ending | None
    put_away: PutAway | None = None


Reviewing = Introducing | Asking | Judging | Correcting | Summary
