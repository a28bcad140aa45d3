"""Decides whether an answer that the rules refused may still be right, in other words.

Each form of the card's answer is weighed against what was typed. One contradiction settles it.
"""

from collections.abc import Sequence
from enum import Enum, auto

import regex

from core.study.grading.algebra import MIRRORED, RELATION, are_equal
from core.study.grading.aliases import has_letters_of
from core.study.grading.articles import ARTICLES
from core.study.grading.chemistry import is_formula, may_be_formula_of
from core.study.grading.lexicon import frequency, languages_of
from core.study.grading.meanings import are_opposed, are_synonyms, stem
from core.study.grading.measures import are_same_amount
from core.study.grading.names import is_given_name, is_name
from core.study.grading.notation import capitals_change_meaning, compact, is_notation
from core.study.grading.notes import is_grammar_note
from core.study.grading.phrases import plain_words
from core.study.grading.readings import is_reading
from core.study.grading.sentences import FUNCTION_WORDS, content_of, contradicts, likeness


class Bearing(Enum):
    """How typed text bears on one form of the answer."""

    CONTRADICTS = auto()
    UNRELATED = auto()
    POSSIBLE = auto()


_BRACKETED = regex.compile(r"(?<!\S)[(\[]([^()\[\]]*)[)\]]")
_DEFINITION = regex.compile(r"(?:[^\s?\[]+ ){4,}[^\s?\[]+")  # its back is the term defined
_DIGITS = regex.compile(r"\d")
_STOP = regex.compile(r"\p{L}\.$")
_DESCRIBES = regex.compile(r"\w{2,}(?:ed|en|ly|ous|ful|ive|[ai]ble|[ae]nt|ish|less|ing|ate|id)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")
_UNSPACED_NEGATION = regex.compile(r"[不没沒無无非未]|ない|なかった|ません|ไม่")
_QUALIFIER = frozenset(
    {"north", "south", "east", "west", "new", "los", "el", "san", "left", "right"}
)
_LATIN_PLURAL = regex.compile(r"(\w{3,})(?:(?:on|um) \1a|us \1i|a \1ae|is \1es)")
_UNSTEADY = regex.compile(r"\B[aeiou](?=[a-z])|e$|([a-z])(?=\1)")
_SHORT_UNSPACED = 5  # characters of a word, as against a sentence
_LIKE_A_NAME = 0.8
_MOST_WEIGHED = 12


def may_be_right(forms: Sequence[str], typed: str, question: str, *, has_reading: bool) -> bool:
    """`forms` are the whole right answers, the fullest first."""
    is_note = is_grammar_note(typed) and not is_notation(forms[0])
    if is_note or not regex.search(r"[^\p{P}\s]", typed):
        return False
    if any(_differs_in_one_digit(form, typed) for form in forms):
        return False
    if _DEFINITION.fullmatch(question) and _is_sister_term(forms[0], typed):
        return False
    bare = [
        form if is_notation(form) else _BRACKETED.sub("", form).strip() or form for form in forms
    ]
    senses = list(dict.fromkeys(bare))[:_MOST_WEIGHED]
    # A card that lists senses, or defines in lower case, leaves room for one more synonym.
    is_gloss = forms[0][:1].islower() and (len(senses) > 2 or bool(_STOP.search(forms[0])))
    bearings = {_weigh(sense, typed, is_gloss, has_reading) for sense in senses}
    asides = _BRACKETED.findall(forms[0])
    if any(_is_object_in(aside, typed) for aside in asides):
        return False
    if any(_is_aside(aside, typed) for aside in asides):
        bearings.add(Bearing.POSSIBLE)
    return Bearing.POSSIBLE in bearings and Bearing.CONTRADICTS not in bearings


def _possible_if(condition: object) -> Bearing:
    return Bearing.POSSIBLE if condition else Bearing.UNRELATED


def _is_sister_term(term: str, typed: str) -> bool:
    """Whether one word of a term is exchanged, as in "civil liberties" for "civil rights"."""
    wanted, given = plain_words(term), plain_words(typed)
    if not 1 < len(wanted) == len(given) <= 3 or wanted != content_of(wanted):
        return False
    changed = [pair for pair in zip(wanted, given, strict=True) if pair[0] != pair[1]]
    if len(changed) != 1:
        return False
    ((one, other),) = changed
    return not (stem(one) in other or stem(other) in one or are_synonyms(one, other))


