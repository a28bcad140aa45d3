"""The screens of the list of cards and of one card."""

from collections.abc import Iterator
from datetime import date, timedelta

from core.dialogs.decks import deck_screen
from core.engine.screen import HOME, Ask, Button, Look, Screen, act, go, grid, row, rows
from core.engine.text import (
    Text,
    block,
    bold,
    clip,
    count,
    cut,
    dim,
    duration,
    italic,
    join,
    lines,
    paragraphs,
    plain,
    text,
)
from core.library.cards.editing import Field, fields_of
from core.library.cards.searching import Line, Results
from core.library.cards.states import (
    CardState,
    Editing,
    Gone,
    History,
    Moving,
    Origin,
    Tagging,
    Viewing,
)
from core.library.cards.store import Answered
from core.library.cards.wording import brief, tags_screen
from core.study.scheduling import health_labels
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.ratings import CONFIDENCE_LABELS, Rating

_LONGEST_SIDE = 600
_MOST_MEDIA = 4
_BACK = act("Back", "back")
_OUTCOMES = {
    Rating.AGAIN: "Missed",
    Rating.HARD: "Hard",
    Rating.GOOD: "Knew it",
    Rating.EASY: "Instant recall",
}


def results_screen(results: Results) -> Screen:
    ask = Ask("Search", "words, tag:NAME, -tag:NAME, deck:NAME, missed, leeches")
    if not results.total:
        heading = f"No cards match {results.label}" if results.label else "No cards yet"
        advice = (
            "Type other words to search again." if results.label else "Write one, or send a file."
        )
        onward = go("All cards", "cards") if results.label else go("Add cards", "add")
        return Screen(
            lines(bold(heading), advice), (row(onward, HOME),), ask if results.label else None
        )
    numbered = list(enumerate(results.lines, 1))
    body = paragraphs(
        join(" · ", (bold(count(results.total, "card")), results.label)),
        lines(*(_line(number, line) for number, line in numbered)),
        lines(results.paging.label, dim("Tap a number to open a card, or type to search.")),
    )
    numbers = grid([act(str(number), f"open:{line.card_id}") for number, line in numbered], 4)
    above = (*numbers, results.paging.buttons)
    change = act("Change all", "all") if results.total > 1 else None
    tags = act("By tag", "tags") if results.total > 1 else None
    released = rows(*above, row(change, HOME, tags))
    return Screen(body, rows(*above, row(tags, change, HOME)), ask, piped_rows=released)


def _line(number: int, line: Line) -> Text:
    paused = dim(" (suspended)") if line.suspended else None
    return text(bold(f"{number}."), " ", line.front, dim(" → "), line.back, paused)


def card_screen(state: CardState) -> Screen:
    match state:
        case Viewing():
            return _card(state)
        case Editing():
            return _editing(state)
        case Tagging(card):
            return tags_screen("Tags" if card.tags else "No tags yet", card.tags)
        case Moving(_, decks):
            return deck_screen(decks)
        case History():
            return _history(state)
        case Gone(card):
            body = lines(bold("Deleted the card"), brief(card.studied.card.content.front, 200))
            return Screen(body, (row(_way_back(card.origin), act("Undo", "undo")),))


def _card(state: Viewing) -> Screen:
    card, memory = state.studied.card, state.studied.memory
    content = card.content
    tags = clip(" ".join(f"#{tag}" for tag in state.tags), 200)
    body = paragraphs(
        bold(_shortened(content.front.text)),
        _shortened(content.back.text),
        clip(f"Wrong options: {' · '.join(content.wrong_options)}", 400)
        if content.wrong_options
        else None,
        italic(_shortened(content.extra.text)),
        _shortened(content.more.text),
        dim(clip(f"Also right: {', '.join(content.accepted)}", 200)) if content.accepted else None,
        lines(dim(join(" · ", (clip(card.deck.title, 80), tags))), join(" · ", _standing(state))),
    )
    personal = row(
        act("Unsuspend", "do:unsuspend") if memory.suspended else act("Suspend", "do:suspend"),
        act("Unbury", "do:unbury") if _is_buried(state) else act("Bury", "do:bury"),
        None if memory.schedule.phase is Phase.NEW else act("Reset", "do:reset"),
    )
    shared = row(act("Edit", "edit"), act("Tags", "tags"), act("Move", "move"))
    delete = act("Delete", "do:delete", Look.DANGER)
    controls = rows(
        shared if state.changeable else row(go("Flag or suggest", "flag", str(card.id))),
        personal,
        row(
            act("History", "history"),
            delete if state.changeable else None,
            act("Undo", "undo") if state.before else None,
        ),
        row(_way_back(state.origin), HOME),
    )
    media = dict.fromkeys(item for side in content.sides for item in side.media)
    return Screen(
        body, controls, media=tuple(media)[:_MOST_MEDIA], tone=health_labels.tone(memory.marks)
    )


