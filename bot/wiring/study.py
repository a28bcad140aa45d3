"""The stores that the engine and every feature stand on."""

from bot.settings import Settings
from core.engine.registry import Feature
from core.engine.store import CONVERSATIONS, MEDIA, WORK
from core.study.collection import CARDS, DECKS
from core.study.groups import GROUPS
from core.study.learners import LEARNERS
from core.study.ledger import LEDGER
from core.study.queue import QUEUE
from core.study.shelf import SHELF
from storage.cards import SqlCards
from storage.conversations import SqlConversations
from storage.decks import SqlDecks
from storage.groups import SqlGroups
from storage.learners import SqlLearners, SqlLedger
from storage.media import SqlMedia
from storage.queue import SqlQueue
from storage.shelf import SqlShelf
from storage.work import SqlWork


def wire(_settings: Settings) -> Feature:
    return (
        CONVERSATIONS.provided_by(SqlConversations),
        WORK.provided_by(SqlWork),
        MEDIA.provided_by(SqlMedia),
        LEARNERS.provided_by(SqlLearners),
        LEDGER.provided_by(SqlLedger),
        DECKS.provided_by(SqlDecks),
        CARDS.provided_by(SqlCards),
        QUEUE.provided_by(SqlQueue),
        GROUPS.provided_by(SqlGroups),
        SHELF.provided_by(SqlShelf),
    )
