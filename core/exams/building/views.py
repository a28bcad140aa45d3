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
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, text
from core.engine.wording import phrase, tr, tr_n
from core.exams.blueprint import (
    MAX_CHAPTERS,
    MIN_CHAPTERS,
    PRESET_NAMES,
    Difficulty,
    Options,
    Preset,
)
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
from core.exams.wording import PRESET_NOUNS, size_of
from core.study.readings.reading import WORDS_A_MINUTE

_DIFFICULTIES = {
    Difficulty.STANDARD: phrase("Standard", context="exam"),
    Difficulty.CHALLENGING: phrase("Challenging", context="exam"),
}

_GENERATE, _BACK = (
    act(phrase("Generate", context="exam"), "generate", Look.PRIMARY),
    act(phrase("Back"), "chapters"),
)


def view(state: State) -> Screen:
    match state:
        case ChoosingPreset(choices):
            return _presets(choices)
        case ChoosingReading(choices, page):
            readings = tuple(act(label, f"reading:{key}") for key, label in page.items)
            body = lines(_heading(choices), tr("Which reading?"))
            screen = picker(body, readings, page.paging, row(act(tr("Back"), "presets"), HOME))
            return with_released_pager(screen, page.paging)
        case ChoosingChapters():
            return _chapters(state)
        case ChoosingDeck(choices, page):
            decks = (deck_button(title, Act(f"deck:{key}")) for key, title in page.items)
            how = dim(tr("Pick one, or type its name with a tag or a range, as in Spanish 1-50."))
            body = paragraphs(lines(_heading(choices), tr("Which cards?")), how)
            ask = Ask(tr("Type it"), tr("Spanish tag:verbs 1-50"))
            return picker(body, decks, page.paging, row(act(tr("Back"), "presets")), ask=ask)
        case ChoosingOptions():
            return _options(state)


def _heading(choices: Choices, chosen: bool = True) -> Text:
    name = tr("📝 Group exam") if choices.group_id else f"📝 {tr('Build Exam')}"
    return text(bold(name), f" · {PRESET_NOUNS[choices.options.preset]}" if chosen else None)


def _size(options: Options) -> str:
    return f"{size_of(options.blueprint.total)}, {options.minutes}"


def _extent(choices: Choices) -> str:
    minutes = max(round(sum(entry.words for entry in choices.chapters) / WORDS_A_MINUTE), 1)
    chapters = tr_n("{n} chapter", "{n} chapters", len(choices.chapters))
    return f"{chapters} · {tr('{minutes} min of reading', minutes=minutes)}"


def exams_button(group_id: int) -> Button:
    return Button(tr("Exams and drafts"), Private("hostexam", f"of {group_id}"))


def _presets(choices: Choices) -> Screen:
    size = _cards if choices.from_deck else _size
    sizes = (text(bold(PRESET_NAMES[item]), f": {size(Options(item))}") for item in Preset)
    buttons = tuple(act(PRESET_NAMES[item], f"preset:{item}") for item in Preset)
    body = paragraphs(
        lines(_heading(choices, chosen=False), tr("How long an exam?")), lines(*sizes)
    )
    sources = row(
        _switch(tr("From chapters"), "source:chapters", not choices.from_deck),
        _switch(tr("From a deck"), "source:deck", choices.from_deck),
    )
    earlier = exams_button(choices.group_id) if choices.group_id and choices.has_exams else None
    return Screen(body, rows(buttons, sources if choices.has_both else None, row(earlier, HOME)))


def _cards(options: Options) -> str:
    return tr_n("up to {n} card", "up to {n} cards", options.blueprint.total)


def _chapters(state: ChoosingChapters) -> Screen:
    choices, page = state.choices, state.page
    chosen = {entry.id for entry in choices.chapters}
    least, most = MIN_CHAPTERS, MAX_CHAPTERS
    task = (
        tr(
            "Tick {least}–{most} chapters of {reading}.",
            least=least,
            most=most,
            reading=state.among,
        )
        if choices.reading_id
        else tr("Tick {least}–{most} chapters of the whole library.", least=least, most=most)
    )
    body = paragraphs(
        lines(_heading(choices), task),
        bold(_extent(choices)) if chosen else None,
        dim(tr("You can also type their numbers, such as 1-3.")) if choices.reading_id else None,
    )
    ticks = tuple(
        act(f"{'✅' if key in chosen else '⬜'} {label}", f"tick:{key}")
        for key, label in page.items
    )
    onward = act(tr("Continue"), "options", Look.PRIMARY) if len(chosen) >= MIN_CHAPTERS else None
    ask = Ask(tr("Type numbers"), "1-3") if choices.reading_id else None
    screen = picker(body, ticks, page.paging, row(onward, act(tr("Back"), "readings")), ask=ask)
    return with_released_pager(screen, page.paging)


def _switch(label: str, name: str, on: bool) -> Button:
    return act(f"✓ {label}" if on else label, name)


def _options(state: ChoosingOptions) -> Screen:
    choices, options = state.choices, state.choices.options
    if choices.from_deck:
        about = lines(
            f"📚 {clip(choices.deck, 80)}",
            tr_n(
                "Up to {n} card, drawn at random",
                "Up to {n} cards, drawn at random",
                options.blueprint.total,
            ),
        )
        return _for_a_group(choices, paragraphs(_heading(choices), about), ())
    least = options.blueprint.written
    written = (
        tr_n(
            "At least {n} written answer, with an essay",
            "At least {n} written answers, with an essay",
            least,
        )
        if options.blueprint.essays
        else tr_n("At least {n} written answer", "At least {n} written answers", least)
    )
    no_model = (
        tr("No model is set, so you mark the written answers.")
        if choices.in_class
        else tr("No model is set, so this will be self-marked practice.")
    )
    body = paragraphs(
        _heading(choices),
        lines(_extent(choices), *(f"• {clip(entry.title, 60)}" for entry in choices.chapters)),
        lines(
            _size(options),
            written,
            tr("Synthesis is open-book")
            if options.open_synthesis
            else tr("Synthesis is closed-book"),
        ),
        None if state.has_model else dim(no_model),
    )
    switches = rows(
        tuple(
            _switch(_DIFFICULTIES[item], f"difficulty:{item}", item is options.difficulty)
            for item in Difficulty
        ),
        row(
            _switch(tr("Open-book"), "synthesis:open", options.open_synthesis),
            _switch(tr("Closed-book"), "synthesis:closed", not options.open_synthesis),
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
        dim(tr("For another deadline, type a date such as “friday 5pm”.")),
    )
    then = (
        tr("You preview the paper in private before it is posted.")
        if choices.in_class
        else tr(
            "Preview shows you the paper in private first. "
            "Generate posts it unseen, so that you can sit it too."
        )
    )
    deadlines = tuple(
        _switch(label, f"hours:{hours}", hours == choices.hours and not choices.due)
        for hours, label in DEADLINES.items()
    )
    keys = row(
        _switch(tr("Keys at once"), "keys:now", not choices.keys_wait),
        _switch(tr("Hold the keys"), "keys:wait", choices.keys_wait),
    )
    preview = act(tr("Preview"), "preview", Look.PRIMARY)
    onward = (
        (_GENERATE,)
        if choices.in_class
        else (preview, act(tr("Generate", context="exam"), "generate"))
    )
    controls = (*switches, Select(tr("Deadline"), deadlines), keys, row(*onward, _BACK))
    return Screen(paragraphs(body, terms, then), controls, ASK_DEADLINE)
