"""Which reading or deck a command's words mean."""

import re
from dataclasses import dataclass

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import synonyms, tr
from core.feed.sources.decks import from_deck
from core.feed.sources.material import Exhausted, Material, Unread
from core.feed.sources.readings import TOP_DECK, ReadingSource
from core.study.cards.card import Deck, tops
from core.study.cards.selection import DECK_GONE, find_deck
from core.study.cards.store import decks_of
from core.study.readings.numbering import numbering_of
from core.study.readings.store import SHELF, Reading, find_reading, own_reading, readings_of

PAST_LIMITS = "more"

_BY_ID = re.compile(rf"(?P<kind>deck|chapter):(?P<id>[0-9]{{1,18}})(?P<more> {PAST_LIMITS})?")
_NUMBERED = r"(?P<title>.*?)\s*(?:\b(?:{chapter}) )?\b(?P<number>[0-9]{{1,4}})"


@dataclass(frozen=True, slots=True)
class OfReading:
    """A reading, from a chosen chapter or from where the learner is."""

    reading: Reading
    chapter_id: int | None = None

    @property
    def title(self) -> str:
        return self.reading.title

    @property
    def key(self) -> str:
        return f"reading:{self.reading.id}"

    @property
    def args(self) -> str:
        return f"chapter:{self.chapter_id}" if self.chapter_id else self.key

    def gather(self, turn: Turn) -> Material | Unread | Exhausted:
        return ReadingSource(self.reading, turn).gather(self.chapter_id)


@dataclass(frozen=True, slots=True)
class OfDeck:
    """A deck with its subdecks."""

    deck: Deck
    past_limits: bool = False

    @property
    def title(self) -> str:
        return self.deck.title

    @property
    def key(self) -> str:
        return f"deck:{self.deck.id}"

    @property
    def args(self) -> str:
        return self.key

    def gather(self, turn: Turn) -> Material | Exhausted:
        return from_deck(self.deck, turn, past_limits=self.past_limits)


Source = OfReading | OfDeck


def sources_of(turn: Turn) -> list[Source]:
    """Readings, the newest first, and then top decks. The feed's own deck is not one."""
    decks = [deck for deck in tops(decks_of(turn)) if deck.name != TOP_DECK]
    return [*map(OfReading, reversed(readings_of(turn))), *map(OfDeck, decks)]


def find_source(words: str, turn: Turn) -> Source:
    """The reading or deck that the words name. A reading's title may have a chapter's number."""
    readings, decks, wanted = readings_of(turn), decks_of(turn), words.casefold()
    if found := _BY_ID.fullmatch(wanted):
        if found["kind"] == "deck":
            deck_id = int(found["id"])
            if (chosen := next((deck for deck in decks if deck.id == deck_id), None)) is None:
                raise Refusal(DECK_GONE)
            return OfDeck(chosen, bool(found["more"]))
        entry = turn.use(SHELF).entry(int(found["id"]))
        return OfReading(own_reading(entry.reading_id if entry else 0, turn), int(found["id"]))
    titles = [reading.title.casefold() for reading in readings]
    names = [deck.name.casefold() for deck in decks]
    is_deck = wanted in names and wanted not in titles
    if wanted.startswith("reading:") or (not is_deck and any(wanted in one for one in titles)):
        return OfReading(find_reading(words, turn))
    if any(wanted in name for name in names):
        return OfDeck(find_deck(words, decks))
    numbered = _NUMBERED.format(chapter="|".join(map(re.escape, synonyms("chapter"))))
    if (found := re.fullmatch(numbered, wanted)) and any(found["title"] in one for one in titles):
        return _chapter(find_reading(found["title"], turn), int(found["number"]), turn)
    raise Refusal(
        tr(
            "No reading or deck is called “{name}”. /library and /decks list yours.",
            name=clip(words, 60),
        )
    )


def suggest_sources(typed: str, turn: Turn) -> list[str]:
    return [one.title for one in sources_of(turn) if typed.casefold() in one.title.casefold()]


def _chapter(reading: Reading, number: int, turn: Turn) -> OfReading:
    numbering, title = numbering_of(reading.id, turn), clip(reading.title, 60)
    if (entry := numbering.find(number)) is None:
        raise Refusal(
            tr(
                "“{title}” has chapters {first} to {last}.",
                title=title,
                first=numbering.first,
                last=numbering.last,
            )
        )
    return OfReading(reading, entry.id)
