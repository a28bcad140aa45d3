"""`/exam`: the preset, the scope and the options."""

from collections.abc import Sequence
from dataclasses import replace

from core.dialogs.paging import page_of
from core.dialogs.readings import LABEL, NO_READINGS, chapter_label, named, upload_button
from core.engine.activity import Activity, Advance, Destination, Leave, Move, Stay
from core.engine.errors import Refusal
from core.engine.inputs import Input, Pressed, Typed
from core.engine.screen import HOME, Screen, go, row
from core.engine.text import bold, clip, paragraphs
from core.engine.turn import Turn
from core.exams.blueprint import (
    MAX_CHAPTERS,
    MIN_CHAPTER_WORDS,
    MIN_CHAPTERS,
    Difficulty,
    Options,
    Preset,
)
from core.exams.building import views
from core.exams.building.scope import books_among, chapter_numbers, usable_chapters
from core.exams.building.states import (
    Choices,
    ChoosingChapters,
    ChoosingOptions,
    ChoosingPreset,
    ChoosingReading,
    Page,
    State,
)
from core.exams.building.waiting import Commission, generate
from core.exams.group import hosted_group
from core.exams.jobs import PaperOrder
from core.study.model.token_caps import has_model
from core.study.readings.store import ChapterEntry, main_matter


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


def exam(args: str, turn: Turn) -> Destination:
    return _build(args, None, turn)


def group_exam(args: str, turn: Turn) -> Destination:
    return _build(args, hosted_group(turn).id, turn)


def _build(args: str, group_id: int | None, turn: Turn) -> Destination:
    usable = usable_chapters(group_id, turn)
    if not usable:
        empty = "This group has no readings yet. Upload one for the whole group first."
        body = paragraphs(bold("📝 Build Exam"), empty if group_id else NO_READINGS)
        return Screen(body, (row(upload_button(for_group=bool(group_id)), HOME),))
    if sum(map(len, usable.values())) < MIN_CHAPTERS:
        reason = (
            f"An exam needs {MIN_CHAPTERS} chapters of at least {MIN_CHAPTER_WORDS} words each, "
            "and the library has fewer. Add another reading, or take a Quick Check, which suits "
            "any length."
        )
        body = paragraphs(bold("📝 Build Exam"), reason)
        return Screen(body, (row(go("Quick Check", "check"), HOME),))
    books = books_among(usable)
    found = named(args, books) if args else []
    if args and books and not found:
        turn.note("That names no reading with two chapters long enough for an exam.")
    reading_id = found[0].id if len(found) == 1 else None
    return BUILDER.begin(ChoosingPreset(Choices(Options(), reading_id, group_id=group_id)))


def _page(items: Sequence[tuple[int, str]], number: int) -> Page:
    shown, paging = page_of(items, number)
    return Page(shown, paging.number, paging.pages)


def _scope(choices: Choices, turn: Turn) -> State:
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
    offered = _on_offer(choices, turn)
    if not offered:
        raise Refusal("That reading is no longer in the library. /exam starts afresh.")
    if choices.reading_id is None:
        items = [(entry.id, clip(title, LABEL)) for title, entry in offered]
        return ChoosingChapters(choices, _page(items, page), "the whole library")
    listed = main_matter([entry for _, entry in offered], MIN_CHAPTERS)
    shown = {entry.id for entry in (*listed, *choices.chapters)}
    items = [(entry.id, chapter_label(entry)) for _, entry in offered if entry.id in shown]
    return ChoosingChapters(choices, _page(items, page), f"“{clip(offered[0][0], 60)}”")


def _ticked(choices: Choices, chapter_id: int, turn: Turn) -> Choices:
    chosen = {entry.id for entry in choices.chapters} ^ {chapter_id}
    if len(chosen) > MAX_CHAPTERS:
        turn.note(f"⚠️ An exam covers at most {MAX_CHAPTERS} chapters. Untick one first.")
        return choices
    offered = (entry for _, entry in _on_offer(choices, turn))
    return replace(choices, chapters=tuple(entry for entry in offered if entry.id in chosen))


def _typed(choices: Choices, typed: str, turn: Turn) -> Choices:
    offered = {entry.number: entry for _, entry in _on_offer(choices, turn)}
    numbers = chapter_numbers(typed)
    if missing := [number for number in numbers if number not in offered]:
        raise Refusal(f"There is no chapter {missing[0]} that is long enough for an exam.")
    return replace(choices, chapters=tuple(offered[number] for number in numbers))


def _set_option(state: ChoosingOptions, name: str, value: str, turn: Turn) -> Move[State]:
    choices, options = state.choices, state.choices.options
    match name:
        case "difficulty":
            choices = replace(choices, options=replace(options, difficulty=Difficulty(value)))
        case "synthesis":
            choices = replace(choices, options=replace(options, open_synthesis=value == "open"))
        case "hours":
            choices = replace(choices, hours=int(value))
        case "chapters":
            return Advance(_chapters(choices, 0, turn))
        case "generate":
            if choices.group_id and hosted_group(turn).id != choices.group_id:
                raise Refusal("Set this exam in the group that it is for.")
            order = PaperOrder(
                tuple(entry.id for entry in choices.chapters), options, choices.group_id
            )
            return Leave(state, generate(Commission(order, turn.activity_id, choices.hours), turn))
    return Stay(replace(state, choices=choices))
