"""Turns each slot of a plan into what a small model is asked for it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from core.exams.paper import Format, Question
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Slot, Task
from core.exams.singly import prompts
from core.exams.singly.checks import Brief, names
from core.exams.singly.prompts import Kind
from core.study.prose.languages import Language

MAX_TEXT = 700  # characters; a longer text is slow to read, and a small model loses its way

# The kinds of question that a task may be set as, the usual one first.
_ON_A_CLAUSE = {
    Task.WHY: (prompts.REASON,),
    Task.PURPOSE: (prompts.PURPOSE,),
    Task.FOLLOWS: (prompts.RESULT, prompts.RESPONSE),
}
_ON_TOPICS = {
    Task.DIFFER: (prompts.DIFFERENCE,),
    Task.COMPARE: (prompts.DIFFERENCE,),
    Task.RELATE: (prompts.CONNECTION,),
    Task.PAIR: (prompts.MEANINGS,),
    Task.EXPLAIN: (prompts.ILLUSTRATION, prompts.SIGNIFICANCE, prompts.MEANING),
}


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
    if task is Task.DISCUSS and len(question.sources) == 1:
        return Brief(prompts.PASSAGE, {"text": text}, language, key=text)
    if (kind := _kind(task, question, language)) is None:
        return None
    if task in _ON_A_CLAUSE:
        text = question.answer
        cue = " ".join(word for word in _words(question.prompt) if word in _words(text))
        material = {"text": text, "about": _in_common(question.prompt, text)}
        return Brief(kind, material, language, cue, key=text)
    topics = tuple(dict.fromkeys(topic.term for topic in question.concepts))
    if len(topics) != (1 if task is Task.EXPLAIN else 2):
        return None
    material = {"text": question.answer, "topics": "; ".join(topics)}
    return Brief(kind, material, language, topics=topics, key=question.answer)


def _kind(task: Task, question: Question, language: Language) -> Kind | None:
    """The kind that the rule's own question is of, since the key answers only that."""
    kinds = (_ON_A_CLAUSE | _ON_TOPICS).get(task, ())
    if language.code == "en":
        return next((kind for kind in kinds if kind.fits(question.prompt)), None)
    if task is Task.EXPLAIN and len(question.points) == 1:
        return prompts.MEANING
    return kinds[0] if kinds else None


def _words(text: str) -> list[str]:
    return [word.strip(".,;?¿").casefold() for word in text.split()]


def _evidence(question: Question) -> str:
    return " ".join(quotation.text for quotation in question.evidence)


def _in_common(prompt: str, text: str) -> str:
    """The longest run of the text's words that the prompt has."""
    run = SequenceMatcher(None, _words(text), _words(prompt), autojunk=False).find_longest_match()
    return " ".join(text.split()[run.a : run.a + run.size]).strip(".,;")
