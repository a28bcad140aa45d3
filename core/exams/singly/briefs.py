"""Turns each slot of a plan into what a small model is asked for it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from core.exams.paper import Format, Question
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Aspect, Slot, Task
from core.exams.singly import prompts
from core.exams.singly.checks import Brief
from core.study.outline.keys import holds
from core.study.prose.languages import Language

MAX_TEXT = 700  # characters; a longer text is slow to read, and a small model loses its way

# The kind of question that the rule's own is of, since the key answers only that.
_ON_A_CLAUSE = {
    Task.WHY: prompts.REASON,
    Task.PURPOSE: prompts.PURPOSE,
    Task.FOLLOWS: prompts.RESULT,
}
_ON_TOPICS = {
    Task.DIFFER: prompts.DIFFERENCE,
    Task.COMPARE: prompts.DIFFERENCE,
    Task.RELATE: prompts.CONNECTION,
    Task.PAIR: prompts.MEANINGS,
    Task.EXPLAIN: prompts.MEANING,
}
_ON_AN_ASPECT = {
    Aspect.RESPONSE: prompts.RESPONSE,
    Aspect.EXAMPLE: prompts.ILLUSTRATION,
    Aspect.SIGNIFICANCE: prompts.SIGNIFICANCE,
}


def brief_for(slot: Slot, chapters: list[Taught]) -> Brief | None:
    """None for a question that stays as it is: the authors' own, an essay, or a very long one."""
    question = slot.question
    if question.by_authors or question.format is Format.ESSAY:
        return None
    if not chapters[question.sources[0]].is_asked_in_its_language:
        return None  # a small model can only word a question in the language of its text
    build = _for_choice if question.options else _for_written
    brief = build(slot, chapters)
    return brief if brief and len(brief.material["text"]) <= MAX_TEXT else None


def term_brief(
    text: str, cue: str, terms: tuple[str, ...], language: Language, wrong: Sequence[str] = ()
) -> Brief:
    """For a question that the first of these terms answers, among any `wrong` options."""
    # "Which kind of memory" gives the answer away if no wrong option is a kind of memory.
    telling = (word for word in terms[0].split() if not any(holds(one, word) for one in wrong))
    key = " ".join(telling) if wrong else ""
    material = {"text": text, "answer": terms[0]}
    return Brief(prompts.TERM, material, language, cue, secrets=terms, key=key)


def _for_choice(slot: Slot, chapters: list[Taught]) -> Brief | None:
    task, question, shown = slot.task, slot.question, slot.shown
    chapter = chapters[question.sources[0]]
    concepts = (chapter.outline.concept(topic.key) for topic in question.concepts[:1])
    terms = (question.answer, *(name for one in concepts if one for name in one.aliases))
    if task is Task.CLASSIFY:
        return Brief(prompts.EXAMPLE, {"text": shown}, chapter.language, shown, secrets=terms)
    if task not in (Task.NAME, Task.FILL):
        return None
    text = f"{question.answer}: {shown}" if task is Task.NAME else _evidence(question)
    wrong = [option for option in question.options if option != question.answer]
    return term_brief(text, shown, terms, chapter.language, wrong)


def _for_written(slot: Slot, chapters: list[Taught]) -> Brief | None:
    task, question = slot.task, slot.question
    language, text = chapters[question.sources[0]].language, _evidence(question)
    if task is Task.DISCUSS and len(question.sources) == 1:
        return Brief(prompts.PASSAGE, {"text": text}, language, key=text)
    kind = _ON_AN_ASPECT[slot.aspect] if slot.aspect else (_ON_A_CLAUSE | _ON_TOPICS).get(task)
    if kind is None:
        return None
    if task in _ON_A_CLAUSE:
        text = question.answer
        material = {"text": text, "about": _in_common(slot.shown, text)}
        return Brief(kind, material, language, slot.shown, key=text)
    topics = tuple(dict.fromkeys(topic.term for topic in question.concepts))
    if len(topics) != (1 if task is Task.EXPLAIN else 2):
        return None
    material = {"text": question.answer, "topics": "; ".join(topics)}
    return Brief(kind, material, language, topics=topics, key=question.answer)


def _words(text: str) -> list[str]:
    return [word.strip(".,;?¿").casefold() for word in text.split()]


def _evidence(question: Question) -> str:
    return " ".join(quotation.text for quotation in question.evidence)


def _in_common(shown: str, text: str) -> str:
    """The longest run of the text's words among those that the question shows."""
    run = SequenceMatcher(None, _words(text), _words(shown), autojunk=False).find_longest_match()
    return " ".join(text.split()[run.a : run.a + run.size]).strip(".,;")
