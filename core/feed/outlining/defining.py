"""Has a small model define a chapter's terms, one a call, where the rules found no definition."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from core.feed.concepts import Concept, Form, Outline
from core.study.model.port import Invalid, LanguageModel
from core.study.model.short_prompts import ShortPrompt, ask_for_one
from core.study.outline.keys import holds, key_of
from core.study.prose.gaps import GAP
from core.study.prose.languages import Language

MOST_DEFINED = 8  # which bounds the wait
WORDS = range(4, 31)
KEPT = 0.5  # the least share of the sentence's key words, so that it still singles the term out


class Meaning(BaseModel):
    """The model's reply."""

    definition: str


_PROMPT = ShortPrompt(
    "You define the term in one phrase, with the words of the text, and never name it.",
    Meaning,
    (
        (
            {"text": "If prices keep falling, there is deflation.", "term": "deflation"},
            {"definition": "a state in which prices keep falling"},
        ),
        (
            {"text": "A market is free if the state sets no prices.", "term": "free"},
            {"definition": "said of a market where the state sets no prices"},
        ),
        (
            {"text": "The levee runs along a river and holds back floods.", "term": "levee"},
            {"definition": "what runs along a river and holds back floods"},
        ),
    ),
)


async def with_definitions(
    model: LanguageModel, outline: Outline, language: Language, progress: Callable[[int, int], None]
) -> Outline:
    """A term for which the model fails twice keeps its sentence with a gap."""
    concepts = list(outline.concepts)
    places = [at for at, one in enumerate(concepts) if one.form is Form.STATED][:MOST_DEFINED]
    for number, at in enumerate(places, 1):
        progress(number, len(places))
        concept = concepts[at]
        material = {"text": concept.definition.replace(GAP, concept.name), "term": concept.name}
        accept = partial(_checked, concept, concepts, language)
        if definition := await ask_for_one(model, _PROMPT, material, accept):
            concepts[at] = replace(concept, definition=definition, form=Form.MEANING)
    return replace(outline, concepts=tuple(concepts))


def _checked(concept: Concept, others: list[Concept], language: Language, reply: Meaning) -> str:
    definition = reply.definition.rstrip(".")
    ours, theirs = (_key_words(text, language) for text in (definition, concept.definition))
    if len(definition.split()) not in WORDS or GAP in definition or definition[:3] == "if ":
        raise Invalid(f"Write one phrase of {WORDS[0]} to {WORDS[-1]} words.")
    if holds(definition, concept.name, *concept.aliases):
        raise Invalid("Do not name the term.")
    if len(ours - theirs) > 1 or len(ours & theirs) < KEPT * len(theirs):
        raise Invalid("Say all that the text says of it, in the text's words, and add nothing.")
    if any(key_of(definition) == key_of(other.definition) for other in others):
        raise Invalid("Another term has that definition.")
    return definition


def _key_words(text: str, language: Language) -> set[str]:
    """Word openings, so that "forms" and "forming" count as one."""
    words = (word.strip(".,;:()_") for word in text.casefold().split())
    return {key_of(word)[:4] for word in words if word not in language.stop} - {""}
