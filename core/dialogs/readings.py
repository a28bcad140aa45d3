"""Picking a reading, and a chapter of it.

The screens keep no state: each button runs the command again, with more of the choice made.
"""

from collections.abc import Sequence

from core.dialogs.paging import PAGE_SIZE, Paging, number_in, page_of, picker
from core.dialogs.piped import with_released_pager
from core.engine.errors import Refusal
from core.engine.screen import HOME, Button, Go, Look, Screen, go, row
from core.engine.text import Text, bold, clip, lines, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.study.readings.numbering import LABEL as LABEL
from core.study.readings.numbering import numbering_of, with_number
from core.study.readings.store import SHELF, ChapterEntry, Reading, main_matter, readings_of

NO_READINGS = phrase(
    "Your library is empty. Send me a book, an article or your notes as a file first."
)


def choose_chapter(command: str, heading: str, args: str, turn: Turn) -> ChapterEntry | Screen:
    """The one chapter that a command's `args` mean, or a screen that asks for more.

    Takes a title with or without a chapter's number, or what one of its own buttons carries.
    A preface or a licence is not listed.
    """
    shelf, readings = turn.use(SHELF), readings_of(turn)[::-1]
    if not readings:
        return Screen(paragraphs(bold(heading), NO_READINGS), (row(upload_button(), HOME),))
    if args.startswith("chapter:"):
        entry = shelf.entry(number_in(args.removeprefix("chapter:")))
        if entry is None or all(reading.id != entry.reading_id for reading in readings):
            raise Refusal(
                tr(
                    "That chapter is no longer in your library. /{command} lists what is.",
                    command=command,
                )
            )
        return entry
    typed, _, page = args.partition("page:")
    title, _, number = typed.strip().rpartition(" ")
    if not number.isdecimal() or (title and named(typed, readings)):
        title, number = typed.strip(), ""
    found = named(title, readings)
    if not found:
        raise Refusal(
            tr(
                "No reading matches “{title}”. /{command} lists yours.",
                title=clip(title, 60),
                command=command,
            )
        )
    if len(found) > 1:
        listed = found if len(found) <= PAGE_SIZE else readings
        books, paging = page_of(listed, number_in(page))
        options = [go(clip(item.title, LABEL), command, f"reading:{item.id}") for item in books]
        return _listing(lines(bold(heading), tr("Which reading?")), options, Go(command), paging)
    [reading] = found
    numbering = numbering_of(reading.id, turn)
    if number and (chosen := numbering.find(number_in(number))):
        return chosen
    if len(offered := main_matter(numbering.contents)) == 1:
        return offered[0]
    shown, paging = page_of(offered, number_in(page))
    options = [go(numbering.label(item), command, f"chapter:{item.id}") for item in shown]
    question = lines(
        bold(heading), tr("Which chapter of “{title}”?", title=clip(reading.title, 60))
    )
    return _listing(question, options, Go(command, f"reading:{reading.id} "), paging)


def named(typed: str, readings: Sequence[Reading]) -> list[Reading]:
    """By the "reading:ID" of a button, by a whole title, or by part of one."""
    wanted = typed.casefold().strip('"“” ')
    exact = [item for item in readings if wanted in (item.title.casefold(), f"reading:{item.id}")]
    return exact or [item for item in readings if wanted in item.title.casefold()]


def chapter_label(entry: ChapterEntry) -> str:
    """With its place in its reading. A list for people takes `Numbering.label`."""
    return with_number(entry.title, entry.number)


def upload_button(for_group: bool = False) -> Button:
    return go(phrase("Upload a reading"), "import", "group" if for_group else "", Look.PRIMARY)


def _listing(question: Text, options: list[Button], again: Go, paging: Paging) -> Screen:
    turns = paging.buttons_to(lambda to: Go(again.command, f"{again.args}page:{to}"))
    return with_released_pager(picker(question, options, paging, row(HOME), turns=turns), paging)
