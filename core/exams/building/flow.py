"""`/exam`: the preset, the scope and the options."""

from collections.abc import Sequence
from dataclasses import replace

from core.dialogs.paging import page_of
from core.dialogs.readings import LABEL, NO_READINGS, named, upload_button
from core.engine.activity import Activity, Advance, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import HOME, Screen, go, row, rows
from core.engine.text import bold, clip, paragraphs
from core.engine.turn import Turn
from core.engine.wording import tr
from core.exams.blueprint import (
    MAX_CHAPTERS,
    MIN_CHAPTER_WORDS,
    MIN_CHAPTERS,
    Difficulty,
    Options,
    Preset,
)
from core.exams.building import views
from core.exams.building.scope import (
    books_among,
    chapters_numbered,
    exam_readings,
    long_enough,
    usable_chapters,
)
from core.exams.building.states import (
    Choices,
    ChoosingChapters,
    ChoosingDeck,
    ChoosingOptions,
    ChoosingPreset,
    ChoosingReading,
    Page,
    State,
)
from core.exams.building.waiting import Commission, Posting, generate
from core.exams.building.words import read_exam
from core.exams.group import hosted_group
from core.exams.hosting.from_deck import read_cards
from core.exams.hosting.store import HOSTING, Setup
from core.exams.jobs import PaperOrder
from core.exams.wording import in_quotes
from core.study.cards.store import group_decks
from core.study.model.token_caps import has_model
from core.study.readings.numbering import Numbering, numbering_of
from core.study.readings.store import ChapterEntry, Reading, main_matter
from core.study.time.dates import read_deadline


class Builder(Activity[State]):
    """The `/exam` conversation.

    It stays open while the paper is made, so a failure loses no choice.
    """

    kind = "exam"
    states = State

    def view(self, state: State) -> Screen:
        return views.view(state)

    def step(self, state: State, given: Input, turn: Turn) -> Move[State]:
        choices = state.choices
        match state, given:
            case ChoosingOptions(), Pressed(name, value):
                return _set_option(state, name, value, turn)
            case ChoosingOptions(), Typed(typed):
                due = read_deadline(typed, turn.now, choices.zone)
                return Advance(replace(state, choices=replace(choices, due=due)))
            case ChoosingDeck(), Pressed("page" | "deck") | Typed():
                return Advance(_choose_cards(choices, given, turn))
            case _, Pressed("source", source):
                return Stay(ChoosingPreset(replace(choices, from_deck=source == "deck")))
            case ChoosingChapters(), Pressed("tick", key):
                return Stay(replace(state, choices=_ticked(choices, int(key), turn)))
            case ChoosingChapters(), Typed(typed):
                return Advance(ChoosingOptions(_typed(choices, typed, turn), has_model(turn)))
            case ChoosingChapters(), Pressed("page", page):
                return Advance(_chapters(choices, int(page), turn))
            case _, Pressed("page", page):
                return Advance(_readings(choices, int(page), turn))
            case _, Pressed("preset", preset):
                options = replace(choices.options, preset=Preset(preset))
                return Advance(_scope(replace(choices, options=options), turn))
            case _, Pressed("reading", key):
                return Advance(
                    _chapters(replace(choices, reading_id=int(key), chapters=()), 0, turn)
                )
            case _, Pressed("options"):
                return Advance(ChoosingOptions(choices, has_model(turn)))
            case _, Pressed("readings" | "presets" as back):
                several = len(books_among(usable_chapters(choices.group_id, turn))) > 1
                if back == "readings" and several:
                    return Advance(_readings(choices, 0, turn))
                return Advance(ChoosingPreset(choices))
        return Stay(state)


BUILDER = Builder()


