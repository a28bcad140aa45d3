"""What an export is asked for, and what it gave."""

from dataclasses import dataclass
from enum import StrEnum

from core.engine.wording import phrase, tr_n

PROGRESS_STAYS_BEHIND = phrase(
    "Anki takes reviews and due dates only for cards that it does not have yet. To move progress "
    "back, import your latest Anki export here first and export again. "
    "Then delete the deck in Anki, and import this file with “Import any learning progress” on."
)


class FileKind(StrEnum):
    """The formats of an export, by their extensions."""

    APKG = "apkg"
    CSV = "csv"
    JSON = "json"


@dataclass(frozen=True, slots=True)
class Order:
    """With no decks named, everything."""

    kind: FileKind
    deck_ids: tuple[int, ...] | None = None
    with_media: bool = True


@dataclass(frozen=True, slots=True)
class Tally:
    """What a file holds. `textless` counts the cards that a CSV had to leave out."""

    cards: int = 0
    reviews: int = 0
    media: int = 0
    readings: int = 0
    textless: int = 0

    def __str__(self) -> str:
        counts = (
            tr_n("{n} card", "{n} cards", self.cards),
            self.reviews and tr_n("{n} review", "{n} reviews", self.reviews),
            self.media and tr_n("{n} media file", "{n} media files", self.media),
            self.readings and tr_n("{n} reading", "{n} readings", self.readings),
        )
        return ", ".join(part for part in counts if isinstance(part, str))


def remarks(order: Order, tally: Tally) -> list[str]:
    """What its owner should know before relying on the file."""
    said = [PROGRESS_STAYS_BEHIND] if order.kind is FileKind.APKG and tally.reviews else []
    if tally.textless:
        said.append(
            tr_n(
                "A CSV holds only text, so I left out {n} card with a side that has none.",
                "A CSV holds only text, so I left out {n} cards with a side that has none.",
                tally.textless,
            )
        )
    return said
