"""Finds a chapter's terms: those that the authors mark or list, and those that they only define."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import regex

from core.study.grading.lexicon import frequency
from core.study.outline.aids import GlossaryEntry
from core.study.outline.grammar import MAX_TERM_WORDS, Grammar
from core.study.outline.keys import holds, key_of
from core.study.outline.meanings import CONFIDENCE, Frame, Meaning, meaning_of, setting_of
from core.study.outline.statements import Concordance, Mention, Statement
from core.study.outline.tagging import tags_of
from core.study.prose.languages import WORD
from core.study.prose.sentences import is_balanced, length_of

MAX_TERMS = 400
MENTIONS_READ = 12
LIKELY = 0.3  # the least likelihood at which an unmarked phrase is kept
RARE = 1500  # times in the word list's corpus

_LABEL = regex.compile(
    r"(?i)(?:(?:\w+ )?notes?|tips?|warning|caution|hint|sources?|see|also|e\.g|update|answer"
    r"|question|summary|remember|important|proof|solution|input|output|conclusion|credit|https?"
    r"|(?:step|figure|table|chapter|part|example|exercise|definition|theorem|lemma|corollary|case"
    r"|premise|problem|rule|ejemplo|paso|beispiel|satz|beweis|bemerkung)s?(?: [\dA-Z.]+)?)"
)
_LISTED = regex.compile(r"(?P<term>[^:：=\t—]{1,60}?)(?: \([^()]*\))?(?:: |：| [-–=] | ?—|\t)")
# Words that pick out a thing without being part of its name.
_VAGUE = regex.compile(
    r"(?i)\b(?:other|another|same|such|many|most|more|several|few|various|different|certain|own"
    r"|first|second|third|last|next|final|latter|former|main|only|important|following|above|entire"
    r"|possible|similar|additional|typical|best|better|simplest|easiest|example|examples|way|ways"
    r"|thing|things|kind|types?|idea|reason|result|answer|question|goal|purpose|point|part"
    r"|difference|chapter|section|book|figure|advantage|benefit|downside|drawback|task|term)\b"
)
# The log-odds that a phrase is a term of the subject are the sum of those that apply.
_FRAME_ODDS = {
    Frame.DEFINES: 0.6,
    Frame.CALLED: 0.6,
    Frame.NAMED: 0.6,
    Frame.HAPPENS: 0.4,
    Frame.STATES: -0.6,
    Frame.COPULA: -0.4,
    Frame.CONDITION: -0.4,
    Frame.LISTED: -0.8,
    Frame.APPOSITION: -1.3,
    Frame.REVERSED: -1.3,
    Frame.CONSISTS: -1.0,
    Frame.WITHIN: -1.8,
    Frame.PREDICATE: -2.2,
}
_ODDS = {
    "base": -1.0,
    "faults": -4.0,
    "recurs": 0.5,
    "once": -0.3,
    "late": -0.6,
    "heading": 0.7,
    "italic": 0.7,
    "aliased": 1.0,
    "rare": 0.6,
    "compound": 0.5,
    "vague": -2.5,
    "name": -0.8,
    "person": -1.5,
    "of": -0.5,
    "past": -0.5,
}


@dataclass(slots=True)
class Term:
    """A term with its mentions, the one that introduces it, and what that one says."""

    text: str
    mentions: list[Mention]
    introduced: Mention | None = None
    meaning: Meaning | None = None
    aliases: list[str] = field(default_factory=list)
    marked: bool = False
    likelihood: float = 1  # that it is a term of the subject
    entry: GlossaryEntry | None = None

    @property
    def key(self) -> str:
        return key_of(self.text)


class TermFinder:
    """Finds the terms of one chapter. `titles` are its own and those of its sections."""

    def __init__(self, concordance: Concordance, grammar: Grammar, titles: Sequence[str]) -> None:
        self.concordance, self.grammar = concordance, grammar
        self._titles = f" {' | '.join(map(key_of, titles))} "

    def terms(self, glossary: Iterable[GlossaryEntry], marked_only: bool) -> list[Term]:
        found: dict[str, Term] = {}
        names: set[str] = set()
        unmarked = () if marked_only else self._unmarked()
        for term in (*map(self._listed, glossary), *self._marked(), *self._lines(), *unmarked):
            if term.key and term.key not in names and len(found) < MAX_TERMS:
                found[term.key] = term
                names |= {term.key, *map(key_of, term.aliases)}
            elif (first := found.get(term.key)) and first.entry and term.marked and term.meaning:
                first.introduced, first.meaning = term.introduced, term.meaning
            elif term.entry and term.key not in found and len(found) < MAX_TERMS:
                found[term.key] = term
        return list(found.values())

    def _listed(self, entry: GlossaryEntry) -> Term:
        text, aliases = _names(entry.term)
        return replace(self._read(text, aliases, None), entry=entry, marked=True)

    def _marked(self) -> Iterator[Term]:
        statements = self.concordance.statements
        times = Counter(words for one in statements for words in one.bold)
        # Authors who use no bold mark their terms in italics, along with titles and emphasis.
        for statement in statements:
            for words in (*statement.bold, *(statement.italic if len(times) < 3 else ())):
                start = statement.text.find(words)
                bare = self.grammar.without_article(words) if words[0].islower() else words
                text, aliases = _names(bare)
                is_label = not start and regex.match(" ?[:.]", statement.text[len(words) :])
                if start < 0 or not self._could_be_term(text) or (is_label and times[words] > 2):
                    continue
                end = start + len(words) - (len(bare) - len(text) if bare.startswith(text) else 0)
                mention = Mention(statement, start + len(words) - len(bare), end)
                term = replace(self._read(text, aliases, mention), marked=True)
                confidence = term.meaning.confidence if term.meaning else 0
                if words not in statement.bold:
                    if (
                        confidence >= 0.69
                        and term.introduced == mention
                        and not _VAGUE.search(text)
                    ):
                        yield term
                elif confidence >= 0.5 or (not is_label and self._is_nominal(text)):
                    yield term

    def _lines(self) -> Iterator[Term]:
        """Lines such as "term: meaning", where there are enough of them to be a list of terms."""
        statements = self.concordance.statements
        lines = [
            Mention(one, 0, entry.end("term"))
            for one in statements
            if one.opens_paragraph and (entry := _LISTED.match(one.text))
        ]
        lines = [one for one in lines if self._is_headword(one.term)]
        times = Counter(one.term for one in lines)
        # A word that opens line after line is a speaker in a transcript or a play.
        lines = [one for one in lines if times[one.term] <= 2]
        if len(lines) * 8 >= len(statements):
            for line in lines:
                if (meaning := meaning_of(line, self.grammar, True)) and meaning.text:
                    yield Term(
                        line.term, self.concordance.mentions(line.term), line, meaning, marked=True
                    )

    def _is_headword(self, text: str) -> bool:
        is_short = length_of(text) <= MAX_TERM_WORDS and not regex.search("[,;!?]", text)
        is_clause = length_of(text) > 1 and self.grammar.has_verb(text)
        return is_short and self._could_be_term(text) and not is_clause

    def _unmarked(self) -> list[Term]:
        best: dict[str, Term] = {}
        for statement in self.concordance.statements:
            rivals: dict[str, Term] = {}  # two phrases of a sentence cannot share one meaning
            for term in self._defined_in(statement):
                assert term.meaning and term.introduced  # noqa: PT018
                slot = term.meaning.text or str(term.introduced.start)
                if term.likelihood > (rivals[slot].likelihood if slot in rivals else LIKELY):
                    rivals[slot] = term
            for term in rivals.values():
                if term.key not in best or term.likelihood > best[term.key].likelihood:
                    best[term.key] = term
        return [
            replace(self._read(term.text, [], term.introduced), likelihood=term.likelihood)
            for term in sorted(best.values(), key=lambda term: -term.likelihood)[:MAX_TERMS]
        ]

    def _defined_in(self, statement: Statement) -> Iterator[Term]:
        for start, end in self.grammar.noun_phrases(statement.text):
            mention = Mention(statement, start, end)
            meaning = meaning_of(mention, self.grammar, is_known=False)
            if meaning and meaning.confidence >= 0.5 and self._could_be_term(mention.term):
                term = Term(mention.term, self.concordance.mentions(mention.term), mention, meaning)
                signs = self.signs(term, mention, meaning)
                odds = _FRAME_ODDS[meaning.frame] + sum(_ODDS[name] * signs[name] for name in signs)
                yield replace(term, likelihood=1 / (1 + math.exp(-odds)))

    def signs(self, term: Term, mention: Mention, meaning: Meaning) -> dict[str, float]:
        """How far each of the signs in `_ODDS` applies to a phrase that a sentence defines."""
        words, statement = WORD.findall(term.text), mention.statement
        earlier = sum(one.statement.index < statement.index - 2 for one in term.mentions)
        is_name = self.grammar.is_english and set(tags_of(statement.text[: mention.end])[-1:]) == {
            "P"
        }
        setting = setting_of(mention, self.grammar)
        return {
            "base": 1,
            "faults": CONFIDENCE[meaning.frame] - meaning.confidence,
            "recurs": math.log(min(max(len(term.mentions), 1), 8)),
            "once": len(term.mentions) < 2,
            "late": math.log(1 + earlier),
            "heading": f" {term.key} " in self._titles,
            "italic": term.text in statement.italic or mention.before.endswith(("“", '"')),
            "aliased": bool(setting.aliases),
            "rare": any(is_rare(word, self.grammar) for word in words) and not is_name,
            "compound": len(words) > 1 and not is_name,
            "vague": bool(_VAGUE.search(term.text))
            or bool(self.grammar.match(r"<pointing>\b", term.text))
            or bool(self.grammar.ending(r"\b(?:its|their|his|her|<pointing>) ", mention.before)),
            "name": is_name and not term.text.isupper(),
            "person": is_name
            and not term.text.isupper()
            and not self.grammar.ending(r"\bthe ", mention.before)
            and not term.text.endswith("s"),
            "of": " of " in term.text and len(term.mentions) < 2,
            "past": bool(self.grammar.match(r" (?:was|were|had|\w+ed) ", setting.after)),
        }

    def _read(self, text: str, aliases: list[str], introduced: Mention | None) -> Term:
        """The term with the best of what its mentions say, of which `introduced` counts most."""
        mentions = self.concordance.mentions(text)
        at = introduced.statement.index if introduced else 0
        nearest = sorted(mentions, key=lambda one: abs(one.statement.index - at - 0.5))
        best, meaning = introduced or next(iter(mentions), None), None
        for mention in filter(None, (introduced, *nearest[:MENTIONS_READ])):
            distance = abs(mention.statement.index - at) if introduced else 0
            if mention is not introduced and self._is_part(mention):
                continue
            if found := meaning_of(mention, self.grammar, mention is introduced):
                doubt = 0 if not distance else 0.07 if distance <= 4 else 0.19
                found = replace(found, confidence=found.confidence - doubt)
                if found.confidence > (meaning.confidence if meaning else 0.45):
                    best, meaning = mention, found
        for mention in filter(None, (introduced, best)):
            aliases += setting_of(mention, self.grammar).aliases
        others = {key_of(alias): alias for alias in aliases if not holds(text, alias)}
        return Term(text, mentions, best, meaning, list(others.values()))

    def _is_part(self, mention: Mention) -> bool:
        """Whether the mention is only part of a longer phrase, as "memory" is of "motor memory"."""
        if not self.grammar.is_english:
            return False
        spans = self.grammar.noun_phrases(mention.statement.text)
        return any(
            start < mention.start < end == mention.end
            and " of " not in mention.statement.text[start:end]
            for start, end in spans
        )

    def _could_be_term(self, text: str) -> bool:
        letters = sum(map(str.isalpha, text))
        language = self.grammar.language
        is_small = text.lower() in language.leaning | language.articles
        is_plain = letters > 1 and letters * 2 > len(text) and is_balanced(text)
        return is_plain and not is_small and not _LABEL.fullmatch(text)

    def _is_nominal(self, text: str) -> bool:
        """Whether words in bold name something, and are not only stressed."""
        if not self.grammar.is_english:
            return text.lower() not in self.grammar.language.stop
        tags = tags_of(f"the {text}")[1:]
        is_common = (
            length_of(text) == 1 and tags != "N" and text.lower() in self.grammar.language.stop
        )
        return (bool(regex.fullmatch(r"[^VO]*[NSPJG]\)?", tags)) and not is_common) or (
            is_rare(text, self.grammar) and " " not in text
        )


def is_rare(word: str, grammar: Grammar) -> bool:
    """Whether everyday speech seldom has the word. Without a word list, whether it is long."""
    if grammar.is_english:
        return frequency(word.lower(), "en") < RARE
    return len(word) > 7


def _names(text: str) -> tuple[str, list[str]]:
    """A term and its other names: "short-term memory (STM)", "vertebral (spinal) canal"."""
    parts = regex.fullmatch(r"(.+?) \(([^()]+)\)(.*)", text)
    if not parts:
        return text, []
    head, inside, tail = parts.groups()
    other = regex.sub(r"^(?:also|or|plural|singular)\b[ ,:=]*", "", inside)
    return head + tail, [other + tail]
