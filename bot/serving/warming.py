"""Loads what would otherwise be loaded inside the first turn that needs it, and stall the rest."""

from threading import Timer

from core.study.grading.lexicon import languages_of
from core.study.grading.numerals import is_name_of
from core.study.time.zones import suggest_zones

AFTER_SECONDS = 5  # so that a restarted server first answers those who waited for it


def warm_up() -> None:
    for word in ("word", "слово"):  # these scripts have many languages each
        languages_of(word)
        is_name_of("1", word)
    suggest_zones("")


def warm_up_soon() -> None:
    timer = Timer(AFTER_SECONDS, warm_up)
    timer.daemon = True
    timer.start()
