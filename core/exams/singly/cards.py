"""Has a small model write cards, one a call."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from core.exams.cards.drafting import MAX_DRAFTS, Draft, drafts_by_rule
from core.exams.paper import Material
from core.exams.planning.chapters import Taught
from core.exams.singly.briefs import MAX_TEXT, term_brief
from core.exams.singly.checks import Brief, faults_of_form, repeats
from core.exams.singly.papers import Progress, word
from core.study.model.port import Cause, Invalid, LanguageModel, ModelFailure
from core.study.model.short_prompts import ShortPrompt, ask_for_one
from core.study.outline.keys import holds
from core.study.prose.gaps import GAP
from core.study.prose.languages import language_of

# Asked only for "another card", a small model repeats its first. So each has its own angle.
ANGLES = (
    *("what it is", "a main part", "a cause", "a result"),
    *("a key term", "an example", "a place or person", "a use"),
)
MAX_BACK = 120


class Card(BaseModel):
    """The model's reply."""

    front: str
    back: str


_ON_A_TOPIC = ShortPrompt(
    "You write one flashcard for a beginner, on a well-known fact. Its back is a few words.",
    Card,
    (
        (
            {"topic": "volcanoes", "about": "a famous one"},
            {"front": "Which volcano buried Pompeii?", "back": "Vesuvius"},
        ),
    ),
)


def plan_cards(material: Material) -> list[tuple[Draft, Brief | None]]:
    """The cards made by rule. Those on the most important concepts have a brief for the model."""
    chapter = Taught(0, material)
    drafts = drafts_by_rule(replace(material, outline=chapter.outline))
    concepts = {concept.key: concept for concept in chapter.outline.concepts}

    def brief(draft: Draft) -> Brief:
        is_gap = GAP in draft.front
        term, cue = (draft.back, draft.front) if is_gap else (draft.front, draft.back)
        text = cue.replace(GAP, term) if is_gap else f"{term}: {cue}"
        aliases = concepts[draft.concept].aliases if draft.concept else ()
        return term_brief(text, cue, (term, *aliases), chapter.language)

    short = (draft for draft in drafts if len(draft.front + draft.back) <= MAX_TEXT)
    ranked = sorted(short, key=lambda one: -concepts[one.concept].importance if one.concept else 0)
    return [(draft, brief(draft) if draft in ranked[:MAX_DRAFTS] else None) for draft in drafts]


async def worded_cards(
    model: LanguageModel, plan: Sequence[tuple[Draft, Brief | None]], progress: Progress
) -> list[Draft]:
    """The cards, with the model's question on the front wherever it wrote a valid one."""
    drafts = [draft for draft, _ in plan]
    briefs = [(at, brief) for at, (_, brief) in enumerate(plan) if brief]
    written: list[str] = []
    for number, (at, brief) in enumerate(briefs, 1):
        progress(number, len(briefs))
        if front := await word(model, brief, written):
            written.append(front)
            old, back = drafts[at], brief.material["answer"]
            drafts[at] = replace(old, front=front, back=back, by_rule=(old.front, old.back))
    return drafts


async def topic_cards(model: LanguageModel, topic: str, progress: Progress) -> list[Draft]:
    """Cards from the model's own knowledge, whose facts nothing here can check."""
    drafts: list[Draft] = []

    def accept(card: Card) -> Draft:
        faults = list(faults_of_form(card.front, topic))
        if not card.back or len(card.back) > MAX_BACK or holds(card.front, card.back):
            faults.append("The back must be a few words that the front does not show.")
        language, fronts = language_of(card.front), [draft.front for draft in drafts]
        if repeats(card.front, fronts, language) or any(one.back == card.back for one in drafts):
            faults.append("A card has that already. Ask something else.")
        if faults:
            raise Invalid(*faults)
        return Draft(card.front, card.back)

    for number, angle in enumerate(ANGLES, 1):
        progress(number, len(ANGLES))
        if draft := await ask_for_one(model, _ON_A_TOPIC, {"topic": topic, "about": angle}, accept):
            drafts.append(draft)
    if not drafts:
        raise ModelFailure(Cause.INVALID)
    return drafts
