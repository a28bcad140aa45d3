"""Stores drafts as cards, each with its passage."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace

import regex

from core.engine.text import Text, clip, dim, lines, quote, text
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.exams.cards.drafting import Draft
from core.exams.paper import Format, Question, Source
from core.exams.store import EXAMS
from core.study.cards.card import SUBDECK, Content, Origin, Owner, Side
from core.study.cards.cloze import cloze_cards
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.expected_answer import gist
from core.study.cards.store import CARDS
from core.study.prose.gaps import GAP
from core.study.readings.store import readings_of

UNSOURCED = phrase("Unsourced: written by a model, not taken from a text.")

_NEEDS_OPTIONS = regex.compile(
    r"(?i)\b(?:following|these|below|best|not|except|siguientes?|excepto|seguintes?|exceto"
    r"|следующ\w+|перечисленн\w+|кроме)\b|^which\b"
)


def deck_named(title: str) -> str:
    return clip(title.replace(SUBDECK, ":"), 60)


def draft_of(question: Question) -> Draft:
    """A missed question, as a card that makes sense by itself."""
    front = question.bare
    is_by_rule = question.concepts and not (question.by_authors or question.by_model)
    needs_options = is_by_rule or _NEEDS_OPTIONS.search(front)
    if question.format is Format.TRUE_FALSE:
        front = f"{tr('True or false?')} {front}"
    elif question.format is Format.CHOICE and GAP not in front and needs_options:
        front = "\n• ".join((front, *sorted(question.options)))
    return Draft(front, question.key, question.evidence)


def keep(drafts: Sequence[Draft], deck: str, sources: Sequence[Source], turn: Turn) -> int:
    """Store the drafts that the learner does not already have, and return how many."""
    shelved = {reading.title for reading in readings_of(turn)}
    made = (_note(draft, deck, sources, _origin(draft, sources, shelved)) for draft in drafts)
    notes = {note.guid: note for note in made}
    known = turn.use(EXAMS).known_notes(turn.learner_id, list(notes))
    new = [note for guid, note in notes.items() if guid not in known]
    card_ids = turn.use(CARDS).add(Owner(turn.learner_id), new, turn.now)
    turn.use(CARDS).put_first(turn.learner_id, card_ids, turn.now)
    return len(card_ids)


def _origin(draft: Draft, sources: Sequence[Source], shelved: Collection[str]) -> Origin | None:
    """Where in a reading a draft came from, or None if it came from pasted notes."""
    for quotation in draft.evidence:
        if (source := sources[quotation.source]).reading in shelved:
            return Origin.of(source.reading, source.number, quotation.text)
    return None


def _note(draft: Draft, deck: str, sources: Sequence[Source], origin: Origin | None) -> NoteDraft:
    guid = hashlib.sha256(f"{draft.front}\n{draft.back}".encode()).hexdigest()[:16]
    content = _content(draft, Side(_provenance(draft, sources)))
    card = CardDraft(deck, replace(content, origin=origin))
    return NoteDraft((card,), guid, () if sources else ("unsourced",))


def _content(draft: Draft, extra: Side) -> Content:
    # An answer such as "std::map" does not survive the cloze notation, nor do a passage's braces.
    if GAP in draft.front and "{{" not in draft.front + draft.back:
        cloze = cloze_cards(draft.front.replace(GAP, f"{{{{c1::{draft.back}}}}}"), extra)[1]
        if cloze.answer == draft.back:
            return cloze
    return Content(Side(text(draft.front)), Side(text(draft.back)), gist(text(draft.back)), extra)


def _provenance(draft: Draft, sources: Sequence[Source]) -> Text:
    if not sources:
        return dim(UNSOURCED)
    passage = "\n".join(quotation.text for quotation in draft.evidence)
    shown = passage in (draft.back, draft.front.replace(GAP, draft.back))
    cited = dict.fromkeys(sources[quotation.source] for quotation in draft.evidence)
    places = (" › ".join(dict.fromkeys((item.reading, item.title))) for item in cited)
    return lines(None if shown else quote(passage), *(dim(f"📖 {place}") for place in places))
