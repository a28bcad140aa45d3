"""Fills a blueprint from the text itself."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from random import Random

from core.engine.errors import Refusal
from core.exams.blueprint import Blueprint, Section
from core.exams.model_replies import normalised
from core.exams.paper import FILL_THE_GAP, Format, Material, Question, quoted
from core.exams.practice import explanations, synthesis
from core.study.options.terms import as_choice
from core.study.prose.analysis import Analysis, analyse
from core.study.prose.gaps import Gap, gaps_in
from core.study.prose.terms import Term


def practice_questions(
    blueprint: Blueprint, materials: Sequence[Material], chance: Random
) -> list[Question]:
    """Questions for a blueprint. An exam is filled exactly or refused; a check may be shorter."""
    chapters = [material.chapter for material in materials]
    analyses = [analyse(material.chapter, material.language) for material in materials]
    if not all(analysis.sentences for analysis in analyses):
        raise Refusal("There is no running text there to ask about. Choose another chapter.")
    draw = _Draw()
    gaps = _gap_fills(analyses, draw, chance)
    kinds = [explanations.by_kind(at, item, analyses) for at, item in enumerate(chapters)]
    explain = _in_turn(_in_turn(chance.sample(lists, len(lists))) for lists in kinds)
    last = _in_turn(
        explanations.paraphrases(at, chapters[at], item) for at, item in enumerate(analyses)
    )

    recall = draw.take(gaps, blueprint.recall)
    wanted = blueprint.recall + blueprint.interpretation
    # In an open book a gap-fill is only a look-up, so most of this section is written.
    share = max(blueprint.written_interpretation, (blueprint.interpretation * 3 + 2) // 5)
    written = draw.take(explain, share)
    written += draw.take(last, blueprint.written_interpretation - len(written))
    choices = draw.take(gaps, wanted - len(recall) - len(written))
    written += draw.take(chain(explain, last), wanted - len(recall + choices + written))
    interpretation = [replace(item, section=Section.INTERPRETATION) for item in choices] + written
    if not blueprint.synthesis:
        return recall + interpretation

    essays = [synthesis.essay(chapters, analyses)] * blueprint.essays
    across = synthesis.comparisons(chapters, analyses)
    compared = draw.take(across, blueprint.synthesis - len(essays)) + essays
    for (section, count), found in zip(
        blueprint.counts.items(), (recall, interpretation, compared), strict=True
    ):
        if len(found) < count:
            raise Refusal(
                f"These chapters are too short for this exam: they give {len(found)} of the "
                f"{count} {section} questions that it needs. Choose more or longer chapters, "
                "a smaller preset, or a Quick Check."
            )
    return recall + interpretation + compared


class _Draw:
    """Takes questions so that none repeats another, or shows the sentence that answers one."""

    def __init__(self) -> None:
        self.prompts: set[str] = set()
        self.sentences: set[str] = set()

    def take(self, questions: Iterable[Question], count: int) -> list[Question]:
        return list(islice(filter(self._admit, questions), max(count, 0)))

    def _admit(self, question: Question) -> bool:
        rests_on = {question.evidence[0].text} if len(question.evidence) == 1 else set()
        if normalised(question.prompt) in self.prompts or rests_on & self.sentences:
            return False
        self.prompts.add(normalised(question.prompt))
        self.sentences |= rests_on
        return True


def _in_turn(groups: Iterable[Iterable[Question]]) -> Iterator[Question]:
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def _gap_fills(analyses: Sequence[Analysis], draw: _Draw, chance: Random) -> Iterator[Question]:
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
        if gap.sentence.text in draw.sentences or any(map(gap.term.overlaps, keys)):
            continue
        if choice := as_choice(gap, terms, chance, contexts):
            turns[source] += 1
            keys.append(gap.term)
            yield _gap_fill(source, gap, *choice)


def _gap_fill(source: int, gap: Gap, sentence: str, options: Sequence[str]) -> Question:
    prompt, evidence = FILL_THE_GAP + sentence, quoted(source, [gap.sentence])
    return Question(
        Section.RECALL, Format.CHOICE, prompt, options[0], (source,), evidence, tuple(options)
    )
