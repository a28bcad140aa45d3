"""Decks and cards: what is studied, apart from anyone's memory of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.engine.screen import Media
from core.engine.text import Text, lines, plain, text
from core.study.cards.figures import Figure, picture_of
from core.study.cards.utterances import Utterance

SUBDECK = "::"
OPENING_CHARACTERS = 60
CACHED_DECKS = 25_000  # the largest tree, and its copy while it is being shared


@dataclass(frozen=True, slots=True)
class Side:
    """Formatted text with its pictures and sound."""

    text: Text = ()
    media: tuple[Media, ...] = ()
    figures: tuple[Figure, ...] = ()
    speech: tuple[Utterance, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.text or self.media)

    @property
    def plain(self) -> str:
        return plain(self.text)

    @property
    def shown(self) -> tuple[Media, ...]:
        """Its media, after a picture of its figures if it has any."""
        return picture_of(self.figures, self.plain) + self.media if self.figures else self.media

    @classmethod
    def joined(cls, sides: Sequence["Side"]) -> "Side":
        """The sides as one, each starting on a line of its own."""
        media = dict.fromkeys(item for side in sides for item in side.media)
        figures = tuple(figure for side in sides for figure in side.figures)
        return cls(lines(*(side.text for side in sides)), tuple(media), figures)


class CardKind(StrEnum):
    """How a card came from its note."""

    BASIC = "basic"
    PAIRED = "paired"  # its note has a card for the other direction too
    CLOZE = "cloze"
    CONCEPT = "concept"  # a concept of the feed, scheduled like any card


@dataclass(frozen=True, slots=True)
class Origin:
    """Where in a reading a card came from.

    It holds no id, so it survives an export or a re-import.
    """

    reading: str
    chapter: int  # the chapter's number
    words: str  # the first words of the passage

    @classmethod
    def of(cls, reading: str, chapter: int, passage: str) -> "Origin":
        return cls(reading, chapter, passage[:OPENING_CHARACTERS])


@dataclass(frozen=True, slots=True)
class Content:
    """What a card shows. The back does not repeat the front, except in a cloze."""

    front: Side
    back: Side
    answer: str  # what a typed answer is graded against; empty if it cannot be typed
    extra: Side = Side()  # readings, examples and notes, shown with the back
    hint: Text = ()  # shown with the front, on request
    kind: CardKind = CardKind.BASIC
    accepted: tuple[str, ...] = ()  # further right answers
    origin: Origin | None = None
    wrong_options: tuple[str, ...] = ()  # the author's own; with any, it is a choice card
    more: Side = Side()  # what the author put behind buttons, shown with the back on request

    @property
    def sides(self) -> tuple[Side, ...]:
        return self.front, self.back, self.extra, self.more

    @classmethod
    def basic(cls, front: str, back: str) -> "Content":
        return cls(Side(text(front)), Side(text(back)), back)


class Pronounce(StrEnum):
    """Which side of a deck's notes is spoken."""

    OFF = "off"
    FRONT = "front"
    BACK = "back"


@dataclass(frozen=True, slots=True)
class DeckOptions:
    """A deck's own settings. None leaves one to the learner's settings. Steps are in minutes."""

    new_per_day: int | None = None
    reviews_per_day: int | None = None
    retention: float | None = None
    learning_steps: tuple[float, ...] | None = None
    relearning_steps: tuple[float, ...] | None = None
    max_interval: int | None = None
    parameters: tuple[float, ...] | None = None
    strict_spelling: bool = False
    styles: bool | None = None  # recall styles; None is on, except in `/review` if `from_anki`
    from_anki: bool = False
    require_articles: bool = False
    pronounce: Pronounce = Pronounce.OFF
    language: str = ""  # of what is pronounced, as in "es"; if empty, its name may say
    teach: bool | None = None  # show new cards before asking them; None is off, and not yet offered


@dataclass(frozen=True, slots=True)
class Owner:
    """The learner or the group that a deck or a reading belongs to. Exactly one is set."""

    learner_id: int | None = None
    group_id: int | None = None


@dataclass(frozen=True, slots=True)
class Deck:
    """A named set of cards. `name` is the whole path, as in "Spanish::Verbs"."""

    id: int
    name: str
    owner: Owner
    options: DeckOptions = DeckOptions()
    paused: bool = False  # left out unless it is asked for by name

    @property
    def title(self) -> str:
        return self.name.replace(SUBDECK, " › ")

    @property
    def paths(self) -> list[str]:
        return deck_paths(self.name)

    def holds(self, other: "Deck") -> bool:
        """Whether `other` is this deck or one of its subdecks."""
        return bool(self.tree_in((other,)))

    def tree_in(self, decks: Iterable["Deck"]) -> list["Deck"]:
        """This deck and its subdecks, among these."""
        name, below, owner = self.name, self.name + SUBDECK, self.owner
        return [
            one
            for one in decks
            if (one.name.startswith(below) or one.name == name)
            and (one.owner is owner or one.owner == owner)
        ]


def deck_paths(name: str) -> list[str]:
    """The names of a deck's parents, from the top, and then its own."""
    parts = name.split(SUBDECK)
    return [SUBDECK.join(parts[: depth + 1]) for depth in range(len(parts))]


def tops(decks: Iterable[Deck]) -> list[Deck]:
    return [deck for deck in decks if SUBDECK not in deck.name]


def parent_among(decks: Iterable[Deck]) -> Callable[[Deck], Deck | None]:
    """Finds the nearest deck above a given one, among those of one learner and their groups."""
    named = {(deck.owner.group_id, deck.name): deck for deck in decks}

    def parent(deck: Deck) -> Deck | None:
        end = len(deck.name)
        while (end := deck.name.rfind(SUBDECK, 0, end + 1)) > 0:
            if found := named.get((deck.owner.group_id, deck.name[:end])):
                return found
        return None

    return parent


def parent_ids(decks: Iterable[Deck]) -> dict[int, int]:
    """The same for all of them, by id, with 0 for none. Each must come after its parents."""
    parents: dict[int, int] = {}
    named: dict[int | None, dict[str, int]] = defaultdict(dict)
    for deck in decks:
        name, known = deck.name, named[deck.owner.group_id]
        above = name.rpartition(SUBDECK)[0]
        while above and above not in known:
            above = name[: len(above) + 1].rpartition(SUBDECK)[0]
        parents[deck.id] = known[above] if above else 0
        known[name] = deck.id
    return parents


@dataclass(frozen=True, slots=True)
class Card:
    """One question. Cards of one note are siblings."""

    id: int
    note_id: int
    deck: Deck
    content: Content
