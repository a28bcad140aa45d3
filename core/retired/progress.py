"""The waiting screen that `/stats` had of its own."""

from core.dialogs import waiting
from core.engine.screen import Screen


def working(what: str) -> Screen:
    return waiting.working(what)
