"""A deck's cards as concepts, and a reading's concepts as cards."""

import regex

from core.engine.screen import MediaKind
from core.engine.text import clip, dim, paragraphs, text
from core.feed.concepts import Cloze, Cognitive, Concept, Form
from core.feed.outlining.links import mentions
from core.feed.outlining.rules import MEANING_CHARS, process
from core.study.cards import SUBDECK, Card, CardKind, Content, Side
from core.study.prose.gaps import GAP
from core.study.prose.sentences import length_of
from core.study.prose.terms import pattern_of
from core.study.readings import shown

TERM_CHARS = 40
PHRASE_WORDS = 6

_DELETION = regex.compile(r"\[[^\[\]]*\]")
_STEP = regex.compile(r"(?m)^\s*\d{1,2}[.)] +(.+)$")
_ORDERED = regex.compile(r"(?i)\b(?:steps?|stages?|phases?|order|sequence|process|how (?:to|do))\b")
_LONG_WORD = regex.compile(r"\b\p{Ll}{7,}\b")
_COGNITIVE = (
    (regex.compile(r"(?i)how (?!many|much|old|long)"), Cognitive.PROCEDURAL),
    (regex.compile(r"(?i)(?:if|when (?:should|would|to)|under what)\b"), Cognitive.CONDITIONAL),
    (regex.compile(r"(?i)(?:why|explain|define|describe)\b"), Cognitive.CONCEPTUAL),
)


def card_for(concept: Concept, source: str, video_url: str) -> Content:
    """It names its source, since in `/review` it comes among cards on other things."""
    question, answer = concept.question
    passage = paragraphs(*shown(concept.passage, video_url))
    front = Side(paragraphs(dim(source), question))
    return Content(front, Side(text(answer)), answer, Side(passage), kind=CardKind.CONCEPT)


def concept_of(card: Card) -> Concept:
    """The shorter side is the name. A card that words alone cannot carry has no definition."""
    content = card.content
    front, back = _line(content.front.plain), _line(content.answer or content.back.plain)
    steps = _STEP.findall(content.back.plain) if _ORDERED.search(front) else []
    if concept := process(front, steps):
        return concept
    pictured = any(media.kind is not MediaKind.SOUND for media in content.front.media)
    if pictured or not front or not back:
        return Concept(front or back or "a picture or a sound", "")
    category = card.deck.name.rpartition(SUBDECK)[2]
    if content.kind is CardKind.CLOZE:
        line, gaps = _DELETION.subn(GAP, front)
        cloze = Cloze(line, back) if gaps == 1 and len(back) <= TERM_CHARS else None
        return Concept(back, line if gaps else "", Form.MENTION, category=category, cloze=cloze)
    name, definition = (back, front) if _is_prompt(front, back) else (front, back)
    if mentions(definition, name):
        definition = pattern_of(name).sub("…", definition)
    wordy = Cognitive.CONCEPTUAL if length_of(back) >= PHRASE_WORDS else Cognitive.FACTUAL
    cognitive = next((kind for opening, kind in _COGNITIVE if opening.match(front)), wordy)
    cloze = _cloze(name, definition)
    return Concept(name, definition, cognitive=cognitive, category=category, cloze=cloze)


def _line(side: str) -> str:
    return clip(side, MEANING_CHARS)


def _is_prompt(front: str, back: str) -> bool:
    return len(front) > max(len(back), TERM_CHARS) or (
        front.endswith("?") and len(back) <= TERM_CHARS
    )


def _cloze(name: str, definition: str) -> Cloze | None:
    """The name is left out. One too long to be typed loses only its longest word."""
    if GAP in name or GAP in definition:
        return None
    if len(name) <= TERM_CHARS:
        asks = definition.endswith("?")
        return Cloze(f"{definition} {GAP}" if asks else f"{GAP}: {definition}", name)
    both = f"{name} {definition}".casefold()
    words = [word for word in _LONG_WORD.findall(name) if both.count(word[:6]) == 1]
    word = max(words, key=len, default="")
    return Cloze(f"{definition} → {name.replace(word, GAP)}", word) if word else None
