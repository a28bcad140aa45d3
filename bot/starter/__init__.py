"""First-run content."""

from bot.starter.memory import CARDS
from core.engine.text import text
from core.engine.wording import phrase
from core.study.cards.card import Content, Side
from core.study.cards.drafts import CardDraft, NoteDraft

DECK = phrase("How memory works")


def starter_notes() -> list[NoteDraft]:
    """The starter deck's notes, in the current language."""
    notes = []
    for front, back, remark in CARDS:
        content = Content(Side(text(front)), Side(text(back)), str(back), Side(text(remark)))
        notes.append(NoteDraft((CardDraft(str(DECK), content),), tags=("starter",)))
    return notes
