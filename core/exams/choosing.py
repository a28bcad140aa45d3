"""Finds the one chapter that a command means, asking where it must.

The screens keep no state: each button runs the command again, with more of the choice made.
"""

from collections.abc import Sequence

from core.engine.errors import Refusal
from core.engine.screen import HOME, Button, Look, Screen, Select, go, row, rows
from core.engine.text import bold, clip, lines, paragraphs
from core.engine.turn import Turn
from core.exams.wording import number_in, page_count, page_label, pager
from core.study.readings.store import SHELF, ChapterEntry, Reading, main_matter, readings_of

PAGE = 8
LABEL = 48
NO_READINGS = "Your library is empty. Send me a book, an article or your notes as a file first."


def upload_button(for_group: bool = False) -> Button:
    return go("Upload a reading", "import", "group" if for_group else "", Look.PRIMARY)


def named(typed: str, readings: Sequence[Reading]) -> list[Reading]:
    """By the "reading:ID" of a button, by a whole title, or by part of one."""
    wanted = typed.casefold().strip('"“” ')
    exact = [item for item in readings if wanted in (item.title.casefold(), f"reading:{item.id}")]
    return exact or [item for item in readings if wanted in item.title.casefold()]


def choose_chapter(command: str, heading: str, args: str, turn: Turn) -> ChapterEntry | Screen:
    """Takes a title with or without a chapter's number, or what one of its own buttons carries.

    A preface or a licence is not listed, and can be had only by its number.
    """
    shelf, readings = turn.use(SHELF), readings_of(turn)[::-1]
    if not readings:
        return Screen(paragraphs(bold(heading), NO_READINGS), (row(upload_button(), HOME),))
    if args.startswith("chapter:"):
        entry = shelf.entry(number_in(args.removeprefix("chapter:")))
        if entry is None or all(reading.id != entry.reading_id for reading in readings):
            raise Refusal(f"That chapter is no longer in your library. /{command} lists what is.")
        return entry
    typed, _, page = args.partition("page:")
    title, _, number = typed.strip().rpartition(" ")
    if not number_in(number) or (title and named(typed, readings)):
        title, number = typed.strip(), ""
    found = named(title, readings)
    if not found:
        raise Refusal(f"No reading matches “{clip(title, 60)}”. /{command} lists yours.")
    if len(found) > 1:
        listed = found if len(found) <= PAGE else readings
        options = [go(clip(item.title, LABEL), command, f"reading:{item.id}") for item in listed]
        return _listing(heading, "Which reading?", options, command, "", page)
    [reading] = found
    contents = shelf.contents(reading.id)
    if chosen := [item for item in contents if item.number == number_in(number)]:
        return chosen[0]
    if len(offered := main_matter(contents)) == 1:
        return offered[0]
    options = [go(chapter_label(item), command, f"chapter:{item.id}") for item in offered]
    question = f"Which chapter of “{clip(reading.title, 60)}”?"
    return _listing(heading, question, options, command, f"reading:{reading.id} ", page)


def chapter_label(entry: ChapterEntry) -> str:
    """With its number, unless its title begins with one."""
    numbered = any(word[0].isdigit() for word in entry.title.split()[:2])
    return clip(entry.title if numbered else f"{entry.number}. {entry.title}", LABEL)


def _listing(
    heading: str, question: str, options: list[Button], command: str, args: str, asked: str
) -> Screen:
    pages = page_count(len(options), PAGE)
    page = min(number_in(asked), pages - 1)
    shown = Select("Choose one", tuple(options[page * PAGE : (page + 1) * PAGE]))
    turns = pager(page, pages, lambda label, to: go(label, command, f"{args}page:{to}"))
    body = lines(bold(heading), question, page_label(page, pages))
    return Screen(body, rows(shown, turns, row(HOME)))
