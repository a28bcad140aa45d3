"""Pages through the chapters behind a question or a card, and then goes back to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from core.dialogs.chapter_pages import illustrated, page_text, page_with
from core.dialogs.paging import Paging, number_in
from core.dialogs.piped import with_released_pager
from core.engine.activity import Activity, Advance, Destination, Leave, Move, Resume, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed
from core.engine.screen import Look, Media, Screen, Select, act, row, rows
from core.engine.text import Text, clip
from core.engine.turn import Turn
from core.engine.wording import tr
from core.exams.store import Sitting
from core.study.cards.card import Origin
from core.study.cards.drawing import draw_figures_ahead
from core.study.cards.store import CARDS
from core.study.people.groups import owners_of
from core.study.readings.passages import find_passage
from core.study.readings.store import SHELF, readings_of

TITLE = 48

_SEARCHED_READINGS = 10  # the newest


@dataclass(frozen=True, slots=True)
class Bookmark:
    """A chapter, and the paragraph and the words at which it opens."""

    chapter_id: int
    title: str
    paragraph: int
    words: str = ""


@dataclass(frozen=True, slots=True)
class Browsing:
    """`back` is the activity to return to."""

    back: int
    bookmarks: tuple[Bookmark, ...]
    current: int = 0
    page: int = 0
    pages: int = 1
    text: Text = ()
    media: tuple[Media, ...] = ()


class Passage(Activity[Browsing]):
    """The conversation that pages through a chapter."""

    kind = "passage"
    states = Browsing

    def view(self, state: Browsing) -> Screen:
        paging = Paging(state.page, state.pages)
        body = page_text(state.bookmarks[state.current].title, state.text, paging)
        others = tuple(
            act(f"📖 {bookmark.title}", f"chapter:{at}")
            for at, bookmark in enumerate(state.bookmarks)
            if at != state.current
        )
        back = row(act(tr("Back to the question"), "back", Look.PRIMARY))
        controls = rows(paging.buttons, Select(tr("Another chapter"), others), back)
        return with_released_pager(Screen(body, controls, media=state.media), paging)

    def step(self, state: Browsing, given: Input, turn: Turn) -> Move[Browsing]:
        match given:
            case Pressed("page", page):
                return Advance(_opened(state, int(page), turn))
            case Pressed("chapter", current):
                return Advance(_opened(replace(state, current=int(current)), None, turn))
            case Pressed("back"):
                return Leave(state, Resume(state.back))
        return Stay(state)


PASSAGE = Passage()


def passage_for(sitting: Sitting, position: int, turn: Turn) -> Destination:
    """Open the chapter at the page that a question is based on."""
    question, bookmarks = sitting.paper.questions[position], []
    for source in question.sources:
        cited = ((one.paragraph, one.text) for one in question.evidence if one.source == source)
        title = clip(sitting.paper.sources[source].title, TITLE)
        then = Bookmark(sitting.chapter_ids[source] or 0, title, *next(cited, (0, "")))
        bookmarks.append(_as_it_is_now(then, turn))
    return PASSAGE.begin(_opened(Browsing(turn.activity_id, tuple(bookmarks)), None, turn))


def passage_of_card(args: str, turn: Turn) -> Destination:
    """Open a card's passage. `args` holds the card's id, and that of the activity to return to."""
    card_id, _, back = args.partition(" ")
    studied = turn.use(CARDS).studied(turn.learner_id, number_in(card_id))
    card = studied.card if studied and studied.card.deck.owner in owners_of(turn) else None
    if card is None or (origin := card.content.origin) is None:
        raise Refusal(tr("That card has no passage. /library lists your readings."))
    for bookmark in _bookmarks(origin, turn):
        return PASSAGE.begin(_opened(Browsing(number_in(back), (bookmark,)), None, turn))
    raise Refusal(
        tr(
            "“{reading}” is no longer in your library. The card is safe.",
            reading=clip(origin.reading, 60),
        )
    )


def _bookmarks(origin: Origin, turn: Turn) -> Iterator[Bookmark]:
    """Where a card's words stand: in a reading of its title, or one that was renamed or grouped."""
    readings = readings_of(turn)
    named = [one for one in readings if one.title == origin.reading]
    number = origin.chapter if named else 0
    for reading in named or readings[: -_SEARCHED_READINGS - 1 : -1]:
        if found := find_passage(origin.words, reading.id, number, turn.use(SHELF)):
            entry, paragraph = found
            yield Bookmark(entry.id, clip(entry.title, TITLE), paragraph, origin.words)


def _as_it_is_now(bookmark: Bookmark, turn: Turn) -> Bookmark:
    """Since the paper was set, its chapter may have been split, joined or read again."""
    shelf = turn.use(SHELF)
    entry, chapter = shelf.entry(bookmark.chapter_id), shelf.chapter(bookmark.chapter_id)
    cited = chapter.paragraphs[bookmark.paragraph : bookmark.paragraph + 1] if chapter else ()
    if entry is None or any(bookmark.words in one.plain for one in cited):
        return bookmark
    if found := find_passage(bookmark.words, entry.reading_id, entry.number, shelf):
        title = clip(found.chapter.title, TITLE)
        return Bookmark(found.chapter.id, title, found.paragraph, bookmark.words)
    return bookmark


def _opened(state: Browsing, page: int | None, turn: Turn) -> Browsing:
    bookmark = state.bookmarks[state.current]
    chapter = turn.use(SHELF).chapter(bookmark.chapter_id)
    if chapter is None:
        raise Refusal(
            tr("That reading has been deleted. Your answers are safe, and you can go on.")
        )
    pages = illustrated(chapter)
    cited = page_with(chapter, bookmark.paragraph, bookmark.words)
    paging = Paging.of(len(pages), cited if page is None else page, size=1)
    draw_figures_ahead(turn, (media for each in pages[paging.number :] for media in each.shown))
    opened = pages[paging.number]
    return replace(
        state, page=paging.number, pages=paging.pages, text=opened.text, media=opened.shown
    )