def _is_aside(aside: str, typed: str) -> bool:
    """Whether what was typed is in brackets on the card, and could be another name."""
    given = plain_words(typed)
    is_term = len(typed) > 2 and given[:1] == content_of(given)[:1]
    return is_term and given == plain_words(aside)


def _is_object_in(aside: str, typed: str) -> bool:
    """Whether what was typed is only the thing in a note such as "(of a river)"."""
    words = plain_words(aside)
    return words[:1] != content_of(words)[:1] and content_of(words) == content_of(
        plain_words(typed)
    )


def _weigh(answer: str, typed: str, is_gloss: bool, has_reading: bool) -> Bearing:
    if answer == f"{typed}°":
        return Bearing.POSSIBLE
    if capitals_change_meaning(answer, typed) or _differs_in_signs(answer, typed):
        return Bearing.CONTRADICTS
    if _UNSPACED.search(answer):
        return _weigh_unspaced(answer, typed, has_reading)
    if is_formula(answer) and is_formula(typed):
        return Bearing.CONTRADICTS
    if may_be_formula_of(answer, typed) or may_be_formula_of(typed, answer):
        return Bearing.POSSIBLE
    if (is_notation(answer) or is_notation(typed)) and not (_is_prose(answer) or _is_prose(typed)):
        return _weigh_notation(answer, typed)
    return _weigh_words(answer, typed, is_gloss)


def _weigh_words(answer: str, typed: str, is_gloss: bool) -> Bearing:
    wanted, given = plain_words(answer), plain_words(typed)
    if not wanted or not any(map(str.isalnum, typed)) or not given:
        return Bearing.UNRELATED
    if are_same_amount(answer, typed) is False:
        return Bearing.CONTRADICTS
    if _is_respelt_name(answer, typed) or _is_other_number_of(wanted, given):
        return Bearing.POSSIBLE
    if _is_romanised_anew(wanted, given, of_a_name=is_name(answer)):
        return Bearing.POSSIBLE
    if contradicts(wanted, given) or (" " not in answer and _differs_in_one_place(answer, typed)):
        return Bearing.CONTRADICTS
    theirs, mine = content_of(wanted) or wanted, content_of(given) or given
    if any(are_synonyms(one, other) for one in theirs for other in mine):
        return Bearing.POSSIBLE
    if not set(map(stem, theirs)).isdisjoint(map(stem, mine)):
        return _weigh_overlap(answer, typed, wanted, given, is_gloss)
    if _abbreviates(typed, answer) or _abbreviates(answer, typed):
        return Bearing.POSSIBLE
    if is_notation(answer) or is_notation(typed):
        return Bearing.POSSIBLE  # a formula, and words that may say it
    if is_name(answer.rstrip(".")) or not _has_real_words(given) or set(given) <= FUNCTION_WORDS:
        return Bearing.UNRELATED
    is_phrase = " " in answer and len(set(wanted) - (ARTICLES - {"to"})) > 1
    return _possible_if(
        is_phrase or is_gloss or (len(theirs) == 1 and _may_gloss(theirs[0], given))
    )


def _may_gloss(word: str, given: list[str]) -> bool:
    """Whether English words may explain one word. Adjectives have synonyms, where things do not."""
    if not all(frequency(each, "en") for each in (word, *given)):
        return False
    are_adjectives = all(map(_DESCRIBES.fullmatch, (word, *given)))
    return len(set(given) - ARTICLES) > 1 or (are_adjectives and likeness(word, given[0]) < 0.6)


