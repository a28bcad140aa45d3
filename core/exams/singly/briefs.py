"""Turns each slot of a plan into what a small model is asked for it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import regex

from core.exams.paper import Format, Question
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Slot, Task
from core.exams.singly import prompts
from core.exams.singly.checks import Brief, names
from core.exams.singly.prompts import Kind
from core.study.prose.languages import Language

MAX_TEXT = 700  # characters; a longer text is slow to read, and a small model loses its way

_ON_A_CLAUSE = {
    Task.WHY: prompts.REASON,
    Task.PURPOSE: prompts.REASON,
    Task.FOLLOWS: prompts.RESULT,
}
_ON_TWO_CONCEPTS = {
    Task.DIFFER: prompts.DIFFERENCE,
    Task.COMPARE: prompts.DIFFERENCE,
    Task.RELATE: prompts.CONNECTION,
}
_BEFORE_A_TITLE = regex.compile(r"(?i)^(?:(?:chapter )?[\d.]+\W+)?(?:the |an? )?")


def brief_for(slot: Slot, chapters: list[Taught]) -> Brief | None:
    """None for a question that stays as it is: the authors' own, an essay, or a very long one."""
    question = slot.question
    if question.by_authors or question.format is Format.ESSAY:
        return None
    build = _for_choice if question.options else _for_written
    brief = build(slot.task, question, chapters)
    return brief if brief and len(brief.material["text"]) <= MAX_TEXT else None


def term_brief(
    text: str, cue: str, terms: tuple[str, ...], language: Language, wrong: Sequence[str] = ()
) -> Brief:
    """For a question that the first of these terms answers, among any `wrong` options."""
    # "Which kind of memory" gives the answer away if no wrong option is a kind of memory.
    telling = (word for word in terms[0].split() if not any(names(one, word) for one in wrong))
    key = " ".join(telling) if wrong else ""
    material = {"text": text, "answer": terms[0]}
    return Brief(prompts.TERM, material, language, cue, secrets=terms, key=key)


def _for_choice(task: Task, question: Question, chapters: list[Taught]) -> Brief | None:
    chapter = chapters[question.sources[0]]
    shown = question.prompt.rpartition("\n")[2]  # the definition, example or sentence with a gap
    concepts = (chapter.outline.concept(topic.key) for topic in question.concepts[:1])
    terms = (question.answer, *(name for one in concepts if one for name in one.aliases))
    if task is Task.CLASSIFY:
        return Brief(prompts.EXAMPLE, {"text": shown}, chapter.language, shown, secrets=terms)
    if task not in (Task.NAME, Task.FILL):
        return None
    text = f"{question.answer}: {shown}" if task is Task.NAME else _evidence(question)
    wrong = [option for option in question.options if option != question.answer]
    return term_brief(text, shown, terms, chapter.language, wrong)


def _for_written(task: Task, question: Question, chapters: list[Taught]) -> Brief | None:
    language, text = chapters[question.sources[0]].language, _evidence(question)
    terms = tuple(topic.term for topic in question.concepts)

    def on_topics(kind: Kind, *topics: str) -> Brief:
        material = {"text": question.answer, "topics": "; ".join(topics)}
        return Brief(kind, material, language, topics=topics, key=question.answer)

    if task in _ON_A_CLAUSE:
        clause = _in_common(question.prompt, text)
        material = {"text": text, "about": clause}
        return Brief(_ON_A_CLAUSE[task], material, language, clause, key=question.answer)
    if task in _ON_TWO_CONCEPTS and len(terms) == 2:
        return on_topics(_ON_TWO_CONCEPTS[task], *terms)
    if task is Task.EXPLAIN and terms:
        with_example = len(question.points) > 1
        return on_topics(prompts.ILLUSTRATION if with_example else prompts.MEANING, terms[0])
    if task is Task.APPLY and terms:
        home = max(set(question.sources) - {question.concepts[0].source})
        title = _BEFORE_A_TITLE.sub("", chapters[home].material.chapter.title)
        return on_topics(prompts.CONNECTION, terms[0], title)
    if task is Task.DISCUSS and len(question.sources) == 1:
        return Brief(prompts.PASSAGE, {"text": text}, language, key=text)
    return None


def _evidence(question: Question) -> str:
    return " ".join(quotation.text for quotation in question.evidence)


def _in_common(prompt: str, text: str) -> str:
    """The longest run of the text's words that the prompt has."""
    ours, theirs = (
        [word.strip(".,;?").casefold() for word in one.split()] for one in (text, prompt)
    )
    run = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match()
    return " ".join(text.split()[run.a : run.a + run.size]).strip(".,;")
