"""What the grader knows of English words: which are opposed, and which may mean the same.

The lists are in `words/`. They never make an answer right. A contrast makes it surely wrong, and a
synonym leaves it to the learner.
"""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files

import regex
from snowballstemmer import stemmer  # PyStemmer's where that is installed, which saves 2.6 MB

_PREFIXES = (
    "hyper hypo", "endo exo ecto meso", "intra inter extra", "in ex out", "im ex", "pre post",
    "micro macro", "homo hetero", "mono di tri poly", "over under", "pro anti eu", "ab ad",
    "in de", "en de", "up down", "sub super", "ana cata",
)  # fmt: skip
_NEGATING = regex.compile(r"un|in|im|ir|il|non|dis|an?|anti|de|не")


def word_list(name: str) -> str:
    return (files(__package__) / "words" / f"{name}.txt").read_text(encoding="utf-8")


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    is_word = len(word) < 40 and word.isprintable()
    return str(stemmer("english").stemWord(word)) if is_word else word


def are_synonyms(one: str, other: str) -> bool:
    groups = _groups("synonyms")
    is_listed = not groups.get(stem(one), set()).isdisjoint(groups.get(stem(other), ()))
    return is_listed and stem(one) != stem(other)


def are_opposed(one: str, other: str) -> bool:
    """Whether two words exclude each other, by the list or by their prefixes."""
    groups = _groups("contrasts")
    if any(
        line == other_line and side != other_side
        for line, side in groups.get(stem(one), ())
        for other_line, other_side in groups.get(stem(other), ())
    ):
        return stem(one) != stem(other)
    short, long = sorted((one, other), key=len)
    if len(short) > 3 and long.endswith(short) and _NEGATING.fullmatch(long.removesuffix(short)):
        return True
    return any(
        one.startswith(mine) and other == theirs + one.removeprefix(mine) and len(one) > len(mine)
        for prefixes in map(str.split, _PREFIXES)
        for mine in prefixes
        for theirs in prefixes
        if mine != theirs
    )


@cache
def _groups(name: str) -> dict[str, set[tuple[int, int]]]:
    """For each stem, its lines in a list, each with the side of the slashes that it is on.

    Any word may be an adjective, so its superlative is entered too.
    """
    places = defaultdict(set)
    for number, line in enumerate(word_list(name).splitlines()):
        for side, words in enumerate(line.split("/")):
            for word in words.split():
                places[stem(word)].add((number, side))
                places[f"{word.removesuffix('e')}est"].add((number, side))
    return dict(places)
