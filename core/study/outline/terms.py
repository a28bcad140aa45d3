"""A term, and the best of what its chapter says that it means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from core.study.grading.lexicon import frequency
from core.study.outline.aids import GlossaryEntry
from core.study.outline.definitions.frames import Meaning
from core.study.outline.definitions.readings import NEARBY, Reading, readings_of
from core.study.outline.definitions.sequels import filled_out
from core.study.outline.definitions.setting import setting_of
from core.study.outline.grammar import Grammar
from core.study.outline.judging import signs
from core.study.outline.judging.weights import Judge
from core.study.outline.keys import holds, key_of
from core.study.outline.statements import Concordance, Mention
from core.study.outline.types import FAIR
from core.study.prose.statements import is_label

RARE = 1500  # times in the corpus of the word list
FAINT = 0.35  # a meaning with less confidence than this is none
FAULTY = 0.59  # where the patterns are less sure than this, the judge cannot be surer
ONLY_NAMED = 0.6  # of "… is called X" with no wording: a less sure wording gives way to it

_NOTATION = regex.compile(r"[=\[\]{}!?]|^\W |://|^\p{Lm}+$")  # the last: sub- and superscripts


@dataclass(frozen=True, slots=True)
class Term:
    """A term with its mentions, the one that introduces it, and what that one says."""

    text: str
    mentions: Sequence[Mention]
    introduced: Mention | None = None
    meaning: Meaning | None = None
    aliases: tuple[str, ...] = ()
    marked: bool = False
    likelihood: float = 1  # that it is a term of the subject
    entry: GlossaryEntry | None = None
    readings: tuple[Reading, ...] = ()

    @property
    def key(self) -> str:
        return key_of(self.text)

    @property
    def confidence(self) -> float:
        return self.meaning.confidence if self.meaning else 0


def could_be_term(text: str, grammar: Grammar) -> bool:
    letters, language = sum(map(str.isalpha, text)), grammar.language
    is_small = text.lower() in language.leaning | language.articles
    is_words = letters > 1 and letters * 2 > len(text) and not _NOTATION.search(text)
    return is_words and not is_small and not is_label(text)


def opens_lines(text: str, concordance: Concordance) -> bool:
    """Whether it labels line after line, as "Solution:" does."""
    return (
        sum(not one.start and one.after.startswith(":") for one in concordance.mentions(text)) > 2
    )


def is_rare(word: str, grammar: Grammar) -> bool:
    """Whether everyday speech seldom has the word. Outside English, whether it is long."""
    return frequency(word.lower(), "en") < RARE if grammar.is_english else len(word) > 7


def read_term(
    text: str, introduced: Mention | None, concordance: Concordance, grammar: Grammar
) -> Term:
    """The term with the meaning that the judge is surest of."""
    mentions = concordance.mentions(text)
    readings = tuple(readings_of(mentions, introduced, concordance, grammar))
    judged = [
        (reading.mention, _judged(meaning, reading, concordance, grammar))
        for reading in readings
        for meaning in reading.meanings
    ]
    judged.sort(key=lambda pair: -pair[1].confidence)
    term = Term(text, mentions, introduced or next(iter(mentions), None), readings=readings)
    if judged and judged[0][1].confidence >= FAINT:
        best, meaning = judged[0]
        at = best.statement.index
        # The sentence that goes on with "It" may add less than a mention of its own must.
        near = (
            other
            for one, other in judged[1:]
            if one == best or (abs(one.statement.index - at) <= NEARBY and other.confidence >= FAIR)
        )
        term = replace(term, introduced=best, meaning=filled_out(meaning, near))
    settings = (setting_of(one, grammar) for one in (introduced, term.introduced) if one)
    return with_aliases(term, *(alias for setting in settings for alias in setting.aliases))


def _judged(
    meaning: Meaning, reading: Reading, concordance: Concordance, grammar: Grammar
) -> Meaning:
    """The meaning with the judge's confidence in place of its pattern's."""
    if not meaning.text:
        return replace(meaning, confidence=ONLY_NAMED)
    shown = signs.of_meaning(meaning, reading, concordance, grammar)
    confidence = Judge.MEANING.probability(shown, grammar)
    is_faulty = meaning.confidence < FAULTY
    return replace(meaning, confidence=min(confidence, FAULTY) if is_faulty else confidence)


def with_aliases(term: Term, *aliases: str) -> Term:
    others = {key_of(one): one for one in (*term.aliases, *aliases) if not holds(term.text, one)}
    return replace(term, aliases=tuple(others.values()))
