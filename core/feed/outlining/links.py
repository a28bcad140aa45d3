"""Works out how concepts bear on each other, and which of them the others build on."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.feed.concepts import MAX_COMPLEXITY, Check, Cognitive, Concept, Form
from core.study.prose.sentences import length_of
from core.study.prose.terms import pattern_of

NEIGHBOURS = 2
RIVALS = 3
FEWEST_RIVALS = 2
CHECKS = 2
CHECKS_KEPT = 6  # a run passes over those that it will ask as quizzes
LONG_DEFINITION = 12
LISTED_WORDS = 8

_SENSES = re.compile(r"[,;/]|\(.*?\)")


def linked(concepts: Sequence[Concept]) -> list[Concept]:
    """The concepts with their links: earlier ones that they name, and their neighbours."""
    result = []
    for at, concept in enumerate(concepts):
        words = " ".join([concept.definition, *(one.plain for one in concept.passage)])
        named = [
            other for other in concepts if other is not concept and mentions(words, other.name)
        ]
        needs = [other.name for other in concepts[:at] if other in named]
        near = concepts[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
        related = dict.fromkeys(
            other.name
            for other in (*named, *near)
            if other is not concept and other.name not in needs
        )
        complexity = (
            1
            + (concept.cognitive is not Cognitive.FACTUAL)
            + (length_of(concept.definition) > LONG_DEFINITION)
            + min(len(needs), 2)
            + len(concept.steps) // 3
        )
        result.append(
            replace(
                concept,
                prerequisites=tuple(needs),
                related=tuple(related),
                complexity=min(complexity, MAX_COMPLEXITY),
            )
        )
    return result


def mentions(words: str, name: str) -> bool:
    return name.casefold() in words.casefold() and bool(pattern_of(name).search(words))


def alike(one: str, other: str) -> bool:
    """Whether two answers may be taken for each other, as "Rabbit" and "White Rabbit"."""
    one, other = one.casefold().removesuffix("s"), other.casefold().removesuffix("s")
    return one == other or mentions(one, other) or mentions(other, one)


def shares_a_sense(one: str, other: str) -> bool:
    """Whether two short lists of meanings overlap, as "blue" and "blue, green" do."""

    def senses(line: str) -> set[str]:
        listed = _SENSES.split(line.casefold()) if length_of(line) <= LISTED_WORDS else [line]
        return {sense.strip() for sense in listed} - {""}

    return not senses(one).isdisjoint(senses(other))


def rivals_of(answer: str, question: str, others: Iterable[str]) -> tuple[str, ...]:
    """The wrong answers that look most like the right one, and that the question leaves open."""

    def distance(other: str) -> tuple[bool, bool, bool, int]:
        case = other[:1].isupper() != answer[:1].isupper()
        return (
            other.isascii() != answer.isascii(),
            case,
            other[:3] != answer[:3],
            abs(len(other) - len(answer)) // 6,
        )

    chosen: list[str] = []
    for other in sorted(filter(None, others), key=distance):
        if len(chosen) == RIVALS:
            break
        taken = any(alike(other, known) for known in (answer, *chosen))
        if not (taken or mentions(question, other) or shares_a_sense(other, answer)):
            chosen.append(other)
    return tuple(chosen)


def foundations(concepts: Sequence[Concept]) -> list[Concept]:
    """Concepts by how many others depend on them, and then in the order of the text."""
    needed = Counter(name for concept in concepts for name in concept.prerequisites)
    return sorted(concepts, key=lambda concept: -needed[concept.name])


def checks_for(concepts: Sequence[Concept]) -> tuple[Check, ...]:
    askable = [
        concept
        for concept in foundations(concepts)
        if len(concept.rivals) >= FEWEST_RIVALS and concept.form is not Form.PROCESS
    ]
    return tuple(Check(*c.question, c.rivals, c.statement) for c in askable[:CHECKS_KEPT])
