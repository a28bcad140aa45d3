"""Cards drafted from a text, a topic or a missed question."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from core.exams.model_replies import normalised
from core.exams.packing import MAX_QUOTATIONS, Pack
from core.exams.paper import Material, Quotation, quoted
from core.study.model.port import Invalid, LanguageModel, Prompt, ask, at_most
from core.study.prose.analysis import Analysis, analyse
from core.study.prose.gaps import GAP, gaps_in
from core.study.prose.terms import Term, pattern_of

MIN_DRAFTS = 6
MAX_DRAFTS = 15
MAX_DEFINITIONS = 100
MAX_SIDE = 500
DRAFTING_TOKENS = 3500
FAIR_GAP = 1.0


@dataclass(frozen=True, slots=True)
class Draft:
    """A drafted card. A front with a gap makes a cloze, and one with no evidence is unsourced."""

    front: str
    back: str
    evidence: tuple[Quotation, ...] = ()


class _Card(BaseModel):
    sentences: list[int] = at_most(MAX_QUOTATIONS)
    front: str
    back: str


class Cards(BaseModel):
    """The model's reply."""

    cards: list[_Card] = at_most(MAX_DRAFTS)


_TASK = f"""\
You write flashcards. Write up to {MAX_DRAFTS}, on what is most worth remembering {{}}
Each card tests one thing. Its front is a question that makes sense by itself and has one right \
answer. Its back is that answer, in a few words. Write plain text, in the language of the data."""
_FROM_TEXT = """\
in the source, and fewer if it is short. Use no outside knowledge. "sentences" lists the numbers \
of the one or two sentences that prove the answer."""
_FROM_TOPIC = """\
about the topic, for a beginner. Keep to well-established facts. Leave "sentences" empty."""


async def drafts_from_text(model: LanguageModel, pack: Pack) -> list[Draft]:
    prompt = Prompt(_TASK.format(_FROM_TEXT), pack.data, Cards, DRAFTING_TOKENS)
    return await ask(model, prompt, lambda reply: _usable(reply, pack))


async def drafts_from_topic(model: LanguageModel, topic: str) -> list[Draft]:
    prompt = Prompt(_TASK.format(_FROM_TOPIC), {"topic": topic}, Cards, DRAFTING_TOKENS)
    return await ask(model, prompt, lambda reply: _usable(reply, None))


def drafts_by_rule(material: Material) -> list[Draft]:
    """The text's definitions, then clozes on its other key terms, in the order of the text."""
    analysis = analyse(material.chapter, material.language)
    found = dict(_definitions(analysis))
    asked: list[Term] = [term for term in analysis.terms if _defines(analysis, term)]
    for gap in gaps_in(analysis):
        if len(found) >= MAX_DRAFTS or (len(found) >= MIN_DRAFTS and gap.worth < FAIR_GAP):
            break
        if gap.sentence.index not in found and not any(map(gap.term.overlaps, asked)):
            asked.append(gap.term)
            front = f"{gap.before}{GAP}{gap.after}"
            found[gap.sentence.index] = Draft(front, gap.hidden, quoted(0, [gap.sentence]))
    return list(_distinct(found[index] for index in sorted(found)))


def _defines(analysis: Analysis, term: Term) -> bool:
    return any(item.term.casefold() == term.key for item in analysis.definitions)


def _definitions(analysis: Analysis) -> Iterator[tuple[int, Draft]]:
    for item in analysis.definitions[:MAX_DEFINITIONS]:
        sentence, evidence = item.sentence, quoted(0, [item.sentence])
        if sentence.text.find(item.meaning) > 0:
            yield sentence.index, Draft(item.term, item.meaning, evidence)
        else:
            # "Water crosses by a process called osmosis" reads well only as a whole.
            front = pattern_of(item.term).sub(GAP, sentence.text)
            yield sentence.index, Draft(front, item.term, evidence)


def _usable(reply: Cards, pack: Pack | None) -> list[Draft]:
    """The valid cards in the reply. Bad ones are dropped, since the learner checks the rest."""
    drafts = (
        Draft(card.front, card.back, pack.quotations(card.sentences, [0]) if pack else ())
        for card in reply.cards
        if max(len(card.front), len(card.back)) <= MAX_SIDE
    )
    if kept := list(_distinct(draft for draft in drafts if draft.evidence or not pack)):
        return kept[:MAX_DRAFTS]
    cited = ", and the numbers of its sentences" if pack else ""
    raise Invalid(f"No card was usable. Each needs a short front, a different back{cited}.")


def _distinct(drafts: Iterable[Draft]) -> Iterator[Draft]:
    seen = {""}
    for draft in drafts:
        if normalised(draft.front) not in seen and normalised(draft.back) not in (
            "",
            normalised(draft.front),
        ):
            seen.add(normalised(draft.front))
            yield draft
