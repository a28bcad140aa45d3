"""Which language a deck is spoken in."""

import re

from core.engine.errors import Refusal
from core.engine.language import ENGLISH, current_language
from core.engine.wording import language_name, tr
from core.study.cards.card import Deck

# Each language's name in English, and then others that a deck may be called by.
_NAMES = {
    "ar": "Arabic العربية",
    "cs": "Czech Čeština",
    "da": "Danish Dansk",
    "de": "German Deutsch Alemán Alemão Немецкий",
    "el": "Greek Ελληνικά",
    "en": "English Englisch Inglés Anglais Inglês Английский",
    "es": "Spanish Español Spanisch Espagnol Espanhol Испанский",
    "fi": "Finnish Suomi",
    "fr": "French Français Französisch Francés Francês Французский",
    "he": "Hebrew עברית",
    "hi": "Hindi हिन्दी",
    "hu": "Hungarian Magyar",
    "it": "Italian Italiano",
    "ja": "Japanese 日本語 JLPT",
    "ko": "Korean 한국어",
    "nl": "Dutch Nederlands",
    "no": "Norwegian Norsk",
    "pl": "Polish Polski",
    "pt": "Portuguese Português",
    "ru": "Russian Русский",
    "sv": "Swedish Svenska",
    "tr": "Turkish Türkçe",
    "uk": "Ukrainian Українська",
    "vi": "Vietnamese",
    "zh": "Chinese Mandarin 中文 HSK",
}
_CODES = {name.casefold(): code for code, names in _NAMES.items() for name in names.split()}
_TAG = re.compile(r"([a-z]{2})(?:[-_]([a-z]{2}))?")
_BETWEEN_WORDS = re.compile(r"[\s\d:_,./()\[\]-]+")


def read_language(typed: str) -> str:
    """Parse a name such as "Spanish", or a code such as "es" or "es-MX"."""
    wanted = typed.strip().casefold()
    if tag := _TAG.fullmatch(wanted):
        return f"{tag[1]}_{tag[2].upper()}" if tag[2] else tag[1]
    if code := _CODES.get(wanted) or next(
        (c for c in _NAMES if name_of(c).casefold() == wanted), ""
    ):
        return code
    raise Refusal(tr("Send a language's name in English, or its code, such as es or pt-BR."))


def base_of(language: str) -> str:
    """The language without its region: "es" for "es_MX"."""
    return re.split("[-_]", language)[0].lower()


def known_base(language: str) -> str:
    """Its base, or nothing if that is a code which a model may refuse."""
    return base if (base := base_of(language)) in _NAMES else ""


def name_of(language: str) -> str:
    if language not in _NAMES:
        return language
    spoken = current_language()
    return _NAMES[language].split()[0] if spoken == ENGLISH else language_name(language, spoken)


def language_of_deck(deck: Deck) -> str:
    """Its option, or else a language in its name. Beside another, English is the one known."""
    named = (_CODES.get(word, "") for word in _BETWEEN_WORDS.split(deck.name.casefold()))
    return deck.options.language or min(filter(None, named), key="en".__eq__, default="")
