"""Works out how concepts bear on each other, and which of them the others build on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.feed.concepts import MAX_COMPLEXITY, Check, Cognitive, Concept, Form
from core.study.prose.sentences import length_of
from core.study.prose.terms import mentions

NEIGHBOURS = 2
FEWEST_RIVALS = 2
CHECKS = 2
CHECKS_KEPT = 6  # a run passes over those that it will ask as quizzes
LONG_DEFINITION = 12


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
        result.append(rated(replace(concept, prerequisites=tuple(needs), related=tuple(related))))
    return result


def rated(concept: Concept) -> Concept:
    """The concept with its complexity."""
    complexity = (
        1
        + (concept.cognitive is not Cognitive.FACTUAL)
        + (length_of(concept.definition) > LONG_DEFINITION)
        + min(len(concept.prerequisites), 2)
        + len(concept.steps) // 3
    )
    return replace(concept, complexity=min(complexity, MAX_COMPLEXITY))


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
    return tuple(Check.on(c, c.rivals) for c in askable[:CHECKS_KEPT])
