"""How a chapter groups its concepts: side by side in a list, or as kinds or parts of another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from core.study.outline.keys import has_key, key_of
from core.study.outline.types import Concept, Passage
from core.study.prose.statements import MAX_TERM_WORDS

_BETWEEN_ITEMS = regex.compile(
    r"(?:,? (?:and|or|versus|y|o|et|ou|und|oder|e)|,)(?: (?:the|an?|el|l[aoe]s?))? "
)
_DIVIDING = regex.compile(
    r"\b(?:types|kinds|forms?|classes|categories|parts|components|stages|tipos|formas|clases) "
    r"(?:of|de) (?P<whole>(?:[\w-]+ ?){1,3})|^(?P<whole>(?:[\w-]+ ){1,4})(?:includes?|consists? of"
    r"|(?:is|are|can be) (?:\w+ )?(?:divided|classified|made up|composed))\b"
)


@dataclass(frozen=True, slots=True)
class Groups:
    """Pairs of concepts, by their keys."""

    listed: frozenset[frozenset[str]]  # the two stand next to each other in a list
    divided: frozenset[tuple[str, str]]  # the second may be a kind or a part of the first


def groups_in(
    statements: Sequence[Passage],
    concepts: Sequence[Concept],
    paragraph_of: Callable[[Passage], str],
) -> Groups:
    keys = {concept.key for concept in concepts}
    listed = frozenset(pair for passage in statements for pair in _listed(passage.clean, keys))
    divided = set[tuple[str, str]]()
    for passage in statements:
        for found in _DIVIDING.finditer(passage.text):
            whole, members = key_of(found["whole"]), key_of(paragraph_of(passage))
            if named := sorted(key for key in keys if has_key(whole, key)):
                wide = max(named, key=len)
                divided.update((wide, key) for key in keys if has_key(members, key))
    return Groups(listed, frozenset(divided))


def _listed(text: str, keys: set[str]) -> Iterator[frozenset[str]]:
    for left, right in pairwise(key_of(item).split() for item in _BETWEEN_ITEMS.split(text)):
        ends = {" ".join(left[-size:]) for size in range(1, MAX_TERM_WORDS + 1)}
        for second in {" ".join(right[:size]) for size in range(1, MAX_TERM_WORDS + 1)} & keys:
            # "Classical and operant conditioning" names two of them.
            completed = {f"{end} {second.split()[-1]}" for end in ends}
            yield from (frozenset((first, second)) for first in (ends | completed) & keys)
