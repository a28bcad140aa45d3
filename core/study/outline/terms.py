"""A term, and the best of what its chapter says that it means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from core.study.grading.lexicon import frequency
from core.study.outline.aids import GlossaryEntry
from core.study.outline.definitions.frames import CONFIDENCE, Frame, Meaning
from core.study.outline.definitions.sequels import filled_out, meanings_from
from core.study.outline.definitions.setting import setting_of, widened
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of
from core.study.outline.statements import Concordance, Mention
from core.study.outline.types import FAIR

MENTIONS_READ = 12
RARE = 1500  # times in the corpus of the word list
NEARBY = 4  # sentences
FAINT = 0.5  # a meaning with less confidence than this is none

_NOTATION = regex.compile(r"[=\[\]{}!?]|^\W |^\p{Lm}+$")  # the last is only sub- and superscripts
_LABEL = regex.compile(
    r"(?i)(?:(?:\w+ )?notes?|tips?|warning|caution|hint|sources?|see|also|e\.g|update|answer"
    r"|question|summary|remember|important|credit|https?|nota|beweis|bemerkung"
    r"|(?:step|figure|table|chapter|part|example|exercise|ejemplo|paso|beispiel)s?(?: [\dA-Z.]+)?"
    r"|\w+ \d+(?:\.\d+)+"
    r"|(?:definition|theorem|lemma|corollary|case|premise|algorithm|problem|solution|satz)"
    r" \d+)"
)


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
    return is_words and not is_small and not _LABEL.fullmatch(text)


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
    """The term with its best meaning. One that is far from where it is introduced counts less."""
    mentions = concordance.mentions(text)
    at = introduced.statement.index if introduced else 0
    nearest = sorted(mentions, key=lambda one: abs(one.statement.index - at - 0.5))
    readings: list[tuple[Mention, Meaning]] = []
    for mention in dict.fromkeys(filter(None, (introduced, *nearest[:MENTIONS_READ]))):
        distance = abs(mention.statement.index - at) if introduced else 0
        is_known = introduced is not None and not distance
        if not is_known and _is_of_another(mention, grammar):
            continue
        doubt = 0 if not distance else 0.07 if distance <= NEARBY else 0.19
        readings += (
            (mention, replace(meaning, confidence=meaning.confidence - doubt))
            for meaning in meanings_from(mention, is_known, concordance, grammar)
            if distance <= NEARBY or _is_explicit(meaning, grammar)
        )
    readings.sort(key=lambda reading: -reading[1].confidence)
    term = Term(text, mentions, introduced or next(iter(mentions), None))
    if readings and readings[0][1].confidence > FAINT:
        best, meaning = readings[0]
        near = (
            other
            for mention, other in readings[1:]
            if abs(mention.statement.index - best.statement.index) <= NEARBY
        )
        meaning = filled_out(meaning, near, grammar)
        if meaning.confidence >= FAIR or best.statement.index == at or not introduced:
            term = replace(term, introduced=best, meaning=meaning)
    settings = (setting_of(one, grammar) for one in (introduced, term.introduced) if one)
    return with_aliases(term, *(alias for setting in settings for alias in setting.aliases))


def _is_of_another(mention: Mention, grammar: Grammar) -> bool:
    """Whether it names something else: "memory" in "motor memory", "memory span", "this memory"."""
    is_one_case = grammar.is_english and grammar.ending(r"\w (?:this|these) ", mention.before)
    return bool(is_one_case) or widened(mention, grammar) != mention


def _is_explicit(meaning: Meaning, grammar: Grammar) -> bool:
    """Whether it is plainly a definition, and so counts wherever in the chapter it stands."""
    is_aside = meaning.frame is Frame.APPOSITION and not grammar.is_english
    return meaning.confidence >= CONFIDENCE[Frame.CONDITION] and not is_aside


def with_aliases(term: Term, *aliases: str) -> Term:
    others = {key_of(one): one for one in (*term.aliases, *aliases) if not holds(term.text, one)}
    return replace(term, aliases=tuple(others.values()))
