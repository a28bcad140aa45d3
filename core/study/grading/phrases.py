"""Compares what was typed with one form of the answer, word by word."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex

from core.study.grading import accents
from core.study.grading.articles import lacks_article, without_articles
from core.study.grading.english import american, without_contractions
from core.study.grading.folding import as_hiragana, fold_case
from core.study.grading.lexicon import frequency, languages_of
from core.study.grading.notation import capitals_change_meaning, is_notation, same_notation
from core.study.grading.numerals import NUMERAL, is_name_of
from core.study.grading.patterns import rewriter
from core.study.grading.quantities import with_plain_quantities
from core.study.grading.typos import is_slip
from core.study.grading.verdicts import (
    ACCENT,
    EXACT,
    MISSPELT,
    NO_ARTICLE,
    RIGHT,
    SLIP,
    WRONG,
    Grade,
    best,
    worst,
)

_with_plain_punctuation = rewriter(
    (r"(?<=\d) ?- ?(?=\d)", " to "),
    (r"(?<=\p{L})\^(?=\d)|\^(?=\d?[-+](?!\d))", ""),  # m^2 is m2, and Ca^2+ is Ca2+
    (r"(?<=\p{L}{2})[(\[](\p{Ll}{1,3})[)\]]", r"\1"),
    (r"(?<=\w{2})'(?=s\b)", ""),
)
_WORD = regex.compile(
    rf"{NUMERAL}|[\p{{L}}\p{{M}}]+"
    r"|(?<![\w)])-(?=[\d.$€£])|(?<=\d|\b\p{Lu}\w{0,2}|^e)-(?![\w-])"  # signs and charges
    r"|(?<=[, ])-(?=\p{L})"  # "Antwort, -en" is not "antworten"
    r"""|(?<=\d):(?=\d)|(?<=\d)(?<!['"].*)['"]|(?<=\d ?\p{L}*)/"""
    r"|[\p{S}\p{N}%‰#@&*](?<![~`])"
)
_AND = frozenset({"and", "et", "und", "y", "e", "и", "en", "och", "og", "i"})
_NEVER_JOINED = frozenset({"not", "nicht", "the"})  # "not able" is not "notable"
_COMMONEST = 900_000  # corpus count that marks a language's hundred or so commonest words
_FRACTION = regex.compile(r"\d+/\d+")
_VERSION = regex.compile(r"\p{Lu}\p{L}+ \d+\.\d+$")


def compare(answer: str, typed: str, *, strict: bool, needs_article: bool = False) -> Grade:
    """Grade `typed` against one alternative of the answer. Both must already be tidied."""
    if capitals_change_meaning(answer, typed):
        return WRONG
    if is_notation(answer) or is_notation(typed):
        return EXACT if same_notation(answer, typed) else WRONG
    if not strict and (is_name_of(answer, typed) or is_name_of(typed, answer)):
        return EXACT
    grades = []
    for wanted, given in _readings(answer, typed):
        grades.append(_compare_words(wanted, given, strict))
        if grades[-1].exact:
            break
        at_best = NO_ARTICLE if needs_article and lacks_article(wanted, given) else RIGHT
        grades += [
            worst((at_best, _compare_words(*pair, strict)))
            for pair in without_articles(answer, wanted, given)
        ]
    return best(grades)


def plain_words(text: str) -> list[str]:
    """The words in lower case and American spelling, with amounts in digits."""
    return [american(word) for word in _with_amounts(text)]


@lru_cache(maxsize=256)
def _with_amounts(text: str) -> tuple[str, ...]:
    return tuple(with_plain_quantities(_split(text)))


def _readings(answer: str, typed: str) -> Iterator[tuple[list[str], list[str]]]:
    wanted, given = _words(answer), _words(typed)
    yield wanted, given
    # 6/8 time is not 3/4 time, and Python 3.10 is not Python 3.1.
    is_label = (_FRACTION.search(answer) and _FRACTION.search(typed)) or _VERSION.match(answer)
    if not is_label:
        plain = list(_with_amounts(answer)), list(_with_amounts(typed))
        if plain != (wanted, given):
            yield plain


def _words(text: str) -> list[str]:
    return list(_split(text))


@lru_cache(maxsize=256)  # one grading reads the same few texts many times
def _split(text: str) -> tuple[str, ...]:
    text = _with_plain_punctuation(without_contractions(text))
    return tuple(map(fold_case, _WORD.findall(text)))


def _compare_words(wanted: list[str], given: list[str], strict: bool) -> Grade:
    if not given or _separate_words(wanted) != _separate_words(given):
        return WRONG
    if _splits_a_word(wanted, given) or _splits_a_word(given, wanted):
        return WRONG
    unspaced = _compare_spelling(_run_together(wanted), _run_together(given), strict)
    if unspaced == ACCENT and len(wanted) == len(given) == 1:
        return WRONG if accents.accent_makes_another_word(wanted[0], given[0]) else ACCENT
    if unspaced != WRONG or len(wanted) != len(given):
        return unspaced
    grades, slipped = [], False
    for theirs, mine in zip(wanted, given, strict=True):
        grade = _compare_spelling(theirs, mine, strict)
        if grade == WRONG:
            if slipped or not is_slip(theirs, mine):
                return WRONG
            grade, slipped = MISSPELT if strict else SLIP, True
        grades.append(grade)
    return worst(grades)


def _compare_spelling(wanted: str, given: str, strict: bool) -> Grade:
    if wanted == given or ("&" in (wanted, given) and _AND.intersection((wanted, given))):
        return EXACT
    if accents.differs_by_sharp_s(wanted, given) or american(wanted) == american(given):
        return EXACT
    if as_hiragana(wanted) == as_hiragana(given):
        return WRONG if strict else RIGHT
    if accents.is_spelt_with_digraphs(wanted, given):
        return ACCENT if strict else RIGHT
    return ACCENT if accents.differs_by_accents(wanted, given) else WRONG


def _separate_words(words: list[str]) -> frozenset[str]:
    """The words that change the sense when joined to the next: a theist is no atheist."""
    starts_with_a = len(words) > 1 and words[0] == "a" and len(words[1]) > 3
    return _NEVER_JOINED.intersection(words) | ({"a"} if starts_with_a else set())


def _splits_a_word(whole: list[str], parted: list[str]) -> bool:
    """Whether a space splits a word into two very common words: "nowhere", "now here"."""
    return any(
        min(frequency(first, language), frequency(second, language)) >= _COMMONEST
        for first, second in pairwise(parted)
        if first + second in whole and first + second not in parted
        for language in languages_of(first + second)
    )


def _run_together(words: list[str]) -> str:
    """The words joined without spaces, except between numbers."""
    return regex.sub(r"(?<!\d) | (?![\d.])", "", " ".join(words))
