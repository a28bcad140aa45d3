"""What an export is asked for, and what it gave."""

from dataclasses import dataclass
from enum import StrEnum

from core.engine.text import count

PROGRESS_STAYS_BEHIND = (
    "Anki takes reviews and due dates only for cards that it does not have yet. "
    "To move progress back, import your latest Anki export here first and export again. "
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
        others = (self.reviews, "review"), (self.media, "media file"), (self.readings, "reading")
        return ", ".join([count(self.cards, "card"), *(count(*pair) for pair in others if pair[0])])


def remarks(order: Order, tally: Tally) -> list[str]:
    """What its owner should know before relying on the file."""
    said = [PROGRESS_STAYS_BEHIND] if order.kind is FileKind.APKG and tally.reviews else []
    if tally.textless:
        left_out = count(tally.textless, "card")
        said.append(f"A CSV holds only text, so I left out {left_out} with a side that has none.")
    return said
