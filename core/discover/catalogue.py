"""What `/discover` offers, and what a learner is told of a deck before adding it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from core.discover.ready import LANGUAGES, READY, ReadyDeck, notes_of
from core.discover.sending import MAX_CARDS, TOO_LARGE, as_code
from core.discover.store import DISCOVERIES, FOLDER
from core.engine.errors import Refusal
from core.engine.language import ENGLISH, current_language
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.cards.card import SUBDECK, Deck
from core.study.cards.drafts import NoteDraft
from core.study.cards.store import family

SAMPLES = 3


class Origin(StrEnum):
    """Where a deck comes from."""

    READY = "ready"
    OPERATOR = "operator"
    FRIEND = "friend"


@dataclass(frozen=True, slots=True)
class Source:
    """A deck that can be added. A friend's `key` is its code."""

    origin: Origin
    key: str
    title: str
    language: str = ""  # of a ready deck


class Entry(NamedTuple):
    """A line of the list."""

    source: Source
    icon: str
    about: str = ""


@dataclass(frozen=True, slots=True)
class Preview:
    """A deck before it is added. An operator's file has not been read, so it has no figures."""

    source: Source
    cards: int = 0
    lessons: int = 0
    samples: tuple[tuple[str, str], ...] = ()


def ready_deck(key: str) -> ReadyDeck:
    return next(deck for deck in READY if deck.key == key)


def entries(turn: Turn) -> list[Entry]:
    """The operator's decks come first, since they were chosen for these very learners.

    English comes next, for those who do not read it. Ready decks are in English for a language that
    their tables lack.
    """
    theirs = [Entry(Source(Origin.OPERATOR, *deck), "📚") for deck in turn.use(FOLDER).decks()]
    spoken = current_language().partition("_")[0]
    language = spoken if spoken in LANGUAGES else ENGLISH
    return theirs + [
        Entry(Source(Origin.READY, deck.key, deck.title(language), language), deck.icon, deck.about)
        for deck in sorted(READY, key=lambda deck: deck.own_language != ENGLISH)
        if deck.own_language not in (spoken, language)
    ]


def named(typed: str, turn: Turn) -> list[Source]:
    """The decks whose title holds these words, the very one first."""
    wanted, sources = " ".join(typed.casefold().split()), [each.source for each in entries(turn)]
    exact = [source for source in sources if wanted in (source.key, source.title.casefold())]
    return exact or [source for source in sources if wanted in source.title.casefold()]


def preview(typed: str, turn: Turn) -> Preview:
    """The deck that a name or a friend's code stands for."""
    if (code := as_code(typed)) and (deck := turn.use(DISCOVERIES).behind(code)):
        return _of_a_friend(deck, code, turn)
    if not (found := named(typed, turn)):
        raise Refusal(
            tr(
                "I have no deck or code “{typed}”. "
                "If a friend sent it, they may have revoked it, or use another bot. "
                "/discover lists the ready decks.",
                typed=clip(typed, 40),
            )
        )
    source = found[0]
    if source.origin is Origin.OPERATOR:
        return Preview(source)
    notes = notes_of(ready_deck(source.key), source.language)
    spread = notes[len(notes) // (2 * SAMPLES) :: len(notes) // SAMPLES]
    lessons = len({note.cards[0].deck for note in notes})
    return replace(_sampled(source, spread), cards=len(notes), lessons=lessons)


def _of_a_friend(deck: Deck, code: str, turn: Turn) -> Preview:
    store, ids = turn.use(DISCOVERIES), [one.id for one in family(deck, turn)]
    if (cards := store.count(ids, MAX_CARDS + 1)) > MAX_CARDS:
        raise Refusal(TOO_LARGE)
    if not cards:
        raise Refusal(
            tr("Your friend's deck has no cards now. Try the code again when it has some.")
        )
    source = Source(Origin.FRIEND, code, deck.name.rpartition(SUBDECK)[2])
    return replace(_sampled(source, store.notes(ids, store.note_ids(ids, SAMPLES))), cards=cards)


def _sampled(source: Source, notes: Sequence[NoteDraft]) -> Preview:
    contents = [note.cards[0].content for note in notes[:SAMPLES]]
    sides = ((each.front.plain.partition("\n")[0], each.back.plain) for each in contents)
    return Preview(source, samples=tuple((clip(a, 60), clip(b, 60)) for a, b in sides if a and b))