def group_exam(args: str, turn: Turn) -> Destination:
    """Words that name the chapters or cards lead straight to the preview, or ask for a date."""
    group = hosted_group(turn)
    has_decks = bool(group_decks(turn, group.id))
    has_chapters = sum(map(len, usable_chapters(group.id, turn).values())) >= MIN_CHAPTERS
    has_exams = bool(turn.use(HOSTING).papers(group.id, 1))
    if not (has_decks or has_chapters):
        screen = _nothing_to_ask(group.id, turn)
        return replace(
            screen,
            rows=rows(row(views.exams_button(group.id) if has_exams else None), *screen.rows),
        )
    choices = Choices(
        Options(),
        group_id=group.id,
        zone=group.zone,
        in_class=group.is_class,
        keys_wait=group.is_class,
        from_deck=not has_chapters,
        has_both=has_decks and has_chapters,
        has_exams=has_exams,
    )
    choices = read_exam(args, choices, turn)
    if not (choices.chapters or choices.cards):
        return BUILDER.begin(ChoosingPreset(choices))
    if choices.due is None:
        return BUILDER.begin(ChoosingOptions(choices, has_model(turn)))
    return _generate(choices, None, turn, preview=True)


def _nothing_to_ask(group_id: int | None, turn: Turn) -> Screen:
    if not usable_chapters(group_id, turn):
        empty = tr("This group has no readings or decks yet. Upload one for the whole group first.")
        body = paragraphs(bold(f"📝 {tr('Build Exam')}"), empty if group_id else NO_READINGS)
        return Screen(body, (row(upload_button(for_group=bool(group_id)), HOME),))
    reason = tr(
        "An exam needs {chapters} chapters of at least {words} words each, and the library has "
        "fewer. Add another reading, or take a Quick Check, which suits any length.",
        chapters=MIN_CHAPTERS,
        words=MIN_CHAPTER_WORDS,
    )
    body = paragraphs(bold(f"📝 {tr('Build Exam')}"), reason)
    return Screen(body, (row(go(tr("Quick Check"), "check"), HOME),))


def exam(args: str, turn: Turn) -> Destination:
    usable = usable_chapters(None, turn)
    if sum(map(len, usable.values())) < MIN_CHAPTERS:
        return _nothing_to_ask(None, turn)
    books = books_among(usable)
    found = named(args, books) if args else []
    if args and books and not found:
        turn.note(tr("That names no reading with two chapters long enough for an exam."))
    reading_id = found[0].id if len(found) == 1 else None
    return BUILDER.begin(ChoosingPreset(Choices(Options(), reading_id)))


def _page(items: Sequence[tuple[int, str]], number: int) -> Page:
    shown, paging = page_of(items, number)
    return Page(shown, paging.number, paging.pages)


def _decks(choices: Choices, page: int, turn: Turn) -> ChoosingDeck:
    decks = group_decks(turn, choices.group_id or 0)
    return ChoosingDeck(choices, _page([(deck.id, deck.title) for deck in decks], page))


def _choose_cards(choices: Choices, given: Pressed | Typed, turn: Turn) -> State:
    if isinstance(given, Pressed) and given.name == "page":
        return _decks(choices, int(given.value), turn)
    typed = given.text if isinstance(given, Typed) else f"deck:{given.value}"
    cards, label = read_cards(typed, group_decks(turn, choices.group_id or 0))
    return ChoosingOptions(replace(choices, cards=cards, deck=label), has_model(turn))


def _scope(choices: Choices, turn: Turn) -> State:
    if choices.from_deck:
        return _decks(choices, 0, turn)
    books = [] if choices.reading_id else books_among(usable_chapters(choices.group_id, turn))
    if len(books) > 1:
        return _readings(choices, 0, turn)
    return _chapters(
        replace(choices, reading_id=choices.reading_id or next((book.id for book in books), None)),
        0,
        turn,
    )


def _readings(choices: Choices, page: int, turn: Turn) -> ChoosingReading:
    books = books_among(usable_chapters(choices.group_id, turn))
    return ChoosingReading(
        choices, _page([(item.id, clip(item.title, LABEL)) for item in books], page)
    )


