"""The conversation in which a reading's chapters are changed."""

from dataclasses import replace

from core.dialogs.paging import PAGE_SIZE, page_of
from core.engine.activity import Activity, Advance, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, JobDone, JobFailed, Pressed, Typed
from core.engine.screen import Screen
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import phrase, tr, tr_n
from core.library.ownership import require_change, vouch_for_job
from core.library.readings import dividing
from core.library.readings.chapters import levels, views
from core.library.readings.chapters.states import (
    Arranging,
    Editing,
    Levels,
    Listed,
    Retitling,
    Splitting,
    Working,
)
from core.library.readings.replacing import OVERTAKEN, replace_chapters, stored
from core.library.readings.store import CHAPTERS
from core.library.readings.succession import Stored, succession
from core.study.readings.numbering import numbering_of
from core.study.readings.passages import bare
from core.study.readings.reading import (
    LONGEST_CHAPTER,
    MAX_CHAPTERS,
    MAX_TITLE,
    Chapter,
    Paragraph,
)
from core.study.readings.store import SHELF, ChapterEntry, Reading, own_reading

_KEPT = phrase("Cards, places and progress are kept.")
_OPENING = 45  # characters of a paragraph, on a button


class Arrange(Activity[Arranging]):
    """Every change is made at once, and another can reverse it."""

    kind = "chapters"
    states = Arranging

    def view(self, state: Arranging) -> Screen:
        return views.screen(state)

    def step(self, state: Arranging, given: Input, turn: Turn) -> Move[Arranging]:
        after = _level_step(state, given, turn) or _chapter_step(state, given, turn)
        return Advance(after) if after else Stay(state)


ARRANGE = Arrange()


def listed(reading: Reading, turn: Turn, page: int = 0) -> Listed:
    current = own_reading(reading.id, turn)
    return _listed(current, turn, page)


def _listed(reading: Reading, turn: Turn, page: int = 0) -> Listed:
    numbering = numbering_of(reading.id, turn)
    shown, paging = page_of(numbering.contents, page)
    return Listed(reading, shown, paging, numbering.labels(shown))


def counting(reading: Reading, turn: Turn) -> Working:
    turn.start(levels.COUNT, reading.id)
    return Working(reading)


def checked_title(typed: str) -> str:
    if len(title := " ".join(typed.split())) > MAX_TITLE:
        raise Refusal(tr("Send a title of up to {most} characters.", most=MAX_TITLE))
    return title


def _level_step(state: Arranging, given: Input, turn: Turn) -> Arranging | None:
    match state, given:
        case Working(_, False), JobDone():
            return levels.COUNT.result(given)
        case Levels(reading, _, chapter_ids), Pressed("level", steps):
            require_change(own_reading(reading.id, turn).owner, turn)
            vouch_for_job(turn)
            turn.start(levels.DIVIDE, levels.Order(reading.id, chapter_ids, int(steps)))
            return Working(reading, is_dividing=True)
        case Working(reading), JobDone():
            chapters = levels.DIVIDE.result(given)
            _say(tr_n("It has {n} chapter now.", "It has {n} chapters now.", chapters), turn)
            return listed(reading, turn)
        case Working(reading), JobFailed(_, reason):
            turn.note(f"⚠️ {reason}")
            return _listed(reading, turn)
        case Listed(reading) | Levels(reading), Pressed("page", page):
            return listed(reading, turn, int(page))
    return None


