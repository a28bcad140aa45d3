"""Has the model find a chapter's concepts. It cites sentences, so a passage is never its own."""

from dataclasses import replace

from pydantic import BaseModel, Field

from core.engine.text import clip, text
from core.feed.concepts import MAX_COMPLEXITY, Check, Cognitive, Concept, Form, Outline
from core.feed.outlining.clues import MAX_NAME
from core.feed.outlining.links import CHECKS, checks_for
from core.feed.outlining.mentions import cloze_of
from core.feed.outlining.rules import (
    FEWEST,
    MEANING_CHARS,
    STEPS,
    Found,
    is_fresh,
    numbered_steps,
    process,
    rivals_among,
    with_passages,
)
from core.study.model.port import Invalid, Prompt, at_most, estimate_tokens
from core.study.options.answers import Answer
from core.study.options.builder import WRONG_OPTIONS
from core.study.prose.analysis import Analysis
from core.study.prose.terms import pattern_of
from core.study.readings.reading import Chapter

CHAPTER_TOKENS = 4000
MOST_CONCEPTS = 15
MOST_LINKS = 5
REPLY_TOKENS = 3000
REFRESHER_CHARS = 400

_INSTRUCTIONS = f"""\
You prepare a chapter for a learner who studies on a phone. Its sentences are numbered.
List its {FEWEST} to {MOST_CONCEPTS} most important concepts, from all through it, in its language.
In a story they are its people, places and turning points. For each give:
- name: at most four words, as the text has it
- definition: under 25 words, true of this concept alone, and without its name
- sentence: the number of the sentence that states it best, a different one for each concept
- complexity: 1 (plain) to {MAX_COMPLEXITY} (hard)
- cognitive: factual (that), conceptual (what or why), procedural (how) or conditional (when)
- prerequisites, related: names of other concepts in your list
- category: a word or two that it shares with like concepts, or ""
- steps: 3 to 6 short unnumbered steps if the text gives it a fixed order, or else []
Under background, give up to {CHECKS} short questions on what the chapter takes for granted, each \
with its answer, three wrong answers, and a refresher of two sentences for one who misses it."""


class DraftConcept(BaseModel):
    """A concept as the model gives it."""

    name: str = Field(min_length=1)
    definition: str = Field(min_length=1)
    sentence: int
    complexity: int
    cognitive: Cognitive
    prerequisites: list[str] = at_most(MOST_LINKS)
    related: list[str] = at_most(MOST_LINKS)
    category: str
    steps: list[str] = at_most(STEPS[-1])


class DraftCheck(BaseModel):
    """A question on the background."""

    question: str = Field(min_length=1)
    answer: str = Field(min_length=1)
    wrong: list[str] = at_most(WRONG_OPTIONS)
    refresher: str


class ChapterConcepts(BaseModel):
    """The model's reply."""

    concepts: list[DraftConcept] = at_most(MOST_CONCEPTS)
    background: list[DraftCheck] = at_most(CHECKS)


def outline_prompt(chapter: Chapter, analysis: Analysis) -> Prompt[ChapterConcepts]:
    """The prompt that asks for a chapter's concepts. A long chapter is cut to its key sentences."""
    total = sum(estimate_tokens(one.text) + 2 for one in analysis.sentences)
    most = len(analysis.sentences) * CHAPTER_TOKENS // max(total, 1)
    best = analysis.best(analysis.sentences, most)
    numbered = (f"[{one.index + 1}] {' '.join(one.text.split())}" for one in best)
    data = {"title": clip(chapter.title, 120), "chapter": "\n".join(numbered)}
    return Prompt(_INSTRUCTIONS, data, ChapterConcepts, REPLY_TOKENS)


def outline_from(reply: ChapterConcepts, chapter: Chapter, analysis: Analysis) -> Outline:
    """Build the outline from the reply, dropping faulty concepts. Invalid if too few are left."""
    found: list[Found] = []
    for draft in reply.concepts[:MOST_CONCEPTS]:
        if 1 <= draft.sentence <= len(analysis.sentences):
            key = analysis.sentences[draft.sentence - 1]
            one = Found(key, _concept(draft, key.text, is_story=analysis.is_story))
            if is_fresh(one, found):
                found.append(one)
    if len(found) < min(FEWEST, len(analysis.sentences)):
        raise Invalid(
            f"Give at least {FEWEST} concepts, each with a name, a definition and a sentence "
            "number of its own."
        )
    names = {one.concept.name.casefold(): one.concept.name for one in found}
    concepts = [_with_known_links(one, names) for one in with_passages(found, chapter, analysis)]
    checks = tuple(filter(None, map(_check, reply.background[:CHECKS])))
    return Outline(tuple(concepts), checks or checks_for(concepts))


def _concept(draft: DraftConcept, sentence: str, *, is_story: bool) -> Concept:
    name = clip(draft.name, MAX_NAME)
    definition = pattern_of(name).sub("…", clip(draft.definition, MEANING_CHARS)).rstrip(".")
    if concept := process(name, draft.steps):
        concept = replace(concept, definition=definition, passage=numbered_steps(concept))
    else:
        cloze = cloze_of(sentence, name)
        concept = Concept(name, definition, Form.MEANING, cloze=cloze)
    return replace(
        concept,
        cognitive=draft.cognitive,
        complexity=min(max(draft.complexity, 1), MAX_COMPLEXITY),
        prerequisites=tuple(draft.prerequisites),
        related=tuple(draft.related),
        category=clip(draft.category, MAX_NAME),
        is_event=is_story and concept.cloze is not None,
    )


def _with_known_links(concept: Concept, names: dict[str, str]) -> Concept:
    def known(links: tuple[str, ...]) -> tuple[str, ...]:
        found = (names.get(link.casefold(), concept.name) for link in links)
        return tuple(dict.fromkeys(name for name in found if name != concept.name))

    return replace(
        concept, prerequisites=known(concept.prerequisites), related=known(concept.related)
    )


def _check(draft: DraftCheck) -> Check | None:
    question, answer = clip(draft.question, MEANING_CHARS), clip(draft.answer, MEANING_CHARS)
    rivals = rivals_among(Answer(answer), [Answer(clip(one, MEANING_CHARS)) for one in draft.wrong])
    refresher = text(clip(draft.refresher or answer, REFRESHER_CHARS))
    return Check(text(question), answer, rivals, refresher) if rivals else None