def _shortened(side: Text) -> Text:
    return text(cut(side, 0, _LONGEST_SIDE), "…" * (len(plain(side)) > _LONGEST_SIDE))


def _is_buried(state: Viewing) -> bool:
    until = state.studied.memory.buried_until
    return until is not None and until > state.today


def _standing(state: Viewing) -> Iterator[str]:
    memory = state.studied.memory
    schedule, marks = memory.schedule, memory.marks
    if memory.suspended:
        yield "Suspended"
    elif _is_buried(state):
        yield "Buried until tomorrow"
    elif schedule.due_day is None:
        yield "New"
    else:
        yield _due(schedule.due_day, state.today)
    yield health_labels.badge(marks)
    flags = {"leech": marks.leech, "knowledge gap": marks.gap, "misconception": marks.misconception}
    yield from (name for name, is_set in flags.items() if is_set)


def _due(day: date, today: date) -> str:
    days = (day - today).days
    return "Due today" if days < 1 else "Due tomorrow" if days == 1 else f"Due {_date(day)}"


def _date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _way_back(origin: Origin) -> Button:
    if origin.query:
        return act("Back", "list")
    if origin.unfinished:
        return go(clip(f"Back to {origin.unfinished}", 24), "resume", look=Look.PRIMARY)
    return go("All cards", "cards")


def _editing(state: Editing) -> Screen:
    content, field = state.card.studied.card.content, state.field
    side = field.of(content)
    is_masked = any(item.parts for item in side.media)
    body = paragraphs(
        lines(bold(f"Send the new {field}"), block(state.current)),
        dim("Its picture and masks can be changed only in Anki.")
        if is_masked
        else dim("A photo or a sound takes the place of the one that is there.")
        if side.media
        else dim("Or send a photo or a sound to put with it."),
    )
    if field is Field.OPTIONS:
        body = lines(bold("Send the wrong options, one a line"), block(state.current))
    others = (act(f"Edit {one}", f"edit:{one}") for one in fields_of(content) if one is not field)
    may_be_wordless = field in (Field.EXTRA, Field.OPTIONS) or (
        side.media and field is not Field.TEXT
    )
    removals = row(
        act("Remove media", "strip") if side.media and not is_masked else None,
        act("Remove text", "clear") if side.text and may_be_wordless else None,
        act("Remove “Also right”", "unaccept") if content.accepted else None,
    )
    ask = Ask(f"Write the {field}", long=True, file=True)
    return Screen(body, rows(row(*others), removals, row(_BACK)), ask)


def _history(state: History) -> Screen:
    schedule = state.card.studied.memory.schedule
    summary = [count(state.total, "review"), count(schedule.lapses, "lapse")]
    if schedule.stability is not None and schedule.difficulty is not None:
        stability = duration(timedelta(days=min(schedule.stability, 36_500)))
        summary += [f"stability {stability}", f"difficulty {schedule.difficulty:.1f} of 10"]
    body = paragraphs(
        lines(
            bold(brief(state.card.studied.card.content.front, 100)),
            join(" · ", summary) if state.total else "Not reviewed yet.",
        ),
        lines(*map(_answered, state.reviews)),
        state.paging.label,
    )
    return Screen(body, rows(state.paging.buttons, row(_BACK)))


def _answered(review: Answered) -> Text:
    outcome = _OUTCOMES[review.rating]
    if review.confidence and review.rating is not Rating.AGAIN:
        outcome = CONFIDENCE_LABELS[review.confidence]
    typed = f" “{clip(review.typed, 30)}”" if review.typed else None
    wait = dim(f" → {duration(timedelta(seconds=review.wait))}") if review.wait > 0 else None
    return text(f"{_date(review.day)}: {outcome}", typed, wait)
