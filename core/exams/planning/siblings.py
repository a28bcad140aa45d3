"""Finds the concepts that are alternatives to each other, as two kinds of one thing are."""

from functools import lru_cache

from core.exams.planning.chapters import Taught, spellings
from core.study.outline.keys import holds, key_of, stem
from core.study.outline.types import Concept, Kind

CLOSE = 4  # the closeness from which two concepts are surely alternatives
SAME_MEANING = 0.8  # the share of their words from which two definitions say the same
AFFIX = 5  # letters that two words share at one end, as "osteoblast" and "osteoclast" do

_HEAD_FIRST = {"es", "fr", "it", "pt"}
_NAMED = {Kind.PERSON, Kind.NAME}


@lru_cache(maxsize=4096)
def head_of(term: str, language: str) -> str:
    """The key of the noun that the rest of a term qualifies: "bond" in "ionic bond"."""
    words = key_of(term).split() or [""]
    if language in _HEAD_FIRST:
        return words[0]
    return words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1]


def are_one(one: Concept, other: Concept) -> bool:
    """Whether two terms may be names of one thing."""
    short, full = sorted((one.key, other.key), key=len)
    is_inflected = full.startswith(short) and len(full) - len(short) <= 2  # "schemata", "schema"
    is_alias = other.term in one.aliases or one.term in other.aliases
    is_twin = one.sentence == other.sentence and one.definition == other.definition
    return is_inflected or is_alias or is_twin


def overlap(one: Concept, other: Concept, chapter: Taught) -> bool:
    """Whether one may be the other or a kind of it, so that what is true of it is true of both."""
    for wide, narrow in ((one, other), (other, one)):
        opening = " ".join(narrow.definition.split()[:4])
        if holds("\n".join((*spellings(narrow), narrow.parent, opening)), *spellings(wide)):
            return True
    if are_one(one, other):
        return True
    ours, theirs = chapter.words(one.definition), chapter.words(other.definition)
    same_head = len({head_of(item.term, chapter.language.code) for item in (one, other)}) == 1
    return not same_head and len(ours & theirs) > SAME_MEANING * len(ours | theirs)


def likeness(one: Concept, other: Concept, chapter: Taught) -> float:
    """How much two concepts look like kinds of one thing, wherever they are taught."""
    if one.kind is not other.kind and _NAMED & {one.kind, other.kind}:
        return -CLOSE
    ours, theirs = one.term.casefold(), other.term.casefold()
    if " " in ours and " " in theirs:
        alike = head_of(ours, chapter.language.code) == head_of(theirs, chapter.language.code)
    else:
        same_start = " " not in ours + theirs and ours[:AFFIX] == theirs[:AFFIX]
        alike = same_start or ours[-AFFIX - 1 :] == theirs[-AFFIX - 1 :]
    same_class = bool(one.parent) and stem(one.parent) == stem(other.parent)
    words = chapter.words(one.definition), chapter.words(other.definition)
    shared = len(words[0] & words[1]) / max(min(map(len, words)), 4)
    return 2.5 * alike + 1.5 * same_class + 0.5 * (one.kind is other.kind) + 2 * shared


def closeness(one: Concept, other: Concept, chapter: Taught) -> float:
    """The likeness of two concepts of a chapter, and how much it teaches them side by side."""
    contrasted = any(
        contrast.other == second.key
        for first, second in ((one, other), (other, one))
        for contrast in first.contrasts
    )
    listed = frozenset((one.key, other.key)) in chapter.groups.listed
    apart = abs(one.position - other.position)
    near = (apart <= 2) * 0.75 + (apart <= 6) * 0.25 + (one.section == other.section) * 0.5
    return likeness(one, other, chapter) + 2 * contrasted + 2 * listed + near
