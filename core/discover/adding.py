"""The job that puts a deck among a learner's own, a few notes to a transaction."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from core.discover.catalogue import Origin, Source, ready_deck
from core.discover.ready import notes_of
from core.discover.sending import MAX_CARDS, TOO_LARGE
from core.discover.store import DISCOVERIES
from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import tr
from core.engine.work import Job, Lane, Workbench
from core.study.cards.card import SUBDECK, DeckOptions, Owner
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.store import CARDS, DECKS, family
from core.study.game.visibility import shows_game
from core.study.hooks import ROOM_CHECKS

NOTES_AT_ONCE = 100
_BYTES_A_NOTE = 1_000  # roughly, for the quota
_PROGRESS_TAGS = ("leech", "marked")  # Anki's, which tell how its owner got on

# Gives the notes of an operator's deck, once their pictures and sounds are stored.
ReadFile = Callable[[Source, Workbench], Awaitable[Sequence[NoteDraft]]]


@dataclass(frozen=True, slots=True)
class Added:
    """The learner's deck, and how many cards it gained."""

    deck_id: int
    title: str
    cards: int
    game: bool = True  # whether to offer a battle


@dataclass(frozen=True, slots=True)
class _Pack:
    """Notes whose decks' names all begin with `title`. `options` are by those names."""

    title: str
    notes: Sequence[NoteDraft]
    usual: DeckOptions
    options: Mapping[str, DeckOptions]


ADD = Job("discover.add", Lane.PREVIEWS, Source, Added)


async def add(read_file: ReadFile, source: Source, bench: Workbench) -> Added:
    """It is safe to repeat, since a note that the learner has is passed over."""
    pack = await _load(read_file, source, bench)
    if not pack.notes:
        raise Refusal(tr("That deck has no cards that can be studied."))
    home = await bench.read(partial(_home, pack))
    cards = 0
    for at in range(0, len(pack.notes), NOTES_AT_ONCE):
        batch = pack.notes[at : at + NOTES_AT_ONCE]
        cards += await bench.write(partial(_store, pack, home, batch))
        await asyncio.sleep(0)
    deck = await bench.write(lambda turn: turn.use(DECKS).ensure(Owner(turn.learner_id), home))
    return Added(deck.id, deck.title, cards, await bench.read(shows_game))


def without_progress(note: NoteDraft, rename: Callable[[str], str]) -> NoteDraft:
    """The note's words, pictures and tags, and nothing of anybody's studying or reading."""
    cards = (
        CardDraft(rename(card.deck), replace(card.content, origin=None), card.ordinal)
        for card in note.cards
        if not card.unusable
    )
    tags = tuple(tag for tag in note.tags if tag.casefold() not in _PROGRESS_TAGS)
    return NoteDraft(tuple(cards), note.guid, tags)


async def _load(read_file: ReadFile, source: Source, bench: Workbench) -> _Pack:
    match source.origin:
        case Origin.READY:
            deck = ready_deck(source.key)
            return _Pack(source.title, notes_of(deck, source.language), deck.options, {})
        case Origin.OPERATOR:
            return _Pack(source.title, await read_file(source, bench), DeckOptions(teach=True), {})
        case Origin.FRIEND:
            return await _of_a_friend(source.key, bench)


async def _of_a_friend(code: str, bench: Workbench) -> _Pack:
    top = await bench.read(lambda turn: turn.use(DISCOVERIES).behind(code))
    if top is None:
        raise Refusal(tr("Your friend has revoked that code, or deleted the deck."))
    decks = await bench.read(partial(family, top))
    ids, title = [deck.id for deck in decks], top.name.rpartition(SUBDECK)[2]
    note_ids = await bench.read(lambda turn: turn.use(DISCOVERIES).note_ids(ids, MAX_CARDS + 1))
    if len(note_ids) > MAX_CARDS:
        raise Refusal(TOO_LARGE)

    def rename(name: str) -> str:
        return title + name.removeprefix(top.name)

    def read(batch: Sequence[int], turn: Turn) -> list[NoteDraft]:
        return [without_progress(note, rename) for note in turn.use(DISCOVERIES).notes(ids, batch)]

    notes = []
    for at in range(0, len(note_ids), NOTES_AT_ONCE):
        notes += await bench.read(partial(read, note_ids[at : at + NOTES_AT_ONCE]))
    options = {rename(deck.name): _way_of_asking(deck.options) for deck in decks}
    return _Pack(title, notes, DeckOptions(), options)


def _way_of_asking(options: DeckOptions) -> DeckOptions:
    """The options that suit the cards. Limits and FSRS parameters suit only their owner."""
    return DeckOptions(
        strict_spelling=options.strict_spelling,
        styles=options.styles,
        from_anki=options.from_anki,
        require_articles=options.require_articles,
        teach=options.teach or None,
    )


def _home(pack: _Pack, turn: Turn) -> str:
    """The deck that has the first notes already, whatever it is called now, or else a free name."""
    first = {note.guid: note for note in pack.notes[:NOTES_AT_ONCE]}
    for check in turn.all(ROOM_CHECKS):
        check(_BYTES_A_NOTE * len(pack.notes), turn)
    for guid, name in turn.use(DISCOVERIES).homes(turn.learner_id, list(first)).items():
        lesson = first[guid].cards[0].deck.removeprefix(pack.title)
        if name.endswith(lesson):
            return name.removesuffix(lesson)
    taken = {deck.name.casefold() for deck in turn.use(DECKS).of_learner(turn.learner_id)}
    names = (f"{pack.title} {number}" if number > 1 else pack.title for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def _store(pack: _Pack, home: str, notes: Sequence[NoteDraft], turn: Turn) -> int:
    owner = Owner(turn.learner_id)
    held = turn.use(DISCOVERIES).homes(turn.learner_id, [note.guid for note in notes])
    notes = [note for note in notes if note.guid not in held]

    def rename(name: str) -> str:
        return home + name.removeprefix(pack.title)

    names = dict.fromkeys((pack.title, *(card.deck for note in notes for card in note.cards)))
    wanted = {rename(name): pack.options.get(name, pack.usual) for name in names}
    turn.use(DECKS).ensure_all(owner, wanted)
    renamed = [without_progress(note, rename) for note in notes]
    return len(turn.use(CARDS).add(owner, renamed, turn.now)) if notes else 0
