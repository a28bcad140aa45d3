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
from core.engine.text import Text, bold, clip, code, dim, join, lines, paragraphs, rich, text
from core.engine.wording import phrase, tr, tr_n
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
    Direction.REVERSED: phrase("Asked back → front"),
    Direction.BOTH: phrase("Asked both ways"),
}
_CANCEL = cancel()
_BACK = act(phrase("Back"), "back")
_MORE_TEXT = Ask(phrase("Paste more"), long=True, many=True)


def view(state: State) -> Screen:
    match state:
        case Waiting():
            return _waiting(state)
        case Examining(source):
            ask = _MORE_TEXT if source.pasted else None
            return working(tr("Reading {name}", name=clip(source.name, 60)), leave=_CANCEL, ask=ask)
        case Previewing():
            return _preview(state)
        case ChoosingColumn():
            return _columns(state)
        case Naming():
            return _decks(state)
        case Storing(source, _, progress):
            return working(
                tr("Importing {name}", name=clip(source.name, 60)), progress, leave=_CANCEL
            )
        case Imported():
            return _imported(state)
        case Listing():
            return _listing(state)
        case Undoing(done, reviews):
            loss = tr_n(
                "Its cards have had {n} review here, which would go with them.",
                "Its cards have had {n} reviews here, which would go with them.",
                reviews,
            )
            loss += " " + tr("They would wait under “Deleted” in /decks for a week.")
            yes, no = act(tr("Undo it"), "sure"), cancel("back").renamed_from("Keep it")
            return confirm(
                tr("Undo {title}?", context="an import", title=done.report.title),
                loss,
                yes=yes,
                no=no,
            )
        case Ended(reason, is_failure=True):
            return failed(tr("The import failed"), reason, again=go(tr("Import a file"), "import"))
        case Ended(outcome):
            return Screen(text(outcome), (row(go(tr("Import a file"), "import"), HOME),))
        case _:
            assert_never(state)


def undoes(report: Report) -> str:
    parts = (
        tr("Imported {title}.", title=clip(report.title, 60)),
        report.cards
        and tr_n(
            "Its {n} card would go, and wait under “Deleted” in /decks for a week.",
            "Its {n} cards would go, and wait under “Deleted” in /decks for a week.",
            report.cards,
        ),
        report.updated
        and tr_n(
            "Its changes to {n} card would go.",
            "Its changes to {n} cards would go.",
            report.updated,
        ),
        report.reviews
        and tr_n(
            "It brought {n} review, which would go too.",
            "It brought {n} reviews, which would go too.",
            report.reviews,
        ),
        report.chapters and tr("It would leave your library."),
    )
    return " ".join(part for part in parts if isinstance(part, str))


def too_large(upload: OversizeUpload) -> Screen:
    opening = rich(
        "{file} is {size:g} MB, and I can be sent up to {limit:g} MB here. Nothing was imported.",
        file=bold(clip(upload.name, 60)),
        size=round(upload.size / 2**20, 1),
        limit=round(upload.limit / 2**20, 1),
    )
    ways = lines(
        bold(tr("Ways round it")),
        tr("• In Anki, export one deck at a time, or untick “Include media”."),
        tr("• Split a long table or book into parts."),
        tr("• /link another platform, which may take larger files."),
        rich(
            "• Whoever runs this bot can bring it in with {command}.",
            command=code("lorebound import"),
        ),
    )
    body = paragraphs(opening, ways)
    return Screen(body, (row(go(tr("Import a file"), "import"), HOME),), tone=Tone.YELLOW)


def tally(report: Report, *, done: bool) -> list[str]:
    """A line for each count that is not zero."""
    cards, updated, media, repeats = report.cards, report.updated, report.media, report.duplicates
    is_reading = report.chapters and not cards
    added = tr_n("{n} new card", "{n} new cards", cards)
    if report.reviews:
        added = tr_n("{n} card", "{n} cards", cards)
    changed = tr_n("{n} card to update", "{n} cards to update", updated)
    if done:
        changed = tr_n("{n} card updated", "{n} cards updated", updated)
    mixed = 0 if is_reading else media
    counts = (
        (cards, added),
        (updated, changed),
        (report.reviews, tr_n("{n} past review", "{n} past reviews", report.reviews)),
        (mixed, tr_n("{n} picture or sound", "{n} pictures and sounds", media)),
        (report.chapters, _chapters(report.chapters)),
        (media - mixed, _pictures(media)),
        (repeats, tr_n("{n} duplicate left out", "{n} duplicates left out", repeats)),
        (report.left_out, _skipped(report)),
    )
    return [line for number, line in counts if number]


def _chapters(number: int) -> str:
    return tr_n("{n} chapter", "{n} chapters", number)


def _pictures(number: int) -> str:
    return tr_n("{n} picture", "{n} pictures", number)


def _skipped(report: Report) -> str:
    return tr_n("{n} item skipped", "{n} items skipped", report.left_out)


def _waiting(state: Waiting) -> Screen:
    body = paragraphs(
        bold(tr("📥 Send a file for the group") if state.group_id else tr("📥 Send me a file")),
        lines(
            text(bold(tr("Cards"), ": "), tr("Anki, Quizlet, CSV, Excel or Markdown")),
            text(
                bold(tr("Reading", context="kind of file"), ": "),
                tr("EPUB, PDF, Word, slides, a web page, subtitles or a scan"),
            ),
        ),
        lines(tr("Or paste cards, one a line:"), code(tr("el perro - the dog"))),
        dim(tr("You see a preview before anything is stored.")),
    )
    last = (
        act(clip(tr("Last: {title}", context="import", title=state.last.title), 30), "last")
        if state.last
        else None
    )
    return Screen(
        body, (row(last, HOME),), Ask(tr("Send or paste"), long=True, many=True, file=True)
    )


