"""The screens of an exercise."""

from collections.abc import Sequence
from math import ceil
from string import ascii_uppercase

from core.dialogs.waiting import working
from core.engine.screen import Ask, Look, Row, Screen, Select, Tone, act, row, rows
from core.engine.text import (
    Text,
    bold,
    clip,
    dim,
    join,
    lines,
    paragraphs,
    plain,
    quote,
    rich,
    text,
)
from core.engine.wording import format_number, phrase, tr, tr_n
from core.feed.concepts import Cloze
from core.feed.exercises.board import Board, Support
from core.feed.exercises.exercise import Exercise, Kind
from core.feed.exercises.rating import baseline
from core.feed.layout import choices, lettered
from core.feed.states import (
    Exercising,
    FellShort,
    ModelMarking,
    Previewing,
    SelfMarking,
    Settled,
    Studying,
    Working,
)
from core.study.prose.gaps import GAP
from core.study.scheduling.ratings import Rating

LONG_PROMPT = 45
LONG_LINE = 70
SELECT_CHARS = 100

_NEXT = act(phrase("Next"), "next", Look.PRIMARY)
_SKIP = act(phrase("Skip"), "skip")
_OUTLOOK = {
    Rating.AGAIN: phrase("Rated Again, so it comes back soon."),
    Rating.HARD: phrase("Rated Hard, so it comes back a little sooner."),
    Rating.GOOD: phrase("Rated Good."),
    Rating.EASY: phrase("Rated Easy, so it rests for longer."),
}


def exercise_view(state: Exercising) -> Screen:
    match state:
        case Previewing():
            return _preview(state)
        case Studying(_, board):
            return _example(board.exercise)
        case Working():
            return _board(state)
        case ModelMarking():
            return working(
                tr("Checking what you typed"), instead=act(tr("Mark it myself"), "myself")
            )
        case SelfMarking(doubts=doubts):
            whole = Cloze(doubts[0].line, doubts[0].expected).whole
            body = paragraphs(
                quote(whole),
                rich("You wrote {words}. Does it mean the same?", words=bold(doubts[0].typed)),
            )
            verdicts = row(
                act(tr("Same meaning"), "same", Look.GOOD), act(tr("I was wrong"), "different")
            )
            return Screen(body, (verdicts,))
        case FellShort(_, board, remarks):
            needed = tr(
                "{score:.0%}, and {needed:.0%} passes.",
                score=board.score,
                needed=board.exercise.threshold,
            )
            body = paragraphs(
                text(bold(tr("Not yet:", context="passed"), " "), needed), _marks(board), *remarks
            )
            again = row(
                act(tr("Try again"), "retry", Look.PRIMARY), act(tr("Show solution"), "give_up")
            )
            return Screen(body, (again,), tone=Tone.YELLOW)
        case Settled():
            return _settled(state)


def _title(exercise: Exercise) -> Text:
    return bold(f"🧩 {exercise.kind.label}")


def _preview(state: Previewing) -> Screen:
    exercise = state.placement.exercise
    size = len(exercise.slots)
    seconds = 10 * ceil(baseline(exercise.kind, size) / 10)
    figures = (
        tr_n("{n} item", "{n} items", size, context="of an exercise"),
        tr_n("about {n} second", "about {n} seconds", seconds),
        tr("{share:.0%} passes", share=exercise.threshold),
    )
    about = dim(join(" · ", figures))
    why = text("💬 ", state.placement.reason) if state.explained else None
    body = paragraphs(lines(_title(exercise), exercise.task, about), why)
    start = row(act(tr("Start exercise"), "start", Look.PRIMARY), _SKIP)
    asking = None if state.explained else row(act(tr("Why this?"), "why"))
    return Screen(body, rows(start, asking), tone=Tone.PURPLE)


def _example(exercise: Exercise) -> Screen:
    """The last slot, solved: the others would leave its answer anyway, and it is asked last."""
    last = exercise.slots[-1]
    solved = _line(exercise, -1, exercise.options[last.solution])
    how = {
        Kind.MATCHING: tr("One is done here to show you how. Next, you tap the partner of each."),
        Kind.SEQUENCING: tr("This one comes last. Next, you tap them all from first to last."),
        Kind.FILLING: tr(
            "One is done here to show you how. Next, you tap or type each missing word."
        ),
    }
    body = paragraphs(
        text(_title(exercise), " · ", tr("worked example")), quote(solved), how[exercise.kind]
    )
    return Screen(body, (row(_NEXT, _SKIP),), media=last.media, tone=Tone.PURPLE)


