"""Writes a finished sync into the mirror, and mends what two sides' changes have left dangling."""

from bot.formats.anki.rows import DEFAULT_DECK, at_home
from core.engine.turn import Turn
from core.sync.mirror import MAPPERS
from core.sync.rows import CardRow, Kind
from storage.features.sync.session import SqlSession


def apply_some(session: SqlSession, turn: Turn) -> bool:
    """Apply a batch. After the last, the mirror is ready again and this gives False."""
    if session.progress.staged and session.apply_some():
        return True
    _mend(session)
    session.close()
    if session.progress.staged:
        for mapper in turn.all(MAPPERS):
            mapper.arrived(turn)
    return False


def _mend(session: SqlSession) -> None:
    """One side may have added a card to a note or a deck that the other has deleted.

    Anki's Check Database would object. The device hears of the remedy at its next sync.
    """
    rows, graves = session.rows, session.changed(Kind.NOTE, Kind.DECK, graves=True)
    notes, decks = ({g.anki_id for g in graves if g.kind == k} for k in (Kind.NOTE, Kind.DECK))
    if notes and (orphans := [card.id for card in rows.cards_of(notes)]):
        rows.bury(Kind.CARD, orphans)
        rows.mark_unmapped(Kind.CARD, orphans)
    if decks and (homeless := rows.cards(session.cards_in(decks))):
        rows.put(_rehomed(card, decks) for card in homeless.values())
        rows.mark_unmapped(Kind.CARD, homeless)


def _rehomed(card: CardRow, gone: set[int]) -> CardRow:
    """The card in its own deck if a filtered deck had borrowed it, and else in the default one."""
    card = at_home(card)
    return card._replace(did=DEFAULT_DECK) if card.did in gone else card
