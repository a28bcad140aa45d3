"""The places on a paper, each with the book's own key and a question made by rule."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.exams.blueprint import Section
from core.exams.paper import Format, Question, Quotation, Topic
from core.exams.points import points_of
from core.study.prose.languages import Language


class Task(StrEnum):
    """What a question has the learner do."""

    AUTHORS = "answer the authors' own question"
    NAME = "name the concept from its definition"
    FILL = "fill a gap"
    WHY = "give the reason"
    FOLLOWS = "say what follows"
    PURPOSE = "say what something is for"
    DIFFER = "tell two concepts apart"
    CLASSIFY = "name the concept that an example shows"
    EXPLAIN = "explain a concept"
    RELATE = "relate concepts of two chapters"
    COMPARE = "compare concepts of two chapters"
    PAIR = "explain a concept of each of two chapters"
    DISCUSS = "discuss a passage or a chapter"


class Aspect(StrEnum):
    """What a question asks for, where its task leaves that open."""

    RESPONSE = "what somebody did in response"
    EXAMPLE = "an example as well as the meaning"
    SIGNIFICANCE = "why it mattered"


@dataclass(frozen=True, slots=True)
class Slot:
    """One place on a paper.

    `question` can be set as it is. Its `answer`, `points` and `evidence` are the book's, so they
    hold for any other prompt that sets the same `task` on the same `concepts`.
    """

    question: Question
    task: Task
    worth: float = 1  # how good a question it makes; about 1 for a sound one on a main concept
    shown: str = ""  # the clue or the clause that the question frames, in the book's words
    aspect: Aspect | None = None


def written(
    section: Section,
    prompt: str,
    points: Sequence[str],
    evidence: Iterable[Quotation],
    topics: Iterable[Topic],
    language: Language,
) -> Question:
    """A short-answer question, whose key is its points."""
    quotations = tuple(sorted(dict.fromkeys(evidence), key=lambda one: (one.source, one.paragraph)))
    return Question(
        section,
        Format.SHORT,
        prompt,
        "\n".join(dict.fromkeys(points)),
        tuple(dict.fromkeys(quotation.source for quotation in quotations)),
        quotations,
        points=points_of(points, prompt, language),
        concepts=tuple(dict.fromkeys(topics)),
    )
