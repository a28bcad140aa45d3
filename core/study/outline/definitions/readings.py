"""What the patterns make of each mention of a term, for the judges to choose among."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.study.outline.definitions.frames import CONFIDENCE, Frame, Meaning
from core.study.outline.definitions.sequels import meanings_from
from core.study.outline.definitions.setting import widened
from core.study.outline.grammar import Grammar
from core.study.outline.statements import Concordance, Mention

MENTIONS_READ = 12
NEARBY = 4  # sentences


class Reading(NamedTuple):
    """A mention and its meanings. `distance` is in sentences, from where the term is brought in."""

    mention: Mention
    distance: int
    meanings: tuple[Meaning, ...]


def readings_of(
    mentions: Sequence[Mention],
    introduced: Mention | None,
    concordance: Concordance,
    grammar: Grammar,
) -> Iterator[Reading]:
    """The mentions near where the term is brought in, and any other that plainly defines it."""
    at = introduced.statement.index if introduced else 0
    nearest = sorted(mentions, key=lambda one: abs(one.statement.index - at - 0.5))
    for mention in dict.fromkeys(filter(None, (introduced, *nearest[:MENTIONS_READ]))):
        distance = mention.statement.index - at if introduced else 0
        is_known = introduced is not None and not distance
        if is_known or not _is_of_another(mention, grammar):
            meanings = tuple(meanings_from(mention, is_known, concordance, grammar))
            if abs(distance) <= NEARBY or any(_is_explicit(one, grammar) for one in meanings):
                yield Reading(mention, distance, meanings)


def _is_of_another(mention: Mention, grammar: Grammar) -> bool:
    """Whether it names something else: "memory" in "motor memory", "memory span", "this memory"."""
    is_one_case = grammar.is_english and grammar.ending(r"\w (?:this|these) ", mention.before)
    longer = (one for one in mention.statement.bold if len(one) > len(mention.term) + 2)
    is_inside = any(mention.statement.text[: mention.end].endswith(one) for one in longer)
    return bool(is_one_case) or is_inside or widened(mention, grammar) != mention


def _is_explicit(meaning: Meaning, grammar: Grammar) -> bool:
    is_aside = meaning.frame is Frame.APPOSITION and not grammar.is_english
    return meaning.confidence >= CONFIDENCE[Frame.CONDITION] and not is_aside
