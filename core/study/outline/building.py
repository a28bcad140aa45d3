"""Makes a chapter's outline."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from core.study.outline.aids import glossary_in, objectives_in, questions_in
from core.study.outline.back_matter import BackMatter
from core.study.outline.concepts import concept_of, facts_on, uses_in
from core.study.outline.formal import (
    as_stated,
    formal_statements,
    formal_term,
    is_mathematical,
    is_notation,
)
from core.study.outline.grammar import Grammar, grammar_of
from core.study.outline.keys import key_of, keys_in
from core.study.outline.marked import glossary_term, listed_terms, styled_terms
from core.study.outline.relations import causes_in, contrasts_among, examples_of
from core.study.outline.statements import Concordance, Mention
from core.study.outline.structure import Role, blocks_of, with_only
from core.study.outline.terms import Term
from core.study.outline.types import Concept, Contrast, Outline, Passage
from core.study.outline.unmarked import unmarked_terms
from core.study.prose.analysis import is_story
from core.study.prose.languages import language_of
from core.study.prose.sentences import sentences_of
from core.study.readings.reading import Chapter

MAX_CONCEPTS = 400
# Where the authors mark their terms, a phrase that they did not mark is seldom one.
MANY_MARKED = 6
LIKELY_THOUGH_UNMARKED = 0.5
# Where they label their definitions, what they name in passing belongs to an example or a proof.
MANY_LABELLED = 4
VERY_SURE = 0.88
MAX_CAUSES = 3  # of one concept

Held = dict[int, list[tuple[Term, Mention]]]


def outline_of(chapter: Chapter, language: str = "", back: BackMatter | None = None) -> Outline:
    """The outline, with no links to other chapters. The result is deterministic."""
    back = back or BackMatter(())
    blocks = blocks_of(chapter)
    text = with_only(chapter, blocks, Role.TEXT)
    spoken = language_of(text.plain.strip() or chapter.plain, language)
    grammar, sentences = grammar_of(spoken), sentences_of(text, spoken)
    concordance = Concordance(sentences, blocks)
    sections = tuple(block.section for block in blocks if block.role is Role.HEADING)
    story = is_story(sentences, spoken)
    entries = islice(glossary_in(blocks), MAX_CONCEPTS)
    marked = [glossary_term(entry, concordance, grammar) for entry in entries]
    formal = list(islice(formal_statements(blocks, grammar), MAX_CONCEPTS))
    marked += (formal_term(one, concordance, grammar) for one in formal)
    styled = styled_terms(concordance, grammar)
    styled = [term for term in styled if not (formal and is_notation(term))]
    unmarked = [] if story else unmarked_terms(concordance, grammar, (chapter.title, *sections))
    has_bold = any(one.bold for one in concordance.statements)
    if not has_bold and not _are_the_marks(styled, unmarked):
        words = (one for one in styled if not one.text[0].isupper())  # the others are titles
        styled, unmarked = [], [*(replace(one, marked=False) for one in words), *unmarked]
    marked += [*styled, *listed_terms(concordance, grammar)]
    if len(marked) >= max(MANY_MARKED, len(unmarked) / 3):
        unmarked = [term for term in unmarked if term.likelihood >= LIKELY_THOUGH_UNMARKED]
    terms = _merged(*marked, *unmarked)
    terms = _merged(*back.defining(terms, concordance, grammar), *terms)
    statements = {key_of(one.term): one for one in reversed(formal)}
    if sum(one.is_labelled for one in formal) >= MANY_LABELLED:
        terms = [term for term in terms if term.key in statements or _is_beyond_doubt(term)]
    summary = sentences_of(with_only(chapter, blocks, Role.SUMMARY), spoken)
    outline = Outline(
        spoken.code,
        sections=sections,
        objectives=tuple(objectives_in(blocks)),
        summary=tuple(Passage(one.text, one.paragraph) for one in summary),
        questions=tuple(questions_in(blocks, back.answers_for(chapter.title))),
        causes=tuple(causes_in(concordance.statements, grammar)),
        is_story=story and len(terms) < 3,
        is_maths=is_mathematical(formal, blocks),
    )
    concepts = _related(terms, outline, concordance, grammar)
    concepts = [as_stated(one, statements.get(one.key)) for one in concepts]
    return _ranked(concepts, terms, outline, chapter.title)


def outlines_from(chapters: Sequence[Chapter], back: Sequence[Chapter] = ()) -> list[Outline]:
    """The outlines of several chapters, for one call of the sandbox. `back` is their book's end."""
    matter = BackMatter(back)
    return [outline_of(chapter, back=None if chapter in back else matter) for chapter in chapters]


