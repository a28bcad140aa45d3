"""The authors' own review questions, where the book gives their keys."""

from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from string import ascii_lowercase

import regex

from core.exams.blueprint import Section
from core.exams.paper import TRUE_FALSE, Format, Question
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Slot, Task, written
from core.study.outline.types import Passage, ReviewQuestion
from core.study.prose.gaps import GAP
from core.study.prose.sentences import is_balanced, split_sentences

WORTH = 3  # so that they come before any that is made by rule
OPTIONS = range(2, 6)
MAX_PROMPT, MAX_OPTION, MAX_ANSWER = 600, 300, 1200
MOST_POINTS = 5

# A question that needs something which the paper does not have.
_NEEDS_MORE = regex.compile(
    r"(?i)\b(?:figur[ea]|tab(?:le|la) \d|video|vídeo|animation|link|website|simula\w+|image"
    r"|diagram|photo|graph|map|appendix|apéndice|enlace|shown|pictured|above|below|watch|visit"
    r"|click|draw|dibuje|previous|preceding|anterior|exercise|ejercicio|your (?:own )?(?:life"
    r"|opinion|experience))\b|://"
)
_FOLLOWING = regex.compile(r"(?i)\b(?:following|these|siguientes?|est[oa]s)\b[^:]*$|:$")
_NO_KEY = regex.compile(r"(?i)\b(?:answers? (?:will|may|can) vary|respuestas? (?:pueden )?var[ií])")
_NEEDS_THOUGHT = regex.compile(r"(?i)\b(?:example|why|because|would|likely|ejemplo|por qué)\b")


def review_questions(chapter: Taught) -> Iterator[Slot]:
    for asked in filter(_is_usable, chapter.outline.questions):
        if passage := _support(asked, chapter):
            question = _question(asked, passage, chapter)
            yield Slot(replace(question, by_authors=True), Task.AUTHORS, WORTH)


def _is_usable(asked: ReviewQuestion) -> bool:
    prompt, answer, options = asked.prompt, asked.answer, asked.options
    if not answer or len(prompt) > MAX_PROMPT or _NEEDS_MORE.search(prompt):
        return False
    if options:
        distinct = len(set(options)) == len(options) and len(options) in OPTIONS
        return distinct and answer in options and max(map(len, options)) <= MAX_OPTION
    whole = is_balanced(prompt) and not _FOLLOWING.search(prompt)
    return whole and len(answer) <= MAX_ANSWER and not _NO_KEY.search(answer)


def _support(asked: ReviewQuestion, chapter: Taught) -> Passage | None:
    """The sentence of the chapter that has most in common with the question and its key."""
    prompt, answer = chapter.words(asked.prompt), chapter.words(asked.answer)

    def shared(passage: Passage) -> float:
        words = chapter.words(passage.text)
        both = (len(words & prompt) + 0.5) * (len(words & (answer - prompt)) + 0.5)
        return both / sqrt(len(words) + 10)

    return max(chapter.statements, key=shared, default=None)


def _question(asked: ReviewQuestion, passage: Passage, chapter: Taught) -> Question:
    prompt, evidence = regex.sub(r"_{3,}", GAP, asked.prompt), chapter.quoted(passage)
    about = chapter.named_in(asked.answer if asked.options else "") or chapter.named_in(prompt)
    topics = tuple(map(chapter.topic, about[:2]))
    if not asked.options:
        task, *parts = prompt.split("\n")
        if "(a)" in asked.answer and "(a)" not in prompt:  # the parts lost their letters as a list
            prompt = "\n".join((task, *map("({}) {}".format, ascii_lowercase, parts)))
        sentences = split_sentences(asked.answer.removeprefix("Answer: "))
        points = [*sentences[: MOST_POINTS - 1], " ".join(sentences[MOST_POINTS - 1 :])]
        points = list(filter(None, points))
        return written(Section.INTERPRETATION, prompt, points, evidence, topics, chapter.language)
    return Question(
        Section.INTERPRETATION if _NEEDS_THOUGHT.search(prompt) else Section.RECALL,
        Format.TRUE_FALSE if asked.options == TRUE_FALSE else Format.CHOICE,
        prompt,
        asked.answer,
        (chapter.source,),
        evidence,
        asked.options,
        concepts=topics,
    )
