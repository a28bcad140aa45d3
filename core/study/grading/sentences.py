"""Finds where typed words contradict an answer's: another number, a negation, an opposite."""

from difflib import SequenceMatcher
from fractions import Fraction
from itertools import product

import regex

from core.study.grading.articles import ARTICLES
from core.study.grading.lexicon import frequency
from core.study.grading.meanings import are_opposed, are_synonyms, stem
from core.study.grading.patterns import words_of
from core.study.grading.units import is_unit

NEGATIONS = words_of(
    "not no never neither nor non without nicht nichts kein keine keinen nie pas jamais nunca não "
    "nada rien niet geen не нет ни inte ikke değil δεν 안 못 لا ليس לא नहीं"
)
FUNCTION_WORDS = ARTICLES | words_of(
    "of in on at by for from with into and or is are was were be been it its that which who "
    "this they their there do does did has have had will can when ne"
)
_POLES = ({"yes", "true", "oui", "ja", "sí", "да"}, {"no", "false", "non", "nein", "нет"})
_SYMMETRIC = frozenset({"and", "or", "is", "are", "equals", "times", "plus", "with", "of"})
_LINKS = FUNCTION_WORDS - ARTICLES  # a phrase that opens with one keeps its role when it moves
_NUMBER = regex.compile(r"#?(-?\d[\d./]*)(?:th)?")
_IN_UNITS = frozenset({"per", "2", "3", "am", "c", "f"})
_PARTICLES = words_of("up down in out on off away back over after for")
_SWEEPING = frozenset({"all", "everi", "alway", "some", "most"})  # as stems
_TECHNICAL = 2_000  # a word that the English corpus has fewer times is a term
_BEYOND_YEARS = 10_000
_NEAR = 0.75  # the share of their letters that two near words have in common


