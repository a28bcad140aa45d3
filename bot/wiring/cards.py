"""Finding and changing decks and cards."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.library.cards import flow as cards
from core.library.cards.store import CARE
from core.library.decks import flow as decks
from core.library.decks.store import DECK_CARE
from storage.features.library.cards import SqlCare
from storage.features.library.decks import SqlDeckCare


def wire(_settings: Settings) -> Feature:
    return (
        *decks.FEATURE,
        *cards.FEATURE,
        DECK_CARE.provided_by(SqlDeckCare),
        CARE.provided_by(SqlCare),
    )
