"""The options that a deck may have of its own."""

from dataclasses import replace

from core.dialogs import amounts
from core.dialogs.settings import Setting
from core.engine.wording import format_number, phrase, synonyms, tr
from core.study.cards.card import DeckOptions, Pronounce
from core.study.speech.languages import name_of, read_language

DEFAULT = phrase("Default")
_BACKS = phrase("Backs")

_SWITCH = phrase("On"), phrase("Off")
_PRONOUNCED = {
    Pronounce.OFF: phrase("off"),
    Pronounce.FRONT: phrase("on"),
    Pronounce.BACK: phrase("on, for backs"),
}


def _is_default(typed: str) -> bool:
    return typed.strip().casefold() in synonyms("default")


def _limit(typed: str) -> int | None:
    return None if _is_default(typed) else amounts.whole_number(typed, 0, amounts.MAX_PER_DAY)


def _amount(value: float | None, form: str = ",") -> str:
    return tr("as in /settings") if value is None else format_number(value, form)


def _switched(is_on: bool | None) -> str:
    return tr("on") if is_on else tr("off")


def _styles(options: DeckOptions) -> str:
    if options.styles is None:
        return tr("in battles only") if options.from_anki else tr("on")
    return _switched(options.styles)


def _pronounce(typed: str) -> Pronounce:
    if typed == _BACKS:
        return Pronounce.BACK
    return Pronounce.FRONT if amounts.switch(typed) else Pronounce.OFF


_OPTIONS: tuple[Setting[DeckOptions, DeckOptions], ...] = (
    Setting(
        "new",
        phrase("New a day"),
        phrase("New cards a day from this deck and its subdecks, apart from your overall limit."),
        lambda now: _amount(now.new_per_day),
        lambda typed, now: replace(now, new_per_day=_limit(typed)),
        ("0", "10", "20", DEFAULT),
        typed=True,
    ),
    Setting(
        "reviews",
        phrase("Reviews a day"),
        phrase("Reviews a day from this deck and its subdecks, apart from your overall limit."),
        lambda now: _amount(now.reviews_per_day),
        lambda typed, now: replace(now, reviews_per_day=_limit(typed)),
        ("50", "100", "200", DEFAULT),
        typed=True,
    ),
    Setting(
        "retention",
        phrase("Retention"),
        phrase("How likely you should be to remember these cards when they come back."),
        lambda now: _amount(now.retention, ".0%"),
        lambda typed, now: replace(
            now, retention=None if _is_default(typed) else amounts.retention(typed)
        ),
        ("85%", "90%", "95%", DEFAULT),
        typed=True,
    ),
    Setting(
        "strict",
        phrase("Strict spelling"),
        phrase("When it is on, a typed answer must be spelled just as the card has it."),
        lambda now: _switched(now.strict_spelling),
        lambda typed, now: replace(now, strict_spelling=amounts.switch(typed)),
        _SWITCH,
    ),
    Setting(
        "styles",
        phrase("Recall styles"),
        phrase("Whether these cards may be asked in other ways, such as backwards or in pairs."),
        _styles,
        lambda typed, now: replace(now, styles=amounts.switch(typed)),
        _SWITCH,
    ),
    Setting(
        "articles",
        phrase("Require articles"),
        phrase("When it is on, “Hund” is only close to “der Hund”."),
        lambda now: _switched(now.require_articles),
        lambda typed, now: replace(now, require_articles=amounts.switch(typed)),
        _SWITCH,
    ),
    Setting(
        "teach",
        phrase("Teach before testing"),
        phrase(
            "When it is on, a new card is shown with its answer first, and asked a few cards later."
        ),
        lambda now: _switched(now.teach),
        lambda typed, now: replace(now, teach=amounts.switch(typed)),
        _SWITCH,
    ),
    Setting(
        "pronounce",
        phrase("Pronounce"),
        phrase(
            "When it is on, reviews and battles speak each front. "
            "Pick Backs if the words that you are learning are there."
        ),
        lambda now: _PRONOUNCED[now.pronounce],
        lambda typed, now: replace(now, pronounce=_pronounce(typed)),
        (phrase("On"), _BACKS, phrase("Off")),
    ),
    Setting(
        "language",
        phrase("Language"),
        phrase("The language of what is pronounced. By default it is the one in the deck's name."),
        lambda now: name_of(now.language) or tr("from its name"),
        lambda typed, now: replace(
            now, language="" if _is_default(typed) else read_language(typed)
        ),
        (
            phrase("English"),
            phrase("Spanish"),
            phrase("French"),
            phrase("German"),
            phrase("Italian"),
            phrase("Japanese"),
            phrase("Chinese"),
            DEFAULT,
        ),
        typed=True,
    ),
)
OPTIONS = {option.name: option for option in _OPTIONS}

# The queue carries a limit down to the subdecks. The others are read from a card's own deck.
INHERITED = ("pronounce", "language", "retention", "strict", "styles", "articles", "teach")
