"""The screens on which a reading's chapters are changed."""

from core.dialogs.paging import picker
from core.dialogs.waiting import working
from core.engine.screen import HOME, Ask, Button, Screen, act, go, grid, row
from core.engine.text import Text, bold, clip, code, dim, lines, paragraphs, text
from core.engine.wording import tr, tr_n
from core.library.readings.chapters.states import (
    Arranging,
    Editing,
    Level,
    Levels,
    Listed,
    Retitling,
    Splitting,
    Working,
)
from core.study.readings.store import Reading


def screen(state: Arranging) -> Screen:
    match state:
        case Listed(reading, chapters, paging, labels):
            body = lines(
                bold(reading.title), tr("Which chapter do you want to rename, split or join?")
            )
            labelled = zip(labels, chapters, strict=True)
            options = (act(label, f"edit:{one.id}") for label, one in labelled)
            return picker(body, options, paging, row(_back_to(reading), HOME))
        case Editing():
            return _editing(state)
        case Retitling(chapter):
            body = lines(bold(tr("What should this chapter be called?")), code(chapter.title))
            back = row(act(tr("Back"), f"edit:{chapter.id}"))
            return Screen(body, (back,), Ask(tr("New title"), clip(chapter.title, 100)))
        case Splitting(chapter, starts, paging):
            body = lines(
                bold(tr("Split “{chapter}”", chapter=clip(chapter.title, 60))),
                tr("Pick where the new chapter starts, or type its first words."),
            )
            options = (act(label, f"at:{at}") for at, label in starts)
            back = row(act(tr("Back"), f"edit:{chapter.id}"))
            return picker(body, options, paging, back, ask=Ask(tr("First words")))
        case Levels():
            return _levels(state)
        case Working(reading, is_dividing):
            title = clip(reading.title, 60)
            return working(
                tr("Dividing “{title}”", title=title)
                if is_dividing
                else tr("Looking through “{title}”", title=title)
            )


def _back_to(reading: Reading) -> Button:
    return go(tr("Back"), "library", f"reading:{reading.id}")


def _editing(state: Editing) -> Screen:
    chapter, following = state.chapter, state.following
    body = lines(
        bold(chapter.title),
        dim(tr_n("{n} word", "{n} words", chapter.words)),
        tr("The next is “{following}”.", following=clip(following.title, 60))
        if following
        else None,
    )
    join = act(tr("Join with next"), "join") if following else None
    changes = row(act(tr("Rename"), "rename"), act(tr("Split"), "split"), join)
    return Screen(body, (changes, row(act(tr("Back"), "list"), HOME)))


def _levels(state: Levels) -> Screen:
    last = row(_back_to(state.reading), act(tr("Edit chapters"), "page:0"))
    if len(state.levels) < 2:
        why = tr(
            "It has no parts or headings to go by. You can still split and join chapters by hand."
        )
        return Screen(lines(bold(state.reading.title), why), (last,))
    body = paragraphs(bold(tr("What should count as a chapter?")), *map(_level, state.levels))
    others = [
        act(tr_n("{n} chapter", "{n} chapters", one.chapters), f"level:{one.steps}")
        for one in state.levels
        if one.steps
    ]
    return Screen(body, (*grid(others, 2), last))


def _level(level: Level) -> Text:
    titles = ", ".join(tr("“{words}”", words=clip(title, 30)) for title in level.titles)
    more = "…" * (level.chapters > len(level.titles))
    if level.steps > 0:
        size = tr("shorter", context="chapters")
    else:
        size = tr("longer", context="chapters") if level.steps else tr("as now")
    return lines(
        text(bold(tr_n("{n} chapter", "{n} chapters", level.chapters)), f" ({size})"),
        dim(titles + more),
    )
