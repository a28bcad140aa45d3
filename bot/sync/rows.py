"""A row of the mirror has a usn, and the same row as the file formats know it has none."""

from bot.formats.anki.rows import CardRow, LogRow
from core.sync.rows import AnkiCard, AnkiReview

_IN_CARD, _IN_REVIEW = (row._fields.index("usn") for row in (AnkiCard, AnkiReview))


def card_row(card: AnkiCard) -> CardRow:
    return CardRow._make(card[:_IN_CARD] + card[_IN_CARD + 1 :])


def anki_card(row: CardRow) -> AnkiCard:
    return AnkiCard._make((*row[:_IN_CARD], 0, *row[_IN_CARD:]))


def log_row(review: AnkiReview) -> LogRow:
    return LogRow._make(review[:_IN_REVIEW] + review[_IN_REVIEW + 1 :])


def anki_review(row: LogRow) -> AnkiReview:
    return AnkiReview._make((*row[:_IN_REVIEW], 0, *row[_IN_REVIEW:]))
