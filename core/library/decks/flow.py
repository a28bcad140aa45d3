"""`/decks`: walking the tree of decks, and changing the one that is open."""

from collections import defaultdict
from dataclasses import replace

from core.dialogs.decks import deck_name
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Move, Stay
from core.engine.errors import Refusal
from core.engine.gateway import Argument
from core.engine.inputs import Input, Pressed, Typed
from core.engine.registry import CHORES, Feature
from core.engine.screen import Screen, go
from core.engine.text import clip
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.library.adding.flow import HABIT, Habit
from core.library.decks import tree, views
from core.library.decks.options import INHERITED, OPTIONS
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
from core.library.decks.store import DECK_CARE
from core.library.decks.tallies import LEVEL, Wanted
from core.library.importing.jobs import sweep_soon
from core.library.lookup import Looking
from core.library.ownership import may_change, require_change
from core.study.cards.card import Deck, deck_paths
from core.study.cards.selection import DECK_GONE
from core.study.cards.store import DECKS, family, select, suggest_decks
from core.study.hooks import HOME_BUTTONS
from core.study.people.groups import AFTER_NEW_DECKS
from core.study.speech.speaking import why_unspoken

_MOST_DELETIONS = 1_000


class Decks(Activity[Browsing]):
    """The list of decks, and each deck's own screens."""

    kind = "decks"
    states = Browsing

    def view(self, state: Browsing) -> Screen:
        return views.screen(state)

    def undoes(self, state: Browsing) -> str:
        return (
            tr("Deleted {deck}.", deck=clip(state.deck.title, 100))
            if isinstance(state, Deleted)
            else ""
        )

    def step(self, state: Browsing, given: Input, turn: Turn) -> Move[Browsing]:
        match state, given:
            case Looking(), _:
                return LEVEL.step(given, turn)
            case _, Pressed("open", deck_id):
                return Advance(_open(int(deck_id) if deck_id else None, turn))
            case Level(opened), Pressed("page", page):
                return Advance(_open(opened.deck.id if opened else None, turn, page=int(page)))
            case Level(), Pressed("bin"):
                deletions = turn.use(DECK_CARE).deletions(turn.learner_id, _MOST_DELETIONS)
                return Advance(Bin(tuple(deletions), turn.now))
            case Bin(deletions, now), Pressed("page", page):
                return Advance(Bin(deletions, now, int(page)))
            case Bin(deletions), Pressed("restore", place):
                return Advance(_restored(deletions[int(place)].deck_ids, turn))
            case Level(Tally() as tally), Pressed(name, value):
                return Advance(_managed(tally, name, value, turn))
            case Renaming(deck), Typed(name):
                return Advance(_renamed(_changeable(deck, turn), deck_name(name), turn))
            case Tuning(deck), Pressed("option", name):
                return Advance(Setting(deck, name))
            case Setting(deck, name), Pressed("set", value) | Typed(value):
                return Advance(_tuned(_changeable(deck, turn), name, value, turn))
            case Setting(deck), Pressed("back"):
                return Advance(Tuning(deck))
            case Renaming(deck) | Tuning(deck), Pressed("back"):
                return Advance(_open(deck.id, turn))
            case Deleted(), Pressed("undo"):
                return Advance(_restored(state.deck_ids, turn))
        return Stay(state)


DECK_BROWSER = Decks()


def _open(deck_id: int | None, turn: Turn, page: int = 0) -> Browsing:
    deck = turn.use(DECKS).one_of_learner(turn.learner_id, deck_id) if deck_id else None
    changeable = deck is not None and may_change(deck.owner, turn)
    return LEVEL.ask(Wanted(deck_id, page, changeable), turn)


def _restored(deck_ids: tuple[int, ...], turn: Turn) -> Browsing:
    top = tree.restore(deck_ids, turn)
    if group_id := top.owner.group_id:
        for tell in turn.all(AFTER_NEW_DECKS):
            tell(group_id, turn)
    sweep_soon(turn)  # for the reviews of an undone import
    said = phrase("Restored, with all its progress.")
    return LEVEL.ask(Wanted(top.id, changeable=True, said=said), turn)


def _current(deck: Deck, turn: Turn) -> Deck:
    if found := turn.use(DECKS).one_of_learner(turn.learner_id, deck.id):
        return found
    raise Refusal(DECK_GONE)


def _changeable(deck: Deck, turn: Turn) -> Deck:
    require_change(deck.owner, turn)
    return _current(deck, turn)


def _managed(tally: Tally, name: str, value: str, turn: Turn) -> Browsing:
    if name == "pause":
        turn.use(DECK_CARE).set_paused(turn.learner_id, _current(tally.deck, turn), value == "on")
        return _open(tally.deck.id, turn)
    deck = _changeable(tally.deck, turn)
    if name == "delete":
        return Deleted(deck, tally.cards, tree.delete(deck, turn))
    return Renaming(deck) if name == "rename" else Tuning(deck)


def _renamed(deck: Deck, name: str, turn: Turn) -> Browsing:
    habit = HABIT.get(turn).deck
    if deck.owner.learner_id and deck.name in deck_paths(habit):
        HABIT.set(turn, Habit(name + habit.removeprefix(deck.name)))
    tree.rename(deck, name, turn)
    return LEVEL.ask(Wanted(deck.id, changeable=True, said=phrase("Renamed.")), turn)


def _tuned(deck: Deck, name: str, value: str, turn: Turn) -> Browsing:
    alike = defaultdict(list)
    for one in family(deck, turn) if name in INHERITED else [deck]:
        alike[one.options].append(one.id)
    for options, (first, *rest) in alike.items():
        turn.use(DECK_CARE).set_options(first, OPTIONS[name].apply(value, options), rest)
    tuned = OPTIONS[name].apply(value, deck.options)
    OPTIONS[name].report(tuned, turn)
    if name in ("pronounce", "language") and (
        why := why_unspoken(replace(deck, options=tuned), turn)
    ):
        turn.note(why)
    return Tuning(replace(deck, options=tuned))


def _decks(args: str, turn: Turn) -> Destination:
    return DECK_BROWSER.begin(_open(select(args, turn).deck_id, turn))


FEATURE: Feature = (
    DECK_BROWSER,
    LEVEL.runner,
    CommandSpec(
        "decks",
        _decks,
        phrase("Your decks and what waits in each"),
        (Argument("deck", phrase("The deck to open"), suggested=True),),
        suggest=suggest_decks,
    ),
    HOME_BUTTONS.add(go(phrase("Decks"), "decks")),
    tree.PURGE,
    CHORES.add(tree.purge),
)