def content_of(words: list[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS and any(map(str.isalnum, word))]


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def contradicts(wanted: list[str], given: list[str]) -> bool:
    """Both are lists of plain words, in which numbers are digits."""
    if any(wanted[0] in one and given[0] in other for one, other in (_POLES, _POLES[::-1])):
        return True
    if _has_other_number(wanted, given) or _is_swapped(wanted, given):
        return True
    if _is_negated(wanted) != _is_negated(given):
        return _negates(wanted, given) or _negates(given, wanted)
    return _has_rival_word(wanted, given)


def _is_english(words: list[str]) -> bool:
    spelt = [word for word in words if word.isalpha()]
    return sum(not frequency(word, "en") for word in spelt) * 4 < max(len(spelt), 1)


def _is_negated(words: list[str]) -> bool:
    return not NEGATIONS.isdisjoint(words)


def _negates(negative: list[str], positive: list[str]) -> bool:
    """Whether one denies what the other says, and does not just put it another way."""
    denied = [stem(word) for word in content_of(negative) if word not in NEGATIONS]
    said = [stem(word) for word in content_of(positive)]
    if denied == said or not _is_negated(negative):
        return _is_negated(negative)
    at = next(at for at, word in enumerate(negative) if word in NEGATIONS)
    after = [stem(word) for word in content_of(negative[at + 1 :])]
    added = [word for word in said if word not in denied and word[:5] not in "".join(denied)]
    if len(added) == 1 and len(negative) == len(positive):
        added = [] if added[0] in _SWEEPING or not _is_english(positive) else added
    return bool(after) and set(after) <= set(said) and not added


def _numbers(words: list[str]) -> dict[str, str]:
    """Each number with the word after it."""
    following = zip(words, [*words[1:], ""], strict=True)
    return {found[1]: after for word, after in following if (found := _NUMBER.fullmatch(word))}


def _has_other_number(wanted: list[str], given: list[str]) -> bool:
    theirs, mine = _numbers(wanted), _numbers(given)
    lost, gained = theirs.keys() - mine.keys(), mine.keys() - theirs.keys()
    if wanted[0] == given[0] and _has_other_unit(wanted, given):
        return True
    if lost and mine and not gained and set(given) < set(wanted) and len(wanted) <= 3:
        return True  # half of a date or a range
    pairs = [(one, other) for one in lost for other in gained]
    if not pairs or any(_is_rounded(*pair) or _is_rounded(*pair[::-1]) for pair in pairs):
        return False
    # With another unit it may be the same amount: 1 km and 1000 m.
    return any(
        stem(theirs[one]) == stem(mine[other])
        or not mine[other]
        or not (theirs[one] or is_unit(mine[other]) or mine[other] == "century")
        for one, other in pairs
    )


def _has_other_unit(wanted: list[str], given: list[str]) -> bool:
    """Whether one amount is followed by two different units."""
    tails = [
        words[3:] if words[1:2] == [":"] else words[1:]
        for words in (wanted, given)
        if _NUMBER.fullmatch(words[0])
    ]
    if len(tails) < 2 or not all(tails) or tails[0] == tails[1] or ["degree"] in tails:
        return False
    return all(is_unit(word) or word in _IN_UNITS for tail in tails for word in tail)


def _is_rounded(exact: str, rounded: str) -> bool:
    """Whether `rounded` is the same amount less exactly, as 9.8 is of 9.81."""
    if not all(regex.fullmatch(r"-?\d{1,30}(?:/[1-9]\d{0,12})?", n) for n in (exact, rounded)):
        return False
    value, rough = Fraction(exact), Fraction(rounded)
    is_count = value.denominator == 1 and abs(value) < _BEYOND_YEARS
    is_near = abs(value - rough) * 50 <= abs(value)
    return is_near and not is_count and any(round(value, at) == rough for at in range(-25, 8))


def _is_swapped(wanted: list[str], given: list[str]) -> bool:
    """Whether two words or short phrases have changed places, as in "man bites dog"."""
    if wanted == given or sorted(wanted) != sorted(given):
        return False
    moved = [at for at, word in enumerate(wanted) if word != given[at]]
    if moved[0] == 0 and not _is_english(wanted):
        return False  # German may open with any part of a sentence
    theirs, mine = (words[moved[0] : moved[-1] + 1] for words in (wanted, given))
    for first, last in product((1, 2, 3), repeat=2):
        one, between, other = theirs[:first], theirs[first:-last], theirs[-last:]
        if between and [*other, *between, *one] == mine and {one[0], other[0]}.isdisjoint(_LINKS):
            is_symmetric = set(between) - (ARTICLES - {"to"}) <= _SYMMETRIC
            is_symmetric |= "proportional" in between or "equal" in between
            return not is_symmetric or (between != ["and"] and are_opposed(one[0], other[0]))
    return False


def _has_rival_word(wanted: list[str], given: list[str]) -> bool:
    """Whether the wording is kept, but for a word that is replaced by its opposite or the like."""
    english = {"the", "a", "an", "to"} if len(wanted) != len(given) else set()
    wanted, given = ([word for word in each if word not in english] for each in (wanted, given))
    edits = SequenceMatcher(None, wanted, given, autojunk=False).get_opcodes()
    changes = [(wanted[a:b], given[c:d]) for kind, a, b, c, d in edits if kind != "equal"]
    if sum(len(mine) for _, mine in changes) > 2:
        return False
    replaced = [(old[0], new[0]) for old, new in changes if len(old) == len(new) == 1]
    if len(changes) == len(replaced) == 1 and _are_rivals(*replaced[0], wanted):
        return True
    moved = {word for old, _ in changes for word in old} & {w for _, new in changes for w in new}
    opposed = [
        (one, other)
        for old, new in changes
        for one in content_of(old) or old
        for other in new
        if are_opposed(one, other) and not are_synonyms(one, other)
        if len(old) == len(new) == 1 or one not in FUNCTION_WORDS
    ]
    return len(opposed) == 1 and not content_of(list(moved))


def _are_rivals(one: str, other: str, phrase: list[str]) -> bool:
    """Whether the only word that differs is a near word, or another article, letter or unit."""
    if are_synonyms(one, other):
        return False
    if {one, other} <= ARTICLES or len(one) == len(other) == 1 or (is_unit(one) and is_unit(other)):
        return not {one, other} <= {"a", "an", "the"}
    is_verb = len(phrase) == 2 or (len(phrase) == 3 and phrase[0] == "to")
    if is_verb and {one, other} <= _PARTICLES and one == phrase[-1]:
        return True
    is_typo = len(phrase) > 3 and not frequency(other, "en")
    is_english = _is_english(phrase) or (other == f"{one}s" and frequency(one, "en") > 0)
    if is_english and (is_typo or stem(one) == stem(other)):
        return False  # another ending, or a typo, hardly changes what an English phrase says
    # Terms such as monoxide and dioxide, or eigenvalue and eigenvector.
    is_kin = len(one) > 6 and (one[-5:] == other[-5:] or one[:6] == other[:6])
    is_kin = is_kin and len(phrase) <= 4 and frequency(one, "en") < _TECHNICAL
    return (is_kin or likeness(one, other) >= _NEAR) and one not in FUNCTION_WORDS
