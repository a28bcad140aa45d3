"""Taking cards and progress out."""

from functools import partial

from bot.settings import Settings
from bot.work.exporting import export_for_chat
from core.engine.registry import Feature
from core.library.exporting import flow
from core.library.exporting.jobs import EXPORT


def wire(settings: Settings) -> Feature:
    return (*flow.FEATURE, EXPORT.run_by(partial(export_for_chat, settings)))
