"""`/library`: listing readings, and renaming, grouping, sharing and deleting them."""

import re
from collections.abc import Iterator

from core.dialogs.paging import page_of
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed, Typed
from core.engine.registry import Feature
from core.engine.screen import Screen, go
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.library.ownership import hosted_groups, may_change, require_change
from core.library.readings import views
from core.library.readings.chapters.flow import ARRANGE, checked_title, counting, listed
from core.library.readings.reading import READ, contents
from core.library.readings.states import (
    Binding,
    Browsing,
    Changing,
    Deleting,
    Gathering,
    Linking,
    Managing,
    Opened,
    Renaming,
    Sharing,
    Shelved,
    Spine,
)
from core.library.readings.store import LIBRARY
from core.study.cards.card import Owner
from core.study.hooks import HOME_BUTTONS, READING_BUTTONS
from core.study.people.groups import GROUPS
from core.study.readings.numbering import Numbering
from core.study.readings.reading import ReadingFile
from core.study.readings.store import (
    SHELF,
    ChapterEntry,
    Reading,
    find_reading,
    own_reading,
    readings_of,
    suggest_readings,
)

_ADDRESS = re.compile(
    r"(https?://)?((?:[\w-]+\.)+[a-z]{2,}(?::\d{1,5})?(?:[/?#][!-~]{0,400})?)", re.IGNORECASE
)
_PROMPTS: dict[str, type[Changing]] = {
    "manage": Managing,
    "rename": Renaming,
    "link": Linking,
    "share": Sharing,
    "delete": Deleting,
}


class Library(Activity[Browsing]):
    """The list of readings, and each reading's own screens."""

    kind = "library"
    states = Browsing

    def view(self, state: Browsing) -> Screen:
        return views.screen(state)

    def step(self, state: Browsing, given: Input, turn: Turn) -> Move[Browsing]:
        match state, given:
            case _, Pressed("open", reading_id):
                return Advance(_opened(own_reading(int(reading_id), turn), turn))
            case Shelved() | Opened(), Pressed("shelf" | "page", page):
                return Advance(_shelved(int(page or 0), turn))
            case Opened(spine), Pressed("chapters"):
                return Leave(state, READ.begin(contents(own_reading(spine.reading.id, turn), turn)))
            case (Opened() as opened) | Managing(opened), Pressed(name) if name in _PROMPTS:
                return Advance(_PROMPTS[name](opened))
            case Managing(opened), Pressed("level" | "edit" as wanted):
                opening = counting if wanted == "level" else listed
                return Leave(state, ARRANGE.begin(opening(opened.spine.reading, turn)))
            case Managing(opened), Pressed("gather"):
                return Advance(_gathering((opened.spine.reading,), 0, turn))
            case Sharing(opened), Pressed("page", page):
                return Advance(Sharing(opened, int(page)))
            case Gathering(chosen) | Binding(chosen), Pressed("page", page):
                return Advance(_gathering(chosen, int(page), turn))
            case Gathering(chosen, _, paging), Pressed("pick", reading_id):
                picked = own_reading(int(reading_id), turn)
                kept = tuple(one for one in chosen if one.id != picked.id)
                return Advance(
                    _gathering(kept if kept != chosen else (*kept, picked), paging.number, turn)
                )
            case Gathering(chosen), Pressed("bind"):
                return Advance(Binding(chosen))
            case Binding(chosen), Typed(title):
                return Advance(_bound(chosen, checked_title(title), turn))
            case Renaming(opened) | Linking(opened) | Sharing(opened) | Deleting(
                opened
            ), Typed() | Pressed():
                return Advance(_changed(state, opened, given, turn))
        return Stay(state)


BOOKSHELF = Library()


def _shelved(page: int, turn: Turn) -> Shelved:
    shown, paging = page_of(readings_of(turn)[::-1], page)
    return Shelved(tuple(spine for spine, _ in _spines(shown, turn)), paging)


