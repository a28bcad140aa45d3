"""The screens of `/decks`."""

from dataclasses import replace

from core.dialogs.paging import page_of, picker
from core.dialogs.piped import with_released_options, with_released_order
from core.dialogs.settings import setting_screen, settings_screen, values
from core.engine.screen import HOME, Ask, Look, Screen, Select, act, go, row, rows
from core.engine.text import (
    Text,
    bold,
    clip,
    code,
    count,
    dim,
    duration,
    join,
    lines,
    paragraphs,
    text,
)
from core.library.decks.options import OPTIONS
from core.library.decks.states import (
    Bin,
    Browsing,
    Deleted,
    Level,
    Renaming,
    Setting,
    Tally,
    Tuning,
)
from core.library.decks.tree import KEEP_DELETED
from core.library.lookup import LOOKING, Looking
from core.study.cards.card import SUBDECK, Deck

_RELEASED = 5  # the options that piped scripts number before Back
_BACK = act("Back", "back")


def screen(state: Browsing) -> Screen:
    match state:
        case Looking():
            return LOOKING
        case Level():
            return _opened(state, state.opened) if state.opened else _top(state)
        case Renaming(deck):
            body = paragraphs(
                lines(bold("What should it be called?"), code(deck.name)),
                dim("“Spanish::Verbs” puts it inside Spanish."),
            )
            return Screen(body, (row(_BACK),), Ask("New name", clip(deck.name, 100)))
        case Tuning(deck):
            entries = [option.entry(deck.options) for option in OPTIONS.values()]
            buttons = [act(label, f"option:{name}") for name, label, _ in entries]
            body = values(f"Options of {_title(deck)}", entries)
            screen = settings_screen(body, buttons, row(_BACK))
            return with_released_order(screen, *buttons[:_RELEASED], _BACK, *buttons[_RELEASED:])
        case Setting(deck, name):
            one = OPTIONS[name]
            choices = [act(label, f"set:{value}") for label, value in one.offered(deck.options)]
            value = one.current(deck.options)
            return setting_screen(one.label, value, one.help, choices, _BACK, typed=one.typed)
        case Deleted(deck, cards):
            body = lines(
                bold(f"Deleted {_title(deck)} and its {count(cards, 'card')}"),
                f"You can undo this for {KEEP_DELETED.days} days.",
                dim("Until then it waits in /decks, under “Deleted”.")
                if deck.owner.learner_id
                else None,
            )
            return Screen(body, (row(act("Undo", "undo"), go("Decks", "decks"), HOME),))
        case Bin():
            return _bin(state)


def _bin(state: Bin) -> Screen:
    names = [clip(one.name.replace(SUBDECK, " › "), 40) for one in state.deletions]
    ages = (duration(state.now - one.at) for one in state.deletions)
    labels = [f"{name}, {age} ago" for name, age in zip(names, ages, strict=True)]
    choices = tuple(act(label, f"restore:{place}") for place, label in enumerate(labels))
    body = lines(
        bold("🗑 Deleted"),
        f"Each is kept for {KEEP_DELETED.days} days, and comes back with all its progress.",
    )
    shown, paging = page_of(choices, state.page)
    screen = picker(body, shown, paging, row(act("Back", "open:"), HOME))
    return with_released_options(screen, paging, choices[:25])


def _top(level: Level) -> Screen:
    deleted = act("Deleted", "bin") if level.has_deleted else None
    if not level.inside:
        body = lines(
            bold("No decks yet"), "Write a card, or send me an Anki file or a spreadsheet."
        )
        starter = go("Starter deck", "starter")
        first = row(go("Add cards", "add", look=Look.PRIMARY), starter)
        return Screen(body, (first, row(deleted, HOME)))
    body = paragraphs(level.said, bold("🗂 Decks"), _listed(level))
    last = row(go("Review", "review", look=Look.PRIMARY), go("Cards", "cards"), HOME)
    return Screen(body, rows(_choice(level), level.paging.buttons, row(deleted), last))


def _opened(level: Level, tally: Tally) -> Screen:
    deck, args = tally.deck, f"deck:{tally.deck.id}"
    paused = dim("Paused: it is reviewed only when you ask for it.") if deck.paused else None
    heading = lines(bold(f"🗂 {_title(deck)}"), _waiting(tally), paused)
    add = go("Add", "add", args) if deck.owner.learner_id else None
    pause = act("Unpause", "pause:off") if deck.paused else act("Pause", "pause:on")
    up = act("Back", f"open:{level.parent_id or ''}")
    if level.changeable:
        managing = row(act("Options", "options"), act("Rename", "rename"), pause)
        last = row(up, act("Delete", "delete", Look.DANGER), HOME)
    else:
        managing, last = row(pause), row(up, HOME)
    first = row(
        go("Review", "review", args, Look.PRIMARY),
        go("Battle", "battle", args) if level.game else None,
        go("Cards", "cards", args),
        add,
    )
    above = rows(first, _choice(level), level.paging.buttons)
    screen = Screen(paragraphs(level.said, heading, _listed(level)), (*above, managing, last))
    if deck.owner.learner_id is None:
        return screen
    send = go("Send", "send", args)
    return replace(
        screen, rows=(*above, (*managing, send), last), piped_rows=(*screen.rows, (send,))
    )


def _listed(level: Level) -> Text:
    listed = (lines(bold(_name(tally.deck, level, 60)), _waiting(tally)) for tally in level.inside)
    return paragraphs(*listed, level.paging.label)


def _choice(level: Level) -> Select:
    decks = (tally.deck for tally in level.inside)
    buttons = tuple(act(_name(deck, level, 40), f"open:{deck.id}") for deck in decks)
    return Select("Open a subdeck" if level.opened else "Open a deck", buttons)


def _waiting(tally: Tally) -> Text:
    deck, today = tally.deck, ((tally.due, "due"), (tally.new, "new"))
    waiting = ", ".join(f"{number:,} {kind}" for number, kind in today if number)
    remarks = (count(tally.cards, "card"), "group" if deck.owner.group_id else None)
    status = "paused" if deck.paused else waiting or "nothing waiting"
    return text(status, dim(" · ", join(" · ", remarks)))


def _name(deck: Deck, level: Level, limit: int) -> str:
    above = level.opened.deck.name + SUBDECK if level.opened else ""
    return clip(deck.name.removeprefix(above).replace(SUBDECK, " › "), limit) or "Untitled"


def _title(deck: Deck) -> str:
    return clip(deck.title, 100)
