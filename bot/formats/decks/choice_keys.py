"""Which of a question's options its key names. Nothing is guessed where two readings differ."""

import re
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from itertools import takewhile
from string import ascii_uppercase
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from bot.formats.decks.rows import heading_words
from core.engine.text import clip
from core.engine.wording import phrase
from core.study.cards.choices import MAX_OPTIONS


class Notation(Enum):
    """How a key is written. The values are for messages."""

    TEXT = phrase("an option's text")
    LETTER = phrase("an option's letter")
    FROM_ONE = phrase("an option's number, counting from 1")
    FROM_ZERO = phrase("an option's number, counting from 0")
    MASK = phrase("a 1 or a 0 for each option")
    APART = phrase("the right answer, beside wrong options")


class Question(NamedTuple):
    """A question's key and options as plain text. An empty option keeps its place."""

    key: str
    options: tuple[str, ...]


class AmbiguousKey(Exception):
    """Two notations suit the keys equally well, and they name different options."""


_WORD = r"(?:(?:option|opt|choice|answer|ans)[ _]?)?"
_LETTERS = re.compile(rf"(?ai){_WORD}\(?([a-j])[.)]?")
_NUMBERS = re.compile(rf"(?i){_WORD}\(?(\d\d?)(?:\.0|[.)])?")
_BETWEEN_KEYS = re.compile(r"\s*(?:[,;|/&+、，]|\band\b)\s*|(?<=\b\w) +(?=\w\b)")
_LABEL = re.compile(r"\(?([A-Ja-j]|\d)(?:[.):]\s+|[)、．]\s*|\.(?=[^\d\s.]{2}))(?=\S)")
_REFERENCE = re.compile(
    r"(?ai)(?:both |only |n?either )?\(?[a-j]\)?(?:(?:,? (?:and|n?or|&) |, ?)\(?[a-j]\)?)+"
    r"(?: only| are correct)?\.?"
)
_STRINGS = TypeAdapter(list[str])
_BY_NUMBER = (Notation.FROM_ONE, Notation.FROM_ZERO)


def listed_options(cell: str) -> tuple[str, ...]:
    """The options in one cell: a JSON or Python list, or lines, or parted by a mark."""
    if cell.startswith("[") and cell.endswith("]"):
        with suppress(ValidationError):
            return tuple(_STRINGS.validate_json(cell))
        if quoted := re.findall(r"""'([^']*)'|"([^"]*)\"""", cell):
            return tuple(single or double for single, double in quoted)
    mark = next((mark for mark in ("\n", "||", "|", ";", "；") if mark in cell), ",")
    parts = re.split(r"[,;]?\s+(?=\(?[B-J][.)] )", cell) if _LABEL.match(cell) else []
    parts = parts if mark in ",;" and len(parts) > 1 else cell.split(mark)
    return tuple(part.strip().removeprefix("• ") for part in parts if part.strip())


def notation_of(questions: Sequence[Question], heading: str) -> Notation:
    """The notation that explains most keys, or `APART` if they are answers in their own right."""
    keyed = [question for question in questions if question.key and any(question.options)]
    found = {
        notation: [right_places(question, notation) for question in keyed]
        for notation in Notation
        if notation is not Notation.APART
    }
    most = max(sum(map(bool, places)) for places in found.values())
    best = [notation for notation, places in found.items() if sum(map(bool, places)) == most]
    are_apart = 2 * most < len(keyed) and 2 * sum(map(_hints_at_an_option, keyed)) <= len(keyed)
    if are_apart and _declared(heading) != _BY_NUMBER:
        return Notation.APART
    best = [notation for notation in best if notation in _declared(heading)] or best
    if Notation.FROM_ONE in best and not re.search(r"(?i)index|idx", heading):
        best = [notation for notation in best if notation is not Notation.FROM_ZERO]
    for other in best[1:]:
        for question, ours, theirs in zip(keyed, found[best[0]], found[other], strict=True):
            if ours and theirs and ours != theirs:
                first, second = (clip(question.options[at[0]], 30) for at in (ours, theirs))
                raise AmbiguousKey(
                    phrase(
                        "The key “{key}” could be {one_way} (“{one}”) or {other_way} (“{other}”)",
                        key=clip(question.key, 30),
                        one_way=best[0].value,
                        one=first,
                        other_way=other.value,
                        other=second,
                    )
                )
    return best[0]


def right_and_wrong(question: Question, notation: Notation) -> tuple[list[str], list[str]] | None:
    """The right options and the wrong ones, or None if the key names no option."""
    options = _spelt_out(unlabelled(question.options))
    if notation is Notation.APART:
        return ([question.key], [one for one in options if one]) if question.key else None
    places = right_places(question, notation) or right_places(question, Notation.TEXT)
    wrong = [one for at, one in enumerate(options) if one and at not in places]
    if places:
        return [options[at] for at in places], wrong
    is_none = notation is Notation.MASK and set(question.key) == {"0", " "}
    return (["None of these"], wrong) if is_none else None


