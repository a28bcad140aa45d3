"""The ways in which a sentence defines a term, and how far each can be trusted."""

from dataclasses import dataclass
from enum import Enum, auto

from core.study.outline.types import Form


class Frame(Enum):
    """A way to define a term X."""

    DEFINES = auto()  # X refers to …
    COPULA = auto()  # X is a …
    HAPPENS = auto()  # X occurs when …
    STATES = auto()  # X holds that …
    CALLED = auto()  # … is called X
    LISTED = auto()  # X: …
    APPOSITION = auto()  # X, a …
    CONDITION = auto()  # a graph is X if …
    CONSISTS = auto()  # X consists of …
    REVERSED = auto()  # … is the X
    WITHIN = auto()  # In X, …
    NAMED = auto()  # … a membrane called X, where no part of the sentence can stand alone
    PREDICATE = auto()  # X does …


CONFIDENCE = {
    Frame.DEFINES: 0.95,
    Frame.COPULA: 0.9,
    Frame.HAPPENS: 0.88,
    Frame.STATES: 0.86,
    Frame.CALLED: 0.86,
    Frame.LISTED: 0.86,
    Frame.APPOSITION: 0.84,
    Frame.CONDITION: 0.82,
    Frame.CONSISTS: 0.76,
    Frame.REVERSED: 0.74,
    Frame.WITHIN: 0.72,
    Frame.NAMED: 0.69,
    Frame.PREDICATE: 0.66,
}


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a sentence says that a term means. Only a `NAMED` one has no text."""

    text: str
    frame: Frame
    form: Form = Form.NOUN
    confidence: float = 0
