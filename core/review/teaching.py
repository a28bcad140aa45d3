"""Teach before testing: a card is shown with its answer first, and asked a few cards later."""

from dataclasses import replace

from core.engine.turn import Turn
from core.engine.wording import tr
from core.review.states import Introducing, Sitting, TeachingOffer
from core.review.store import REVIEWS
from core.study.cards.card import Deck
from core.study.cards.selection import Selection
from core.study.cards.store import DECKS, Studied, decks_of, family
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.ratings import Answer, Rating

CARDS_BETWEEN = 3  # between a card's introduction and its question
FIRST_CARDS, FEWEST_MISSES = 10, 3
_REMEMBERED = 20


def introduced(state: Introducing) -> Sitting:
    """The sitting with the card put back among those to come.

    Near the end it goes last, or the final card would be asked right after it was shown.
    """
    sitting, card_id = state.sitting.quiet(), state.hand.face.card_id
    rest = sitting.upcoming
    at = CARDS_BETWEEN if len(rest) > CARDS_BETWEEN + 1 else len(rest)
    taught = (*sitting.taught, card_id)[-_REMEMBERED:]
    return replace(sitting, upcoming=(*rest[:at], card_id, *rest[at:]), taught=taught)


def with_offer(turn: Turn, sitting: Sitting, studied: Studied, answer: Answer) -> Sitting:
    """Offer teaching if this answer means that most of a deck's first cards were missed.

    The option goes from unset to off, which is how it is offered only once.
    """
    deck, store = studied.card.deck, turn.use(REVIEWS)
    missed = studied.memory.schedule.phase is Phase.NEW and answer.rating is Rating.AGAIN
    if not missed or deck.options.teach is not None or deck.owner.learner_id != turn.learner_id:
        return sitting
    first = store.first_ratings(turn.learner_id, deck.id, FIRST_CARDS + 1)
    misses = first.count(Rating.AGAIN)
    if len(first) > FIRST_CARDS or misses < FEWEST_MISSES or 2 * misses <= len(first):
        return sitting
    if store.deck_size(deck.id, len(first) + 1) <= len(first):
        return sitting
    # A subdeck is usually one lesson of many, so the offer is for the deck above it.
    name = deck.paths[-2:][0]
    whole = next((one for one in turn.use(DECKS).owned_by(deck.owner) if one.name == name), deck)
    _switch(turn, [one for one in family(whole, turn) if one.options.teach is None], on=False)
    return replace(sitting, offer=TeachingOffer(whole.id, whole.title, sitting.tally.answers))


def accept_offer(turn: Turn, sitting: Sitting) -> Sitting:
    if sitting.offer and (decks := Selection(sitting.offer.deck_id).decks(decks_of(turn))):
        _switch(turn, decks, on=True)
        turn.note(
            tr("💡 I'll show you each new card first. The deck's Options in /decks turn it off.")
        )
    return replace(sitting, offer=None)


def _switch(turn: Turn, decks: list[Deck], *, on: bool) -> None:
    turn.use(REVIEWS).set_options({deck.id: replace(deck.options, teach=on) for deck in decks})
