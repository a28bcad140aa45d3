"""The screens of building an exam."""

from core.dialogs.decks import deck_button
from core.dialogs.paging import picker
from core.dialogs.piped import with_released_pager
from core.engine.screen import (
    HOME,
    Act,
    Ask,
    Button,
    Look,
    Private,
    Row,
    Screen,
    Select,
    act,
    row,
    rows,
)
from core.engine.text import Text, bold, clip, count, dim, lines, paragraphs, text
from core.exams.blueprint import MAX_CHAPTERS, MIN_CHAPTERS, Difficulty, Options, Preset
from core.exams.building.states import (
    Choices,
    ChoosingChapters,
    ChoosingDeck,
    ChoosingOptions,
    ChoosingPreset,
    ChoosingReading,
    State,
)
from core.exams.hosting.deadlines import ASK_DEADLINE, DEADLINES, closing_text, keys_text
from core.study.readings.reading import WORDS_A_MINUTE

_GENERATE, _BACK = act("Generate", "generate", Look.PRIMARY), act("Back", "chapters")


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
        case ChoosingDeck(choices, page):
            decks = (deck_button(title, Act(f"deck:{key}")) for key, title in page.items)
            how = dim("Pick one, or type its name with a tag or a range, as in Spanish 1-50.")
            body = paragraphs(lines(_heading(choices), "Which cards?"), how)
            ask = Ask("Type it", "Spanish tag:verbs 1-50")
            return picker(body, decks, page.paging, row(act("Back", "presets")), ask=ask)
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


def exams_button(group_id: int) -> Button:
    return Button("Exams and drafts", Private("hostexam", f"of {group_id}"))


def _presets(choices: Choices) -> Screen:
    size = _cards if choices.from_deck else _size
    sizes = (text(bold(item.capitalize()), f": {size(Options(item))}") for item in Preset)
    buttons = tuple(act(item.capitalize(), f"preset:{item}") for item in Preset)
    body = paragraphs(lines(_heading(choices, chosen=False), "How long an exam?"), lines(*sizes))
    sources = row(
        _switch("From chapters", "source:chapters", not choices.from_deck),
        _switch("From a deck", "source:deck", choices.from_deck),
    )
    earlier = exams_button(choices.group_id) if choices.group_id and choices.has_exams else None
    return Screen(body, rows(buttons, sources if choices.has_both else None, row(earlier, HOME)))


def _cards(options: Options) -> str:
    return f"up to {options.blueprint.total} cards"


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
    if choices.from_deck:
        about = lines(
            f"📚 {clip(choices.deck, 80)}",
            f"Up to {options.blueprint.total} cards, drawn at random",
        )
        return _for_a_group(choices, paragraphs(_heading(choices), about), ())
    blueprint = options.blueprint
    essay = ", with an essay" if blueprint.essays else ""
    no_model = (
        "No model is set, so you mark the written answers."
        if choices.in_class
        else "No model is set, so this will be self-marked practice."
    )
    body = paragraphs(
        _heading(choices),
        lines(_extent(choices), *(f"• {clip(entry.title, 60)}" for entry in choices.chapters)),
        lines(
            _size(options),
            f"At least {blueprint.written} written answers{essay}",
            f"Synthesis is {'open' if options.open_synthesis else 'closed'}-book",
        ),
        None if state.has_model else dim(no_model),
    )
    switches = rows(
        tuple(
            _switch(item.capitalize(), f"difficulty:{item}", item is options.difficulty)
            for item in Difficulty
        ),
        row(
            _switch("Open-book", "synthesis:open", options.open_synthesis),
            _switch("Closed-book", "synthesis:closed", not options.open_synthesis),
        ),
    )
    if choices.group_id:
        return _for_a_group(choices, body, switches)
    return Screen(body, (*switches, row(_GENERATE, _BACK)))


def _for_a_group(choices: Choices, body: Text, switches: tuple[Row, ...]) -> Screen:
    """A club's host may want to sit the exam too, and so can post it unseen."""
    terms = lines(
        closing_text(choices.due, choices.hours, choices.zone),
        keys_text(choices.keys_wait),
        dim("For another deadline, type a date such as “friday 5pm”."),
    )
    then = (
        "You preview the paper in private before it is posted."
        if choices.in_class
        else "Preview shows you the paper in private first. "
        "Generate posts it unseen, so that you can sit it too."
    )
    deadlines = tuple(
        _switch(label, f"hours:{hours}", hours == choices.hours and not choices.due)
        for hours, label in DEADLINES.items()
    )
    keys = row(
        _switch("Keys at once", "keys:now", not choices.keys_wait),
        _switch("Hold the keys", "keys:wait", choices.keys_wait),
    )
    preview = act("Preview", "preview", Look.PRIMARY)
    onward = (_GENERATE,) if choices.in_class else (preview, act("Generate", "generate"))
    controls = (*switches, Select("Deadline", deadlines), keys, row(*onward, _BACK))
    return Screen(paragraphs(body, terms, then), controls, ASK_DEADLINE)
