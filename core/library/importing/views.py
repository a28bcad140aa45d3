"""The screens of an import."""

from typing import assert_never

from core.dialogs.confirming import cancel, confirm
from core.dialogs.decks import deck_button, deck_picker
from core.dialogs.paging import page_of
from core.dialogs.piped import with_released_options, with_released_pager
from core.dialogs.waiting import failed, working
from core.engine.events import OversizeUpload
from core.engine.screen import (
    HOME,
    MAX_CHOICES,
    Act,
    Ask,
    Button,
    Look,
    Screen,
    Select,
    Tone,
    act,
    go,
    grid,
    row,
    rows,
)
from core.engine.text import Text, bold, clip, code, count, dim, lines, paragraphs, text
from core.library.cards.wording import WHERE_THEY_GO
from core.library.importing.report import BackupPreview, DeckPreview, ReadingPreview, Report
from core.library.importing.states import (
    ChoosingColumn,
    Ended,
    Examining,
    Imported,
    Listing,
    Naming,
    Previewing,
    State,
    Storing,
    Undoing,
    Waiting,
)
from core.study.cards.card import SUBDECK
from core.study.cards.file_layout import Direction
from core.study.readings.numbering import opening_labels

LISTED_A_PAGE = 10

_DIRECTIONS = {
    Direction.FORWARD: "front → back",
    Direction.REVERSED: "back → front",
    Direction.BOTH: "both ways",
}
_CANCEL = cancel()
_BACK = act("Back", "back")
_MORE_TEXT = Ask("Paste more", long=True, many=True)


def view(state: State) -> Screen:
    match state:
        case Waiting():
            return _waiting(state)
        case Examining(source):
            ask = _MORE_TEXT if source.pasted else None
            return working(f"Reading {clip(source.name, 60)}", leave=_CANCEL, ask=ask)
        case Previewing():
            return _preview(state)
        case ChoosingColumn():
            return _columns(state)
        case Naming():
            return _decks(state)
        case Storing(source, _, progress):
            return working(f"Importing {clip(source.name, 60)}", progress, leave=_CANCEL)
        case Imported():
            return _imported(state)
        case Listing():
            return _listing(state)
        case Undoing(done, reviews):
            loss = f"Its cards have had {count(reviews, 'review')} here, which would go with them."
            loss += f" They would wait {WHERE_THEY_GO}."
            yes, no = act("Undo it", "sure"), cancel("back").renamed_from("Keep it")
            return confirm(f"Undo {done.report.title}?", loss, yes=yes, no=no)
        case Ended(reason, is_failure=True):
            return failed("The import failed", reason, again=go("Import a file", "import"))
        case Ended(outcome):
            return Screen(text(outcome), (row(go("Import a file", "import"), HOME),))
        case _:
            assert_never(state)


def undoes(report: Report) -> str:
    parts = (
        f"Imported {clip(report.title, 60)}.",
        report.cards and f"Its {count(report.cards, 'card')} would go, and wait {WHERE_THEY_GO}.",
        report.updated and f"Its changes to {count(report.updated, 'card')} would go.",
        report.reviews and f"It brought {count(report.reviews, 'review')}, which would go too.",
        report.chapters and "It would leave your library.",
    )
    return " ".join(part for part in parts if isinstance(part, str))


def too_large(upload: OversizeUpload) -> Screen:
    size, limit = (f"{round(size / 2**20, 1):g} MB" for size in (upload.size, upload.limit))
    opening = f" is {size}, and I can be sent up to {limit} here. Nothing was imported."
    ways = lines(
        bold("Ways round it"),
        "• In Anki, export one deck at a time, or untick “Include media”.",
        "• Split a long table or book into parts.",
        "• /link another platform, which may take larger files.",
        text("• Whoever runs this bot can bring it in with ", code("lorebound import"), "."),
    )
    body = paragraphs(text(bold(clip(upload.name, 60)), opening), ways)
    return Screen(body, (row(go("Import a file", "import"), HOME),), tone=Tone.YELLOW)


def tally(report: Report, *, done: bool) -> list[str]:
    """A line for each count that is not zero."""
    is_reading = report.chapters and not report.cards
    counts = (
        (report.cards, "card" if report.reviews else "new card", "", ""),
        (report.updated, "card", "", "updated" if done else "to update"),
        (report.reviews, "past review", "", ""),
        (0 if is_reading else report.media, "picture or sound", "pictures and sounds", ""),
        (report.chapters, "chapter", "", ""),
        (report.media if is_reading else 0, "picture", "", ""),
        (report.duplicates, "duplicate", "", "left out"),
        (report.left_out, "item", "", "skipped"),
    )
    return [f"{count(n, one, many)} {verb}".rstrip() for n, one, many, verb in counts if n]


def _waiting(state: Waiting) -> Screen:
    body = paragraphs(
        bold("📥 Send a file for the group" if state.group_id else "📥 Send me a file"),
        lines(
            text(bold("Cards: "), "Anki, Quizlet, CSV, Excel or Markdown"),
            text(bold("Reading: "), "EPUB, PDF, Word, slides, a web page, subtitles or a scan"),
        ),
        text("Or paste cards, one a line:\n", code("el perro - the dog")),
        dim("You see a preview before anything is stored."),
    )
    last = act(clip(f"Last: {state.last.title}", 30), "last") if state.last else None
    return Screen(body, (row(last, HOME),), Ask("Send or paste", long=True, many=True, file=True))


