"""The options that a deck may have of its own."""

from dataclasses import replace

from core.dialogs import amounts
from core.dialogs.settings import Setting
from core.study.cards.card import DeckOptions, Pronounce
from core.study.speech.languages import name_of, read_language

DEFAULT = "Default"

_PRONOUNCED = {Pronounce.OFF: "off", Pronounce.FRONT: "on", Pronounce.BACK: "on, for backs"}


def _is_default(typed: str) -> bool:
    return typed.strip().casefold() == DEFAULT.casefold()


def _limit(typed: str) -> int | None:
    return None if _is_default(typed) else amounts.whole_number(typed, 0, amounts.MAX_PER_DAY)


def _amount(value: float | None, form: str = ",") -> str:
    return "as in /settings" if value is None else format(value, form)


def _styles(options: DeckOptions) -> str:
    if options.styles is None:
        return "in battles only" if options.from_anki else "on"
    return "on" if options.styles else "off"


def _pronounce(typed: str) -> Pronounce:
    if typed == "Backs":
        return Pronounce.BACK
    return Pronounce.FRONT if amounts.switch(typed) else Pronounce.OFF


_OPTIONS: tuple[Setting[DeckOptions, DeckOptions], ...] = (
    Setting(
        "new",
        "New a day",
        "New cards a day from this deck and its subdecks, apart from your overall limit.",
        lambda now: _amount(now.new_per_day),
        lambda typed, now: replace(now, new_per_day=_limit(typed)),
        ("0", "10", "20", DEFAULT),
        typed=True,
    ),
    Setting(
        "reviews",
        "Reviews a day",
        "Reviews a day from this deck and its subdecks, apart from your overall limit.",
        lambda now: _amount(now.reviews_per_day),
        lambda typed, now: replace(now, reviews_per_day=_limit(typed)),
        ("50", "100", "200", DEFAULT),
        typed=True,
    ),
    Setting(
        "retention",
        "Retention",
        "How likely you should be to remember these cards when they come back.",
        lambda now: _amount(now.retention, ".0%"),
        lambda typed, now: replace(
            now, retention=None if _is_default(typed) else amounts.retention(typed)
        ),
        ("85%", "90%", "95%", DEFAULT),
        typed=True,
    ),
    Setting(
        "strict",
        "Strict spelling",
        "When it is on, a typed answer must be spelled just as the card has it.",
        lambda now: "on" if now.strict_spelling else "off",
        lambda typed, now: replace(now, strict_spelling=amounts.switch(typed)),
        ("On", "Off"),
    ),
    Setting(
        "styles",
        "Recall styles",
        "Whether these cards may be asked in other ways, such as backwards or in pairs.",
        _styles,
        lambda typed, now: replace(now, styles=amounts.switch(typed)),
        ("On", "Off"),
    ),
    Setting(
        "articles",
        "Require articles",
        "When it is on, “Hund” is only close to “der Hund”.",
        lambda now: "on" if now.require_articles else "off",
        lambda typed, now: replace(now, require_articles=amounts.switch(typed)),
        ("On", "Off"),
    ),
    Setting(
        "teach",
        "Teach before testing",
        "When it is on, a new card is shown with its answer first, and asked a few cards later.",
        lambda now: "on" if now.teach else "off",
        lambda typed, now: replace(now, teach=amounts.switch(typed)),
        ("On", "Off"),
    ),
    Setting(
        "pronounce",
        "Pronounce",
        "When it is on, reviews and battles speak each front. Pick Backs if the words that you "
        "are learning are there.",
        lambda now: _PRONOUNCED[now.pronounce],
        lambda typed, now: replace(now, pronounce=_pronounce(typed)),
        ("On", "Backs", "Off"),
    ),
    Setting(
        "language",
        "Language",
        "The language of what is pronounced. By default it is the one in the deck's name.",
        lambda now: name_of(now.language) or "from its name",
        lambda typed, now: replace(
            now, language="" if _is_default(typed) else read_language(typed)
        ),
        ("English", "Spanish", "French", "German", "Italian", "Japanese", "Chinese", DEFAULT),
        typed=True,
    ),
)
OPTIONS = {option.name: option for option in _OPTIONS}

# The queue carries a limit down to the subdecks. The others are read from a card's own deck.
INHERITED = ("pronounce", "language", "retention", "strict", "styles", "articles", "teach")
