"""`/cards [words]`: the list of cards, from which one is opened or all are changed."""

from core.engine.activity import (
    Activity,
    Advance,
    CommandSpec,
    Decline,
    Destination,
    Leave,
    Move,
    Stay,
)
from core.engine.gateway import Argument
from core.engine.inputs import Input, JobDone, Pressed, Typed
from core.engine.registry import Feature
from core.engine.screen import Screen
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.library.cards import actions, batches, views
from core.library.cards.bulk import CHANGE_CARDS
from core.library.cards.searching import MAX_SEARCH, RESULTS, Query, Results, parse_search
from core.library.cards.states import Browsing, Choosing, Gone, Origin, Viewing
from core.library.cards.tag_list import TAGS, TAGS_JOB, TagList, tag_screen
from core.library.cards.wording import done_to, in_brief
from core.library.lookup import Looking, looking
from core.study.cards.store import decks_of


class Cards(Activity[Browsing]):
    """A search and the cards that are opened from it."""

    kind = "cards"
    states = Browsing

    def view(self, state: Browsing) -> Screen:
        if isinstance(state, Looking):
            return looking()
        if isinstance(state, TagList):
            return tag_screen(state)
        return (
            views.results_screen(state) if isinstance(state, Results) else views.card_screen(state)
        )

    def undoes(self, state: Browsing) -> str:
        if not (isinstance(state, Viewing | Gone) and state.before):
            return ""
        card = (state.card if isinstance(state, Gone) else state).studied.card
        return done_to(state.before.verb, in_brief(card.content)[0])

    def step(self, state: Browsing, given: Input, turn: Turn) -> Move[Browsing]:
        if isinstance(state, Looking):
            are_tags = isinstance(given, JobDone) and given.job == TAGS_JOB
            return (TAGS if are_tags else RESULTS).step(given, turn)
        if isinstance(state, TagList):
            return _among_tags(state, given, turn)
        if isinstance(state, Results):
            return _listed(state, given, turn)
        origin = state.origin if isinstance(state, Viewing) else state.card.origin
        if given == Pressed("list") and origin.query:
            # A new activity, so that this one's undo stays within reach of `/undo`.
            return Leave(state, CARD_BROWSER.begin(RESULTS.ask(origin.query, turn)))
        return actions.step(state, given, turn)


CARD_BROWSER = Cards()


def _listed(results: Results, given: Input, turn: Turn) -> Move[Browsing]:
    match given:
        case Pressed("page", page):
            return Advance(RESULTS.ask(Query(results.search, int(page)), turn))
        case Pressed("open", card_id):
            return Advance(actions.viewing(int(card_id), Origin(results.query), turn))
        case Pressed("tags"):
            return Advance(TAGS.ask(Query(results.search), turn))
        case Pressed("all"):
            return Leave(results, CHANGE_CARDS.begin(Choosing(results)))
        case Typed(typed, forwarded) if forwarded or len(typed) > MAX_SEARCH:
            return Decline()
        case Typed(typed):
            return Advance(_found(typed, turn))
    return Stay(results)


def _among_tags(state: TagList, given: Input, turn: Turn) -> Move[Browsing]:
    match given:
        case Pressed("page", page):
            return Advance(TAGS.ask(Query(state.search, int(page)), turn))
        case Pressed("tag", at):
            return Advance(RESULTS.ask(Query(state.narrowed(int(at))), turn))
        case Pressed("back"):
            return Advance(RESULTS.ask(Query(state.search), turn))
    return Stay(state)


def _found(line: str, turn: Turn) -> Browsing:
    search = parse_search(line, decks_of(turn))
    if search.selection.card_id is None:
        return RESULTS.ask(Query(search), turn)
    unfinished = turn.activities.unfinished(turn.learner_id)
    origin = Origin(unfinished=turn.activities.title(unfinished[0]) if unfinished else "")
    return actions.viewing(search.selection.card_id, origin, turn)


def _cards(args: str, turn: Turn) -> Destination:
    return CARD_BROWSER.begin(_found(args, turn))


FEATURE: Feature = (
    CARD_BROWSER,
    CHANGE_CARDS,
    RESULTS.runner,
    TAGS.runner,
    batches.CHANGE_ALL.run_by(batches.change_all),
    batches.UNDO_ALL.run_by(batches.undo_all),
    CommandSpec(
        "cards",
        _cards,
        phrase("Find and change cards"),
        (
            Argument(
                "words",
                phrase("Words on the card, tag:NAME, -tag:NAME, deck:NAME, missed or leeches"),
            ),
        ),
    ),
)