def _board(state: Working) -> Screen:
    board = state.board
    exercise, cursor = board.exercise, board.cursor
    selects = state.selects and exercise.kind is Kind.MATCHING and not exercise.media
    listed, controls = _selects(board) if selects else _bank(board)
    slots = [
        text(
            "🔒 " if at in board.fixed else "👉 " if at == cursor and not selects else "",
            _numbered(board, at),
        )
        for at in range(len(exercise.slots))
    ]
    typed = exercise.kind is Kind.FILLING and cursor is not None
    advice = (
        tr("All placed. Submit when you are happy.")
        if cursor is None
        else tr("Tap a word, or type it.")
        if typed
        else tr("Part of it is done for you.")
        if board.support is Support.SCAFFOLD and not board.history
        else ""
    )
    body = paragraphs(lines(_title(exercise), exercise.task), _stacked(slots), listed, dim(advice))
    tools = row(
        act(tr("Undo"), "undo"),
        act(tr("Hint"), "hint"),
        act(tr("Submit"), "submit", Look.PRIMARY if cursor is None else Look.PLAIN),
        act(tr("Give up"), "give_up") if board.attempts else _SKIP,
    )
    media = () if cursor is None else exercise.slots[cursor].media
    return Screen(
        body, (*controls, tools), Ask(tr("Type it")) if typed else None, media, Tone.PURPLE
    )


def _bank(board: Board) -> tuple[Text, tuple[Row, ...]]:
    """The text and buttons of the unused options.

    A category can be tapped twice running, so its button names the slot that it is for.
    """
    if board.cursor is None:
        return (), ()
    verb = f"set:{board.cursor}" if board.exercise.sorting else "put"
    unused = board.unused(range(len(board.entries)))
    return choices(board.exercise.options, {option: f"{verb}:{option}" for option in unused})


def _selects(board: Board) -> tuple[Text, tuple[Row, ...]]:
    """A drop-down for each open slot, so that they can be filled and changed in any order."""
    exercise, free = board.exercise, board.unused(board.fixed)
    labels = {option: exercise.options[option] for option in free}
    listed: Text = ()
    if any(len(label) > LONG_PROMPT for label in labels.values()):  # a drop-down would cut them
        listed = lettered(exercise.options, free)
        labels = {
            option: f"{ascii_uppercase[option]} · {label}" for option, label in labels.items()
        }
    menus = tuple(
        Select(
            clip(plain(_numbered(board, at)), SELECT_CHARS),
            tuple(act(clip(label, SELECT_CHARS), f"set:{at}:{o}") for o, label in labels.items()),
        )
        for at in board.open
    )
    return listed, menus


def _settled(state: Settled) -> Screen:
    board, exercise = state.board, state.board.exercise
    verdict = tr("✅ Passed") if board.passed else tr("Here is the solution")
    heading = text(
        bold(verdict),
        " · ",
        format_number(board.score, ".0%"),
        f" · +{state.xp} XP" if state.xp else None,
    )
    solution = [
        text(_tick(board, at), f"{at + 1}. ", _line(exercise, at, exercise.options[right]))
        for at, right in enumerate(exercise.solution)
    ]
    body = paragraphs(heading, _stacked(solution), *state.remarks, dim(_OUTLOOK[state.rating]))
    tone = Tone.GREEN if board.passed else Tone.YELLOW
    missed = (slot for at, slot in enumerate(exercise.slots) if not board.is_right(at))
    media = tuple(item for slot in missed for item in slot.media)
    return Screen(body, (row(_NEXT),), media=media, tone=tone)


def _marks(board: Board) -> Text:
    slots = range(len(board.entries))
    marked = [text("✅ " if board.is_right(at) else "❌ ", _numbered(board, at)) for at in slots]
    return _stacked(marked)


def _tick(board: Board, at: int) -> str:
    return "✅ " if board.is_right(at) else "➡️ "


def _entry(board: Board, at: int) -> str:
    entry = board.entries[at]
    return board.exercise.options[entry] if isinstance(entry, int) else entry or ""


def _numbered(board: Board, at: int) -> Text:
    return text(f"{at + 1}. ", _line(board.exercise, at, _entry(board, at)))


def _line(exercise: Exercise, at: int, entry: str) -> Text:
    prompt = exercise.slots[at].prompt
    match exercise.kind:
        case Kind.SEQUENCING:
            return text(entry or "…")
        case Kind.FILLING:
            return Cloze(prompt, entry).whole if entry else text(prompt)
        case Kind.MATCHING:
            for line, word in ((prompt, entry), (entry, prompt)):
                if entry and line.count(GAP) == 1:
                    return Cloze(line, word).whole
            short = len(entry) <= LONG_PROMPT
            return (
                text(prompt, " → ", bold(entry or "?"))
                if short
                else text(bold(prompt), " → ", entry)
            )


def _stacked(slots: Sequence[Text]) -> Text:
    long = any(len(plain(slot)) > LONG_LINE for slot in slots)
    return join("\n\n" if long else "\n", slots)
