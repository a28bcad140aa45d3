"""The screens of `/add`."""

from core.dialogs.decks import deck_screen
from core.engine.screen import HOME, Ask, Button, Look, MediaKind, Screen, Tone, act, go, row, rows
from core.engine.text import bold, clip, code, count, dim, lines, paragraphs, quote, text
from core.library.adding.states import Added, Adding, ChoosingDeck, HalfWritten, Ready
from core.library.cards.wording import WHERE_THEY_GO, brief
from core.study.cards.card import SUBDECK, Side

SHOWN = 5

_CARDS = Ask("Write a card", "front | back", long=True, many=True, file=True)
_CHANGE_DECK = act("Change deck", "choose")


def screen(state: Adding) -> Screen:
    match state:
        case Ready():
            return _ready(state)
        case HalfWritten():
            body = paragraphs(
                quote(brief(state.front, 300)),
                lines(bold("What is on the back?"), "Type it, or send a photo or a sound."),
            )
            ask = Ask("Write the back", long=True, file=True)
            return Screen(body, (row(act("Cancel", "back"), _as_notes(state.front)),), ask)
        case Added():
            return _added(state)
        case ChoosingDeck():
            return deck_screen(state.decks)


def _as_notes(front: Side) -> Button | None:
    """A photo that comes by itself may be of a page, and not for a card."""
    photos = [] if front.text else [one for one in front.media if one.kind is MediaKind.PICTURE]
    return go("Read as notes", "import", f"photo:{photos[0].digest[:24]}") if photos else None


def _ready(state: Ready) -> Screen:
    body = paragraphs(
        bold(f"Add cards to {_title(state.deck)}"),
        lines("Send one card a line:", code("capital of Peru | Lima")),
        lines("Asked both ways:", code("perro || dog")),
        lines("With gaps to fill:", code("Water boils at {{100}} °C")),
        lines("Multiple choice, the right option first:", code("| 7 × 8 | 56 | 54 | 64 |")),
        "Or send a photo or a sound, with its answer as the caption.",
    )
    return Screen(body, (row(_CHANGE_DECK, HOME),), _CARDS)


def _added(state: Added) -> Screen:
    added, deck = len(state.card_ids), _title(state.deck)
    listed = [text(front, dim(" → "), back) for front, back in state.shown]
    more = dim(f"and {added - len(listed):,} more") if added > len(listed) else None
    unused = [quote(clip(line, 60)) for line in state.unused[:SHOWN]]
    body = paragraphs(
        bold(f"Added {count(added, 'card')} to {deck}" if added else "Nothing was added"),
        lines(*listed, more),
        f"Left out {count(state.duplicates, 'card')} that {deck} already has."
        if state.duplicates
        else None,
        lines(f"Left out {count(len(state.unused), 'line')} with no “front | back”:", *unused)
        if unused
        else None,
        dim("Send more to keep adding."),
    )
    reverse = act("Add reverse", "reverse") if state.one_way else None
    controls = rows(
        row(go("Review", "review", f"deck:{state.deck_id}", Look.PRIMARY)),
        row(reverse, _CHANGE_DECK),
        row(act("Undo", "undo") if added else None, HOME),
        row(act("Make it multiple choice", "choices") if state.barred else None),
    )
    return Screen(body, controls, _CARDS, tone=Tone.GREEN if added else Tone.PLAIN)


def undoes(state: Added) -> str:
    added = f"Added {count(len(state.card_ids), 'card')} to {_title(state.deck)}."
    return f"{added} What you added would go, and wait {WHERE_THEY_GO}."


def _title(deck: str) -> str:
    return clip(deck.replace(SUBDECK, " › "), 60)
