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
from core.engine.wording import format_date, phrase, tr, tr_n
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
_BACK = act(phrase("Back"), "back")
_OUTCOMES = {
    Rating.AGAIN: phrase("Missed", context="a past review"),
    Rating.HARD: phrase("Hard"),
    Rating.GOOD: phrase("Knew it"),
    Rating.EASY: phrase("Instant recall"),
}


_FIELDS = {  # the button that leads to each, its heading, and the label of its prompt
    Field.FRONT: (phrase("Edit front"), phrase("Send the new front"), phrase("Write the front")),
    Field.BACK: (phrase("Edit back"), phrase("Send the new back"), phrase("Write the back")),
    Field.EXTRA: (phrase("Edit extra"), phrase("Send the new extra"), phrase("Write the extra")),
    Field.TEXT: (phrase("Edit text"), phrase("Send the new text"), phrase("Write the text")),
    Field.OPTIONS: (
        phrase("Edit options"),
        phrase("Send the wrong options, one a line"),
        phrase("Write the options"),
    ),
}


def results_screen(results: Results) -> Screen:
    ask = Ask(tr("Search"), tr("words, tag:NAME, -tag:NAME, deck:NAME, missed, leeches"))
    if not results.total:
        heading = (
            tr("No cards match {search}", search=results.label)
            if results.label
            else tr("No cards yet")
        )
        advice = (
            tr("Type other words to search again.")
            if results.label
            else tr("Write one, or send a file.")
        )
        onward = go(tr("All cards"), "cards") if results.label else go(tr("Add cards"), "add")
        return Screen(
            lines(bold(heading), advice), (row(onward, HOME),), ask if results.label else None
        )
    numbered = list(enumerate(results.lines, 1))
    body = paragraphs(
        join(" · ", (bold(tr_n("{n} card", "{n} cards", results.total)), results.label)),
        lines(*(_line(number, line) for number, line in numbered)),
        lines(results.paging.label, dim(tr("Tap a number to open a card, or type to search."))),
    )
    numbers = grid([act(str(number), f"open:{line.card_id}") for number, line in numbered], 4)
    above = (*numbers, results.paging.buttons)
    change = act(tr("Change all"), "all") if results.total > 1 else None
    tags = act(tr("By tag"), "tags") if results.total > 1 else None
    released = rows(*above, row(change, HOME, tags))
    return Screen(body, rows(*above, row(tags, change, HOME)), ask, piped_rows=released)


def _line(number: int, line: Line) -> Text:
    paused = dim(" ", tr("(suspended)", context="card")) if line.suspended else None
    return text(bold(f"{number}."), " ", line.front, dim(" → "), line.back, paused)


def card_screen(state: CardState) -> Screen:
    match state:
        case Viewing():
            return _card(state)
        case Editing():
            return _editing(state)
        case Tagging(card):
            return tags_screen(tr("Tags") if card.tags else tr("No tags yet"), card.tags)
        case Moving(_, decks):
            return deck_screen(decks)
        case History():
            return _history(state)
        case Gone(card):
            body = lines(bold(tr("Deleted the card")), brief(card.studied.card.content.front, 200))
            return Screen(body, (row(_way_back(card.origin), act(tr("Undo"), "undo")),))


