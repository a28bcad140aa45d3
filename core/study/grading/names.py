"""The shorter ways to give a name: a surname, a place without its kind, and initials."""

from functools import cache

import regex

from core.study.grading.accents import without_accents
from core.study.grading.lexicon import frequency
from core.study.grading.meanings import word_list
from core.study.grading.patterns import words_of

_PARTICLE = r"van|von|de|da|di|del|der|du|la|le|of|the|and"
_NAME = regex.compile(rf"(?:[Tt]he )?\p{{Lu}}\S*(?: (?:\p{{Lu}}\S*|\d+|{_PARTICLE}))*")
_PERSON = regex.compile(
    r"(?P<first>\p{Lu}[\p{L}.]*)(?:-\p{L}+)?(?: \p{Lu}[\p{L}.]*){0,2}?"
    r" (?P<particle>(?:(?:van|von|de|da|di|del|der|du) )*)(?P<last>\p{Lu}[\p{L}'-]*\p{Ll})\.?"
)
_TITLE = regex.compile(
    r"^(?:[Tt]he )?(?:Sir|Dr\.?|President|General|Emperor|Pope|(?:King|Queen|Tsar)(?=.* [IVX]+$)"
    r"|Admiral|Marshal|Archduke|Vitamin|Mount|Mt\.?|Lake|River|(?:Battle|Treaty) of(?: the)?)"
    r" (?=\p{Lu})"
)
_KIND = regex.compile(
    r"(?:(?<!Red|Yellow|Southern) (?:Ocean|River|Desert|Mountains|[Dd]ynasty)|(?<=an|ic) Sea)\.?$"
)
# These end the name of a place or a thing that is called after somebody.
_NO_SURNAME = regex.compile(
    r"Act|Bay|Bridge|Canal|City|College|Day|Doctrine|Falls|Islands?|Lake|Law|Memorial|Park|Plan"
    r"|Prize|River|Sea|Square|Strait|Street|Town|Tower|University|Beach|Award|Cross|Land"
)
_SHARED = frozenset({"Adams", "Bush", "Brontë", "Harrison", "Johnson", "Roosevelt", "Strauss"})
_TRANSLITERATED = regex.compile(r"\w{4}(?:sk[iy]{1,2}|[eo]v|off)\.?$")
_GLIDE = regex.compile(r"(?<=\w)(?:[ijy](?=[aeou])|[ijy]+\b)")
_SHORT_INITIALS = frozenset({"EU", "UK", "UN", "US"})


def is_name(text: str) -> bool:
    """Whether every word but a particle has a capital."""
    return bool(_NAME.fullmatch(text))


def is_given_name(word: str) -> bool:
    return without_accents(word.lower()) in _given_names()


def short_names(answer: str, question: str) -> list[str]:
    """The other ways to give the answer, if it is a name."""
    if not is_name(answer):
        return []
    bare = regex.sub(r",? [JS]r\.?$|(?<= [IVX]+) of \p{L}+$", "", _TITLE.sub("", answer))
    names = (bare, _KIND.sub("", bare), *_of_a_person(bare, question), _initials(answer))
    listed = _other_names().get(regex.sub(r"^[Tt]he |\.$", "", answer), ())
    return [name for name in (*names, *listed) if name and name != answer]


def is_respelt(answer: str, typed: str) -> bool:
    """Whether a name from another alphabet is spelt another way, as Dostoevsky may be."""
    if not (is_name(answer) and _TRANSLITERATED.search(answer)):
        return False
    theirs, mine = (
        _GLIDE.sub("", regex.sub("w|ff", "v", name))
        for name in (answer.lower().rstrip("."), typed.lower())
    )
    return theirs == mine


def _of_a_person(name: str, question: str) -> list[str]:
    person = _PERSON.fullmatch(name)
    if not person or person["last"] in _SHARED or _NO_SURNAME.fullmatch(person["last"]):
        return []
    first, last = person["first"], person["last"]
    is_asked_who = question.startswith("Who ") and not frequency(first.lower(), "en")
    if not (is_given_name(first) or is_asked_who or regex.match(r"\p{Lu}\.", first)):
        return []
    after_first = name.partition(" ")[2]
    both_surnames = "" if is_given_name(after_first.split()[0]) else after_first
    initialled, plain = f"{first[0]}. {after_first}", regex.sub(r" \p{Lu}\. ", " ", name)
    return [last, person["particle"] + last, both_surnames, initialled, plain]


def _initials(name: str) -> str:
    """As in JFK and WW2. Two letters stand for too many things, apart from a few."""
    words = regex.findall(r"\b(?!The\b)(?:\d+|[IVX]+$|\p{Lu})", name)
    initials = regex.sub(r"(?<=\w)(?=\d)", " ", "".join(words))
    if len(words) > 2 and regex.fullmatch(r"[IVX]+", words[-1]):
        return f"{''.join(words[:-1])} {words[-1]}"
    return initials if len(words) > 2 or initials in _SHORT_INITIALS else ""


@cache
def _other_names() -> dict[str, list[str]]:
    groups = [line.split(" / ") for line in word_list("names").splitlines()]
    return {name.rstrip("."): names for names in groups for name in names}


@cache
def _given_names() -> frozenset[str]:
    return words_of(word_list("given_names"))
