"""Fills what is left of a blueprint from the text itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from random import Random

from core.engine.errors import Refusal
from core.engine.wording import tr
from core.exams.blueprint import CHECK_QUESTIONS, Blueprint, Section
from core.exams.paper import FILL_THE_GAP, Format, Question, Quotation, quoted
from core.exams.planning.chapters import Taught
from core.exams.planning.draw import Draw
from core.exams.planning.fallback import explanations, synthesis
from core.exams.planning.slots import Slot, Task
from core.exams.planning.standalone import stands_alone, tidied
from core.exams.points import points_of
from core.study.options.terms import as_choice
from core.study.outline.types import Basis
from core.study.prose.analysis import Analysis
from core.study.prose.gaps import Gap, gaps_in
from core.study.prose.terms import Term

RECALL, INTERPRETATION, SYNTHESIS = Section
WORTH = 0.1
FEWEST_IN_A_CHECK = 3


def fill_from_text(
    draw: Draw, blueprint: Blueprint, taught: Sequence[Taught], chance: Random
) -> None:
    """Add to the draw until each section is full, or the text has no more to give."""
    chapters = [one.text for one in taught]
    analyses = [one.analysis for one in taught]
    if not all(analysis.sentences for analysis in analyses):
        raise Refusal(tr("There is no running text there to ask about. Choose another chapter."))

    def take(section: Section, questions: Iterable[Question], most: int) -> None:
        room = blueprint.counts[section] - draw.count(section)
        # A full check is left shorter rather than made worse. A short text has too few sentences.
        may_lean = blueprint.total != CHECK_QUESTIONS or len(draw.slots) < FEWEST_IN_A_CHECK
        fair = _fairest_first(questions, taught, may_lean)
        draw.first((_slot(section, one, taught) for one in fair), min(most, room))

    kinds = [explanations.by_kind(at, item, analyses) for at, item in enumerate(chapters)]
    explain = _in_turn(_in_turn(chance.sample(lists, len(lists))) for lists in kinds)
    last = _in_turn(
        explanations.paraphrases(at, chapters[at], item) for at, item in enumerate(analyses)
    )
    take(RECALL, _gap_fills(analyses, chance), blueprint.recall)
    take(INTERPRETATION, chain(explain, last), blueprint.interpretation)
    if not draw.slots:  # a check so short that it has no open-book part
        draw.first((_slot(INTERPRETATION, one, taught) for one in last), 1)
    # In an open book a gap is only a look-up, so it is the last resort.
    choices = blueprint.interpretation - blueprint.written_interpretation
    if draw.count(INTERPRETATION) < blueprint.interpretation:
        room = choices - draw.count(INTERPRETATION, written=False)
        take(INTERPRETATION, _gap_fills(analyses, chance), room)
    if blueprint.synthesis:
        if blueprint.essays and all(one.question.format is not Format.ESSAY for one in draw.slots):
            take(SYNTHESIS, [synthesis.essay(chapters, analyses)], 1)
        take(SYNTHESIS, synthesis.comparisons(chapters, analyses), blueprint.synthesis)


def _fairest_first(
    questions: Iterable[Question], taught: Sequence[Taught], may_lean: bool
) -> Iterator[Question]:
    """Those that make sense away from their page, and then, if they `may_lean`, the others."""
    leaning = []
    for question in questions:
        chapter = taught[question.sources[0]]
        if any(_was_corrected(one, taught[one.source]) for one in question.evidence):
            continue
        if chapter.analysis.is_story or _makes_sense(question, chapter):
            yield question
        elif may_lean:
            leaning.append(question)
    yield from leaning


def _was_corrected(quotation: Quotation, chapter: Taught) -> bool:
    """Whether the sentence gives a definition that somebody has replaced."""
    corrected = (one for one in chapter.defined if one.basis is Basis.CORRECTION)
    return any(one.sentence and one.sentence.text == quotation.text for one in corrected)


def _makes_sense(question: Question, chapter: Taught) -> bool:
    shown = [tidied(one.text) for one in question.evidence]
    if len(shown) > 1:  # extracts, which only the key shows
        return sum(stands_alone(text, chapter.language) for text in shown) * 2 > len(shown)
    return stands_alone(shown[0], chapter.language) and not chapter.has_unknown_subject(shown[0])


def _slot(section: Section, question: Question, taught: Sequence[Taught]) -> Slot:
    question = replace(question, section=section)
    chapter = taught[question.sources[0]]
    if question.options:
        concept = chapter.concept_called(question.answer)
        topics = (chapter.topic(concept),) if concept else ()
        return Slot(replace(question, concepts=topics), Task.FILL, WORTH, question.bare)
    points = points_of((one.text for one in question.evidence), question.prompt, chapter.language)
    return Slot(replace(question, points=points), Task.DISCUSS, WORTH)


def _in_turn(groups: Iterable[Iterable[Question]]) -> Iterator[Question]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def _gap_fills(analyses: Sequence[Analysis], chance: Random) -> Iterator[Question]:
    """Gap questions, the best first, spread over the chapters. No answer comes twice."""
    met = sorted((term for item in analyses for term in item.terms), key=lambda t: len(t.sentences))
    terms = list({term.key: term for term in met}.values())  # as its fullest chapter has it
    contexts = {key: words for item in analyses for key, words in item.contexts().items()}
    queues = [
        sorted(gaps_in(item), key=lambda gap: gap.worth * chance.uniform(0.7, 1))
        for item in analyses
    ]
    turns = [0] * len(queues)
    keys: list[Term] = []
    while any(queues):
        source = max(
            (at for at, queue in enumerate(queues) if queue),
            key=lambda at: queues[at][-1].worth / 3 ** turns[at],
        )
        gap = queues[source].pop()
        if any(map(gap.term.overlaps, keys)):
            continue
        if choice := as_choice(gap, terms, chance, contexts):
            turns[source] += 1
            keys.append(gap.term)
            yield _gap_fill(source, gap, *choice)


def _gap_fill(source: int, gap: Gap, sentence: str, options: Sequence[str]) -> Question:
    lead, evidence = str(FILL_THE_GAP), quoted(source, [gap.sentence])
    question = Question(RECALL, Format.CHOICE, lead + sentence, options[0], (source,), evidence)
    return replace(question, options=tuple(options), lead=lead)
