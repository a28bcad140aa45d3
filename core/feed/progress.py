"""Keeps a learner's progress with a concept when its chapter is outlined again, split or joined.

A card refers to its concept by chapter and number, so a stored concept never loses its number.
Within a reading, concepts with one `identity` are one concept.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.feed.concepts import Concept, Outline, key_in
from core.study.outline.keys import key_of


class Place(NamedTuple):
    """Where a concept is stored."""

    chapter_id: int
    number: int


class ConceptCard(NamedTuple):
    """A concept, by its chapter and its place in the outline, and the learner's card for it."""

    chapter_id: int
    number: int
    card_id: int
    shown: bool

    @property
    def place(self) -> Place:
        return Place(self.chapter_id, self.number)


@dataclass(frozen=True, slots=True)
class Listing:
    """The little of an outline that tells how far a learner is with it."""

    stamp: str
    identities: tuple[str, ...]
    order: tuple[int, ...]

    @classmethod
    def of(cls, outline: Outline) -> "Listing":
        identities = tuple(concept.identity for concept in outline.concepts)
        return cls(outline.stamp, identities, outline.to_teach)


class Progress:
    """What one learner has met of one reading. `listings` are by chapter id."""

    def __init__(self, listings: Mapping[int, Listing], cards: Iterable[ConceptCard]) -> None:
        self.listings = listings
        self._identities = {
            Place(chapter_id, number): identity
            for chapter_id, listing in listings.items()
            for number, identity in enumerate(listing.identities)
        }
        self._taught = {
            self._identities[place]: place
            for chapter_id in reversed(list(listings))
            for place in self._places(chapter_id)
        }
        known = (card for card in cards if card.place in self._identities)
        self._cards = {
            self._identities[card.place]: card for card in sorted(known, key=lambda c: c.shown)
        }

    def identity(self, place: Place) -> str:
        return self._identities.get(place, "")

    def card(self, identity: str) -> ConceptCard | None:
        return self._cards.get(identity)

    def cards_on(self, key: str) -> list[ConceptCard]:
        """The cards for a term, and for any mention or use of it."""
        return [card for identity, card in self._cards.items() if key_in(identity) == key]

    def unmet(self, chapter_id: int) -> list[Place]:
        """The chapter's concepts that no chapter has shown, in the order of teaching."""
        cards = {place: self.card(self._identities[place]) for place in self._places(chapter_id)}
        return [place for place, card in cards.items() if not (card and card.shown)]

    def current(self, place: Place) -> Place:
        """Where a card's concept is taught now, which after a split may be another chapter."""
        listing = self.listings.get(place.chapter_id)
        if listing and place.number in listing.order:
            return place
        return self._taught.get(self.identity(place), place)

    def _places(self, chapter_id: int) -> list[Place]:
        return [Place(chapter_id, number) for number in self.listings[chapter_id].order]


def renewed(old: Outline, new: Outline) -> Outline:
    """The new outline, numbered as the old one was.

    A concept that both have is replaced where it stands. One that only the old has stays, for the
    sake of its cards, and is no longer taught.
    """
    concepts, numbers = list(old.concepts), dict[int, int]()
    free = dict(enumerate(old.concepts))
    for same in (_has_the_identity, _has_the_name):
        for at, concept in enumerate(new.concepts):
            for number in [number for number, one in free.items() if same(one, concept)]:
                del free[number]
                concepts[number] = concept
                numbers.setdefault(at, number)
    for at, concept in enumerate(new.concepts):
        if at not in numbers:
            numbers[at] = len(concepts)
            concepts.append(concept)
    return replace(new, concepts=tuple(concepts), order=tuple(numbers[at] for at in new.to_teach))


def holding(outline: Outline, concepts: Sequence[Concept]) -> Outline:
    """The outline with these concepts after its own. It teaches nothing until it is renewed."""
    return Outline((*outline.concepts, *concepts), order=())


def _has_the_identity(old: Concept, new: Concept) -> bool:
    return old.identity == new.identity


def _has_the_name(old: Concept, new: Concept) -> bool:
    """A term that was only mentioned may be defined now, or go by another of its names."""
    names = {key_of(name) for name in (new.name, *new.aliases)} - {""}
    return new.is_term and key_of(old.name) in names
