"""The screens of `/add`."""

from core.dialogs.decks import deck_screen
from core.engine.screen import HOME, Ask, Button, Look, MediaKind, Screen, Tone, act, go, row, rows
from core.engine.text import bold, clip, code, dim, lines, paragraphs, quote, text
from core.engine.wording import phrase, tr, tr_n
from core.library.adding.states import Added, Adding, ChoosingDeck, HalfWritten, Ready
from core.library.cards.wording import brief
from core.study.cards.card import SUBDECK, Side

SHOWN = 5

_CARDS = Ask(phrase("Write a card"), phrase("front | back"), long=True, many=True, file=True)
_CHANGE_DECK = act(phrase("Change deck"), "choose")


def screen(state: Adding) -> Screen:
    match state:
        case Ready():
            return _ready(state)
        case HalfWritten():
            body = paragraphs(
                quote(brief(state.front, 300)),
                lines(bold(tr("What is on the back?")), tr("Type it, or send a photo or a sound.")),
            )
            ask = Ask(tr("Write the back"), long=True, file=True)
            return Screen(body, (row(act(tr("Cancel"), "back"), _as_notes(state.front)),), ask)
        case Added():
            return _added(state)
        case ChoosingDeck():
            return deck_screen(state.decks)


def _as_notes(front: Side) -> Button | None:
    """A photo that comes by itself may be of a page, and not for a card."""
    photos = [] if front.text else [one for one in front.media if one.kind is MediaKind.PICTURE]
    return go(tr("Read as notes"), "import", f"photo:{photos[0].digest[:24]}") if photos else None


def _ready(state: Ready) -> Screen:
    body = paragraphs(
        bold(tr("Add cards to {deck}", deck=_title(state.deck))),
        lines(tr("Send one card a line:"), code(tr("capital of Peru | Lima"))),
        lines(tr("Asked both ways:"), code(tr("perro {bars} dog", bars="||"))),
        lines(tr("With gaps to fill:"), code(tr("Water boils at {gap} °C", gap="{{100}}"))),
        lines(tr("Multiple choice, the right option first:"), code("| 7 × 8 | 56 | 54 | 64 |")),
        tr("Or send a photo or a sound, with its answer as the caption."),
    )
    return Screen(body, (row(_CHANGE_DECK, HOME),), _CARDS)


def _added(state: Added) -> Screen:
    added, deck = len(state.card_ids), _title(state.deck)
    listed = [text(front, dim(" → "), back) for front, back in state.shown]
    more = dim(tr("and {more:,} more", more=added - len(listed))) if added > len(listed) else None
    unused = [quote(clip(line, 60)) for line in state.unused[:SHOWN]]
    heading = tr_n("Added {n} card to {deck}", "Added {n} cards to {deck}", added, deck=deck)
    repeated = tr_n(
        "Left out {n} card that {deck} already has.",
        "Left out {n} cards that {deck} already has.",
        state.duplicates,
        deck=deck,
    )
    unread = tr_n(
        "Left out {n} line with no “front | back”:",
        "Left out {n} lines with no “front | back”:",
        len(state.unused),
    )
    body = paragraphs(
        bold(heading if added else tr("Nothing was added")),
        lines(*listed, more),
        repeated if state.duplicates else None,
        lines(unread, *unused) if unused else None,
        dim(tr("Send more to keep adding.")),
    )
    reverse = act(tr("Add reverse"), "reverse") if state.one_way else None
    controls = rows(
        row(go(tr("Review"), "review", f"deck:{state.deck_id}", Look.PRIMARY)),
        row(reverse, _CHANGE_DECK),
        row(act(tr("Undo"), "undo") if added else None, HOME),
        row(act(tr("Make it multiple choice"), "choices") if state.barred else None),
    )
    return Screen(body, controls, _CARDS, tone=Tone.GREEN if added else Tone.PLAIN)


def undoes(state: Added) -> str:
    cards, deck = len(state.card_ids), _title(state.deck)
    added = tr_n("Added {n} card to {deck}.", "Added {n} cards to {deck}.", cards, deck=deck)
    fate = tr("What you added would go, and wait under “Deleted” in /decks for a week.")
    return f"{added} {fate}"


def _title(deck: str) -> str:
    return clip(deck.replace(SUBDECK, " › "), 60)