def _preview(state: Previewing) -> Screen:
    source = state.source
    whose = None
    if state.here:
        whose = act("For: the group" if source.group_id else "For: just me", "whose")
    match state.preview:
        case DeckPreview() as deck:
            return _deck_preview(state, deck, whose)
        case ReadingPreview(report, titles, chapters, words):
            size = f"{count(chapters, 'chapter')} · {count(words, 'word')}"
            size += f" · {count(report.media, 'picture')}" if report.media else ""
            contents = lines(*opening_labels(titles), "…" if chapters > len(titles) else None)
            body = paragraphs(
                lines(bold(f"📖 {report.title}"), size),
                contents if len(titles) > 1 else None,
                *map(dim, report.notices),
            )
            both = act("Keep both", "both") if report.upgrades or report.duplicates else None
            others = row(act("Read as cards", "purpose:deck"), whose, both)
            ask = _MORE_TEXT if source.pasted else None
            return Screen(body, (_decision(report), others), ask)
        case BackupPreview(report):
            counts = " · ".join(tally(report, done=False))
            about = "This is a Lorebound export, with settings and progress."
            head = lines(bold(f"🗄 {clip(source.name, 60)}"), about, counts)
            body = paragraphs(head, *map(dim, report.notices))
            return Screen(body, (row(act("Import", "import", Look.PRIMARY), _CANCEL),))


def _deck_preview(state: Previewing, deck: DeckPreview, whose: Button | None) -> Screen:
    report, columns, direction = deck.report, deck.columns, state.source.layout.direction
    choices = []
    if columns and columns.back < len(columns.labels):
        sides = (columns.front, columns.back)
        front, back = (columns.labels[at] if columns.header else str(at + 1) for at in sides)
        choices.append(f"Columns: {front} → {back}")
    if direction is not Direction.FORWARD:
        choices.append(f"Asked {_DIRECTIONS[direction]}")
    body = paragraphs(
        lines(*(bold(f"⚠️ {warning}") for warning in report.warnings), report.likelier),
        lines(bold(f"🃏 {report.title}"), _summary(report, done=False)),
        lines(*(text("• ", front, " → ", bold(back)) for front, back in deck.samples)),
        dim(" · ".join(choices)),
        *map(dim, report.notices),
    )
    changes = row(
        act("Columns", "columns") if columns and sum(map(bool, columns.labels)) > 1 else None,
        act("Direction", "direction") if deck.turnable else None,
        act("Deck", "name"),
    )
    others = row(
        act("What's skipped", "list") if report.skipped else None,
        act("Read as text", "purpose:reading") if deck.readable else None,
        whose,
    )
    ask = _MORE_TEXT if state.source.pasted else None
    controls = rows(_decision(report), changes, others)
    tone = Tone.YELLOW if report.warnings else Tone.PLAIN
    if not report.likelier:
        return Screen(body, controls, ask, tone=tone)
    offer = row(act("Read it that way", "likelier", Look.PRIMARY))
    return Screen(body, (offer, *controls), ask, tone=tone, piped_rows=(*controls, offer))


def _decision(report: Report) -> tuple[Button, ...]:
    return row(act("Import", "import", Look.PRIMARY) if report.changes_something else None, _CANCEL)


def _summary(report: Report, *, done: bool) -> Text:
    nothing = None if report.changes_something or report.restored else "There is nothing new in it."
    return lines(" · ".join(tally(report, done=done)), nothing)


def _columns(state: ChoosingColumn) -> Screen:
    preview = state.shown.preview
    assert isinstance(preview, DeckPreview)
    assert preview.columns
    labels = preview.columns.labels
    choices = [
        act(label if labels.count(label) == 1 else f"{at + 1}: {label}", f"column:{at}")
        for at, label in enumerate(labels)
        if label and at != state.front
    ]
    header = act("Row 1 is a card" if preview.columns.header else "Row 1 is a header", "header")
    question = f"Which column is the {'front' if state.front is None else 'back'}?"
    body = lines(bold(question), dim("The others are shown with the answer."))
    controls = row(header if state.front is None else None, _BACK)
    return Screen(body, rows(Select("Column", tuple(choices[:MAX_CHOICES])), controls))


def _decks(state: Naming) -> Screen:
    titles = (name.replace(SUBDECK, " › ") for name in state.decks)
    options = [deck_button(title, Act(f"deck:{at}")) for at, title in enumerate(titles)]
    shown, paging = page_of(options, state.page)
    screen = deck_picker(bold("Which deck?"), shown, paging, row(_BACK), may_be_new=True)
    return with_released_options(screen, paging, options[:12])


def _imported(state: Imported) -> Screen:
    report = state.report
    body = paragraphs(
        lines(bold(f"✅ {report.title}"), _summary(report, done=True)), *map(dim, report.notices)
    )
    last = row(
        act("What's skipped", "list") if report.skipped else None,
        act("Undo", "undo") if report.import_id else None,
        HOME,
    )
    return Screen(body, (*grid(state.next_steps[:9], 3), last), tone=Tone.GREEN)


def _listing(state: Listing) -> Screen:
    report = state.report
    entries, paging = page_of(report.skipped, state.page, LISTED_A_PAGE)
    unlisted = report.left_out - len(report.skipped) if paging.is_last else 0
    body = paragraphs(
        bold(f"{count(report.left_out, 'item')} skipped"),
        lines(*(text("• ", bold(where), f": {reason}") for where, reason in entries)),
        dim(f"…and {unlisted:,} more.") if unlisted else None,
        paging.label,
    )
    return with_released_pager(Screen(body, rows(paging.buttons, row(_BACK))), paging, "Next")
