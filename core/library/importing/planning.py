"""From a file of cards and what its owner has, to all that an import will write."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from core.engine.text import clip
from core.engine.wording import phrase
from core.library.importing import anki_changes, preparing
from core.library.importing.anki_changes import DeckNames, Drift, Move, ReadStanding
from core.library.importing.history import History, Logged, first_history, merged_history
from core.library.importing.matching import (
    Addition,
    CardState,
    Known,
    Match,
    NoteState,
    earlier_version,
    match,
)
from core.library.importing.merging import Outcome, merge_card, merge_note
from core.library.importing.report import Report
from core.study.cards.card import DeckOptions
from core.study.cards.drafts import DeckFile, MediaFile, Skipped, fingerprint
from core.study.people.learners import Learner
from core.study.scheduling.memory import Memory
from core.study.scheduling.scheduler import Scheduler

_KEPT = (Outcome.CONFLICT, Outcome.POORER, Outcome.OLDER)
_NOT_FOR_GROUPS = phrase(
    "Each member starts a group's deck afresh, so its review history is left out."
)
_ONE_WAY = phrase(
    "Progress made here does not sync back: Anki ignores the reviews and schedule of cards that it "
    "already has. /export gives the steps for moving back with it, and /sync keeps both in step."
)


class Holdings(Protocol):
    """What one owner has, in live decks."""

    def learner(self) -> Learner | None:
        """None for a group."""

    def deck_options(self) -> dict[str, DeckOptions]: ...

    def fingerprints(self) -> dict[str, list[str]]:
        """Those with which each deck's cards arrived."""

    def cards(self, guids: Collection[str], decks: Collection[str]) -> list[Known]:
        """The cards of these notes and of these decks, oldest first."""

    def histories(self, card_ids: Collection[int]) -> dict[int, tuple[Memory | None, list[Logged]]]:
        """Reviews are oldest first. An unusable card has no memory."""

    def media(self) -> dict[str, str]:
        """The digests of imported files, by name."""

    def sources(self) -> dict[str, str]: ...


@dataclass(frozen=True, slots=True)
class CardChange:
    """A stored card before and after."""

    card_id: int
    note_id: int
    before: CardState
    after: CardState


@dataclass(frozen=True, slots=True)
class NoteChange:
    """A stored note before and after."""

    note_id: int
    before: NoteState
    after: NoteState


class HistoryChange(NamedTuple):
    """A stored card's memory before, and its history after."""

    card_id: int
    before: Memory | None
    after: History
    revived: bool  # it was unusable, and now gets its first memory


@dataclass(frozen=True, slots=True)
class Plan:
    """A group has no `schedulers`, since memory belongs to its members."""

    file: DeckFile
    report: Report
    additions: Sequence[Addition]
    cards: Sequence[CardChange]
    notes: Sequence[NoteChange]
    histories: Sequence[HistoryChange]
    moves: Sequence[Move]
    media: Sequence[MediaFile]
    sources: Mapping[str, str]
    schedulers: Mapping[str, Scheduler]


def plan(file: DeckFile, deck: str | None, holdings: Holdings, read: ReadStanding) -> Plan:
    """`deck` is the learner's choice, if they made one."""
    options, learner = holdings.deck_options(), holdings.learner()
    file, repeats = preparing.without_repeats(preparing.checked(file))
    file = _placed(file, deck, options.keys(), holdings)
    guids = preparing.guids_for(file.notes)
    known = holdings.cards(guids, preparing.decks_of(file))
    matches, additions = match(file.notes, guids, known)
    drifts = anki_changes.drifts_of(matches, read)
    names = DeckNames(matches, drifts)
    if drifts and not deck and (renamed := preparing.with_decks(file, names.here)) is not file:
        file, (matches, additions) = renamed, match(renamed.notes, guids, known)
    moves, contested = anki_changes.moves(matches, drifts, names) if learner else ([], [])

    options = {**{draft.name: draft.options for draft in file.decks}, **options}
    schedulers = {
        name: learner.scheduler(options.get(name, DeckOptions()))
        for name in {*preparing.decks_of(file), *(found.known.deck for found in matches)}
        if learner
    }
    carried = {media.name for media in file.media}
    merges = [
        merge_card(ours.state, card, carried, drifts.get(ours.id)) for ours, card, _ in matches
    ]
    histories, adjusted = _histories(matches, drifts, schedulers, holdings) if learner else ([], [])
    notes = _note_changes(matches, drifts)
    stored_media, stored_sources = holdings.media(), holdings.sources()
    media = [media for media in file.media if stored_media.get(media.name) != media.digest]
    recipes = [one for one in file.recipes if stored_media.get(one.name) != one.digest]

    added = [card for addition in additions for card in addition.note.cards]
    outcomes = [(found, merge[1]) for found, merge in zip(matches, merges, strict=True)]
    retagged = {change.note_id for change in notes if change.before.tags != change.after.tags}
    updated = {*adjusted, *(move.card_id for move in moves)} | {
        found.known.id
        for found, outcome in outcomes
        if outcome is Outcome.UPDATED or found.known.note_id in retagged
    }
    same = {
        found.known.id for found, why in outcomes if why is Outcome.SAME and not found.card.unusable
    }
    skipped = (
        *file.skipped,
        *(_kept(found, why) for found, why in outcomes if why in _KEPT),
        *map(_left_in_place, contested),
    )
    report = Report(
        title=clip(", ".join(preparing.top_decks(file)), 80),
        cards=sum(not card.unusable for card in added),
        updated=len(updated),
        duplicates=repeats + len(same - updated),
        reviews=sum(len(card.reviews) for card in added if learner)
        + sum(len(change.after.reviews) for change in histories),
        media=len(media),
        left_out=len(skipped),
        skipped=skipped,
        notices=(*file.notices, *_notices(file, for_group=learner is None)),
        decks=tuple(preparing.top_decks(file)[:2]),
        warnings=file.warnings,
        likelier=file.likelier,
    )
    return Plan(
        file=file,
        report=report,
        additions=additions,
        cards=[
            CardChange(found.known.id, found.known.note_id, found.known.state, after)
            for found, (after, _) in zip(matches, merges, strict=True)
            if after != found.known.state
        ],
        notes=notes,
        histories=histories,
        moves=moves,
        media=[*media, *recipes],
        sources={key: text for key, text in file.shared.items() if stored_sources.get(key) != text},
        schedulers=schedulers,
    )


