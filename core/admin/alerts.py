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
from core.study.hooks import ALERTS

QUIET = timedelta(days=1)

log = logging.getLogger(__name__)


def messages(topic: str, sentence: str, house: OperatorPolicy) -> list[Delivery]:
    body = paragraphs(
        bold(f"⚠️ The bot needs you: {topic}"),
        sentence,
        dim("You are one of its admins. I bring this up at most once a day."),
    )
    screen = Screen(body, (row(go("Admin", "admin")),))
    return [Delivery(Place.private(account_of(admin)), screen) for admin in sorted(house.admins)]


def _tell(topic: str, sentence: str, turn: Turn) -> None:
    if turn.use(RULES).raise_alert(Alert(topic, sentence, turn.now), turn.now - QUIET):
        log.warning("Something is wrong with the %s. Run lorebound doctor", topic)
        for delivery in messages(topic, sentence, turn.use(POLICY)):
            turn.send(delivery)


FEATURE: Feature = (ALERTS.add(_tell),)
