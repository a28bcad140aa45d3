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
    dim,
    duration,
    join,
    lines,
    paragraphs,
    text,
)
from core.engine.wording import phrase, tr, tr_n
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
from core.library.decks.store import shown_name
from core.library.decks.tree import KEEP_DELETED
from core.library.lookup import Looking, looking
from core.study.cards.card import SUBDECK, Deck

_RELEASED = 5  # the options that piped scripts number before Back
_BACK = act(phrase("Back"), "back")


def screen(state: Browsing) -> Screen:
    match state:
        case Looking():
            return looking()
        case Level():
            return _opened(state, state.opened) if state.opened else _top(state)
        case Renaming(deck):
            body = paragraphs(
                lines(bold(tr("What should it be called?")), code(deck.name)),
                dim(tr("“Spanish::Verbs” puts it inside Spanish.")),
            )
            return Screen(body, (row(_BACK),), Ask(tr("New name"), clip(deck.name, 100)))
        case Tuning(deck):
            entries = [option.entry(deck.options) for option in OPTIONS.values()]
            buttons = [act(label, f"option:{name}") for name, label, _ in entries]
            body = values(tr("Options of {deck}", deck=_title(deck)), entries)
            screen = settings_screen(body, buttons, row(_BACK))
            return with_released_order(screen, *buttons[:_RELEASED], _BACK, *buttons[_RELEASED:])
        case Setting(deck, name):
            one = OPTIONS[name]
            choices = [act(label, f"set:{value}") for label, value in one.offered(deck.options)]
            value = one.current(deck.options)
            return setting_screen(one.label, value, one.help, choices, _BACK, typed=one.typed)
        case Deleted(deck, cards):
            body = lines(
                bold(
                    tr_n(
                        "Deleted {deck} and its {n} card",
                        "Deleted {deck} and its {n} cards",
                        cards,
                        deck=_title(deck),
                    )
                ),
                tr_n(
                    "You can undo this for {n} day.",
                    "You can undo this for {n} days.",
                    KEEP_DELETED.days,
                ),
                dim(tr("Until then it waits in /decks, under “Deleted”."))
                if deck.owner.learner_id
                else None,
            )
            return Screen(body, (row(act(tr("Undo"), "undo"), go(tr("Decks"), "decks"), HOME),))
        case Bin():
            return _bin(state)


def _bin(state: Bin) -> Screen:
    names = [clip(shown_name(one.name).replace(SUBDECK, " › "), 40) for one in state.deletions]
    ages = (duration(state.now - one.at) for one in state.deletions)
    labels = [
        tr("{name}, {age} ago", name=name, age=age) for name, age in zip(names, ages, strict=True)
    ]
    choices = tuple(act(label, f"restore:{place}") for place, label in enumerate(labels))
    body = lines(
        bold("🗑 ", tr("Deleted", context="list of decks")),
        tr_n(
            "Each is kept for {n} day, and comes back with all its progress.",
            "Each is kept for {n} days, and comes back with all its progress.",
            KEEP_DELETED.days,
        ),
    )
    shown, paging = page_of(choices, state.page)
    screen = picker(body, shown, paging, row(act(tr("Back"), "open:"), HOME))
    return with_released_options(screen, paging, choices[:25])


def _top(level: Level) -> Screen:
    deleted = act(tr("Deleted", context="list of decks"), "bin") if level.has_deleted else None
    if not level.inside:
        body = lines(
            bold(tr("No decks yet")), tr("Write a card, or send me an Anki file or a spreadsheet.")
        )
        starter = go(tr("Starter deck"), "starter")
        first = row(go(tr("Add cards"), "add", look=Look.PRIMARY), starter)
        return Screen(body, (first, row(deleted, HOME)))
    body = paragraphs(level.said, bold(tr("🗂 Decks")), _listed(level))
    last = row(go(tr("Review"), "review", look=Look.PRIMARY), go(tr("Cards"), "cards"), HOME)
    return Screen(body, rows(_choice(level), level.paging.buttons, row(deleted), last))


def _opened(level: Level, tally: Tally) -> Screen:
    deck, args = tally.deck, f"deck:{tally.deck.id}"
    paused = dim(tr("Paused: it is reviewed only when you ask for it.")) if deck.paused else None
    heading = lines(bold(f"🗂 {_title(deck)}"), _waiting(tally), paused)
    add = go(tr("Add"), "add", args) if deck.owner.learner_id else None
    pause = act(tr("Unpause"), "pause:off") if deck.paused else act(tr("Pause"), "pause:on")
    up = act(tr("Back"), f"open:{level.parent_id or ''}")
    if level.changeable:
        managing = row(
            act(tr("Options", context="of a deck"), "options"), act(tr("Rename"), "rename"), pause
        )
        last = row(up, act(tr("Delete"), "delete", Look.DANGER), HOME)
    else:
        managing, last = row(pause), row(up, HOME)
    first = row(
        go(tr("Review"), "review", args, Look.PRIMARY),
        go(tr("Battle"), "battle", args) if level.game else None,
        go(tr("Cards"), "cards", args),
        add,
    )
    above = rows(first, _choice(level), level.paging.buttons)
    screen = Screen(paragraphs(level.said, heading, _listed(level)), (*above, managing, last))
    if deck.owner.learner_id is None:
        return screen
    send = go(tr("Send"), "send", args)
    return replace(
        screen, rows=(*above, (*managing, send), last), piped_rows=(*screen.rows, (send,))
    )


def _listed(level: Level) -> Text:
    listed = (lines(bold(_name(tally.deck, level, 60)), _waiting(tally)) for tally in level.inside)
    return paragraphs(*listed, level.paging.label)


def _choice(level: Level) -> Select:
    decks = (tally.deck for tally in level.inside)
    buttons = tuple(act(_name(deck, level, 40), f"open:{deck.id}") for deck in decks)
    return Select(tr("Open a subdeck") if level.opened else tr("Open a deck"), buttons)


def _waiting(tally: Tally) -> Text:
    deck, due, new = tally.deck, tally.due, tally.new
    today = (
        tr_n("{n} due", "{n} due", due) if due else "",
        tr_n("{n} new", "{n} new", new) if new else "",
    )
    waiting = ", ".join(filter(None, today)) or tr("nothing waiting")
    whose = tr("group", context="whose deck") if deck.owner.group_id else None
    remarks = (tr_n("{n} card", "{n} cards", tally.cards), whose)
    status = tr("paused", context="deck") if deck.paused else waiting
    return text(status, dim(" · ", join(" · ", remarks)))


def _name(deck: Deck, level: Level, limit: int) -> str:
    above = level.opened.deck.name + SUBDECK if level.opened else ""
    return clip(deck.name.removeprefix(above).replace(SUBDECK, " › "), limit) or tr("Untitled")


def _title(deck: Deck) -> str:
    return clip(deck.title, 100)
