"""First-run content."""

from importlib import resources

from core.engine.text import text
from core.study.cards.card import Content, Side
from core.study.cards.drafts import CardDraft, NoteDraft

DECK = "How memory works"


def starter_notes() -> list[NoteDraft]:
    """The starter deck's notes. Each line of its file is a front, a back and a remark."""
    table = resources.files(__name__).joinpath("memory.tsv").read_text(encoding="utf-8")
    notes = []
    for line in table.splitlines():
        front, back, remark = line.split("\t")
        content = Content(Side(text(front)), Side(text(back)), back, Side(text(remark)))
        notes.append(NoteDraft((CardDraft(DECK, content),), tags=("starter",)))
    return notes
