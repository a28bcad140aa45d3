"""Pictures that are drawn from recipes."""

from bot.settings import Settings
from bot.work.drawing import Drawer
from core.engine.registry import BEFORE_SENDING, Feature
from core.study.cards.drawing import DRAW_AHEAD, DRAWINGS
from storage.study.drawings import SqlDrawings


def wire(_settings: Settings) -> Feature:
    drawer = Drawer()
    return (
        DRAWINGS.provided_by(SqlDrawings),
        BEFORE_SENDING.add(drawer.shown),
        DRAW_AHEAD.run_by(drawer.draw_ahead),
    )
