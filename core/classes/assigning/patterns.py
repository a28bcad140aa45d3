"""The patterns of `/assign`'s words, in English and in the current language."""

import re

from core.engine.wording import any_of, synonyms


def by() -> re.Pattern[str]:
    return _compiled(rf"(?P<what>.+) (?P<by>{any_of(synonyms('by'))}) (?P<when>.+)")


def exam(words: str) -> tuple[str, str] | None:
    """The English for the kind of exam that the words begin with, and the words after it."""
    kinds = (synonyms("quiz"), synonyms("midterm"), synonyms("final"), synonyms("exam"))
    kind, about = any_of(word for words in kinds for word in words), any_of(synonyms("on, from"))
    opening = rf"(?:{any_of(synonyms('a, an, the'))} )?({kind})\b(?: ({kind})\b)?(?: {about} )?"
    if (found := _compiled(opening).match(words)) is None:
        return None
    said = {word.casefold() for word in found.groups("")}
    english = next((words[0] for words in kinds if said.intersection(words)), "exam")
    return english, words[found.end() :].strip()


def chapters() -> re.Pattern[str]:
    """As in "read Rivers chapters 1-3", or "chapter 2 of Rivers"."""
    return _compiled(
        rf"(?:{any_of(synonyms('read'))} )?(?P<before>.*?) ?(?P<word>{_chapter_word()})?"
        rf"(?P<numbers>{_numbers()})(?: {any_of(synonyms('of, in'))} (?P<after>.+))?"
    )


def with_english_chapters(words: str) -> str:
    named = _compiled(rf"{_chapter_word()}({_numbers()})")
    return named.sub(lambda found: f"chapters {in_figures(found[1])}", words)


def in_figures(numbers: str) -> str:
    """As in "1 to 3 and 5", which gives "1-3, 5"."""
    return ", ".join("-".join(filter(None, span)) for span in chapter_span().findall(numbers))


def chapter_span() -> re.Pattern[str]:
    return _compiled(rf"([0-9]+)(?:(?: ?[-–] ?| {_to()} )([0-9]+))?")


def reading_verb() -> re.Pattern[str]:
    return _compiled(rf"^{any_of(synonyms('read'))} ")


def filler() -> re.Pattern[str]:
    """What the name of a set of cards goes without."""
    return _compiled(rf"(?<!\S){any_of(synonyms('card, cards'))} (?={_from()}[0-9])|\bdeck:[0-9]+")


def card_range() -> re.Pattern[str]:
    return _compiled(rf"(?<!\S){_from()}([0-9]+)(?: [-–] ?|[-–] | {_to()} )([0-9]+)(?!\S)")


def _chapter_word() -> str:
    whole, short = any_of(synonyms("chapter, chapters")), any_of(synonyms("ch, chs"))
    return rf"\b(?:{any_of(synonyms('the'))} )?(?:{whole}|{short}\.?) ?{_from()}"


def _numbers() -> str:
    return rf"[0-9]{{1,5}}(?:(?: ?[-–,] ?| {_to()} |,? {any_of(synonyms('and'))} | )[0-9]{{1,5}})*"


def _from() -> str:
    return f"(?:{any_of(synonyms('from, starting at'))} )?"


def _to() -> str:
    return any_of(synonyms("to, through"))


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
