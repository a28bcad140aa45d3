"""Choosing the deck that cards go into, from a list or by a new name."""

from dataclasses import dataclass

from core.dialogs.paging import Paging
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import Ask, Screen, Select, act, row, rows
from core.engine.text import bold, clip, lines
from core.engine.turn import Turn
from core.study.cards.card import SUBDECK, Deck, Owner
from core.study.cards.store import DECKS

MAX_NAME = 200
MAX_DEPTH = 10


@dataclass(frozen=True, slots=True)
class DeckList:
    """A page of one owner's decks, by id and title."""

    owner: Owner
    decks: tuple[tuple[int, str], ...]
    paging: Paging


def deck_list(owner: Owner, page: int, turn: Turn) -> DeckList:
    decks = turn.use(DECKS).owned_by(owner)
    paging = Paging.of(len(decks), page)
    return DeckList(owner, tuple((deck.id, deck.title) for deck in paging.cut(decks)), paging)


def deck_screen(listed: DeckList) -> Screen:
    """Its buttons are "deck:ID", "page:N" and "back"."""
    is_own = listed.owner.learner_id is not None
    body = lines(
        bold("Which deck?"),
        "Pick one, or type a name for a new one." if is_own else None,
        listed.paging.label,
    )
    options = tuple(act(_tail(title), f"deck:{deck_id}") for deck_id, title in listed.decks)
    controls = rows(Select("Deck", options), listed.paging.buttons, row(act("Back", "back")))
    return Screen(body, controls, Ask("New deck", "Spanish::Verbs") if is_own else None)


def chosen_deck(listed: DeckList, given: Input, turn: Turn) -> Deck:
    """The deck that was picked on `deck_screen`, or named there."""
    if isinstance(given, Typed):
        return named_deck(given.text, turn)
    for deck in turn.use(DECKS).owned_by(listed.owner):
        if given == Pressed("deck", str(deck.id)):
            return deck
    raise Refusal("That deck is no longer here. Pick another.")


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
            f"Send a name of up to {MAX_NAME} characters. “Spanish::Verbs” makes a subdeck, "
            f"up to {MAX_DEPTH} levels down."
        )
    return name


def _tail(title: str) -> str:
    """Subdecks differ at the end of their names."""
    return clip(title if len(title) <= 40 else "…" + title[-39:], 40)