def _on_offer(choices: Choices, turn: Turn) -> list[tuple[str, ChapterEntry]]:
    """Each chapter with the title of its reading."""
    return [
        (reading.title, entry)
        for reading, entries in usable_chapters(choices.group_id, turn, choices.reading_id).items()
        for entry in entries
    ]


def _chapters(choices: Choices, page: int, turn: Turn) -> ChoosingChapters:
    if choices.reading_id is None and (offered := _on_offer(choices, turn)):
        items = [(entry.id, clip(title, LABEL)) for title, entry in offered]
        return ChoosingChapters(choices, _page(items, page), "")
    if (book := _book(choices, turn)) is None:
        raise Refusal(tr("That reading is no longer in the library. /exam starts afresh."))
    reading, numbering, usable = book
    wanted = {entry.id for entry in (*main_matter(usable, MIN_CHAPTERS), *choices.chapters)}
    shown, paging = page_of([entry for entry in usable if entry.id in wanted], page)
    labelled = tuple((entry.id, numbering.label(entry)) for entry in shown)
    return ChoosingChapters(choices, Page(labelled, *paging), in_quotes(clip(reading.title, 60)))


def _book(choices: Choices, turn: Turn) -> tuple[Reading, Numbering, list[ChapterEntry]] | None:
    """The chosen reading, its numbering, and its chapters that are long enough, if it has any."""
    for reading in exam_readings(choices.group_id, turn):
        if reading.id == choices.reading_id:
            numbering = numbering_of(reading.id, turn)
            if usable := long_enough(numbering.contents):
                return reading, numbering, usable
    return None


def _ticked(choices: Choices, chapter_id: int, turn: Turn) -> Choices:
    chosen = {entry.id for entry in choices.chapters} ^ {chapter_id}
    if len(chosen) > MAX_CHAPTERS:
        turn.note(
            tr("⚠️ An exam covers at most {most} chapters. Untick one first.", most=MAX_CHAPTERS)
        )
        return choices
    offered = (entry for _, entry in _on_offer(choices, turn))
    return replace(choices, chapters=tuple(entry for entry in offered if entry.id in chosen))


def _typed(choices: Choices, typed: str, turn: Turn) -> Choices:
    if book := _book(choices, turn):
        _, numbering, offered = book
    else:
        numbering, offered = None, [entry for _, entry in _on_offer(choices, turn)]
    return replace(choices, chapters=chapters_numbered(typed, offered, numbering))


def _set_option(state: ChoosingOptions, name: str, value: str, turn: Turn) -> Move[State]:
    choices, options = state.choices, state.choices.options
    match name:
        case "difficulty":
            choices = replace(choices, options=replace(options, difficulty=Difficulty(value)))
        case "synthesis":
            choices = replace(choices, options=replace(options, open_synthesis=value == "open"))
        case "hours":
            choices = replace(choices, hours=int(value), due=None)
        case "keys":
            choices = replace(choices, keys_wait=value == "wait")
        case "chapters":
            return Advance((_decks if choices.from_deck else _chapters)(choices, 0, turn))
        case "generate" | "preview":
            preview = name == "preview" or choices.in_class
            return Leave(state, _generate(choices, turn.activity_id, turn, preview=preview))
    return Stay(replace(state, choices=choices))


def _generate(choices: Choices, builder: int | None, turn: Turn, *, preview: bool) -> Destination:
    chapter_ids = () if choices.from_deck else tuple(entry.id for entry in choices.chapters)
    order = PaperOrder(chapter_ids, choices.options, choices.group_id, cards=choices.cards)
    if choices.group_id is None:
        return generate(Commission(order, builder), turn)
    if hosted_group(turn).id != choices.group_id or (place := turn.place) is None:
        raise Refusal(tr("Set this exam in the group that it is for."))
    order = replace(order, language=turn.language_of(place))
    setup = replace(Setup.at(place, choices.hours), cards=choices.cards)
    posting = Posting(setup, choices.due, choices.keys_wait, preview)
    return generate(Commission(order, builder, choices.hours, posting), turn)
