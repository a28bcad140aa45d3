"""Renaming, deleting and restoring a deck, each with all its subdecks."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import chain, count

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import tr, tr_n
from core.engine.work import Task
from core.library.decks.store import DECK_CARE, shown_name
from core.library.ownership import require_change
from core.study.cards.card import Deck, Owner, deck_paths, parent_ids
from core.study.cards.store import DECKS, family
from core.study.hooks import AFTER_DELETION
from core.study.people.groups import KEEP_DELETED_FOR_GROUPS

KEEP_DELETED = timedelta(days=7)

_BETWEEN_PURGES = timedelta(seconds=1)


def rename(deck: Deck, name: str, turn: Turn) -> None:
    decks, wanted = family(deck, turn), name.casefold()
    owned = turn.use(DECKS).owned_by(deck.owner)
    if any(one.name.casefold() == wanted and not deck.holds(one) for one in owned):
        raise Refusal(
            tr("There is already a deck called “{name}”. Send another name.", name=clip(name, 60))
        )
    _name_all(decks, deck.name, name, turn)
    _ensure_parents(deck.owner, name, turn)


def delete(deck: Deck, turn: Turn) -> tuple[int, ...]:
    """Gives the ids that `restore` takes."""
    deck_ids = tuple(one.id for one in family(deck, turn))
    turn.use(DECK_CARE).delete(deck_ids, turn.now)
    for follow in turn.all(AFTER_DELETION):
        follow(turn)
    return deck_ids


def restore(deck_ids: Sequence[int], turn: Turn) -> Deck:
    """Gives the top deck. If its name was taken meanwhile, it comes back as "Name (2)"."""
    decks = turn.use(DECK_CARE).deleted(deck_ids)
    if len(decks) < len(deck_ids):
        raise Refusal(
            tr_n(
                "That is back already, or was deleted over {n} day ago and is gone for good. "
                "/decks lists the ones you have.",
                "That is back already, or was deleted over {n} days ago and is gone for good. "
                "/decks lists the ones you have.",
                KEEP_DELETED.days,
            )
        )
    for owner in {deck.owner for deck in decks}:
        require_change(owner, turn)
    decks.sort(key=lambda deck: len(deck.name))
    top, parents = decks[0], parent_ids(decks)
    taken = {deck.name for deck in turn.use(DECKS).owned_by(top.owner)}
    coming = {deck.name for deck in decks}
    # An undone import may have had several trees.
    tops = {deck.name: deck for deck in decks if not parents[deck.id]}
    for old in tops:
        if (wanted := shown_name(old)) != old or old in taken:
            names = chain([wanted], (f"{wanted} ({number})" for number in count(2)))
            name = next(name for name in names if name not in taken and name not in coming)
            _name_all(tops[old].tree_in(decks), old, name, turn)
    turn.use(DECK_CARE).restore(deck_ids)
    for old in tops:
        _ensure_parents(top.owner, old, turn)
    return top


def purge(turn: Turn) -> None:
    """Erase old deletions a short batch at a time, so that no turn waits long."""
    if turn.use(DECK_CARE).purge(turn.now - KEEP_DELETED, turn.now - KEEP_DELETED_FOR_GROUPS):
        turn.schedule(PURGE, None, turn.now + _BETWEEN_PURGES, PURGE.name)


PURGE: Task[None] = Task("purge decks", type(None), lambda _, turn: purge(turn))


def _name_all(decks: Sequence[Deck], old: str, new: str, turn: Turn) -> None:
    turn.use(DECK_CARE).rename({one.id: new + one.name.removeprefix(old) for one in decks})


def _ensure_parents(owner: Owner, name: str, turn: Turn) -> None:
    for parent in deck_paths(name)[-2:-1]:
        turn.use(DECKS).ensure(owner, parent)
