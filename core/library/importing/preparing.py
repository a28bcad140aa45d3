"""Getting a file's cards ready for the store: limits, deck names and repeats."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from core.engine.errors import Refusal
from core.engine.text import lines
from core.engine.wording import tr
from core.study.cards.card import SUBDECK, CardKind, Content, Side
from core.study.cards.drafts import CardDraft, DeckFile, NoteDraft, require_few_enough

MAX_DECKS = 10_000
MAX_DECK_DEPTH = 30
MAX_DECK_NAME = 600
MAX_GUID = 200

_DERIVED = "~lb"


def cards_of(file: DeckFile) -> Iterator[CardDraft]:
    return (card for note in file.notes for card in note.cards)


def decks_of(file: DeckFile) -> Counter[str]:
    return Counter([card.deck for note in file.notes for card in note.cards])


def top_decks(file: DeckFile) -> list[str]:
    return list(dict.fromkeys(name.partition(SUBDECK)[0] for name in decks_of(file)))


def checked(file: DeckFile) -> DeckFile:
    """The file with tidy deck names, unless it is beyond a limit."""
    decks = decks_of(file)
    require_few_enough(decks.total())
    if len(decks) > MAX_DECKS:
        raise Refusal(
            tr(
                "This file names {decks:,} decks, and the limit is {most:,}. Nothing was imported. "
                "Check which column is called Deck.",
                decks=len(decks),
                most=MAX_DECKS,
            )
        )
    if any(len(note.guid) > MAX_GUID for note in file.notes):
        raise Refusal(
            tr(
                "A GUID in this file is over {most} characters long. Nothing was imported. "
                "Check which column is called GUID.",
                most=MAX_GUID,
            )
        )
    return with_decks(file, tidy_name)


def tidy_name(name: str) -> str:
    parts = (" ".join(part.split()) for part in name[:MAX_DECK_NAME].split(SUBDECK))
    return SUBDECK.join([part for part in parts if part][:MAX_DECK_DEPTH]) or tr("Imported")


def moved_to(file: DeckFile, deck: str) -> DeckFile:
    """The file's one top deck takes this name. If it has several, they become its subdecks."""
    tops = top_decks(file)
    if len(tops) == 1:
        return with_decks(file, lambda name: deck + name.removeprefix(tops[0]))
    return with_decks(file, lambda name: deck + SUBDECK + name)


def with_decks(file: DeckFile, rename: Callable[[str], str]) -> DeckFile:
    names = {name: rename(name) for name in decks_of(file)}
    if all(old == new for old, new in names.items()):
        return file
    return replace(
        file,
        notes=tuple(
            replace(note, cards=tuple(replace(card, deck=names[card.deck]) for card in note.cards))
            for note in file.notes
        ),
        decks=tuple(replace(deck, name=rename(deck.name)) for deck in file.decks),
    )


def wording(deck: str, content: Content) -> tuple[str, str, str]:
    """Cards that agree in this ask the same question and have the same answer."""
    pictures = "".join([media.digest for media in content.front.media])
    return deck, content.front.plain + pictures, content.back.plain


def without_repeats(file: DeckFile) -> tuple[DeckFile, int]:
    """The first of each repeated card, with the others' examples, and how many were left out.

    An Anki package is taken as it is, since each of its cards has a history of its own.
    """
    if any(note.source for note in file.notes[:1]):
        return file, 0
    first: dict[tuple[str, str, str], tuple[list[CardDraft], int]] = {}
    families: list[list[CardDraft]] = []
    for note in file.notes:
        kept: list[CardDraft] = []
        families.append(kept)
        for card in note.cards:
            family, at = first.setdefault(wording(card.deck, card.content), (kept, len(kept)))
            if at == len(family):
                kept.append(card)
            else:
                family[at] = _with_extra(family[at], card.content.extra)
    notes = tuple(
        note if tuple(kept) == note.cards else replace(note, cards=tuple(kept))
        for note, kept in zip(file.notes, families, strict=True)
        if kept
    )
    return replace(file, notes=notes), decks_of(file).total() - len(first)


def _with_extra(card: CardDraft, more: Side) -> CardDraft:
    extra = card.content.extra
    if more.plain in extra.plain or len(extra.plain) > 1000:
        return card
    return replace(card, content=replace(card.content, extra=Side(lines(extra.text, more.text))))


def guids_for(notes: tuple[NoteDraft, ...]) -> list[str]:
    """A note with no GUID, or a taken one, is named after its deck and front.

    A newer version of its file then finds it, even after it was edited or moved here.
    """
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    guids = []
    for note in notes:
        guid = note.guid
        if not guid or (guid in taken and not note.source):
            card = note.cards[0]
            is_reverse = card.ordinal == 1 and card.content.kind is not CardKind.CLOZE
            name = f"{card.deck}\0{(card.content.back if is_reverse else card.content.front).plain}"
            repeats[name] += 1
            digest = hashlib.blake2b(f"{name}\0{repeats[name]}".encode(), digest_size=8)
            guid = _DERIVED + digest.hexdigest()
        taken.add(guid)
        guids.append(guid)
    return guids
