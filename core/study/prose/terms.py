"""Key terms: the names, dates, marked words and recurring nouns of a chapter."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from math import log2
from typing import NamedTuple

import regex

from core.study.prose.languages import UNSPACED, WORD, Language
from core.study.prose.sentences import Sentence

MAX_TERMS = 80

_YEAR = regex.compile(r"1\d{3}|20\d{2}")
_POSSESSIVE = regex.compile(r"['’]s$")
_ELISION = regex.compile(r"(?i)(?:[ldcjns]|qu|un|dell|all|nell)['’](?=\p{L}{3})")
_TITLE = regex.compile(r"Mrs?|Ms|Miss|Sir|Lady|Lord|Dr|St|Prof|Sra?|Mme|\p{Lu}")
_HAN = regex.compile(r"(?:(?![的了是在和与也都就而或把被这那个们很])\p{Han})+")  # between particles


class TermKind(StrEnum):
    """What sort of thing a term is. Terms of one kind can stand in for each other."""

    NAME = "name"
    PLACE = "place"
    YEAR = "year"
    CODE = "code"
    NOUN = "noun"


@dataclass(frozen=True, slots=True)
class Term:
    """A term, with the indexes of the sentences that use it."""

    text: str
    kind: TermKind
    sentences: tuple[int, ...]
    marked: bool = False  # the author defined it, or set it in bold or as code
    article: str = ""  # the one that it usually takes
    offstage: bool = False  # a story's characters speak of it, and its narrator never does
    oblique: bool = False  # only ever met as in "to London", so it may be a person or a place
    pronoun: str = ""  # "he" or "she", where the text makes that plain
    leads: frozenset[str] = frozenset()  # words seen before its phrase, such as "through"

    @property
    def is_named(self) -> bool:
        return self.kind in (TermKind.NAME, TermKind.PLACE)

    @property
    def key(self) -> str:
        return self.text.casefold()

    @property
    def weight(self) -> float:
        """How much it matters to the chapter, from 1 up."""
        specific = self.kind is not TermKind.NOUN or " " in self.text
        return 1 + log2(len(self.sentences)) + specific + 2 * self.marked - self.offstage * specific

    @property
    def phrase(self) -> str:
        """The term as an English question names it: "the Queen", but "Alice"."""
        return f"the {self.text}" if self.article in ("a", "an", "the") else self.text

    def is_other_sex(self, other: "Term") -> bool:
        return {self.pronoun, other.pronoun} == {"he", "she"}

    def overlaps(self, other: "Term") -> bool:
        """Whether the two may be one thing, as "Darcy" and "Mr. Darcy" or "cell" and "cells"."""
        ours, theirs = self.key.removesuffix("s"), other.key.removesuffix("s")
        return ours in theirs or theirs in ours or ours.split()[-1:] == theirs.split()[-1:]


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    before: str  # the word before it, in lower case; empty after punctuation


class _Use(NamedTuple):
    text: str
    sentence: int
    before: str


@lru_cache(maxsize=4096)
def pattern_of(term: str) -> regex.Pattern[str]:
    """A pattern that matches the term as a whole word, in any case."""
    if UNSPACED.search(term):
        return regex.compile(regex.escape(term))
    return regex.compile(rf"(?i)(?<![\w-]){regex.escape(term)}(?![\w-])")


def mentions(words: str, name: str) -> bool:
    return name.casefold() in words.casefold() and bool(pattern_of(name).search(words))


def key_terms(
    sentences: Sequence[Sentence],
    language: Language,
    marked: Iterable[str],
    code: Mapping[str, Container[int]],
) -> tuple[Term, ...]:
    """A chapter's key terms, most important first.

    `code` gives the paragraphs in which each term is set as code.
    """
    words = [list(_words(sentence.text)) for sentence in sentences]
    found: dict[str, Term] = {}
    for kind, uses in (
        (TermKind.NOUN, _nouns(words, language)),
        (TermKind.NOUN, _han_terms(sentences, language)),
        (TermKind.YEAR, _years(words)),
        (TermKind.NAME, _names(sentences, words, language)),
    ):
        grouped = defaultdict(list)
        for use in uses:
            grouped[use.text.casefold()].append(use)
        found |= {key: _term(group, kind, language) for key, group in grouped.items()}
    for text in marked:
        if group := list(_uses_of(text, sentences, words)):
            known = found.get(text.casefold())
            kind = known.kind if known else TermKind.NOUN
            found[text.casefold()] = _term(group, kind, language, marked=True)
    for text, paragraphs in code.items():
        within = [sentence for sentence in sentences if sentence.paragraph in paragraphs]
        if indexes := tuple(use.sentence for use in _uses_of(text, within, words)):
            found[text.casefold()] = Term(text, TermKind.CODE, indexes, marked=" " not in text)
    return tuple(sorted(found.values(), key=lambda term: -term.weight)[:MAX_TERMS])


def _term(uses: list[_Use], kind: TermKind, language: Language, marked: bool = False) -> Term:
    inside = [use for use in uses if use.before] or uses
    text = Counter(use.text for use in inside).most_common(1)[0][0]
    articles = Counter(use.before for use in uses if use.before in language.articles)
    usual = articles.total() >= len(uses) * (0.7 if kind is TermKind.NAME else 0.5)
    article = articles.most_common(1)[0][0] if usual else ""
    located = sum(use.before in language.before_place for use in uses)
    acts = len(inside) < len(uses) or _TITLE.fullmatch(text.split()[0].rstrip("."))
    if kind is TermKind.NAME and located * 3 >= len(uses) and not acts:
        kind = TermKind.PLACE
    towards = language.before_place | language.before_either
    oblique = kind is TermKind.NAME and not acts and all(use.before in towards for use in uses)
    sentences = tuple(sorted({use.sentence for use in uses}))
    return Term(text, kind, sentences, marked, article, oblique=oblique)


def _words(text: str) -> Iterator[_Word]:
    before, end = "", 0
    for match in WORD.finditer(text):
        word, start = match[0], match.start()
        if text[end:start] != " ":
            before = ""
        end = match.end()
        if "'" in word or "’" in word:
            if elided := _ELISION.match(word):
                before, start = elided[0].lower().replace("’", "'"), start + elided.end()
            word = _POSSESSIVE.sub("", text[start:end])
        yield _Word(word, start, start + len(word), before)
        before = word.lower() if word[0].isalpha() else ""


def _uses_of(term: str, sentences: Sequence[Sentence], words: list[list[_Word]]) -> Iterator[_Use]:
    lowered = term.lower()
    for sentence in sentences:
        if lowered in sentence.text.lower() and (match := pattern_of(term).search(sentence.text)):
            first = (word for word in words[sentence.index] if word.start >= match.start())
            yield _Use(match[0], sentence.index, next((word.before for word in first), ""))


def _years(words: list[list[_Word]]) -> Iterator[_Use]:
    for index, line in enumerate(words):
        for word in line:
            if len(word.text) == 4 and word.start and _YEAR.fullmatch(word.text):
                yield _Use(word.text, index, word.before)


def _names(
    sentences: Sequence[Sentence], words: list[list[_Word]], language: Language
) -> Iterator[_Use]:
    """Runs of capitalised words. A capital proves nothing at the start of a sentence."""
    inside = Counter(word.text for line in words for word in line if word.before)

    def is_name(word: str) -> bool:
        return inside[word] > inside[word.lower()] or bool(_TITLE.fullmatch(word) and word[1:])

    for sentence, line in zip(sentences, words, strict=True):
        for run in _capital_runs(sentence.text, line, language):
            while run and not run[0].before and not is_name(run[0].text):
                del run[0]
            while run and run[0].text.islower():
                del run[0]
            while run and run[-1].text.islower():
                del run[-1]
            if not run or len(run) > 4:
                continue
            text = sentence.text[run[0].start : run[-1].end]
            common = all(word.text.lower() in language.stop for word in run)
            if len(text) > 2 and not common and (len(run) > 1 or is_name(text)):
                yield _Use(text, sentence.index, run[0].before)


def _capital_runs(text: str, line: list[_Word], language: Language) -> Iterator[list[_Word]]:
    run: list[_Word] = []
    for word in line:
        gap = text[run[-1].end : word.start] if run else ""
        joined = gap == " " or (gap == ". " and bool(_TITLE.fullmatch(run[-1].text)))
        pronoun = word.text[:2] in ("I", "I’", "I'")
        capital = word.text[0].isupper() and not pronoun
        if joined and (capital or word.text in language.in_names):
            run.append(word)
            continue
        if run:
            yield run
        run = [word] if capital else []
    if run:
        yield run


def _nouns(words: list[list[_Word]], language: Language) -> Iterator[_Use]:
    """Recurring words and pairs that stand where nouns do: after "the", and ending their phrase."""
    leads = language.articles | language.before_noun
    uses: dict[str, list[_Use]] = defaultdict(list)
    framed: Counter[str] = Counter()
    for index, line in enumerate(words):
        content = [_is_content(word.text.lower(), language) for word in line] + [False]
        for at, word in enumerate(line):
            if not content[at]:
                continue
            for size in (1, 2) if content[at + 1] and line[at + 1].before else (1,):
                text = " ".join(part.text for part in line[at : at + size])
                uses[text.lower()].append(_Use(text, index, word.before))
                ends = _ends_phrase(line, at + size, language)
                framed[text.lower()] += not leads or (word.before in leads and ends)
    for key, group in uses.items():
        enough = len(group) >= (2 if " " in key or leads else 3) and framed[key] * 4 >= len(group)
        if enough and not (language.not_noun and regex.search(language.not_noun, group[-1].text)):
            yield from group


def _ends_phrase(line: list[_Word], following: int, language: Language) -> bool:
    if following == len(line) or not line[following].before:
        return True
    return line[following].text in (language.after_noun or language.stop)


def _is_content(word: str, language: Language) -> bool:
    if word in language.stop or not word[0].isalpha():
        return False
    if word.isascii() or not UNSPACED.match(word):
        return len(word) >= (2 if language.code == "ko" else 3)
    return language.code == "ja" and len(word) >= 2 and not regex.match(r"\p{Hiragana}", word)


def _han_terms(sentences: Sequence[Sentence], language: Language) -> Iterator[_Use]:
    """Chinese terms: the longest recurring runs of characters, as words have no spaces."""
    if language.code != "zh":
        return
    uses = defaultdict(list)
    for sentence in sentences:
        for run in _HAN.findall(sentence.text):
            for size in (2, 3, 4):
                for at in range(len(run) - size + 1):
                    uses[run[at : at + size]].append(sentence.index)
    recurring = {
        gram: found for gram, found in uses.items() if len(found) >= 3 and gram not in language.stop
    }
    parts = {
        part
        for gram, found in recurring.items()
        for part in (gram[1:], gram[:-1], gram[:2], gram[1:3], gram[2:])
        if part != gram and len(found) * 3 >= len(uses.get(part, ())) * 2
    }
    for gram, found in recurring.items():
        if gram not in parts:
            yield from (_Use(gram, index, "") for index in found)