def _spines(
    readings: tuple[Reading, ...], turn: Turn
) -> Iterator[tuple[Spine, list[ChapterEntry]]]:
    bookmarks = turn.use(LIBRARY).bookmarks(turn.learner_id)
    groups = {one.id: one.title for one in turn.use(GROUPS).of_member(turn.learner_id)}
    for reading in readings:
        chapters, bookmark = turn.use(SHELF).contents(reading.id), bookmarks.get(reading.id)
        place = next((one for one in chapters if bookmark and one.id == bookmark.chapter_id), None)
        words = sum(one.words for one in chapters)
        group, reached = groups.get(reading.owner.group_id or 0, ""), None
        if place and (numbering := Numbering(chapters)).has_number(place):
            reached = numbering.number(place), numbering.last
        yield Spine(reading, len(chapters), words, place, group, reached), chapters


def _opened(reading: Reading, turn: Turn) -> Opened:
    """Of several videos in one book, the one that can be linked is the one being read."""
    [(spine, chapters)] = _spines((reading,), turn)
    current = spine.place or chapters[0]
    groups = hosted_groups(turn) if reading.owner.learner_id else []
    return Opened(
        spine,
        tuple(offer(reading.id) for offer in turn.all(READING_BUTTONS)),
        may_change(reading.owner, turn),
        current if current.timed else None,
        tuple((group.id, group.title) for group in groups),
    )


def _changeable(reading: Reading, turn: Turn) -> Reading:
    current = own_reading(reading.id, turn)
    require_change(current.owner, turn)
    return current


def _changed(state: Browsing, opened: Opened, given: Input, turn: Turn) -> Browsing:
    store, reading = turn.use(LIBRARY), _changeable(opened.spine.reading, turn)
    match state, given:
        case Renaming(), Typed(title):
            store.rename(reading.id, checked_title(title))
        case Linking(), Typed(address) if opened.video:
            store.set_video(opened.video.id, _address(address))
        case Linking(), Pressed("unlink") if opened.video:
            store.set_video(opened.video.id, "")
        case Sharing(), Pressed("give", group_id):
            require_change(Owner(group_id=int(group_id)), turn)
            store.set_owner(reading.id, Owner(group_id=int(group_id)))
            turn.note(tr("It is in the group's library now."))
        case Deleting(), Pressed("erase"):
            store.delete(reading.id)
            turn.note(tr("Deleted “{reading}”.", reading=clip(reading.title, 60)))
            return _shelved(0, turn)
    return _opened(own_reading(reading.id, turn), turn)


def _gathering(chosen: tuple[Reading, ...], page: int, turn: Turn) -> Gathering:
    first = chosen[0]
    others = [one for one in turn.use(SHELF).owned_by([first.owner]) if one.id != first.id]
    return Gathering(chosen, *page_of(others, page))


def _bound(chosen: tuple[Reading, ...], title: str, turn: Turn) -> Opened:
    parts = [_changeable(one, turn) for one in chosen]
    if len({one.owner for one in parts}) > 1:
        raise Refusal(tr("One of those now belongs to a group. Go back and leave it out."))
    languages = {one.language for one in parts}
    book = ReadingFile(title, (), languages.pop() if len(languages) == 1 else "")
    book_id = turn.use(SHELF).add(parts[0].owner, book, turn.now)
    turn.use(LIBRARY).gather(book_id, [one.id for one in parts])
    return _opened(own_reading(book_id, turn), turn)


def _address(typed: str) -> str:
    if not (found := _ADDRESS.fullmatch(typed.strip("<> "))):
        raise Refusal(tr("That is not a web address. Send one such as https://youtu.be/…."))
    return (found[1] or "https://").lower() + found[2]


def _library(args: str, turn: Turn) -> Destination:
    return BOOKSHELF.begin(_opened(find_reading(args, turn), turn) if args else _shelved(0, turn))


FEATURE: Feature = (
    BOOKSHELF,
    ARRANGE,
    CommandSpec(
        "library",
        _library,
        phrase("Your books and articles"),
        (Argument("reading", phrase("The one to open"), suggested=True),),
        suggest=suggest_readings,
    ),
    HOME_BUTTONS.add(go(phrase("Library"), "library")),
)