def _are_the_marks(in_italics: Sequence[Term], unmarked: Sequence[Term]) -> bool:
    """Whether italics are the authors' choice of what to learn, and not only foreign words."""
    likely = {term.key for term in unmarked if term.likelihood >= LIKELY_THOUGH_UNMARKED}
    agreed = likely & {term.key for term in in_italics}
    return len(in_italics) * 2 >= len(unmarked) and len(agreed) * 2 >= len(likely)


def _is_beyond_doubt(term: Term) -> bool:
    return bool(term.entry) or (term.marked and term.confidence >= VERY_SURE)


def _merged(*terms: Term) -> list[Term]:
    """One term for each key, the first found. Another name of a term is no term of its own."""
    found: dict[str, Term] = {}
    aliases: set[str] = set()
    for term in terms:
        first = found.get(term.key)
        if not first and term.key and (term.marked or term.key not in aliases):
            found[term.key] = term
            aliases.update(map(key_of, term.aliases))
        elif first and term.marked and (first.entry or term.confidence > first.confidence):
            # A glossary says what a term means, and bold shows where the text brings it in.
            found[term.key] = replace(
                first, introduced=term.introduced, meaning=term.meaning, readings=term.readings
            )
    return list(found.values())[:MAX_CONCEPTS]


def _held(terms: Sequence[Term]) -> Held:
    """The terms in each statement, by its index. Of two that overlap, only the longer counts."""
    held: Held = defaultdict(list)
    for term in sorted(terms, key=lambda term: -len(term.key)):
        for mention in term.mentions:
            found = held[mention.statement.index]
            if not any(one.start < mention.end and mention.start < one.end for _, one in found):
                found.append((term, mention))
    return held


def _related(
    terms: Sequence[Term], outline: Outline, concordance: Concordance, grammar: Grammar
) -> list[Concept]:
    held = _held(terms)
    own: dict[str, list[Mention]] = defaultdict(list)
    for index in sorted(held):
        for term, mention in held[index]:
            own[term.key].append(mention)
    contrasts: dict[str, dict[str, Contrast]] = defaultdict(dict)
    for key, contrast in contrasts_among(terms, held, grammar):
        contrasts[key].setdefault(contrast.other, contrast)
    concepts = [concept_of(term, concordance, grammar) for term in terms]
    keys = [one.key for one in concepts]
    order = {one.key: (one.position, len(one.key), one.key) for one in concepts}
    teachable = {one.key for one in concepts if one.is_sure or one.marked}
    sides = [(one, keys_in(one.cause, keys), keys_in(one.effect, keys)) for one in outline.causes]
    related = []
    for term, concept in zip(terms, concepts, strict=True):
        key, others = concept.key, [one for one in keys if one != concept.key]
        alone = replace(term, mentions=own[key])
        statements = list({one.statement.index: one.statement for one in own[key]}.values())
        needed = keys_in(f"{concept.term} | {concept.definition}", others)
        full = replace(
            concept,
            facts=facts_on(alone, statements, grammar),
            examples=examples_of(alone, concordance, grammar),
            causes=tuple(one for one, _, effect in sides if key in effect)[:MAX_CAUSES],
            effects=tuple(one for one, cause, _ in sides if key in cause)[:MAX_CAUSES],
            contrasts=tuple(contrasts[key].values()),
            builds_on=tuple(one for one in needed if one in teachable and order[one] < order[key]),
        )
        related.append(replace(full, uses=uses_in(full, concordance, grammar)))
    return related


def _ranked(
    concepts: Sequence[Concept], terms: Sequence[Term], outline: Outline, title: str
) -> Outline:
    """The outline with its concepts, weighed by how much the authors make of each."""
    keys = [one.key for one in concepts]
    aids = (
        (title,),
        outline.sections,
        [one.text for one in outline.objectives],
        [one.text for one in outline.summary],
        [f"{one.prompt} | {one.answer}" for one in outline.questions],
    )
    named = [{key for text in texts for key in keys_in(text, keys)} for texts in aids]
    needed = [key for one in concepts for key in one.builds_on]
    weights = [
        (3 * term.marked + 2 * one.is_sure + sum(one.key in aid for aid in named))
        + term.likelihood * (1 + math.log1p(min(len(term.mentions), 20)))
        + 0.5 * math.log1p(needed.count(one.key))
        for one, term in zip(concepts, terms, strict=True)
    ]
    top = max(weights, default=1)
    weighed = (
        replace(one, importance=round(weight / top, 3))
        for one, weight in zip(concepts, weights, strict=True)
    )
    ranked = sorted(weighed, key=lambda one: (-one.importance, one.position))
    return replace(outline, concepts=tuple(ranked))
