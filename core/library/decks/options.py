"""The options that a deck may have of its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from core.dialogs import amounts
from core.study.cards.card import DeckOptions

DEFAULT = "Default"


@dataclass(frozen=True)
class Option:
    """`apply` takes one of `choices` or typed text, or raises Refusal."""

    label: str
    help: str
    current: Callable[[DeckOptions], str]
    apply: Callable[[DeckOptions, str], DeckOptions]
    choices: tuple[str, ...]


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


OPTIONS = {
    "new": Option(
        "New a day",
        "New cards a day from this deck and its subdecks, apart from your overall limit.",
        lambda now: _amount(now.new_per_day),
        lambda now, typed: replace(now, new_per_day=_limit(typed)),
        ("0", "10", "20", DEFAULT),
    ),
    "reviews": Option(
        "Reviews a day",
        "Reviews a day from this deck and its subdecks, apart from your overall limit.",
        lambda now: _amount(now.reviews_per_day),
        lambda now, typed: replace(now, reviews_per_day=_limit(typed)),
        ("50", "100", "200", DEFAULT),
    ),
    "retention": Option(
        "Retention",
        "How likely you should be to remember these cards when they come back.",
        lambda now: _amount(now.retention, ".0%"),
        lambda now, typed: replace(
            now, retention=None if _is_default(typed) else amounts.retention(typed)
        ),
        ("85%", "90%", "95%", DEFAULT),
    ),
    "strict": Option(
        "Strict spelling",
        "When it is on, a typed answer must be spelled just as the card has it.",
        lambda now: "on" if now.strict_spelling else "off",
        lambda now, typed: replace(now, strict_spelling=amounts.switch(typed)),
        ("On", "Off"),
    ),
    "styles": Option(
        "Recall styles",
        "Whether these cards may be asked in other ways, such as backwards or in pairs.",
        _styles,
        lambda now, typed: replace(now, styles=amounts.switch(typed)),
        ("On", "Off"),
    ),
}

# The queue carries a limit down to the subdecks. The others are read from a card's own deck.
INHERITED = ("retention", "strict", "styles")