def right_places(question: Question, notation: Notation) -> tuple[int, ...]:
    """The places of the options that the key names in this notation, if all of them exist."""
    key, options = question.key.strip(), question.options
    if notation is Notation.TEXT:
        places = _by_text(key, options)
    elif notation is Notation.MASK:
        flags = re.split(r"[ ,;]+", key)
        fits = len(flags) >= max(sum(map(bool, options)), 2) and set(flags) <= {"0", "1"}
        places = [at for at, flag in enumerate(flags) if fits and flag == "1"]
    else:
        places = _by_mark(key, options, notation)
    exist = all(0 <= at < len(options) and options[at] for at in places)
    return tuple(sorted(places)) if exist and len(set(places)) == len(places) else ()


def written_key(places: Sequence[int], options: Sequence[str], notation: Notation) -> str:
    """The key that names these options in a notation."""
    if notation is Notation.MASK:
        return " ".join(str(int(at in places)) for at in range(len(options)))
    if notation is Notation.LETTER:
        return "".join(ascii_uppercase[at] for at in places)
    if notation in _BY_NUMBER:
        return ",".join(str(at + (notation is Notation.FROM_ONE)) for at in places)
    return "\n".join(options[at] for at in places)


def unlabelled(options: Sequence[str]) -> tuple[str, ...]:
    """The options without "A." or "1)" before them, if they all have those, in order."""
    filled = list(takewhile(bool, options))
    labels = [found for option in filled if (found := _LABEL.match(option))]
    marks = "".join(label[1].upper() for label in labels)
    in_order = ascii_uppercase.startswith(marks) or "123456789".startswith(marks)
    if len(labels) < max(len(filled), 2) or not in_order:
        return tuple(options)
    return (*(label.string[label.end() :] for label in labels), *options[len(labels) :])


def _declared(heading: str) -> tuple[Notation, ...]:
    """The notations that the key's heading allows. Kahoot's and Blooket's is for numbers."""
    words = set(heading_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))
    if words & {"number", "no", "index", "idx"} or "answer(s)" in heading.lower():
        return _BY_NUMBER
    return (Notation.TEXT,) * ("text" in words) + (Notation.LETTER,) * ("letter" in words)


def _hints_at_an_option(question: Question) -> bool:
    """Whether the key is like a letter or a number, or holds an option's words and more."""
    key, words = question.key, set(heading_words(question.key))
    held = (set(heading_words(option)) for option in unlabelled(question.options))
    is_mark = _LETTERS.fullmatch(key) or _LABEL.match(key) or key in tuple("012345")
    return bool(is_mark) or any(option and option <= words for option in held)


def _by_text(key: str, options: Sequence[str]) -> list[int]:
    bare = unlabelled(options)
    for form in (str.strip, lambda words: " ".join(words.casefold().split()).rstrip(".")):
        places = {form(one): at for each in (bare, options) for at, one in enumerate(each) if one}
        for parts in ([key], listed_options(key)[:MAX_OPTIONS]):
            if parts and all(form(part) in places for part in parts):
                return [places[form(part)] for part in parts]
    return []


def _by_mark(key: str, options: Sequence[str], notation: Notation) -> list[int]:
    is_letter = notation is Notation.LETTER
    if label := _LABEL.match(key):  # "B. Paris"
        named = _by_text(key[label.end() :], options)
        if named and named == _by_mark(label[1], options, notation):
            return named
    parts = list(key) if re.fullmatch("[A-J]+", key) else _BETWEEN_KEYS.split(key.strip("[]"))
    marks = [(_LETTERS if is_letter else _NUMBERS).fullmatch(part) for part in parts if part]
    found = [mark[1].upper() for mark in marks if mark]
    if len(found) < len(marks):
        return []
    if is_letter:
        return [ascii_uppercase.index(mark) for mark in found]
    return [int(mark) - (notation is Notation.FROM_ONE) for mark in found]


def _spelt_out(options: Sequence[str]) -> list[str]:
    """The options, with those that "Both A and B" means in place of its letters, which shuffle."""

    def spelt(at: int, option: str) -> str:
        if not _REFERENCE.fullmatch(option):
            return option
        named = {c: ascii_uppercase.index(c.upper()) for c in re.findall(r"\b\w\b", option)}
        if any(
            to >= at or len(options[to]) < 2 or _REFERENCE.fullmatch(options[to])
            for to in named.values()
        ):
            return option  # blood groups, or vitamins
        return re.sub(r"\b\w\b", lambda letter: f"“{options[named[letter[0]]]}”", option)

    return [spelt(at, option) for at, option in enumerate(options)]