def _weigh_overlap(
    answer: str, typed: str, wanted: list[str], given: list[str], is_gloss: bool
) -> Bearing:
    """They share a word, so this is a part of the answer, more than it, or a rewording."""
    lost, gained = set(wanted) - set(given) - {"the"}, set(given) - set(wanted) - {"the"}
    if len(wanted) == len(given) == 1:
        return _possible_if(is_gloss)
    if len(wanted) <= 3 and not gained and lost and lost <= _QUALIFIER | ARTICLES - {"to"}:
        return Bearing.CONTRADICTS
    if is_name(answer) and not gained and _is_no_short_name(wanted, given):
        return Bearing.CONTRADICTS
    if " " not in answer and not gained:
        return _possible_if("-" in answer and not answer[0].isdigit())  # a piece of km/h
    if any(map(is_given_name, lost)) and any(map(is_given_name, gained)) and is_name(answer):
        return _possible_if(min(lost)[:2] == min(gained)[:2])  # a namesake, unless Josef is Joseph
    if len(wanted) <= 2 and not lost:  # several guesses at once
        is_hedged = any(
            are_opposed(one, other) for one in wanted for other in content_of([*gained])
        )
        is_list = is_name(answer) and len(gained) > 2 and is_name(typed)
        is_list |= "or" in gained and not answer[0].islower()
        return _possible_if(not is_hedged and not is_list)
    if is_name(answer) and len(lost) == len(gained) == 1 and len(set(given) - {"the"}) > 1:
        (one,), (other,) = lost, gained
        is_nickname = is_given_name(one) and not is_given_name(other)
        return _possible_if(
            is_nickname or one[:3] == other[:3] or len(other) == 1 or one[0].isdigit()
        )
    return Bearing.POSSIBLE


def _is_no_short_name(wanted: list[str], given: list[str]) -> bool:
    """Whether a part of a name lacks the ruler's number, or is only the epithet."""
    is_numbered = len(wanted) == 2 and wanted[1].isdigit()
    return len(given) == 1 and (is_numbered or wanted[1:] == ["the", *given])


def _differs_in_one_place(one: str, other: str) -> bool:
    return len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1


def _differs_in_one_digit(one: str, other: str) -> bool:
    return _differs_in_one_place(one, other) and _DIGITS.sub("", one) == _DIGITS.sub("", other)


def _is_prose(text: str) -> bool:
    words = regex.findall(r"(?<!\S)\p{L}{3,}(?=[ ,.]|$)", text.lower())
    return len(words) > 1 and not regex.search(r"(?<!\S)--?\w|\w\(\)", text)


def _has_real_words(words: list[str]) -> bool:
    return any(not word.isascii() or languages_of(word) for word in content_of(words))


def _differs_in_signs(answer: str, typed: str) -> bool:
    """Whether a short answer's letters are kept and a sign is not: B♭ and B, its and it's."""
    theirs, mine = (regex.sub(r"[\W_]", "", text.lower()) for text in (answer, typed))
    if not theirs or theirs != mine or len(answer.split()) > 3:
        return False
    return answer.lower() == typed.lower() or not are_equal(answer, typed)


def _is_other_number_of(wanted: list[str], given: list[str]) -> bool:
    """Whether one is the other's English or Latin plural."""
    theirs, mine = content_of(wanted), content_of(given)
    if len(theirs) != 1 or len(mine) != 1:
        return False
    short, long = sorted((*theirs, *mine), key=len)
    if _LATIN_PLURAL.fullmatch(f"{short} {long}") or _LATIN_PLURAL.fullmatch(f"{long} {short}"):
        return bool(frequency(short, "en") or frequency(long, "en"))
    is_plural = long in (f"{short}s", f"{short}es", f"{short[:-1]}ies") and len(short) > 2
    return is_plural and frequency(short, "en") > 0 and frequency(long, "en") > 0


def _is_respelt_name(answer: str, typed: str) -> bool:
    """Names from other alphabets have several spellings, as Dostoevsky does."""
    if not is_name(answer) or regex.search(r"\d|\b[IVX]\b|\p{Lu}{2}", answer + typed):
        return False
    theirs, mine = answer.lower().split()[-1].rstrip("."), typed.lower().split()[-1]
    if (
        len(theirs) < 6
        or frequency(mine, "en")
        or frequency(theirs, "de") > frequency(theirs, "en")
    ):
        return False
    return theirs != mine and likeness(theirs, mine) >= _LIKE_A_NAME


def _is_romanised_anew(wanted: list[str], given: list[str], *, of_a_name: bool) -> bool:
    """Whether one word of a name or a foreign phrase differs only in vowels or doubling."""
    changed = [pair for pair in zip(wanted, given, strict=False) if pair[0] != pair[1]]
    if not 1 < len(wanted) == len(given) or len(changed) != 1:
        return False
    ((one, other),) = changed
    if not of_a_name and (languages_of(one) or languages_of(other)):
        return False
    return len(one) > 3 and _UNSTEADY.sub("", one) == _UNSTEADY.sub("", other)