def _chapter_step(state: Arranging, given: Input, turn: Turn) -> Arranging | None:
    match state, given:
        case _, Pressed("edit", chapter_id):
            return _editing(int(chapter_id), turn)
        case Editing(entry), Pressed("list"):
            reading = own_reading(entry.reading_id, turn)
            return listed(reading, turn, (entry.number - 1) // PAGE_SIZE)
        case Editing(entry), Pressed("rename"):
            return Retitling(entry)
        case Retitling(entry), Typed(title):
            old = _changeable(entry, turn)
            return _change([old], [replace(old.chapter, title=checked_title(title))], turn)
        case Editing(entry) | Splitting(entry), Pressed("split" | "page", page):
            return Splitting(entry, *page_of(_starts(_changeable(entry, turn)), int(page or 0)))
        case Splitting(entry), Pressed("at", paragraph):
            return _split(_changeable(entry, turn), int(paragraph), turn)
        case Splitting(entry), Typed(words):
            old = _changeable(entry, turn)
            return _split(old, _paragraph_with(words, old.chapter), turn)
        case Editing(entry, ChapterEntry() as following), Pressed("join"):
            return _join(_changeable(entry, turn), _changeable(following, turn), turn)
    return None


def _editing(chapter_id: int, turn: Turn) -> Editing:
    if (entry := turn.use(SHELF).entry(chapter_id)) is None:
        raise Refusal(OVERTAKEN)
    later = turn.use(SHELF).contents(own_reading(entry.reading_id, turn).id)[entry.number :]
    return Editing(entry, later[0] if later else None)


def _changeable(entry: ChapterEntry, turn: Turn) -> Stored:
    """The chapter, if it is still as it was shown and the learner may change it."""
    require_change(own_reading(entry.reading_id, turn).owner, turn)
    if turn.use(SHELF).entry(entry.id) != entry:
        raise Refusal(OVERTAKEN)
    return stored([entry], turn.use(SHELF))[0]


def _change(old: list[Stored], new: list[Chapter], turn: Turn, shown: int = 0) -> Editing:
    bookmarks = turn.use(CHAPTERS).bookmarks_in(old[0].entry.reading_id)
    return _editing(replace_chapters(succession(old, new, bookmarks), turn)[shown], turn)


def _starts(old: Stored) -> list[tuple[int, str]]:
    """The headings at which it can be split or, if it has none, its paragraphs."""
    later = [(at, one) for at, one in enumerate(old.chapter.paragraphs) if at and one.text]
    if not later:
        raise Refusal(tr("It is a single paragraph, so there is nowhere to split it."))
    headings = [(at, one) for at, one in later if one.is_heading]
    return [(at, _label(one)) for at, one in headings or later]


def _label(paragraph: Paragraph) -> str:
    return clip("› " * (paragraph.level - 1) + paragraph.plain, _OPENING)


def _paragraph_with(words: str, chapter: Chapter) -> int:
    wanted = bare(words)
    texts = [bare(paragraph.plain) for paragraph in chapter.paragraphs] if wanted else []
    opening = (at for at, text in enumerate(texts) if at and text.startswith(wanted))
    holding = (at for at, text in enumerate(texts) if at and wanted in text)
    if at := next(opening, 0) or next(holding, 0):
        return at
    raise Refusal(
        tr("No paragraph after the first has those words. Send a few, just as they stand.")
    )


def _split(old: Stored, at: int, turn: Turn) -> Editing:
    if len(turn.use(SHELF).contents(old.entry.reading_id)) >= MAX_CHAPTERS:
        raise Refusal(tr("A reading can have up to {most:,} chapters.", most=MAX_CHAPTERS))
    second = _change([old], list(dividing.split(old.chapter, at)), turn, shown=1)
    _say(tr("Split. This is the new chapter."), turn)
    return second


def _join(first: Stored, second: Stored, turn: Turn) -> Editing:
    whole = dividing.joined(first.chapter, second.chapter)
    if first.entry.video_url != second.entry.video_url:
        raise Refusal(tr("They belong to different videos, so their timestamps cannot be joined."))
    if len(whole.plain) > LONGEST_CHAPTER:
        raise Refusal(levels.TOO_LONG)
    after = _change([first, second], [whole], turn)
    _say(tr("Joined with “{chapter}”.", chapter=clip(second.entry.title, 40)), turn)
    return after


def _say(done: str, turn: Turn) -> None:
    turn.note(f"{done} {_KEPT}")
