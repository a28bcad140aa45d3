"""Decks' names, options and daily counters, in both directions.

What is compared is the value in force, since an option that is unset here follows the learner's
settings, and in Anki a preset. As with cards, a changed deck or preset keeps its `mod`.
"""

from collections.abc import Callable
from typing import Any

from bot.formats.anki.modern import Json
from bot.formats.anki.options import policy_of, read_options
from bot.formats.anki.reader import MALFORMED
from bot.formats.anki.rows import DEFAULT_DECK
from bot.sync.mapping.context import Context
from core.study.cards.card import Deck, DeckOptions
from core.study.people.learners import Settings
from core.study.scheduling.scheduler import Policy
from core.sync.rows import Kind

LIMITS = ("new_per_day", "reviews_per_day")


class AnkiDecks:
    """The mirror's decks and presets."""

    def __init__(self, context: Context) -> None:
        self.every = context.rows.objects(Kind.DECK)
        self.normal = {key: deck for key, deck in self.every.items() if not deck.get("dyn")}
        self.presets = context.rows.objects(Kind.PRESET)

    def preset(self, deck: Json) -> Json:
        return self.presets.get(deck.get("conf", 0)) or self.presets.get(DEFAULT_DECK, {})

    def look(self, deck: Json) -> dict[str, Any]:
        try:
            options = read_options(deck, self.preset(deck))
        except MALFORMED:
            options = DeckOptions()
        limits = {name: getattr(options, name) for name in LIMITS}
        limits = {n: getattr(Settings(), n) if v is None else v for n, v in limits.items()}
        return {"name": str(deck["name"]), **limits, **policy_look(policy_of(options))}


def our_look(context: Context, deck: Deck, parent: Callable[[Deck], Deck | None]) -> dict[str, Any]:
    limits = {}
    for name in LIMITS:
        above: Deck | None = deck
        while above and getattr(above.options, name) is None:
            above = parent(above)
        limits[name] = getattr(above.options if above else context.learner.settings, name)
    return {
        "name": deck.name,
        **limits,
        **policy_look(context.learner.scheduler(deck.options).policy),
    }


def policy_look(policy: Policy) -> dict[str, Any]:
    values = {name: getattr(policy, name) for name in Policy.__slots__}
    return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}


def as_option(value: Any) -> Any:
    """A value of a look, which is stored as JSON, as `DeckOptions` holds it."""
    return tuple(value) if isinstance(value, list) else value
