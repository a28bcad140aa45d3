"""What `/cards [words]` finds."""

import re
from dataclasses import dataclass, replace

from core.dialogs.paging import PAGE_SIZE, Paging
from core.engine.errors import Refusal
from core.engine.text import clip, join, plain
from core.engine.turn import Turn
from core.engine.wording import tr
from core.library.cards.store import CARE, Scope, Search
from core.library.cards.wording import in_brief
from core.library.lookup import Lookup
from core.study.cards.card import Deck
from core.study.cards.selection import Selection, find_deck, parse_selection, take_filters
from core.study.cards.store import decks_of
from core.study.people.learners import learner_of

MAX_PHRASES = 12
MAX_SEARCH = 500

_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_DECK_BY_NAME = re.compile(r'\bdeck:(?:["“]([^"“”]+)["”]|(?!\d+(?:\s|$))(\S+))', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Query:
    """One page of a search."""

    search: Search
    page: int = 0


@dataclass(frozen=True, slots=True)
class Line:
    """A card in the list."""

    card_id: int
    front: str
    back: str
    suspended: bool


@dataclass(frozen=True, slots=True)
class Results:
    """A page of the cards that were found, and the search in words."""

    search: Search
    label: str
    total: int
    paging: Paging
    lines: tuple[Line, ...]

    @property
    def query(self) -> Query:
        return Query(self.search, self.paging.number)


def parse_search(line: str, decks: list[Deck]) -> Search:
    """Words, "whole phrases", the shared filters, `deck:NAME` and `suspended`."""
    if len(line) > MAX_SEARCH:
        raise Refusal(
            tr("A search has at most {most} characters. Send a few words.", most=MAX_SEARCH)
        )
    if exact := [deck for deck in decks if deck.name.casefold() == line.casefold()]:
        return Search(Selection(exact[0].id))
    named = _DECK_BY_NAME.search(line)
    line = _DECK_BY_NAME.sub(" ", line)
    selection, rest = take_filters(_QUOTED.sub(" ", line))
    if named:
        selection = replace(selection, deck_id=find_deck(named[1] or named[2], decks).id)
    elif selection.deck_id is not None:
        parse_selection(f"deck:{selection.deck_id}", decks)  # refuses one that is not theirs
    words = [word for word in rest.split() if word.casefold() != "suspended"]
    phrases = (*_QUOTED.findall(line), *words)[:MAX_PHRASES]
    return Search(selection, phrases, suspended=len(words) < len(rest.split()))


def decks_searched(search: Search, decks: list[Deck]) -> list[Deck]:
    """Unlike a review, a search looks in paused decks too."""
    return decks if search.selection.deck_id is None else search.selection.decks(decks)


def scope_of(search: Search, decks: list[Deck], turn: Turn) -> Scope:
    deck_ids = tuple(deck.id for deck in decks_searched(search, decks))
    return Scope(search, turn.learner_id, deck_ids, learner_of(turn).today(turn.now))


def _results(query: Query, turn: Turn) -> Results:
    store, search, decks = turn.use(CARE), query.search, decks_of(turn)
    total, shown = store.page(scope_of(search, decks, turn), query.page * PAGE_SIZE, PAGE_SIZE)
    if query.page and not shown:
        return _results(Query(search), turn)
    paging = Paging.of(total, query.page)
    contents, memories = store.contents(shown), store.memories(turn.learner_id, shown)
    lines = tuple(
        Line(at, *in_brief(contents[at]), memories[at].suspended)
        for at in shown
        if at in contents and at in memories
    )
    words = tr("“{words}”", words=clip(" ".join(search.phrases), 60)) if search.phrases else None
    suspended = tr("suspended", context="cards") if search.suspended else None
    parts = (words, clip(search.selection.label(decks), 100), suspended)
    return Results(search, plain(join(" · ", parts)), total, paging, lines)


RESULTS = Lookup("card search", Query, Results, _results, "cards")
