"""Fits chapters into a model's context, as numbered sentences from all through each one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.exams.paper import Material, Question, Quotation
from core.study.model.port import estimate_tokens
from core.study.prose.languages import language_of
from core.study.prose.sentences import Sentence, sentences_of

EXCERPT_TOKENS = 250
MIN_EXCERPTS = 3
LINE_TOKENS = 3  # a sentence's number
MAX_QUOTATIONS = 6


@dataclass(frozen=True, slots=True)
class Budget:
    """How much text may be sent, in tokens as `estimate_tokens` counts them."""

    chapter: int = 4000
    total: int = 12000


@dataclass(frozen=True, slots=True)
class Pack:
    """What the model is shown, by source marker, and the sentence behind each number."""

    data: dict[str, str]
    sentences: dict[int, Quotation]
    withheld: tuple[Question, ...] = ()  # may not be asked, and are not shown

    def quotations(self, numbers: Iterable[int], sources: Sequence[int]) -> tuple[Quotation, ...]:
        """The cited sentences, less any that was not shown or is from another source."""
        cited = (self.sentences.get(number) for number in sorted(set(numbers)))
        return tuple(item for item in cited if item and item.source in sources)[:MAX_QUOTATIONS]


def pack(materials: Sequence[Material], budget: Budget) -> Pack:
    chapters = [_usable(item) for item in materials]
    costs = [[_cost(sentence) for sentence in chapter] for chapter in chapters]
    shares = _shares([min(sum(cost), budget.chapter) for cost in costs], budget.total)
    data, numbered = {}, dict[int, Quotation]()
    for source, sentences in enumerate(chapters):
        lines, expected = [f"Title: {materials[source].chapter.title[:120]}"], 0
        for index in _excerpts(costs[source], shares[source]):
            sentence = sentences[index]
            numbered[len(numbered) + 1] = Quotation(source, sentence.paragraph, sentence.text)
            if index != expected:
                lines.append("…")
            lines.append(f"[{len(numbered)}] {' '.join(sentence.text.split())}")
            expected = index + 1
        data[f"source {source + 1}"] = "\n".join(lines)
    return Pack(data, numbered, tuple({one: None for item in materials for one in item.withheld}))


def _usable(material: Material) -> Sequence[Sentence]:
    """Without the sentences that prove a withheld question, unless there are no others."""
    chapter = material.chapter
    sentences = sentences_of(chapter, language_of(chapter.plain, material.language))
    taken = {item.text for question in material.withheld for item in question.evidence}
    return [sentence for sentence in sentences if sentence.text not in taken] or sentences


def _cost(sentence: Sentence) -> int:
    return estimate_tokens(sentence.text) + LINE_TOKENS


def _shares(wants: Sequence[int], total: int) -> list[int]:
    """Split `total` equally among chapters, giving what a short one leaves to the longer ones."""
    shares = [0] * len(wants)
    for served, source in enumerate(sorted(range(len(wants)), key=wants.__getitem__)):
        shares[source] = min(wants[source], (total - sum(shares)) // (len(wants) - served))
    return shares


def _excerpts(costs: Sequence[int], share: int) -> list[int]:
    """Evenly spaced excerpts, from the first sentence to the last, each growing in turn."""
    if sum(costs) <= share:
        return list(range(len(costs)))
    count = min(max(share // EXCERPT_TOKENS, MIN_EXCERPTS), len(costs))
    starts = [len(costs) * number // count for number in range(count + 1)]
    stretches = [range(starts[number], starts[number + 1]) for number in range(count)]
    stretches[-1] = stretches[-1][::-1]
    chosen = []
    for depth in range(max(map(len, stretches))):
        for stretch in stretches:
            if depth < len(stretch) and costs[stretch[depth]] <= share:
                chosen.append(stretch[depth])
                share -= costs[stretch[depth]]
    return sorted(chosen)
