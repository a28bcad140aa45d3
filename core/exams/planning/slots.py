"""A plan: the places on a paper, each with the book's own key and a question made by rule."""

from dataclasses import dataclass
from enum import StrEnum

from core.exams.paper import Question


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
    DISCUSS = "discuss a passage or a chapter"


@dataclass(frozen=True, slots=True)
class Slot:
    """One place on a paper.

    `question` can be set as it is. Its `answer`, `points` and `evidence` are the book's, so they
    hold for any other prompt that sets the same `task` on the same `concepts`.
    """

    question: Question
    task: Task
    worth: float = 1  # how good a question it makes; about 1 for a sound one on a main concept


@dataclass(frozen=True, slots=True)
class Plan:
    """`slots` meet the blueprint, section by section.

    Any of the `spare` ones can take the place of a slot of its section and format: no two slots
    of a plan repeat each other. The best spare ones come first, and there may be none.
    """

    slots: tuple[Slot, ...]
    spare: tuple[Slot, ...] = ()

    @property
    def questions(self) -> list[Question]:
        return [slot.question for slot in self.slots]
