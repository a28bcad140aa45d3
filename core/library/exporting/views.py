"""The screens of `/export`."""

from typing import assert_never

from core.dialogs.confirming import cancel
from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.paging import page_of
from core.dialogs.piped import with_released_options
from core.dialogs.waiting import working
from core.engine.screen import HOME, Act, Look, Screen, Tone, act, go, row
from core.engine.text import bold, clip, code, lines, paragraphs, rich, text
from core.engine.wording import phrase, tr
from core.library.exporting.jobs import MB
from core.library.exporting.order import FileKind, remarks
from core.library.exporting.states import (
    Choosing,
    Done,
    Ended,
    PickingDeck,
    State,
    TooLarge,
    Writing,
)

_KINDS = {
    FileKind.APKG: ("Anki", phrase("cards, media and progress, as .apkg")),
    FileKind.CSV: ("CSV", phrase("the cards’ text, for a spreadsheet")),
    FileKind.JSON: ("JSON", phrase("all of it, for /import to restore")),
}
_AGAIN = go(phrase("Export more"), "export")


def view(state: State) -> Screen:
    match state:
        case Choosing(deck_id, title):
            one = tr("📤 Export {deck}", deck=clip(title, 100))
            heading = bold(tr("📤 Export everything") if deck_id is None else one)
            kinds = (text(bold(label), f": {about}") for label, about in _KINDS.values())
            formats = tuple(act(label, f"kind:{kind}") for kind, (label, _) in _KINDS.items())
            which = act(tr("One deck") if deck_id is None else tr("Other deck"), "decks")
            return Screen(paragraphs(heading, lines(*kinds)), (formats, (which, HOME)))
        case PickingDeck(decks, _, page):
            options = [deck_button(title, Act(f"deck:{key}")) for key, title in decks]
            shown, paging = page_of(options, page)
            last = row(act(tr("Everything"), "deck:"), HOME)
            screen = deck_picker(bold(tr("📤 Which deck?")), shown, paging, last)
            return with_released_options(screen, paging, options[:12])
        case Writing():
            return working(tr("Writing your file"), leave=cancel())
        case Done(order, tally, file):
            body = paragraphs(
                rich(
                    "{exported} {contents}.", exported=bold(tr("✅ Exported")), contents=str(tally)
                ),
                *remarks(order, tally),
            )
            return Screen(body, (row(_AGAIN, HOME),), media=(file,), tone=Tone.GREEN)
        case TooLarge():
            return _too_large(state)
        case Ended(remark):
            return Screen(text(remark), (row(_AGAIN, HOME),))
        case _:
            assert_never(state)


def _too_large(state: TooLarge) -> Screen:
    file, kind = state.file, state.asked.order.kind
    sizes = tr(
        "That file is {size:,.1f} MB, and I can send {limit} MB here.",
        size=file.size / MB,
        limit=file.limit // MB,
    )
    command = f"lorebound export cards.{kind}" + (state.account and f" --for {state.account}")
    ways = lines(
        tr("• Leave out pictures and sound.") if file.tally.media else None,
        tr("• Export one deck at a time."),
        rich("• Whoever runs me can write a file of any size: {command}", command=code(command)),
    )
    lighter = act(tr("Without media"), "lighter", Look.PRIMARY) if file.tally.media else None
    controls = row(lighter, act(tr("One deck"), "decks"), HOME)
    return Screen(paragraphs(bold(sizes), ways), (controls,), tone=Tone.YELLOW)
