"""LaTeX in the cards that a learner types."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.formats.markup.figures import with_neighbours
from bot.formats.markup.maths import readable, with_readable_maths
from core.engine.text import plain, text
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.expected_answer import gist
from core.study.cards.figures import Figure
from core.study.cards.syntax import Note

MAX_CHARACTERS = 20_000  # of the sides with maths in one message, which is read within its turn

_OPENER = re.compile(r"\\[(\[]")


def with_maths(notes: Sequence[Note]) -> Sequence[Note]:
    """The notes with readable formulas, and their figures. Past the limit they stay as typed."""
    sides = (side.plain for note in notes for card in note.values() for side in card.sides)
    if not 0 < sum(len(words) for words in sides if _OPENER.search(words)) <= MAX_CHARACTERS:
        return notes
    return [{ordinal: _card(card) for ordinal, card in note.items()} for note in notes]


def _card(card: Content) -> Content:
    front, back, extra = map(_side, (card.front, card.back, card.extra))
    if back == card.back:
        answer = card.answer
    elif card.kind is not CardKind.CLOZE:
        answer = back.plain if card.wrong_options else gist(back.text)
    else:  # its gap holds a formula, lies inside one, or stands beside one
        answer = _words(card.answer)
        answer = answer if answer in back.plain else readable(card.answer)
    wrong = tuple(map(_words, card.wrong_options))
    return replace(card, front=front, back=back, extra=extra, answer=answer, wrong_options=wrong)


def _side(side: Side) -> Side:
    if not _OPENER.search(side.plain):
        return side
    figures: list[Figure] = []
    spans = with_readable_maths(side.text, figures)
    return Side(spans, side.media, with_neighbours(figures, spans))


def _words(typed: str) -> str:
    return plain(with_readable_maths(text(typed)))
