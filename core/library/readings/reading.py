"""`/read`: a chapter a page at a time, from where the learner left off."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias

from core.dialogs.chapter_pages import illustrated, page_text
from core.dialogs.paging import NEXT, PAGE_SIZE, PREVIOUS, Paging, page_of, picker
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed
from core.engine.registry import Feature
from core.engine.screen import HOME, Button, Go, Look, Media, Screen, act, go, grid, row, rows
from core.engine.text import Text, bold, clip, lines
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.library.readings.store import LIBRARY, Bookmark
from core.study.cards.drawing import draw_figures_ahead
from core.study.hooks import CHAPTER_BUTTONS, ON_CHAPTER_FINISHED, ON_CHAPTER_OPENED
from core.study.readings.numbering import LABEL, numbering_of
from core.study.readings.reading import is_about_the_book
from core.study.readings.store import (
    GONE,
    SHELF,
    ChapterEntry,
    Reading,
    find_reading,
    own_reading,
    readings_of,
    suggest_readings,
)

_LAST_PAGE = 10**6


@dataclass(frozen=True, slots=True)
class Page:
    """A page, with the chapters on either side and, on the last, what other features offer."""

    chapter: ChapterEntry
    paging: Paging
    text: Text
    previous_id: int | None
    next_id: int | None
    offers: tuple[Button, ...]
    media: tuple[Media, ...] = ()


@dataclass(frozen=True, slots=True)
class Contents:
    """A page of the list of chapters."""

    reading: Reading
    paging: Paging
    chapters: tuple[ChapterEntry, ...]
    bookmark: Bookmark
    labels: tuple[str, ...] = ()


Perusing: TypeAlias = Page | Contents


class Read(Activity[Perusing]):
    """The place is a row of its own, so there is never anything to resume."""

    kind = "read"
    states = Perusing

    def view(self, state: Perusing) -> Screen:
        return _page_screen(state) if isinstance(state, Page) else _contents_screen(state)

    def step(self, state: Perusing, given: Input, turn: Turn) -> Move[Perusing]:
        match state, given:
            case _, Pressed("to", place):
                return Advance(_turn_to(Bookmark(*map(int, place.split(":"))), turn))
            case Page(chapter), Pressed("contents"):
                reading = own_reading(chapter.reading_id, turn)
                return Advance(contents(reading, turn))
            case Contents(reading), Pressed("page", page):
                return Advance(contents(own_reading(reading.id, turn), turn, int(page)))
        return Stay(state)


READ = Read()


def contents(reading: Reading, turn: Turn, page: int | None = None) -> Contents:
    """Unless a page is asked for, the one that has the learner's place on it."""
    numbering = numbering_of(reading.id, turn)
    chapters = numbering.contents
    bookmark = _kept(reading, turn) or Bookmark(chapters[0].id)
    before = next(at for at, one in enumerate(chapters) if one.id == bookmark.chapter_id)
    shown, paging = page_of(chapters, before // PAGE_SIZE if page is None else page)
    return Contents(reading, paging, shown, bookmark, numbering.labels(shown))


def place_in(reading: Reading, turn: Turn) -> Bookmark:
    return _kept(reading, turn) or Bookmark(turn.use(SHELF).contents(reading.id)[0].id)


def _kept(reading: Reading, turn: Turn) -> Bookmark | None:
    return turn.use(LIBRARY).bookmarks(turn.learner_id).get(reading.id)


def _turn_to(place: Bookmark, turn: Turn) -> Page:
    shelf = turn.use(SHELF)
    entry, chapter = shelf.entry(place.chapter_id), shelf.chapter(place.chapter_id)
    if entry is None or chapter is None:
        raise Refusal(GONE)
    reading = own_reading(entry.reading_id, turn)
    pages = illustrated(chapter, entry.video_url)
    paging = Paging.of(len(pages), place.page, size=1)
    bookmark = Bookmark(entry.id, paging.number)
    kept = _kept(reading, turn)
    last = kept or bookmark
    if (last == bookmark or last.chapter_id != entry.id) and not is_about_the_book(entry.title):
        for tell in turn.all(ON_CHAPTER_OPENED):
            tell(entry.id, turn)
    turn.use(LIBRARY).set_bookmark(turn.learner_id, reading.id, bookmark, turn.now)
    ids = {one.number: one.id for one in shelf.contents(reading.id)}
    is_studied = paging.is_last and not is_about_the_book(entry.title)
    for finished in turn.all(ON_CHAPTER_FINISHED) if is_studied and kept != bookmark else ():
        finished(turn)
    offers = [offer(entry.id) for offer in turn.all(CHAPTER_BUTTONS)] if is_studied else []
    before, after = ids.get(entry.number - 1), ids.get(entry.number + 1)
    page = pages[paging.number]
    draw_figures_ahead(turn, (media for each in pages[paging.number :] for media in each.shown))
    return Page(entry, paging, page.text, before, after, tuple(offers), page.shown)


def _page_screen(page: Page) -> Screen:
    chapter, paging = page.chapter, page.paging
    back = (chapter.id, paging.number - 1) if paging.number else (page.previous_id, _LAST_PAGE)
    previous = act(PREVIOUS, "to:{}:{}".format(*back)) if back[0] else None
    if paging.is_last:
        onward = (
            act(tr("Next chapter"), f"to:{page.next_id}", Look.PRIMARY) if page.next_id else None
        )
    else:
        onward = act(NEXT, f"to:{chapter.id}:{paging.number + 1}", Look.PRIMARY)
    ending = tr("End of the chapter") if page.next_id else tr("The end")
    has_chapters = page.previous_id or page.next_id
    last = row(
        act(tr("Chapters"), "contents") if has_chapters else None,
        go(tr("Library"), "library"),
        HOME,
    )
    controls = rows(row(previous, onward), *grid(page.offers, 2)[:3], last)
    return Screen(page_text(chapter.title, page.text, paging, ending), controls, media=page.media)


def _contents_screen(state: Contents) -> Screen:
    here = state.bookmark
    options = (_chapter_button(*one, here) for one in zip_longest(state.chapters, state.labels))
    last = row(act(tr("Back"), f"to:{here.chapter_id}:{here.page}"), go(tr("Library"), "library"))
    return picker(
        lines(bold(state.reading.title), tr("Which chapter?")), options, state.paging, last
    )


def _chapter_button(entry: ChapterEntry, label: str | None, here: Bookmark) -> Button:
    mark, page = ("🔖 ", here.page) if entry.id == here.chapter_id else ("", 0)
    button = act(mark + (label or clip(entry.title, LABEL)), f"to:{entry.id}:{page}")
    return button.renamed_from(mark + clip(entry.title, 45 if mark else 48))


def _read(args: str, turn: Turn) -> Destination:
    if found := re.fullmatch(r"chapter:([0-9]{1,18})", args):
        return READ.begin(_turn_to(Bookmark(int(found[1])), turn))
    reading = find_reading(args, turn) if args else _latest(turn)
    return READ.begin(_turn_to(place_in(reading, turn), turn)) if reading else Go("library")


def _latest(turn: Turn) -> Reading | None:
    """The one that was read last, or the only one."""
    readings = {one.id: one for one in readings_of(turn)}
    begun = [readings[at] for at in turn.use(LIBRARY).bookmarks(turn.learner_id) if at in readings]
    choices = begun[:1] or list(readings.values())
    return choices[0] if len(choices) == 1 else None


FEATURE: Feature = (
    READ,
    CommandSpec(
        "read",
        _read,
        phrase("Read on from where you left off"),
        (Argument("reading", phrase("Some words of its title"), suggested=True),),
        suggest=suggest_readings,
    ),
)
