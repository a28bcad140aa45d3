"""A term, and the best of what its chapter says that it means."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from core.study.grading.lexicon import frequency
from core.study.outline.aids import GlossaryEntry
from core.study.outline.definitions.after_term import opens_clause
from core.study.outline.definitions.frames import Frame, Meaning
from core.study.outline.definitions.meanings import meaning_of
from core.study.outline.definitions.setting import setting_of, widened
from core.study.outline.grammar import Grammar
from core.study.outline.keys import holds, key_of
from core.study.outline.statements import Concordance, Mention
from core.study.outline.types import SURE, Form
from core.study.prose.sentences import length_of

MENTIONS_READ = 12
RARE = 1500  # times in the corpus of the word list
NEARBY = 4  # sentences
FAINT = 0.5  # a meaning with less confidence than this is none

_LABEL = regex.compile(
    r"(?i)(?:(?:\w+ )?notes?|tips?|warning|caution|hint|sources?|see|also|e\.g|update|answer"
    r"|question|summary|remember|important|credit|https?|nota|beweis|bemerkung"
    r"|(?:step|figure|table|chapter|part|example|exercise|ejemplo|paso|beispiel)s?(?: [\dA-Z.]+)?"
    r"|\w+ \d+(?:\.\d+)+|(?:definition|theorem|lemma|corollary|case|premise|problem|satz) \d+)"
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
    is_words = (
        letters > 1 and letters * 2 > len(text) and not regex.search(r"[=\[\]{}!?]|^\W ", text)
    )
    return is_words and not is_small and not _LABEL.fullmatch(text)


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
    term = Term(text, mentions, introduced or next(iter(mentions), None))
    for mention in filter(None, (introduced, *nearest[:MENTIONS_READ])):
        distance = abs(mention.statement.index - at) if introduced else 0
        is_same = not distance and introduced is not None
        if not is_same and widened(mention, grammar).start < mention.start:
            continue  # "memory" in "motor memory"
        if meaning := _with_sequel(mention, is_same, concordance, grammar):
            doubt = 0 if not distance else 0.07 if distance <= NEARBY else 0.19
            if meaning.confidence - doubt > max(term.confidence, FAINT):
                meaning = replace(meaning, confidence=meaning.confidence - doubt)
                term = replace(term, introduced=mention, meaning=meaning)
    settings = (setting_of(one, grammar) for one in (introduced, term.introduced) if one)
    return with_aliases(term, *(alias for setting in settings for alias in setting.aliases))


def with_aliases(term: Term, *aliases: str) -> Term:
    others = {key_of(one): one for one in (*term.aliases, *aliases) if not holds(term.text, one)}
    return replace(term, aliases=tuple(others.values()))


def _with_sequel(
    mention: Mention, is_known: bool, concordance: Concordance, grammar: Grammar
) -> Meaning | None:
    """A mention's meaning, helped by a next sentence that goes on with "It" or "This"."""
    meaning = meaning_of(mention, grammar, is_known)
    if not is_known or (meaning and meaning.confidence >= SURE + 0.05):
        return meaning
    for pronoun in _pronouns(mention, concordance, grammar):
        sequel = meaning_of(pronoun, grammar, is_known=False)
        if not sequel or not sequel.text or holds(sequel.text, mention.term):
            continue
        if meaning and meaning.text and sequel.frame is not Frame.DEFINES:
            link = "; it " if sequel.form is Form.PREDICATE else "; "
            link = "; they " if link != "; " and _is_plural(pronoun) else link
            confidence = max(meaning.confidence, sequel.confidence - 0.1)
            if length_of(meaning.text) < 16 and min(meaning.confidence, sequel.confidence) > 0.4:
                return replace(
                    meaning, text=meaning.text + link + sequel.text, confidence=confidence
                )
        if sequel.confidence - 0.08 > (meaning.confidence if meaning else 0):
            return replace(sequel, confidence=sequel.confidence - 0.08)
    return meaning


def _is_plural(pronoun: Mention) -> bool:
    return pronoun.term.startswith(("They", "These"))


def _pronouns(mention: Mention, concordance: Concordance, grammar: Grammar) -> Iterator[Mention]:
    """The subject of the next sentence, if it can only stand for the term."""
    following = concordance.beside(mention.statement, 1)
    if not following or not grammar.is_english:
        return
    setting = setting_of(mention, grammar)
    is_subject = not grammar.has_verb(setting.before) and opens_clause(setting.before, grammar)
    is_topic = is_subject or (setting.after == "." and grammar.ending(" <copula> ", setting.before))
    if (it := regex.match(r"(?:It|They|These|This)(?= )", following.text)) and is_topic:
        yield Mention(following, 0, it.end())
    this = regex.match(r"(?:This|These) (?:[\w-]+ )??(\w+)(?= )", following.text)
    if this and (is_subject or holds(mention.term, this[1])) and not grammar.has_verb(this[0]):
        yield Mention(following, 0, this.end())