def _preview(state: Previewing) -> Screen:
    source = state.source
    whose = None
    if state.here:
        whose = act(tr("For: the group") if source.group_id else tr("For: just me"), "whose")
    match state.preview:
        case DeckPreview() as deck:
            return _deck_preview(state, deck, whose)
        case ReadingPreview(report, titles, chapters, words):
            pictures = _pictures(report.media) if report.media else None
            length = tr_n("{n} word", "{n} words", words)
            size = join(" · ", (_chapters(chapters), length, pictures))
            contents = lines(*opening_labels(titles), "…" if chapters > len(titles) else None)
            body = paragraphs(
                lines(bold(f"📖 {report.title}"), size),
                contents if len(titles) > 1 else None,
                *map(dim, report.notices),
            )
            both = act(tr("Keep both"), "both") if report.upgrades or report.duplicates else None
            others = row(act(tr("Read as cards"), "purpose:deck"), whose, both)
            ask = _MORE_TEXT if source.pasted else None
            return Screen(body, (_decision(report), others), ask)
        case BackupPreview(report):
            counts = " · ".join(tally(report, done=False))
            about = tr("This is a Lorebound export, with settings and progress.")
            head = lines(bold(f"🗄 {clip(source.name, 60)}"), about, counts)
            body = paragraphs(head, *map(dim, report.notices))
            return Screen(body, (row(act(tr("Import"), "import", Look.PRIMARY), _CANCEL),))


def _deck_preview(state: Previewing, deck: DeckPreview, whose: Button | None) -> Screen:
    report, columns, direction = deck.report, deck.columns, state.source.layout.direction
    choices = []
    if columns and columns.back < len(columns.labels):
        sides = (columns.front, columns.back)
        front, back = (columns.labels[at] if columns.header else str(at + 1) for at in sides)
        choices.append(tr("Columns: {front} → {back}", front=front, back=back))
    if direction is not Direction.FORWARD:
        choices.append(str(_DIRECTIONS[direction]))
    body = paragraphs(
        lines(*(bold(f"⚠️ {warning}") for warning in report.warnings), report.likelier),
        lines(bold(f"🃏 {report.title}"), _summary(report, done=False)),
        lines(*(text("• ", front, " → ", bold(back)) for front, back in deck.samples)),
        dim(" · ".join(choices)),
        *map(dim, report.notices),
    )
    changes = row(
        act(tr("Columns"), "columns") if columns and sum(map(bool, columns.labels)) > 1 else None,
        act(tr("Direction"), "direction") if deck.turnable else None,
        act(tr("Deck"), "name"),
    )
    others = row(
        act(tr("What's skipped"), "list") if report.skipped else None,
        act(tr("Read as text"), "purpose:reading") if deck.readable else None,
        whose,
    )
    ask = _MORE_TEXT if state.source.pasted else None
    controls = rows(_decision(report), changes, others)
    tone = Tone.YELLOW if report.warnings else Tone.PLAIN
    if not report.likelier:
        return Screen(body, controls, ask, tone=tone)
    offer = row(act(tr("Read it that way"), "likelier", Look.PRIMARY))
    return Screen(body, (offer, *controls), ask, tone=tone, piped_rows=(*controls, offer))


def _decision(report: Report) -> tuple[Button, ...]:
    return row(
        act(tr("Import"), "import", Look.PRIMARY) if report.changes_something else None, _CANCEL
    )


def _summary(report: Report, *, done: bool) -> Text:
    nothing = (
        None if report.changes_something or report.restored else tr("There is nothing new in it.")
    )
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
    header = act(
        tr("Row 1 is a card") if preview.columns.header else tr("Row 1 is a header"), "header"
    )
    question = (
        tr("Which column is the front?") if state.front is None else tr("Which column is the back?")
    )
    body = lines(bold(question), dim(tr("The others are shown with the answer.")))
    controls = row(header if state.front is None else None, _BACK)
    return Screen(body, rows(Select(tr("Column"), tuple(choices[:MAX_CHOICES])), controls))


def _decks(state: Naming) -> Screen:
    titles = (name.replace(SUBDECK, " › ") for name in state.decks)
    options = [deck_button(title, Act(f"deck:{at}")) for at, title in enumerate(titles)]
    shown, paging = page_of(options, state.page)
    screen = deck_picker(bold(tr("Which deck?")), shown, paging, row(_BACK), may_be_new=True)
    return with_released_options(screen, paging, options[:12])


def _imported(state: Imported) -> Screen:
    report = state.report
    body = paragraphs(
        lines(bold(f"✅ {report.title}"), _summary(report, done=True)), *map(dim, report.notices)
    )
    last = row(
        act(tr("What's skipped"), "list") if report.skipped else None,
        act(tr("Undo"), "undo") if report.import_id else None,
        HOME,
    )
    return Screen(body, (*grid(state.next_steps[:9], 3), last), tone=Tone.GREEN)


def _listing(state: Listing) -> Screen:
    report = state.report
    entries, paging = page_of(report.skipped, state.page, LISTED_A_PAGE)
    unlisted = report.left_out - len(report.skipped) if paging.is_last else 0
    body = paragraphs(
        bold(_skipped(report)),
        lines(*(text("• ", bold(where), f": {reason}") for where, reason in entries)),
        dim(tr("…and {more:,} more.", more=unlisted)) if unlisted else None,
        paging.label,
    )
    return with_released_pager(Screen(body, rows(paging.buttons, row(_BACK))), paging, "Next")
