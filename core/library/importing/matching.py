"""Telling which of a file's cards the owner already has."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.library.importing.preparing import wording
from core.study.cards.card import CardKind, Content
from core.study.cards.drafts import CardDraft, NoteDraft


@dataclass(frozen=True, slots=True)
class CardState:
    """What an import may change about a card. `original` is its fingerprint as it last arrived."""

    content: Content
    original: str
    unusable: str
    source_id: str
    source: str


@dataclass(frozen=True, slots=True)
class NoteState:
    """What an import may change about a note."""

    tags: tuple[str, ...]
    source: str


class Known(NamedTuple):
    """A card that the owner has."""

    id: int
    note_id: int
    guid: str
    ordinal: int
    deck: str
    position: int
    state: CardState
    note: NoteState


class Match(NamedTuple):
    """A stored card and its counterpart in the file."""

    known: Known
    card: CardDraft
    note: NoteDraft


class Addition(NamedTuple):
    """Cards to add: a new note, or more cards for the stored note `note_id`."""

    note: NoteDraft
    guid: str
    note_id: int | None = None


class _Rule(NamedTuple):
    applies: Callable[[NoteDraft], bool]
    key: Callable[[str, int, str, Content], Hashable]  # from GUID, ordinal, deck and content


def _by_ordinal(guid: str, ordinal: int, _deck: str, _content: Content) -> Hashable:
    return guid, ordinal


def _by_question(_guid: str, ordinal: int, deck: str, content: Content) -> Hashable:
    return wording(deck, content)[:2], content.kind is CardKind.CLOZE or ordinal


# Surest first. Each stored card is matched once.
_RULES = (
    _Rule(lambda note: bool(note.source), _by_ordinal),
    _Rule(
        lambda note: bool(note.guid) and not note.source,
        lambda guid, _ordinal, _deck, content: (guid, content.front.plain),
    ),
    _Rule(lambda note: not note.source, lambda _guid, _n, deck, content: wording(deck, content)),
    _Rule(lambda note: not note.source, _by_ordinal),
    _Rule(lambda note: not note.guid, _by_question),
)


def match(
    notes: Sequence[NoteDraft], guids: Sequence[str], known: Sequence[Known]
) -> tuple[list[Match], list[Addition]]:
    found = _counterparts(notes, guids, known) if known else {}
    ordinals = {(card.note_id, card.ordinal) for card in known}
    note_ids = {card.guid: card.note_id for card in known}
    matches, additions = [], []
    for at, (note, guid) in enumerate(zip(notes, guids, strict=True)):
        stored = found.get(at, {})
        if not stored and guid not in note_ids:
            additions.append(Addition(note, guid))
            continue
        matches += [Match(other, note.cards[place], note) for place, other in stored.items()]
        new = tuple(card for place, card in enumerate(note.cards) if place not in stored)
        if not new:
            continue
        note_id = next((other.note_id for other in stored.values()), None) or note_ids[guid]
        if any((note_id, card.ordinal) in ordinals for card in new):
            additions.append(Addition(replace(note, cards=new), guid=""))
        else:
            ordinals.update((note_id, card.ordinal) for card in new)
            additions.append(Addition(replace(note, cards=new), guid, note_id))
    return matches, additions


def _counterparts(
    notes: Sequence[NoteDraft], guids: Sequence[str], known: Sequence[Known]
) -> dict[int, dict[int, Known]]:
    """The stored cards, by the place of the note in the file and of the card in its note."""
    found: defaultdict[int, dict[int, Known]] = defaultdict(dict)
    free = {card.id: card for card in reversed(known)}
    for rule in _RULES:
        waiting = [
            (at, place, card)
            for at, note in enumerate(notes)
            if rule.applies(note)
            for place, card in enumerate(note.cards)
            if place not in found[at]
        ]
        index = defaultdict(list)
        for other in free.values() if waiting else ():
            index[rule.key(other.guid, other.ordinal, other.deck, other.state.content)].append(
                other
            )
        for at, place, card in waiting:
            if candidates := index.get(rule.key(guids[at], card.ordinal, card.deck, card.content)):
                found[at][place] = free.pop(candidates.pop().id)
    return found


def earlier_version(prints: set[str], decks: Mapping[str, Sequence[str]]) -> str | None:
    """The stored deck that a file is a version of: the two share half their cards.

    Cards are given by their fingerprints.
    """
    shared = {name: len(prints.intersection(cards)) for name, cards in decks.items()}
    alike = [name for name, n in shared.items() if 2 * n >= max(len(prints), len(decks[name]))]
    return max(alike, key=shared.__getitem__, default=None)