def _abbreviates(short: str, long: str) -> bool:
    """Whether `short` could be the initials of `long`, or its first letters."""
    letters = regex.sub(r"\W", "", short.lower())
    if not 1 < len(letters) <= 6 or len(long) < 2 * len(letters) or " " in short:
        return False
    is_initials = short.isupper() or " " in long
    return is_initials and has_letters_of(letters, long.lower().removeprefix("the "))


def _weigh_unspaced(answer: str, typed: str, has_reading: bool) -> Bearing:
    """Chinese, Japanese and Thai, where words are not told apart."""
    if not has_reading and regex.search(r"\p{Han}", answer) and is_reading(answer, typed):
        return Bearing.POSSIBLE
    if regex.search(r"\p{Han}", typed) and len(answer) > 1 and is_reading(typed, answer):
        return Bearing.POSSIBLE
    theirs, mine = (regex.sub(r"[\p{P}\s]", "", text) for text in (answer, typed))
    if len(_UNSPACED_NEGATION.findall(theirs)) != len(_UNSPACED_NEGATION.findall(mine)):
        return Bearing.UNRELATED
    if _differs_in_one_place(theirs, mine):
        return Bearing.CONTRADICTS
    is_sentence = len(theirs) > _SHORT_UNSPACED or answer[-1] in ".?!"
    if is_sentence and regex.search(r"\p{Han}|\p{Thai}", theirs):
        return _possible_if(_UNSPACED.search(mine) or (" " in typed and not has_reading))
    short, long = sorted((theirs, mine), key=len)
    return _possible_if(len(short) > 1 and long.startswith(short) and len(long) > len(short) + 1)


def _weigh_notation(answer: str, typed: str) -> Bearing:
    """Algebra is worked out. Other notation is surely wrong only with a sign or two changed."""
    if f" {answer} " in f" {typed} " and regex.match(r"\p{L}{3,} ", typed) and "not " not in typed:
        return Bearing.POSSIBLE  # a fuller command
    if "*" in answer and "x" not in answer:
        typed = typed.replace(" x ", " * ")
    theirs, mine = RELATION.split(answer), RELATION.split(typed)
    if len(theirs) == len(mine) == 3:
        if mine[1] == MIRRORED.get(theirs[1]) and all(map(are_equal, theirs[::2], mine[::-2])):
            return Bearing.POSSIBLE
        if theirs[1] != mine[1] or (theirs[1] != "=" and are_equal(theirs[0], mine[2])):
            return Bearing.CONTRADICTS
        if not are_equal(theirs[0], mine[0]):
            letters = [set(regex.findall(r"\p{L}", text.lower())) for text in (answer, typed)]
            has_powers = [bool(regex.search(r"\^|√|sqrt|log|ln", text)) for text in (answer, typed)]
            may_be_solved = letters[0] <= letters[1] and has_powers[0] == has_powers[1]
            return _possible_if(may_be_solved or are_equal(theirs[2], mine[2]))
    if {*theirs[1::2], *mine[1::2]} <= {"="} or len(theirs) == len(mine) == 3:
        equal = are_equal(
            regex.sub(r" ?\+ ?C$", "", theirs[-1]), regex.sub(r" ?\+ ?[Cc]$", "", mine[-1])
        )
        if equal or (len(theirs) > len(mine) and are_equal(theirs[0], typed)):
            return Bearing.POSSIBLE
        if equal is False and not regex.fullmatch(r"[\p{L} ]{3,}", typed):
            return Bearing.CONTRADICTS
    wanted, given = compact(answer), compact(typed)
    if given in wanted and not RELATION.search(answer) and " " not in answer:
        return Bearing.CONTRADICTS
    names = [regex.findall(r"[\p{L}\d]", text.lower()) for text in (wanted, given)]
    if names[0] == names[1] or wanted.lower() == given.lower():
        return Bearing.CONTRADICTS
    if _differs_in_one_place(wanted, given):
        return Bearing.CONTRADICTS
    is_named = regex.fullmatch(r"[\p{L} ]{4,}", typed) or regex.fullmatch(r"[\p{L} ]{4,}", answer)
    return _possible_if(is_named or likeness(wanted.lower(), given.lower()) >= 0.5)
