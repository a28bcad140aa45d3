"""The screens of building an exam."""

from core.dialogs.paging import picker
from core.dialogs.piped import with_released_pager
from core.engine.screen import HOME, Ask, Button, Look, Screen, Select, act, row, rows
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs, text
from core.exams.blueprint import MAX_CHAPTERS, MIN_CHAPTERS, Difficulty, Options, Preset
from core.exams.building.states import (
    DEADLINES,
    Choices,
    ChoosingChapters,
    ChoosingOptions,
    ChoosingPreset,
    ChoosingReading,
    State,
)
from core.study.readings.reading import WORDS_A_MINUTE


def view(state: State) -> Screen:
    match state:
        case ChoosingPreset(choices):
            return _presets(choices)
        case ChoosingReading(choices, page):
            readings = tuple(act(label, f"reading:{key}") for key, label in page.items)
            body = lines(_heading(choices), "Which reading?")
            screen = picker(body, readings, page.paging, row(act("Back", "presets"), HOME))
            return with_released_pager(screen, page.paging)
        case ChoosingChapters():
            return _chapters(state)
        case ChoosingOptions():
            return _options(state)


def _heading(choices: Choices, chosen: bool = True) -> Text:
    name = "📝 Group exam" if choices.group_id else "📝 Build Exam"
    return text(bold(name), f" · {choices.options.preset}" if chosen else None)


def _size(options: Options) -> str:
    return f"{options.blueprint.total} questions, {options.minutes}"


def _extent(choices: Choices) -> str:
    minutes = max(round(sum(entry.words for entry in choices.chapters) / WORDS_A_MINUTE), 1)
    return f"{count(len(choices.chapters), 'chapter')} · {minutes} min of reading"


def _presets(choices: Choices) -> Screen:
    sizes = (text(bold(item.capitalize()), f": {_size(Options(item))}") for item in Preset)
    buttons = tuple(act(item.capitalize(), f"preset:{item}") for item in Preset)
    body = paragraphs(lines(_heading(choices, chosen=False), "How long an exam?"), lines(*sizes))
    return Screen(body, (buttons, row(HOME)))


def _chapters(state: ChoosingChapters) -> Screen:
    choices, page = state.choices, state.page
    chosen = {entry.id for entry in choices.chapters}
    body = paragraphs(
        lines(_heading(choices), f"Tick {MIN_CHAPTERS}–{MAX_CHAPTERS} chapters of {state.among}."),
        bold(_extent(choices)) if chosen else None,
        dim("You can also type their numbers, such as 1-3.") if choices.reading_id else None,
    )
    ticks = tuple(
        act(f"{'✅' if key in chosen else '⬜'} {label}", f"tick:{key}")
        for key, label in page.items
    )
    onward = act("Continue", "options", Look.PRIMARY) if len(chosen) >= MIN_CHAPTERS else None
    ask = Ask("Type numbers", "1-3") if choices.reading_id else None
    screen = picker(body, ticks, page.paging, row(onward, act("Back", "readings")), ask=ask)
    return with_released_pager(screen, page.paging)


def _switch(label: str, name: str, on: bool) -> Button:
    return act(f"✓ {label}" if on else label, name)


def _options(state: ChoosingOptions) -> Screen:
    choices, options = state.choices, state.choices.options
    blueprint = options.blueprint
    essay = ", with an essay" if blueprint.essays else ""
    body = paragraphs(
        _heading(choices),
        lines(_extent(choices), *(f"• {clip(entry.title, 60)}" for entry in choices.chapters)),
        lines(
            _size(options),
            f"At least {blueprint.written} written answers{essay}",
            f"Synthesis is {'open' if options.open_synthesis else 'closed'}-book",
            f"Members have {DEADLINES[choices.hours]} to sit it" if choices.group_id else None,
        ),
        None if state.has_model else dim("No model is set, so this will be self-marked practice."),
    )
    deadlines = tuple(
        _switch(label, f"hours:{hours}", hours == choices.hours)
        for hours, label in DEADLINES.items()
    )
    return Screen(
        body,
        rows(
            tuple(
                _switch(item.capitalize(), f"difficulty:{item}", item is options.difficulty)
                for item in Difficulty
            ),
            row(
                _switch("Open-book", "synthesis:open", options.open_synthesis),
                _switch("Closed-book", "synthesis:closed", not options.open_synthesis),
            ),
            Select("Deadline", deadlines) if choices.group_id else None,
            row(act("Generate", "generate", Look.PRIMARY), act("Back", "chapters")),
        ),
    )
