"""The steps on one card."""

from dataclasses import replace

from core.dialogs.decks import chosen_deck, deck_list
from core.dialogs.paging import Paging
from core.engine.activity import Advance, Decline, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed, Uploaded
from core.engine.screen import Media, MediaKind
from core.engine.turn import Turn
from core.engine.wording import tr, tr_n
from core.library.cards.changes import Before, Change, Verb, apply, rewrite, tagging, take_back
from core.library.cards.editing import Field, as_typed, fields_of, rewritten
from core.library.cards.states import (
    CardState,
    Editing,
    Gone,
    History,
    Moving,
    Origin,
    Tagging,
    Viewing,
)
from core.library.cards.store import CARE
from core.library.cards.wording import done_to_this
from core.library.ownership import may_change, require_change
from core.study.cards.card import Content
from core.study.cards.store import CARDS, decks_of
from core.study.people.learners import learner_of


def viewing(card_id: int, origin: Origin, turn: Turn, before: Before | None = None) -> Viewing:
    studied = turn.use(CARDS).studied(turn.learner_id, card_id)
    if studied is None or all(deck.id != studied.card.deck.id for deck in decks_of(turn)):
        raise Refusal(tr("That card is no longer here. /cards lists the ones you have."))
    tags = turn.use(CARE).tags([card_id])[studied.card.note_id]
    changeable = may_change(studied.card.deck.owner, turn)
    return Viewing(studied, tags, learner_of(turn).today(turn.now), changeable, origin, before)


def step(state: CardState, given: Input, turn: Turn) -> Move[CardState]:
    card = state if isinstance(state, Viewing) else state.card
    match state, given:
        case _, Pressed("back"):
            return Advance(_afresh(card, turn, card.before))
        case Viewing(before=Before() as before) | Gone(before=before), Pressed("undo"):
            if not take_back(before, turn):
                raise Refusal(tr("That card has changed since, so this can no longer be undone."))
            turn.note(tr("Undone."))
            return Advance(_afresh(card, turn))
        case Viewing(), Pressed("do", verb):
            return Advance(_changed(card, Change(Verb(verb)), turn))
        case Viewing(), Pressed("tags"):
            return Advance(Tagging(card))
        case Tagging(), Typed(typed):
            return Advance(_changed(card, tagging(typed), turn))
        case (Viewing(), Pressed("move", page)) | (Moving(), Pressed("page", page)):
            return Advance(
                Moving(card, deck_list(card.studied.card.deck.owner, int(page or 0), turn))
            )
        case Moving(_, decks), Pressed("deck") | Typed():
            change = Change(Verb.MOVE, deck_id=chosen_deck(decks, given, turn).id)
            return Advance(_changed(card, change, turn))
        case (Viewing(), Pressed("history", page)) | (History(), Pressed("page", page)):
            reviews = turn.use(CARE).history(turn.learner_id, card.studied.card.id)
            paging = Paging.of(len(reviews), int(page or 0))
            return Advance(History(card, len(reviews), paging, paging.cut(reviews)))
        case _, Pressed("edit", name):
            return Advance(_editing(_afresh(card, turn, card.before), name, turn))
        case Editing(), _:
            return _edit(state, given, turn)
    return Stay(state)


def _afresh(card: Viewing, turn: Turn, before: Before | None = None) -> Viewing:
    return viewing(card.studied.card.id, card.origin, turn, before)


def _changed(card: Viewing, change: Change, turn: Turn) -> CardState:
    target = _afresh(card, turn).studied.card
    before = apply(change, [target.id], turn)
    if change.verb is Verb.DELETE:
        return Gone(card, before)
    turn.note(done_to_this(change.verb))
    return _afresh(card, turn, before)


def _siblings(card: Viewing, turn: Turn) -> tuple[int, dict[int, int], dict[int, Content]]:
    """The card's own ordinal, and the ids and contents of its note's cards by theirs."""
    found = turn.use(CARE).siblings(card.studied.card.note_id)
    ids = {ordinal: card_id for ordinal, (card_id, _) in found.items()}
    own = next(ordinal for ordinal, card_id in ids.items() if card_id == card.studied.card.id)
    return own, ids, {ordinal: content for ordinal, (_, content) in found.items()}


def _editing(card: Viewing, name: str, turn: Turn) -> Editing:
    field = Field(name) if name else fields_of(card.studied.card.content)[0]
    own, _, contents = _siblings(card, turn)
    return Editing(card, field, as_typed(field, own, contents))


def _edit(state: Editing, given: Input, turn: Turn) -> Move[CardState]:
    match given:
        case Typed(typed):
            return Advance(_rewrite(state, typed, None, turn))
        case Uploaded() if given.media.kind is MediaKind.FILE:
            return Decline()
        case Uploaded(caption=caption):
            return Advance(_rewrite(state, caption.strip() or None, (given.media,), turn))
        case Pressed("strip"):
            return Advance(_rewrite(state, None, (), turn))
        case Pressed("clear"):
            return Advance(_rewrite(state, "", None, turn))
        case Pressed("unaccept"):
            return Advance(_unaccepted(state.card, turn))
    return Stay(state)


def _unaccepted(viewed: Viewing, turn: Turn) -> Viewing:
    card = _afresh(viewed, turn).studied.card
    require_change(card.deck.owner, turn)
    turn.note(tr("Only the card's own answer counts now."))
    return _afresh(viewed, turn, rewrite({card.id: replace(card.content, accepted=())}, turn))


def _rewrite(
    state: Editing, typed: str | None, media: tuple[Media, ...] | None, turn: Turn
) -> Viewing:
    card = _afresh(state.card, turn)
    require_change(card.studied.card.deck.owner, turn)
    own, ids, contents = _siblings(card, turn)
    changed = rewritten(state.field, own, contents, typed, media)
    before = rewrite({ids[ordinal]: content for ordinal, content in changed.items()}, turn)
    shared = tr_n(
        "Saved, on the {n} card that has it.",
        "Saved, on all {n} cards that share it.",
        len(changed),
    )
    turn.note(tr("Saved.") if len(changed) == 1 else shared)
    return _afresh(card, turn, before)
