"""The stores that the engine and every feature stand on."""

from bot.settings import Settings
from core.engine.inbox import INBOX
from core.engine.registry import Feature
from core.engine.store import CONVERSATIONS, MEDIA, WORK
from core.study.cards.store import CARDS, DECKS
from core.study.game.ledger import LEDGER
from core.study.people.groups import GROUPS
from core.study.people.learners import LEARNERS
from core.study.readings.store import SHELF
from core.study.scheduling.queue import QUEUE
from storage.engine.conversations import SqlConversations
from storage.engine.inbox import SqlInbox
from storage.engine.media import SqlMedia
from storage.engine.work import SqlWork
from storage.features.groups import SqlGroups
from storage.study.cards import SqlCards
from storage.study.decks import SqlDecks
from storage.study.learners import SqlLearners, SqlLedger
from storage.study.queue import SqlQueue
from storage.study.readings import SqlShelf


def wire(_settings: Settings) -> Feature:
    return (
        CONVERSATIONS.provided_by(SqlConversations),
        WORK.provided_by(SqlWork),
        INBOX.provided_by(SqlInbox),
        MEDIA.provided_by(SqlMedia),
        LEARNERS.provided_by(SqlLearners),
        LEDGER.provided_by(SqlLedger),
        DECKS.provided_by(SqlDecks),
        CARDS.provided_by(SqlCards),
        QUEUE.provided_by(SqlQueue),
        GROUPS.provided_by(SqlGroups),
        SHELF.provided_by(SqlShelf),
    )
