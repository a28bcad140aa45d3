"""Alerts the admins to faults that only they can fix."""

import logging
from datetime import timedelta

from core.admin.policy import POLICY, OperatorPolicy, account_of
from core.admin.store import RULES, Alert
from core.engine.delivery import Delivery
from core.engine.events import Place
from core.engine.registry import Feature
from core.engine.screen import Screen, go, row
from core.engine.text import bold, dim, paragraphs
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.study.hooks import ALERTS

QUIET = timedelta(days=1)
_TOPICS = {
    "backup": phrase("backup", context="topic of an alert"),
    "budget": phrase("budget", context="topic of an alert"),
    "disk": phrase("disk", context="topic of an alert"),
    "disk space": phrase("disk space", context="topic of an alert"),
    "key": phrase("key", context="topic of an alert"),
    "model": phrase("model", context="topic of an alert"),
    "speech": phrase("speech", context="topic of an alert"),
}

log = logging.getLogger(__name__)


def messages(topic: str, sentence: str, house: OperatorPolicy) -> list[Delivery]:
    """The alert in the current language, for when the store cannot be used."""
    return [Delivery(place, _screen(topic, sentence)) for place in _places(house)]


def _places(house: OperatorPolicy) -> list[Place]:
    return [Place.private(account_of(admin)) for admin in sorted(house.admins)]


def _screen(topic: str, sentence: str) -> Screen:
    body = paragraphs(
        bold(tr("⚠️ The bot needs you: {topic}", topic=_TOPICS.get(topic, topic))),
        sentence,
        dim(tr("You are one of its admins. I bring this up at most once a day.")),
    )
    return Screen(body, (row(go(tr("Admin", context="screen"), "admin")),))


def _tell(topic: str, sentence: str, turn: Turn) -> None:
    if turn.use(RULES).raise_alert(Alert(topic, sentence, turn.now), turn.now - QUIET):
        log.warning("Something is wrong with the %s. Run lorebound doctor", topic)
        for place in _places(turn.use(POLICY)):
            with turn.speaking_to(place):
                turn.send(Delivery(place, _screen(topic, sentence)))


FEATURE: Feature = (ALERTS.add(_tell),)
