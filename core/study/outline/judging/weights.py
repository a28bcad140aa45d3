"""The fitted weights, and the probability that they give a case."""

import json
import math
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cache
from importlib.resources import files

from core.study.outline.grammar import Grammar

ALWAYS = ""  # the sign that every case shows


class Judge(StrEnum):
    """A question that weights were fitted to answer."""

    TERM = "term"
    MEANING = "meaning"
    PASSAGE = "passage"

    def named(self, is_english: bool) -> str:
        """The name of its weights. Other languages have theirs, fitted with no English sign."""
        return f"{self} {'en' if is_english else 'any'}"

    def probability(self, signs: Iterable[str], grammar: Grammar, leaning: float = 0) -> float:
        """From 0 to 1. `leaning` is added to the log-odds."""
        weights = _weights()[self.named(grammar.is_english)]
        odds = math.fsum(weights.get(sign, 0) for sign in {ALWAYS, *signs})
        return 1 / (1 + math.exp(-odds - leaning))


@cache
def _weights() -> Mapping[str, Mapping[str, float]]:
    loaded: dict[str, dict[str, float]] = json.loads(
        files(__package__).joinpath("weights.json").read_bytes()
    )
    return loaded