def _card(state: Viewing) -> Screen:
    card, memory = state.studied.card, state.studied.memory
    content = card.content
    tags = clip(" ".join(f"#{tag}" for tag in state.tags), 200)
    body = paragraphs(
        bold(_shortened(content.front.text)),
        _shortened(content.back.text),
        clip(tr("Wrong options: {options}", options=" · ".join(content.wrong_options)), 400)
        if content.wrong_options
        else None,
        italic(_shortened(content.extra.text)),
        _shortened(content.more.text),
        dim(clip(tr("Also right: {answers}", answers=", ".join(content.accepted)), 200))
        if content.accepted
        else None,
        lines(dim(join(" · ", (clip(card.deck.title, 80), tags))), join(" · ", _standing(state))),
    )
    personal = row(
        act(tr("Unsuspend"), "do:unsuspend")
        if memory.suspended
        else act(tr("Suspend"), "do:suspend"),
        act(tr("Unbury"), "do:unbury") if _is_buried(state) else act(tr("Bury"), "do:bury"),
        None if memory.schedule.phase is Phase.NEW else act(tr("Reset"), "do:reset"),
    )
    shared = row(act(tr("Edit"), "edit"), act(tr("Tags"), "tags"), act(tr("Move"), "move"))
    delete = act(tr("Delete"), "do:delete", Look.DANGER)
    controls = rows(
        shared if state.changeable else row(go(tr("Flag or suggest"), "flag", str(card.id))),
        personal,
        row(
            act(tr("History"), "history"),
            delete if state.changeable else None,
            act(tr("Undo"), "undo") if state.before else None,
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
        yield tr("Suspended", context="card")
    elif _is_buried(state):
        yield tr("Buried until tomorrow")
    elif schedule.due_day is None:
        yield tr("New", context="card")
    else:
        yield _due(schedule.due_day, state.today)
    yield health_labels.badge(marks)
    flags = {
        tr("leech"): marks.leech,
        tr("knowledge gap"): marks.gap,
        tr("misconception"): marks.misconception,
    }
    yield from (name for name, is_set in flags.items() if is_set)


def _due(day: date, today: date) -> str:
    days = (day - today).days
    if days > 1:
        return tr("Due {date}", context="card", date=_date(day))
    return tr("Due tomorrow", context="card") if days == 1 else tr("Due today", context="card")


def _date(day: date) -> str:
    return format_date(day, year=True, short=True)


def _way_back(origin: Origin) -> Button:
    if origin.query:
        return act(tr("Back"), "list")
    if origin.unfinished:
        label = tr("Back to {activity}", activity=origin.unfinished)
        return go(clip(label, 24), "resume", look=Look.PRIMARY)
    return go(tr("All cards"), "cards")


def _editing(state: Editing) -> Screen:
    content, field = state.card.studied.card.content, state.field
    side = field.of(content)
    is_masked = any(item.parts for item in side.media)
    _, heading, prompt = _FIELDS[field]
    body = paragraphs(
        lines(bold(heading), block(state.current)),
        dim(tr("Its picture and masks can be changed only in Anki."))
        if is_masked
        else dim(tr("A photo or a sound takes the place of the one that is there."))
        if side.media
        else dim(tr("Or send a photo or a sound to put with it.")),
    )
    if field is Field.OPTIONS:
        body = lines(bold(heading), block(state.current))
    others = (act(_FIELDS[one][0], f"edit:{one}") for one in fields_of(content) if one is not field)
    may_be_wordless = field in (Field.EXTRA, Field.OPTIONS) or (
        side.media and field is not Field.TEXT
    )
    removals = row(
        act(tr("Remove media"), "strip") if side.media and not is_masked else None,
        act(tr("Remove text"), "clear") if side.text and may_be_wordless else None,
        act(tr("Remove “Also right”"), "unaccept") if content.accepted else None,
    )
    ask = Ask(prompt, long=True, file=True)
    return Screen(body, rows(row(*others), removals, row(_BACK)), ask)


def _history(state: History) -> Screen:
    schedule = state.card.studied.memory.schedule
    summary = [
        tr_n("{n} review", "{n} reviews", state.total),
        tr_n("{n} lapse", "{n} lapses", schedule.lapses),
    ]
    if schedule.stability is not None and schedule.difficulty is not None:
        stability = duration(timedelta(days=min(schedule.stability, 36_500)))
        summary += [
            tr("stability {time}", time=stability),
            tr("difficulty {difficulty:.1f} of 10", difficulty=schedule.difficulty),
        ]
    body = paragraphs(
        lines(
            bold(brief(state.card.studied.card.content.front, 100)),
            join(" · ", summary) if state.total else tr("Not reviewed yet."),
        ),
        lines(*map(_answered, state.reviews)),
        state.paging.label,
    )
    return Screen(body, rows(state.paging.buttons, row(_BACK)))


def _answered(review: Answered) -> Text:
    outcome = _OUTCOMES[review.rating]
    if review.confidence and review.rating is not Rating.AGAIN:
        outcome = CONFIDENCE_LABELS[review.confidence]
    typed = " " + tr("“{words}”", words=clip(review.typed, 30)) if review.typed else None
    wait = dim(f" → {duration(timedelta(seconds=review.wait))}") if review.wait > 0 else None
    return text(f"{_date(review.day)}: {outcome}", typed, wait)
