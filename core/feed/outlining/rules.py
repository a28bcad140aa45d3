"""Outlines a chapter with no model: its shared outline's terms, and any uses, steps or moments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice, takewhile
from random import Random
from typing import NamedTuple

import regex

from core.engine.text import clip, text
from core.feed.concepts import Cloze, Cognitive, Concept, Form, Outline
from core.feed.outlining.clues import MAX_NAME
from core.feed.outlining.links import FEWEST_RIVALS, checks_for, linked
from core.feed.outlining.mentions import Mention, by_stretch
from core.feed.outlining.passages import LINE_CHARS, Excerpts
from core.feed.outlining.terms import Terms
from core.feed.outlining.uses import use_in
from core.study.options.answers import Answer, alike
from core.study.options.builder import WRONG_OPTIONS, wrong_options
from core.study.options.terms import Contexts, stand_ins
from core.study.outline import types as shared
from core.study.outline.building import outline_of
from core.study.outline.structure import running_text
from core.study.prose.analysis import Analysis, analyse
from core.study.prose.gaps import GAP
from core.study.prose.sentences import Sentence
from core.study.prose.terms import Term, mentions
from core.study.readings.reading import Chapter, Paragraph, ParagraphKind

MAX_CONCEPTS = 100
FEWEST = 3
FEWEST_WANTED = 5
MOST_MENTIONS = 15
WORDS_A_MENTION = 130
STEPS = range(3, 7)
STEP_CHARS = 90
MEANING_CHARS = 200
# The share of paragraphs with a formula, from which words in passing are no terms.
MATHEMATICAL = 0.05

_CONDITION = regex.compile(r"(?i)\b(?:if|when|whenever|unless)\b")
_MATHS = regex.compile(r"[=≤≥∑√∈·²ⁿ]|\bO\(")
_ORDERED = regex.compile(
    r"(?i)\b(?:steps|stages|phases|in (?:this|the following) order|pasos|etapas)\b"
)
_FIRST = regex.compile(r"(?i)first(?:ly)?,? ")
_NEXT = regex.compile(r"(?i)(?:then|next|after that|second(?:ly)?|third(?:ly)?|finally|lastly),? ")


class Found(NamedTuple):
    """A concept and the sentence that states it."""

    key: Sentence
    concept: Concept


def outline_by_rules(
    chapter: Chapter, language: str, outline: shared.Outline | None = None
) -> Outline:
    """`outline` is the chapter's shared one, if that has been built."""
    outline = outline or outline_of(chapter, language)
    analysis = analyse_running_text(chapter, language)
    terms, uses = Terms(outline, chapter, analysis), list(_uses(chapter, analysis))
    if len(uses) > max(len(terms), 1):  # a manual, which says what things are for
        terms = Terms(shared.Outline(), chapter, analysis)
    taken = terms.sentences
    processes = [*_listed_steps(chapter, analysis), *_told_steps(chapter, analysis)]
    is_textbook = (
        outline.is_maths
        or len(terms) >= FEWEST
        or (len(uses) < FEWEST and _is_technical(chapter, defines=bool(terms)))
    )
    if is_textbook:  # its lists and its "First…" are mostly of cases or reasons, in no fixed order
        processes = [one for one in processes if _is_announced(one, chapter, analysis)]
        uses = []
    if outline.is_maths:  # its steps are those of a proof, or lean on their letters
        processes = []
    found: list[Found] = []
    for one in (*processes, *uses):
        if len(found) < MAX_CONCEPTS and one.key not in taken and is_fresh(one, found):
            found.append(one)
    timed = any(paragraph.seconds is not None for paragraph in chapter.paragraphs)
    analysis = replace(analysis, is_story=analysis.is_story or (timed and not (found or terms)))
    wanted = min(max(chapter.words // WORDS_A_MENTION, FEWEST_WANTED), MOST_MENTIONS)
    if len(found) + len(terms) < wanted and not is_textbook:
        found = _with_mentions(found, analysis, wanted - len(terms))
        found = [one for one in found if one.key not in taken and not terms.has(one.concept.name)]
    found.sort(key=lambda one: one.key.index)
    excerpts = Excerpts(chapter, analysis, [s.index for s in (*taken, *(f.key for f in found))])
    places = [(one.key.paragraph, one.key.index) for one in found]
    placed = [
        *terms.concepts(excerpts),
        *zip(places, linked(with_passages(found, chapter, analysis, excerpts)), strict=True),
    ]
    concepts = [concept for _, concept in sorted(placed, key=lambda pair: pair[0])]
    return Outline(tuple(concepts), checks_for(concepts))


def analyse_running_text(chapter: Chapter, language: str) -> Analysis:
    """The analysis of a chapter without its objectives, exercises, references and the like."""
    return analyse(running_text(chapter), language)


def is_fresh(one: Found, others: Sequence[Found]) -> bool:
    """Whether none of the others has the same sentence, name or definition."""
    ours = one.concept
    return not any(
        key == one.key
        or ours.definition.casefold() == theirs.definition.casefold()
        or ours.name.casefold() == theirs.name.casefold()
        or (ours.form is Form.MENTION and alike(ours.name, theirs.name))
        for key, theirs in others
    )


def with_passages(
    found: Sequence[Found], chapter: Chapter, analysis: Analysis, excerpts: Excerpts | None = None
) -> list[Concept]:
    """The concepts in text order, each with its passage, fact, heading and wrong options."""
    found = sorted(found, key=lambda one: one.key.index)
    keys = [one.key.index for one in found]
    excerpts = excerpts or Excerpts(chapter, analysis, keys)
    passages = [concept.passage or excerpts.passage(key, concept.name) for key, concept in found]
    ends = [*keys[1:], len(analysis.sentences)]
    contexts = analysis.contexts()
    answers = {
        key.index: Answer(concept.name, concept.definition, " ".join(p.plain for p in passage))
        for (key, concept), passage in zip(found, passages, strict=True)
    }
    return [
        replace(
            concept,
            passage=passage,
            fact=() if concept.steps else excerpts.fact(key.index, end),
            category=concept.category or _heading_over(key.paragraph, chapter),
            rivals=concept.rivals
            if concept.steps
            else _rivals(Found(key, concept), found, answers, analysis.terms, contexts),
        )
        for (key, concept), passage, end in zip(found, passages, ends, strict=False)
    ]


def process(name: str, steps: Sequence[str]) -> Concept | None:
    steps = tuple(clip(step, STEP_CHARS).rstrip(".:") for step in steps[: STEPS[-1]])
    if len(steps) not in STEPS or len({step.casefold() for step in steps}) < len(steps):
        return None
    name, definition = clip(name, MAX_NAME).rstrip(".:"), f"begins with “{steps[0]}”"
    rivals = rivals_among(Answer(steps[1]), [Answer(step) for step in steps[2:]])
    return Concept(name, definition, Form.PROCESS, Cognitive.PROCEDURAL, steps=steps, rivals=rivals)


def _is_technical(chapter: Chapter, *, defines: bool) -> bool:
    """Whether it is full of formulas. Code counts too, unless it defines nothing, like a manual."""
    kinds = (ParagraphKind.FORMULA, ParagraphKind.CODE) if defines else (ParagraphKind.FORMULA,)
    formulas = sum(
        one.kind in kinds or (one.is_running_text and bool(_MATHS.search(one.plain)))
        for one in chapter.paragraphs
    )
    return formulas >= max(MATHEMATICAL * len(chapter.paragraphs), FEWEST)


def _is_announced(one: Found, chapter: Chapter, analysis: Analysis) -> bool:
    """Whether the sentence or the heading before a list says that these are steps, all whole."""
    before = analysis.sentences[max(one.key.index - 1, 0)].text
    heading = _heading_over(one.key.paragraph, chapter)
    is_cut = any(step.endswith("…") for step in one.concept.steps)
    return bool(_ORDERED.search(f"{heading} {before}")) and not is_cut


def _uses(chapter: Chapter, analysis: Analysis) -> Iterator[Found]:
    for sentence in () if analysis.is_story else analysis.sentences:
        use = use_in(sentence, chapter.paragraphs[sentence.paragraph])
        if use and not mentions(use.purpose, use.name):
            cloze = Cloze(f"Use {GAP} {use.purpose}.", use.name)
            concept = Concept(use.name, use.purpose, Form.USE, use.cognitive, cloze=cloze)
            yield Found(sentence, concept)


def _with_mentions(stated: Sequence[Found], analysis: Analysis, wanted: int) -> list[Found]:
    """Add key terms as concepts: one from each part of the chapter, and more if that is too few."""
    found = list(stated)
    stretches, weak = by_stretch(analysis, wanted - len(found))

    def take(mentioned: Sequence[Mention], up_to: int) -> None:
        if len(found) < up_to:
            candidates = (_mention(*one, analysis.is_story) for one in mentioned)
            found.extend(islice((one for one in candidates if is_fresh(one, found)), 1))

    for stretch in stretches:
        take(stretch, wanted)
    for stretch in stretches * 2:
        take(stretch, FEWEST_WANTED)
    for _ in range(FEWEST):
        take(weak, FEWEST)
    return found


def _mention(sentence: Sentence, term: Term, cloze: Cloze, is_story: bool) -> Found:
    conditional = not is_story and _CONDITION.match(sentence.text)
    cognitive = Cognitive.CONDITIONAL if conditional else Cognitive.FACTUAL
    concept = Concept(term.text, cloze.line, Form.MENTION, cognitive, cloze=cloze)
    return Found(sentence, replace(concept, is_event=is_story))


def _listed_steps(chapter: Chapter, analysis: Analysis) -> Iterator[Found]:
    """Numbered lists, named by the line or the heading above them. Code may part their items."""
    opening = {one.paragraph: one for one in reversed(analysis.sentences)}
    flow = [
        (at, paragraph)
        for at, paragraph in enumerate(chapter.paragraphs)
        if paragraph.is_running_text or paragraph.is_heading
    ]
    for numbered, group in groupby(flow, lambda pair: pair[1].kind is ParagraphKind.STEP):
        items = [opening[at] for at, _ in group if at in opening] if numbered else []
        if not items or any(item.text.endswith("?") for item in items):
            continue
        above = chapter.paragraphs[max(items[0].paragraph - 1, 0)].plain
        introduces = above.endswith(":") and len(above) <= MAX_NAME
        name = above if introduces else _heading_over(items[0].paragraph, chapter) or chapter.title
        if concept := process(name, [item.text for item in items]):
            listed = (chapter.paragraphs[item.paragraph] for item in items[: len(concept.steps)])
            passage = tuple(_shortened(paragraph) for paragraph in listed)
            yield Found(items[0], replace(concept, passage=passage))


def _told_steps(chapter: Chapter, analysis: Analysis) -> Iterator[Found]:
    """Sentences that run "First… Then… Finally…", less the words that give their order away."""
    for first in () if analysis.is_story else analysis.sentences:
        if _FIRST.match(first.text):
            following = analysis.sentences[first.index + 1 : first.index + STEPS[-1]]
            told = [first, *takewhile(lambda one: _NEXT.match(one.text), following)]
            bare = [regex.sub(f"^(?:{_FIRST.pattern}|{_NEXT.pattern})", "", s.text) for s in told]
            name = _heading_over(first.paragraph, chapter) or chapter.title
            if concept := process(name, [step[:1].upper() + step[1:] for step in bare]):
                yield Found(first, replace(concept, passage=numbered_steps(concept)))


def numbered_steps(concept: Concept) -> tuple[Paragraph, ...]:
    return tuple(Paragraph(text(step), ParagraphKind.STEP) for step in concept.steps)


def _shortened(item: Paragraph) -> Paragraph:
    long = len(item.plain) > LINE_CHARS
    return replace(item, text=text(clip(item.plain, LINE_CHARS))) if long else item


def _heading_over(paragraph: int, chapter: Chapter) -> str:
    above = reversed(chapter.paragraphs[:paragraph])
    return next((one.plain for one in above if one.is_heading), "")


def rivals_among(key: Answer, candidates: Sequence[Answer]) -> tuple[str, ...]:
    """Seeded by the key, so that a chapter always gives the same outline."""
    return wrong_options(key, candidates, Random(key.text), FEWEST_RIVALS)


def _rivals(
    one: Found,
    found: Sequence[Found],
    answers: Mapping[int, Answer],
    terms: Sequence[Term],
    contexts: Contexts,
) -> tuple[str, ...]:
    """Things of its own sort: other concepts or, for a mere mention, terms of its kind."""
    key, concept = one
    near = sorted(found, key=lambda other: abs(other.key.index - key.index))[1:]
    # A thing is no wrong answer for a person, so mentions are not offered for each other.
    others = [
        answers[sentence.index]
        for sentence, other in near
        if other.form is concept.form is not Form.MENTION
    ]
    term = next((term for term in terms if term.key == concept.name.casefold()), None)
    if term and len(others) < WRONG_OPTIONS:
        fitting = [other for other in terms if _fits(other, term)]
        others += stand_ins(term, concept.definition, fitting, contexts)
    return rivals_among(answers[key.index], others)


def _fits(other: Term, term: Term) -> bool:
    """Whether another term can fill the gap, given the article that stays outside it."""
    return not term.is_named or bool(other.article) == bool(term.article)
