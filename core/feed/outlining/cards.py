"""A deck's cards as concepts, and a reading's concepts as cards."""

from dataclasses import replace

import regex

from core.engine.screen import MediaKind
from core.engine.text import clip, dim, paragraphs, plain, text
from core.engine.wording import tr
from core.feed.concepts import Cloze, Cognitive, Concept, Cue, Form
from core.feed.exercises.exercise import MAX_LINE
from core.feed.outlining.rules import MEANING_CHARS, process
from core.study.cards.card import SUBDECK, Card, CardKind, Content, Side
from core.study.cards.figures import standing_in
from core.study.prose.gaps import GAP
from core.study.prose.sentences import length_of
from core.study.prose.terms import mentions, pattern_of
from core.study.readings.reading import figures_of, shown

TERM_CHARS = 40
PHRASE_WORDS = 6
ESSAY_CHARS = 2000

_DELETION = regex.compile(r"\[[^\[\]]*\]")
_ASKS = regex.compile(r"(?:[?？:…=]|\.\.\.)$|___")
_SENTENCE = regex.compile(r"(?m)\p{Lu}.*?(?:[.!?:](?= \p{Lu})|$)")
_STEP = regex.compile(r"(?m)^\s*\d{1,2}[.)] +(.+)$")
_ORDERED = regex.compile(r"(?i)\b(?:steps?|stages?|phases?|order|sequence|process|how (?:to|do))\b")
_LONG_WORD = regex.compile(r"\b\p{Ll}{7,}\b")
_COGNITIVE = (
    (regex.compile(r"(?i)how (?!many|much|old|long)"), Cognitive.PROCEDURAL),
    (regex.compile(r"(?i)(?:if|when (?:should|would|to)|under what)\b"), Cognitive.CONDITIONAL),
    (regex.compile(r"(?i)(?:why|explain|define|describe)\b"), Cognitive.CONCEPTUAL),
)


def card_for(concept: Concept, source: str, video_url: str) -> Content:
    """The card for a concept. It names its source, since `/review` mixes it with other cards."""
    question, answer = concept.question
    figures = figures_of(concept.passage)
    front = Side(paragraphs(dim(source), question), figures=standing_in(plain(question), figures))
    return Content(
        front,
        Side(text(answer), figures=standing_in(answer, figures)),
        answer,
        passage_of(concept, video_url),
        kind=CardKind.CONCEPT,
        accepted=concept.aliases,
    )


def passage_of(concept: Concept, video_url: str) -> Side:
    """The text's words on a concept, with its formula and its figure."""
    pictures = tuple(one.picture for one in concept.passage if one.picture)
    return Side(
        paragraphs(*shown(concept.passage, video_url)), pictures, figures_of(concept.passage)
    )


def concept_of(card: Card) -> Concept:
    """The concept for a card. One that needs its picture or sound has a cue, and no definition."""
    content = card.content
    front, back = clip(content.front.plain, MEANING_CHARS), _gist(content)
    steps = _STEP.findall(content.back.plain) if _ORDERED.search(front) else []
    if concept := process(front, steps):
        return concept
    pictured = any(media.kind is not MediaKind.SOUND for media in content.front.media)
    if pictured or not front or not back:
        return _cued(content, front, back)
    if content.kind is CardKind.CLOZE:
        concept = _deletion(content, back)
    elif len(front) > max(len(back), TERM_CHARS) or _ASKS.search(front):
        concept = Concept(back, front, Form.QUESTION, cloze=_answer_cloze(front, back))
    else:
        meaning = pattern_of(front).sub("…", back) if mentions(back, front) else back
        concept = Concept(front, meaning, cloze=Cloze(f"{GAP}: {meaning}", front))
    wordy = Cognitive.CONCEPTUAL if length_of(back) >= PHRASE_WORDS else Cognitive.FACTUAL
    cognitive = next((kind for opening, kind in _COGNITIVE if opening.match(front)), wordy)
    return replace(concept, cognitive=cognitive, category=card.deck.name.rpartition(SUBDECK)[2])


def _cued(content: Content, front: str, back: str) -> Concept:
    """A concept that matches one side's words with the other side's picture or sound."""
    name, words, media = (
        (back, front, content.front.media) if back else (front, "", content.back.media)
    )
    if not name or not media or content.kind is CardKind.CLOZE:
        return Concept(front or back or tr("a picture or a sound"), "", Form.QUESTION)
    sign = "🔊" if media[0].kind is MediaKind.SOUND else "🖼"
    return Concept(name, "", Form.QUESTION, cue=Cue(f"{sign} {words}".strip(), media))


def _gist(content: Content) -> str:
    """The answer or, of a back that is an essay, its first full sentence."""
    back = content.answer or content.back.plain
    if len(back) > MEANING_CHARS:
        found = (match[0] for match in _SENTENCE.finditer(back[:ESSAY_CHARS]))
        back = next((one for one in found if length_of(one) > PHRASE_WORDS), back)
    return clip(back, MEANING_CHARS)


def _deletion(content: Content, answer: str) -> Concept:
    line, gaps = _DELETION.subn(GAP, " ".join(content.front.plain.split()))
    if not gaps or len(line) > MAX_LINE // 2:
        return Concept(clip(content.back.plain, MEANING_CHARS), "", Form.QUESTION)
    cloze = Cloze(line, answer) if gaps == 1 and len(answer) <= TERM_CHARS else None
    return Concept(answer, line, Form.QUESTION, cloze=cloze)


def _answer_cloze(question: str, answer: str) -> Cloze | None:
    """A cloze on the answer. If that is too long to type, only its longest word is the gap."""
    if GAP in question or GAP in answer:
        return None
    if len(answer) <= TERM_CHARS:
        return Cloze(f"{question} → {GAP}", answer)
    both = f"{question} {answer}".casefold()
    words = [word for word in _LONG_WORD.findall(answer) if both.count(word[:6]) == 1]
    word = max(words, key=len, default="")
    return Cloze(f"{question} → {answer.replace(word, GAP)}", word) if word else None
