"""The conversation: choose a deck and a format, and get the file."""

import re
from dataclasses import replace

from core.dialogs.settings import SETTINGS_BUTTONS
from core.dialogs.waiting import failed, retry
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Leave, Move, Stay
from core.engine.capabilities import capabilities_at
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Stopped, Typed
from core.engine.registry import Feature
from core.engine.screen import Go, Media, MediaKind, Screen, go
from core.engine.turn import Turn
from core.engine.wording import phrase, synonyms, tr
from core.library.exporting import views
from core.library.exporting.jobs import EXPORT, Oversize, Written
from core.library.exporting.order import FileKind, Order
from core.library.exporting.states import (
    Choosing,
    Done,
    Ended,
    PickingDeck,
    State,
    TooLarge,
    Writing,
)
from core.study.cards.card import SUBDECK
from core.study.cards.selection import Selection, find_deck
from core.study.cards.store import decks_of, select, suggest_decks
from core.study.people.learners import LEARNERS, learner_of

_KIND_WORDS = {"anki": FileKind.APKG, **{kind.value: kind for kind in FileKind}}


class Exporting(Activity[State]):
    """One file."""

    kind = "export"
    states = State

    def view(self, state: State) -> Screen:
        return views.view(state)

    def title(self, state: State) -> str:
        return tr("export", context="activity") if isinstance(state, Writing) else ""

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        match state, given:
            case Choosing(), Pressed("kind", kind):
                return Advance(_write(state, FileKind(kind), turn))
            case _, Pressed("decks"):
                return Advance(_picking(turn))
            case PickingDeck(), Pressed("page", page):
                return Advance(replace(state, page=int(page)))
            case PickingDeck(), Typed(name):
                deck = find_deck(name, decks_of(turn))
                return Advance(Choosing(deck.id, deck.title))
            case PickingDeck(decks), Pressed("deck", key):
                chosen = (Choosing(*deck) for deck in decks if str(deck[0]) == key)
                return Advance(next(chosen, Choosing()))
            case TooLarge(asked), Pressed("lighter"):
                return Advance(_write(asked.choice, asked.order.kind, turn, with_media=False))
            case Writing(), JobDone():
                return Advance(_written(state, EXPORT.result(given), turn))
            case Writing(), JobFailed(_, reason):
                again = retry(Go("export")).renamed_from("Export more")
                return Leave(Ended(reason), failed(tr("Nothing was exported"), reason, again=again))
            case Writing() | Choosing() | PickingDeck(), Pressed("cancel") | Stopped():
                turn.abandon()
                return Advance(Ended(phrase("Cancelled. Nothing was exported.")))
        return Stay(state)


EXPORTING = Exporting()


def _picking(turn: Turn) -> PickingDeck:
    decks = sorted(decks_of(turn), key=lambda deck: deck.name.count(SUBDECK))
    return PickingDeck(tuple((deck.id, deck.title) for deck in decks))


def _write(choice: Choosing, kind: FileKind, turn: Turn, with_media: bool = True) -> Writing:
    decks = decks_of(turn)
    if choice.deck_id is not None:
        decks = Selection(choice.deck_id).decks(decks)
    if not decks and (choice.deck_id is not None or kind is not FileKind.JSON):
        raise Refusal(
            tr("There are no cards to export. /add makes some, and /import brings them in.")
        )
    deck_ids = None if choice.deck_id is None else tuple(deck.id for deck in decks)
    order = Order(kind, deck_ids, with_media)
    turn.start(EXPORT, order)
    return Writing(choice, order)


def _written(asked: Writing, result: Written | Oversize, turn: Turn) -> Done | TooLarge:
    if isinstance(result, Oversize):
        accounts = turn.use(LEARNERS).accounts(turn.learner_id)
        here = turn.place and turn.place.platform
        named = (f"{each.platform}:{each.id}" for each in accounts if each.platform == here)
        on_host = capabilities_at(turn.place).on_host
        return TooLarge(asked, result, "" if on_host else next(named, ""))
    stem = "-".join(re.findall(r"\w+", asked.choice.title))[:40] or "lorebound"
    name = f"{stem}-{learner_of(turn).today(turn.now)}.{asked.order.kind}"
    return Done(asked.order, result.tally, Media(result.digest, MediaKind.FILE, name))


def _command(args: str, turn: Turn) -> Destination:
    """Takes a deck, a format, or a deck and then a format. A deck's own name always wins."""
    decks = decks_of(turn)
    name, _, last = args.strip().rpartition(" ")
    kind = _KIND_WORDS.get(last.lower().lstrip("."))
    if kind is None or any(deck.name.casefold() == args.strip().casefold() for deck in decks):
        name, kind = args.strip(), None
    selection = select("" if name.lower() in synonyms("all, everything") else name, turn)
    if selection != Selection(selection.deck_id):
        raise Refusal(tr("I export whole decks. Send /export alone, or with a deck’s name."))
    choice = Choosing(selection.deck_id, selection.label(decks))
    return EXPORTING.begin(_write(choice, kind, turn) if kind else choice)


_ARGUMENTS = (
    Argument("deck", phrase("Only this deck and its subdecks"), suggested=True),
    Argument("format", phrase("apkg, csv or json")),
)

FEATURE: Feature = (
    CommandSpec(
        "export", _command, phrase("Take your cards out"), _ARGUMENTS, suggest=suggest_decks
    ),
    EXPORTING,
    SETTINGS_BUTTONS.add(go(phrase("Export"), "export")),
)