def _placed(
    file: DeckFile, deck: str | None, live: Collection[str], holdings: Holdings
) -> DeckFile:
    """A table with no GUIDs, saved under a new name, still updates the deck that it made."""
    if deck:
        return preparing.moved_to(file, preparing.tidy_name(deck))
    tops = preparing.top_decks(file)
    if not live or len(tops) != 1 or tops[0] in live or file.notes[0].source:
        return file
    prints = {fingerprint(card.content) for card in preparing.cards_of(file)}
    earlier = earlier_version(prints, holdings.fingerprints())
    if earlier is None:
        return file
    notice = phrase("You have most of these cards already, so they go to the deck that holds them.")
    return replace(preparing.moved_to(file, earlier), notices=(*file.notices, notice))


def _histories(
    matches: Sequence[Match],
    drifts: Mapping[int, Drift],
    schedulers: Mapping[str, Scheduler],
    holdings: Holdings,
) -> tuple[list[HistoryChange], list[int]]:
    """The changes, and the ids of the cards that follow a suspension or a new due date."""
    drifted = {key: drift for key, drift in drifts.items() if drift.toggled or drift.rescheduled}
    wanted = [
        found
        for found in matches
        if found.card.reviews or found.known.state.unusable or found.known.id in drifted
    ]
    stored = holdings.histories([found.known.id for found in wanted])
    changes, adjusted = [], []
    for found in wanted:
        known, card, _ = found
        memory, logged = stored[known.id]
        scheduler = schedulers[known.deck]
        start = memory or first_history(card, known.position, scheduler).memory
        if memory and known.id in drifted:
            start = anki_changes.followed(memory, logged, found, drifted[known.id])
        history = merged_history(start, logged, card, scheduler)
        revived = memory is None and not card.unusable
        if follows := memory is not None and start != memory:
            adjusted.append(known.id)
        if history.reviews or revived or follows:
            changes.append(HistoryChange(known.id, memory, history, revived))
    return changes, adjusted


def _note_changes(matches: Sequence[Match], drifts: Mapping[int, Drift]) -> list[NoteChange]:
    changes = {
        known.note_id: NoteChange(known.note_id, known.note, after)
        for known, _, note in matches
        if (after := merge_note(known.note, note, drifts.get(known.id))) != known.note
    }
    return list(changes.values())


def _kept(found: Match, outcome: Outcome) -> Skipped:
    theirs = found.card.content
    front, back = clip(theirs.front.plain, 40), clip(theirs.back.plain, 60)
    if outcome is Outcome.CONFLICT:
        reason = phrase(
            "You edited it here too, so your version was kept. The file has “{front}” → “{back}”.",
            front=front,
            back=back,
        )
    elif outcome is Outcome.POORER:
        reason = phrase(
            "It came from an Anki package, which only a package updates. "
            "The file has “{front}” → “{back}”.",
            front=front,
            back=back,
        )
    else:
        reason = phrase(
            "You imported a later version of it, which was kept. "
            "The file has “{front}” → “{back}”.",
            front=front,
            back=back,
        )
    return Skipped(found.note.where, reason)


def _left_in_place(found: Match) -> Skipped:
    front, deck = clip(found.card.content.front.plain, 40), clip(found.card.deck, 60)
    reason = phrase(
        "You moved “{front}” here too, so it stays. The file has it in {deck}.",
        front=front,
        deck=deck,
    )
    return Skipped(found.note.where, reason)


def _notices(file: DeckFile, *, for_group: bool) -> tuple[str, ...]:
    if for_group:
        return (_NOT_FOR_GROUPS,) if any(card.reviews for card in preparing.cards_of(file)) else ()
    return (_ONE_WAY,) if any(note.source for note in file.notes[:1]) else ()
