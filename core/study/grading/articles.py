"""An article may be left out or added. It may not be exchanged for one of another gender."""

from collections.abc import Iterator

import regex

from core.study.grading.lexicon import frequency
from core.study.grading.patterns import words_of

_ENGLISH = frozenset({"the", "a", "an"})
ARTICLES = _ENGLISH | words_of(
    "to der die das ein eine le la les l un une el los las una il lo gli uno o os as um uma "
    "de het een en ett ο η το οι τα ال"
)
_ONLY_IN = {"de": "nl", "as": "pt"}  # elsewhere these, like "en", are prepositions
# Phrases whose first word only looks like an article, or changes the sense of the rest.
_FIXED = regex.compile(
    r"(?:L[aeo]s?|El|De) \p{Lu}|A(?:-| (?:major|minor|flat|sharp|band|level)\b)|O-"
    r"|(?i:a (?:few|little|lot|priori|posteriori|cappella)|de (?:facto|jure|nada|rien)"
    r"|to (?:the|an?)|die (?:out|off|down|away))\b"
)
_ENGLISH_PHRASE = frozenset({"the", "is", "of", "to", "with", "and", "for", "have", "has", "are"})


def without_articles(
    answer: str, wanted: list[str], given: list[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """The two lists of words with the articles that may differ taken out."""
    wanted, given = _detached(wanted), _detached(given)
    first, mine = _article(wanted), _article(given)
    if _FIXED.match(answer) or _FIXED.match(" ".join(given)):
        return
    if first and not mine:
        wanted = wanted[1:]
        yield wanted, given
    elif mine and not first:
        given = given[1:]
        yield wanted, given
    elif {first, mine} <= _ENGLISH:
        wanted, given = wanted[1:], given[1:]
        yield wanted, given
    # Inside a phrase "a" may be a Romance preposition, or the letter of "vitamin A deficiency".
    is_english = _ENGLISH_PHRASE.intersection(wanted) and not regex.search(r". A\b", answer)
    inner = _ENGLISH if is_english else frozenset({"the"})
    if inner.intersection(wanted[1:-1] + given[1:-1]):
        yield _drop(inner, wanted), _drop(inner, given)


def lacks_article(wanted: list[str], given: list[str]) -> bool:
    """Whether the answer opens with an article and what was typed does not."""
    return _article(_detached(wanted)) not in ("", "to") and not _article(_detached(given))


def _detached(words: list[str]) -> list[str]:
    """The words with the Arabic article, which is written as a prefix, split off."""
    if words and words[0].startswith("ال") and len(words[0]) > 4:
        return ["ال", words[0][2:], *words[1:]]
    return words


def _article(words: list[str]) -> str:
    if len(words) < 2 or words[0] not in ARTICLES or not words[1][0].isalnum():
        return ""
    article, noun = words[:2]
    if article in _ONLY_IN and not frequency(noun, _ONLY_IN[article]):
        return ""
    if article == "en" and (frequency(noun, "fr") or frequency(noun, "es")):
        return ""
    return article


def _drop(articles: frozenset[str], words: list[str]) -> list[str]:
    last = len(words) - 1
    return [word for at, word in enumerate(words) if at in (0, last) or word not in articles]
