"""Cards drafted from a text, a topic or a missed question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from core.exams.model_replies import normalised
from core.exams.packing import MAX_QUOTATIONS, Pack
from core.exams.paper import Material, Quotation, quoted
from core.study.model.port import Invalid, LanguageModel, Prompt, ask, at_most
from core.study.outline.building import outline_of
from core.study.outline.citations import without_citations
from core.study.outline.keys import holds
from core.study.outline.structure import running_text
from core.study.outline.types import FAIR, Concept, Outline
from core.study.prose.analysis import analyse
from core.study.prose.gaps import GAP, gaps_in

MIN_DRAFTS = 6
MAX_DRAFTS = 15
MAX_DEFINITIONS = 250
MAX_SIDE = 500
DRAFTING_TOKENS = 3500
FAIR_GAP = 1.0
MARKED_SHARE = 0.2
SHORT_TEXT = 1000  # words


@dataclass(frozen=True, slots=True)
class Draft:
    """A drafted card. A front with a gap makes a cloze, and one with no evidence is unsourced."""

    front: str
    back: str
    evidence: tuple[Quotation, ...] = ()
    concept: str = ""  # the key of the concept that it is on, if any
    by_rule: tuple[str, str] | None = None  # its front and back, before a model reworded them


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
    """A card for each concept, in the order of the text.

    A story or a short text that defines too little also gets gaps in its telling sentences.
    """
    outline = material.outline or outline_of(material.chapter, material.language)
    drafts = [draft for draft in map(draft_on, _card_concepts(outline)) if draft]
    is_short = material.chapter.words < SHORT_TEXT and len(drafts) < MIN_DRAFTS
    if outline.is_story or is_short or not drafts:
        drafts += _gaps(material, outline, drafts)
    texts = [paragraph.plain for paragraph in material.chapter.paragraphs]

    def place(draft: Draft) -> list[tuple[int, int]]:
        return [(one.paragraph, texts[one.paragraph].find(one.text)) for one in draft.evidence]

    return list(_distinct(sorted(drafts, key=place)))


def draft_on(concept: Concept) -> Draft | None:
    """The term and its definition, or else the sentence that brings the term in, with a gap."""
    sentence = concept.sentence
    evidence = (Quotation(0, sentence.paragraph, sentence.text),) if sentence else ()
    is_fair = concept.definition and concept.confidence >= max(FAIR, concept.cloze_confidence)
    if concept.is_sure or is_fair:
        return Draft(concept.term, concept.definition, evidence, concept.key)
    return Draft(concept.cloze, concept.term, evidence, concept.key) if concept.cloze else None


def _card_concepts(outline: Outline) -> list[Concept]:
    """Authors who mark their terms have chosen what to learn, so then no other gets a card."""
    marked = [concept for concept in outline.concepts if concept.marked]
    enough = len(marked) >= max(MIN_DRAFTS, len(outline.concepts) * MARKED_SHARE)
    return (marked if enough else list(outline.concepts))[:MAX_DEFINITIONS]


def _gaps(material: Material, outline: Outline, drafts: Sequence[Draft]) -> list[Draft]:
    analysis = analyse(running_text(material.chapter), material.language)
    used = {one.text for draft in drafts for one in draft.evidence}
    asked = [*outline.dropped, *(one.term for one in outline.concepts)]
    found: list[Draft] = []
    for gap in gaps_in(analysis):
        total, term = len(drafts) + len(found), gap.term.text
        if total >= MAX_DRAFTS or (total >= MIN_DRAFTS and gap.worth < FAIR_GAP):
            break
        is_asked = any(holds(one, term) or holds(term, one) for one in asked)
        if gap.sentence.text not in used and not is_asked:
            asked.append(term)
            used.add(gap.sentence.text)
            front = without_citations(f"{gap.before}{GAP}{gap.after}")
            if GAP in front:
                found.append(Draft(front, gap.hidden, quoted(0, [gap.sentence])))
    return found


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
