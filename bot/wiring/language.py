"""`/language`, and the default language."""

from bot.settings import Settings
from core.engine.language import DEFAULT_LANGUAGE
from core.engine.registry import Feature
from core.home import language


def wire(settings: Settings) -> Feature:
    return (*language.FEATURE, DEFAULT_LANGUAGE.add(settings.language))
