"""What waits in each deck of one level of the tree."""

from dataclasses import dataclass

from core.dialogs.paging import page_of
from core.engine.turn import Turn
from core.engine.wording import Wording
from core.library.decks.states import Level, Tally
from core.library.decks.store import DECK_CARE
from core.library.lookup import Lookup
from core.study.cards.card import Deck, parent_among
from core.study.cards.selection import Selection
from core.study.cards.store import decks_of
from core.study.people.learners import learner_of
from core.study.scheduling.queue import QUEUE, Pool, plan


@dataclass(frozen=True, slots=True)
class Wanted:
    """The level inside this deck, or the top one."""

    deck_id: int | None = None
    page: int = 0
    changeable: bool = False
    said: Wording = ""


def _level(wanted: Wanted, turn: Turn) -> Level:
    learner, decks = learner_of(turn), decks_of(turn)
    pool = Pool(learner.id, tuple(deck.id for deck in decks), Selection(), learner.today(turn.now))
    counts = turn.use(QUEUE).counts(pool)

    def tally(deck: Deck) -> Tally:
        cards = sum(counts[one.id].total for one in deck.tree_in(decks) if one.id in counts)
        planned = plan(turn, learner, Selection(deck.id))
        return Tally(deck, cards, len(planned.due) + planned.steps, len(planned.new))

    parent = parent_among(decks)  # a member may have a subdeck, and not the deck right above it
    opened = next((deck for deck in decks if deck.id == wanted.deck_id), None)
    inside = [deck for deck in decks if parent(deck) is opened]
    above = parent(opened) if opened else None
    shown, paging = page_of(inside, wanted.page)
    return Level(
        tally(opened) if opened else None,
        tuple(map(tally, shown)),
        paging,
        above.id if above else None,
        wanted.changeable,
        wanted.said,
        opened is None and bool(turn.use(DECK_CARE).deletions(learner.id, limit=1)),
        learner.settings.game,
    )


LEVEL = Lookup("deck tallies", Wanted, Level, _level, "decks")
