"""An answer with its context: what it is about, how it looks, and when two mean the same."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from core.engine.screen import Media
from core.study.grading import DeckContext, Verdict, answer_key, grade
from core.study.prose.terms import mentions

REWORDED, FEWEST_SHARED = 0.7, 4  # the share, and the number, of words that a rewording keeps
WORD = re.compile(r"[\u4e00-\u9fff]|\b(?:[^\W\d_]{4,}|[A-Z]{2,}|\d\w*)\b")

_ASIDE = re.compile(r"\([^)]*\)|\[[^\]]*\]")
_BETWEEN_SENSES = re.compile(r"[,;/、，；\n]| or ")
_PARTICLE = re.compile(r"^(?:to|an?|the) ")


@dataclass(frozen=True)
class Answer:
    """The key of a question, or a candidate for one of its wrong options."""

    text: str
    question: str = ""  # what it is the answer to
    context: str = ""  # more words on its subject, such as the sentences that use it
    accepted: tuple[str, ...] = ()  # further right answers to its question
    media: tuple[Media, ...] = ()  # the question's
    misfit: float = 0  # what else the caller has against a candidate; a wrong capital counts 3

    @cached_property
    def words(self) -> set[str]:
        return stems(f"{self.text} {self.question} {self.context}")

    @cached_property
    def shape(self) -> set[tuple[float, str, object]]:
        """Its traits, each with how much it matters that a wrong option shares it."""
        text, words = self.text, self.text.lower().split()
        return {
            (8, "script", unicodedata.name(next(filter(str.isalpha, text), " "), " ").split()[0]),
            (4, "number", bool(re.match(r"\W*(?:\w+\W+)?\d", text))),
            (4, "formula", "=" in text),
            (3, "capital", text[0].isupper()),
            (3, "infinitive", words[0] == "to"),
            (1.5, "brackets", "(" in text),
            (1, "full stop", text[-1] in ".!?"),
            (1, "words", min(len(words), 3)),
            (1, "last word", words[-1][:5]),
            (0.5, "first word", words[0]),
            (0.5, "ending", text[-2:]),
        }

    @cached_property
    def asks(self) -> set[object]:
        """Two answers that share any of this may both be right, as with two words for "big"."""
        if self.media or re.search(r"[?？\[]|___", self.question):
            return {(self.question, self.media)}
        return {*_senses(self.question), *_senses(self.text)}

    def accepts(self, text: str) -> bool:
        """Whether the grader would call `text` right, on a deck that forgives slips."""
        graded = grade(self.text, text, DeckContext(self.accepted), doubt=False)
        return graded.verdict is Verdict.RIGHT


def stems(text: str) -> set[str]:
    """The openings of a text's longer words, with its numbers and Han characters."""
    return {word.casefold().removesuffix("s")[:6] for word in WORD.findall(text)}


def is_near_duplicate(one: str, other: str) -> bool:
    """Whether one holds, rewords or abbreviates the other, or they share a sense."""
    ours, theirs = stems(one), stems(other)
    reworded = len(ours & theirs) >= max(REWORDED * (len(ours) + len(theirs)) / 2, FEWEST_SHARED)
    short, full = sorted((one, other), key=len)
    abbreviated = short == "".join(word[0] for word in full.upper().split() if len(word) > 3)
    return reworded or abbreviated or alike(one, other) or shares_a_sense(one, other)


def alike(one: str, other: str) -> bool:
    """Whether one answer holds the other, as "White Rabbit" does "rabbits"."""
    one, other = answer_key(one).removesuffix("s"), answer_key(other).removesuffix("s")
    return one == other or mentions(one, other) or mentions(other, one)


def shares_a_sense(one: str, other: str) -> bool:
    """Whether two lists of meanings overlap, as "blue" and "blue, green" do."""
    return not _senses(one).isdisjoint(_senses(other))


def _senses(text: str) -> set[str]:
    parts = _BETWEEN_SENSES.split(_ASIDE.sub(" ", text)) if any(map(str.isalpha, text)) else [text]
    return {_PARTICLE.sub("", answer_key(part)) for part in parts if part.strip()}
