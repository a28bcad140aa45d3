"""Closed-book questions: the term that a definition describes."""

from collections.abc import Iterator, Sequence
from random import Random

from core.exams.blueprint import Section
from core.exams.paper import Format, Question
from core.exams.planning.chapters import Taught, capitalised
from core.exams.planning.slots import Slot, Task
from core.study.options.answers import Answer
from core.study.options.builder import wrong_options


def definitions(chapter: Taught, chapters: Sequence[Taught], chance: Random) -> Iterator[Slot]:
    for concept in chapter.defined[:20]:
        others = [
            Answer(other.term, other.definition)
            for one in chapters
            for other in one.defined
            if other.key != concept.key
        ]
        if wrong := wrong_options(Answer(concept.term, concept.definition), others, chance):
            question = Question(
                Section.RECALL,
                Format.CHOICE,
                chapter.phrasing.which_term.format(capitalised(concept.definition)),
                concept.term,
                (chapter.source,),
                chapter.quoted(concept.sentence),
                (concept.term, *wrong),
                concepts=(chapter.topic(concept),),
            )
            yield Slot(question, Task.NAME, 0.5 + concept.importance / 2)
