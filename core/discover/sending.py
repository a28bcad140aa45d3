"""`/send`: a code with which a friend gets their own copy of a deck, until it is revoked."""

import re
import secrets
from dataclasses import dataclass

from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.paging import Paging, page_of
from core.discover.store import DISCOVERIES
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed, Typed
from core.engine.registry import Feature
from core.engine.screen import HOME, Act, Look, Screen, act, row
from core.engine.text import bold, clip, dim, paragraphs, shareable
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.study.cards.card import SUBDECK, Owner
from core.study.cards.selection import Selection, find_deck
from core.study.cards.store import DECKS, decks_of, family, select, suggest_decks

MAX_CARDS = 20_000
TOO_LARGE = phrase(
    "A code carries up to {most_cards:,} cards, and this deck has more. "
    "Its owner can send its subdecks one by one, or a file from /export.",
    most_cards=MAX_CARDS,
)

_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"  # without the look-alikes 0, o, 1, i and l
_LENGTH = 10  # 49 bits
_AS_SHOWN = re.compile(f"[{_ALPHABET}]{{5}}-[{_ALPHABET}]{{5}}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Picking:
    """A page of the learner's decks: id, title, and whether it has a code."""

    decks: tuple[tuple[int, str, bool], ...]
    paging: Paging


@dataclass(frozen=True, slots=True)
class Showing:
    """A deck's code."""

    title: str
    cards: int
    code: str


Sending = Picking | Showing


class Send(Activity[Sending]):
    """Picking a deck, and showing or revoking its code."""

    kind = "send"
    states = Sending

    def view(self, state: Sending) -> Screen:
        return _picking_screen(state) if isinstance(state, Picking) else _code_screen(state)

    def step(self, state: Sending, given: Input, turn: Turn) -> Move[Sending]:
        match state, given:
            case _, Pressed("page", page):
                return Advance(_picking(int(page), turn))
            case Picking(), Pressed("deck", deck_id):
                return Advance(_showing(int(deck_id), turn))
            case Picking(), Typed(name):
                return Advance(_showing(find_deck(name, decks_of(turn)).id, turn))
            case Showing(), Pressed("revoke"):
                turn.use(DISCOVERIES).revoke(turn.learner_id, state.code)
                turn.note(
                    tr("✅ Revoked. That code no longer works, but friends keep their copies.")
                )
                return Advance(_picking(0, turn))
        return Stay(state)


SEND = Send()


def as_code(typed: str) -> str:
    """A code as it is stored, whatever case and marks it was typed with. Empty if it is none."""
    letters = "".join(filter(str.isalnum, typed)).lower()
    return letters if len(letters) == _LENGTH else ""


def looks_like_code(typed: str) -> bool:
    return _AS_SHOWN.fullmatch(typed.strip()) is not None


def _picking(page: int, turn: Turn) -> Picking:
    """Decks that have a code come first, so that it is easy to revoke, and then the top ones."""
    coded = {shared.deck.id for shared in turn.use(DISCOVERIES).shared_by(turn.learner_id)}
    if not (decks := turn.use(DECKS).owned_by(Owner(turn.learner_id))):
        raise Refusal(tr("You have no deck of your own to send. /add starts one."))
    decks.sort(key=lambda deck: (deck.id not in coded, deck.name.count(SUBDECK)))
    shown, paging = page_of(decks, page)
    return Picking(tuple((deck.id, deck.title, deck.id in coded) for deck in shown), paging)


def _showing(deck_id: int, turn: Turn) -> Showing:
    store = turn.use(DISCOVERIES)
    deck = next((deck for deck in decks_of(turn) if deck.id == deck_id), None)
    if deck is None or deck.owner.learner_id is None:
        raise Refusal(tr("You can send only a deck of your own. /send lists them."))
    cards = store.count([one.id for one in family(deck, turn)], MAX_CARDS + 1)
    if 0 < cards <= MAX_CARDS:
        store.share(deck.id, "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH)))
    for shared in store.shared_by(turn.learner_id):  # an earlier code can always be revoked
        if shared.deck.id == deck.id:
            return Showing(deck.title, cards, shared.code)
    raise Refusal(TOO_LARGE if cards else tr("That deck has no cards to send. /add makes some."))


def _picking_screen(state: Picking) -> Screen:
    options = (
        deck_button(f"🔗 {title}" if coded else title, Act(f"deck:{deck_id}"))
        for deck_id, title, coded in state.decks
    )
    any_coded = any(coded for *_, coded in state.decks)
    legend = tr("🔗 marks a deck whose code works now.") if any_coded else None
    heading = paragraphs(bold(tr("🎁 Which deck do you want to send?")), legend)
    return deck_picker(heading, options, state.paging, row(HOME))


def _code_screen(state: Showing) -> Screen:
    body = paragraphs(
        bold(f"🎁 {clip(state.title, 100)} · ", tr_n("{n} card", "{n} cards", state.cards)),
        tr("Pass this on. A friend who sends it to me gets their own copy:"),
        shareable(f"/discover {state.code[:5]}-{state.code[5:]}"),
        dim(
            tr(
                "They get the cards as they are by then, and none of your history. It works for "
                "anybody who has it, until you revoke it."
            )
        ),
    )
    return Screen(
        body, (row(act(tr("Back"), "page:0"), act(tr("Revoke"), "revoke", Look.DANGER), HOME),)
    )


def _send(args: str, turn: Turn) -> Destination:
    selection = select(args, turn)
    if selection != Selection(selection.deck_id):
        raise Refusal(tr("I send whole decks. Send /send alone, or with a deck’s name."))
    return SEND.begin(_showing(selection.deck_id, turn) if selection.deck_id else _picking(0, turn))


FEATURE: Feature = (
    SEND,
    CommandSpec(
        "send",
        _send,
        phrase("Give a friend a copy of a deck"),
        (Argument("deck", phrase("The deck to send"), suggested=True),),
        suggest=suggest_decks,
    ),
)
