"""Picking a language, or typing its name."""

from core.engine.errors import Refusal
from core.engine.language import ENGLISH, current_language, languages, nearest_language
from core.engine.text import clip, unaccented
from core.engine.wording import format_list, language_name, tr


def language_choices() -> list[tuple[str, str]]:
    """Each under its own name, so that it can be found from any other language."""
    return [(language_name(code), code) for code in languages()]


def read_language(typed: str) -> str:
    """By its code, or its name in itself, in English or in the current language."""
    for code in languages():
        names = [_bare(language_name(code, way)) for way in (code, ENGLISH, current_language())]
        if _bare(typed) in (*names, *(name.partition(" (")[0] for name in names)):
            return code
    if code := nearest_language(typed):
        return code
    spoken = format_list(name for name, _ in language_choices())
    raise Refusal(
        tr("I do not speak “{name}”. I speak {spoken}.", name=clip(typed, 40), spoken=spoken)
    )


def _bare(name: str) -> str:
    return unaccented(name.strip().casefold())
