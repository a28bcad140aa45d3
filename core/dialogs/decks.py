"""Picking a deck: from a list, a page at a time, or by typing its name.

`deck_picker` is the screen. `find_deck` reads a name that must exist, and `named_deck` one that may
be new. A `DeckList` is the whole dialog for choosing the deck that cards go into.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from core.dialogs.paging import Paging, page_of, picker
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import Act, Ask, Button, Go, Row, Screen, act, row
from core.engine.text import Part, bold, clip, dim, paragraphs
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.cards.card import SUBDECK, Deck, Owner
from core.study.cards.selection import find_deck
from core.study.cards.store import DECKS

MAX_NAME = 200
MAX_DEPTH = 10

_LABEL = 40


def deck_picker(
    heading: Part,
    options: Iterable[Button],
    paging: Paging,
    *below: Row,
    turns: Row | None = None,
    may_be_new: bool = False,
) -> Screen:
    """A page of `deck_button`s, which also takes a typed name."""
    how = tr("Pick one, or type a name.")
    if may_be_new:
        how = tr("Pick one, or type a name. A new name makes a new deck.")
    ask = Ask(tr("Type a name"), tr("Spanish::Verbs"))
    return picker(paragraphs(heading, dim(how)), options, paging, *below, turns=turns, ask=ask)


def deck_button(title: str, action: Act | Go) -> Button:
    """A long title is cut at its start, since subdecks differ at their ends."""
    if len(title) <= _LABEL:
        return Button(clip(title, _LABEL), action)
    return Button(clip("…" + title[1 - _LABEL :], _LABEL), action, formerly=(clip(title, _LABEL),))


@dataclass(frozen=True, slots=True)
class DeckList:
    """A page of one owner's decks, by id and title."""

    owner: Owner
    decks: tuple[tuple[int, str], ...]
    paging: Paging


def deck_list(owner: Owner, page: int, turn: Turn) -> DeckList:
    shown, paging = page_of(turn.use(DECKS).owned_by(owner), page)
    return DeckList(owner, tuple((deck.id, deck.title) for deck in shown), paging)


def deck_screen(listed: DeckList) -> Screen:
    """Its buttons are "deck:ID", "page:N" and "back"."""
    options = (deck_button(title, Act(f"deck:{deck_id}")) for deck_id, title in listed.decks)
    back, is_own = row(act(tr("Back"), "back")), listed.owner.learner_id is not None
    return deck_picker(bold(tr("Which deck?")), options, listed.paging, back, may_be_new=is_own)


def chosen_deck(listed: DeckList, given: Input, turn: Turn) -> Deck:
    """The deck that was picked on `deck_screen`, or named there. A group's must exist."""
    decks = turn.use(DECKS).owned_by(listed.owner)
    if isinstance(given, Typed):
        is_own = listed.owner.learner_id is not None
        return named_deck(given.text, turn) if is_own else find_deck(given.text, decks)
    for deck in decks:
        if given == Pressed("deck", str(deck.id)):
            return deck
    raise Refusal(tr("That deck is no longer here. Pick another."))


def named_deck(typed: str, turn: Turn) -> Deck:
    """The learner's deck of this name in any case of letters, or else a new one."""
    name, owner, store = deck_name(typed), Owner(turn.learner_id), turn.use(DECKS)
    known = (deck for deck in store.owned_by(owner) if deck.name.casefold() == name.casefold())
    return next(known, None) or store.ensure(owner, name)


def deck_name(typed: str) -> str:
    parts = [
        " ".join(part.split()).strip(":") for part in typed.replace("›", SUBDECK).split(SUBDECK)
    ]
    name = SUBDECK.join(filter(None, parts))
    if not name or len(name) > MAX_NAME or len(parts) > MAX_DEPTH:
        raise Refusal(
            tr(
                "Send a name of up to {most} characters. “Spanish::Verbs” makes a subdeck, "
                "up to {depth} levels down.",
                most=MAX_NAME,
                depth=MAX_DEPTH,
            )
        )
    return name
