"""What an import did, or would do."""

from dataclasses import dataclass, replace

from core.engine.wording import Wording
from core.study.cards.drafts import Skipped
from core.study.cards.file_layout import Columns

LISTED_IN_CHAT = 100


@dataclass(frozen=True, slots=True)
class Report:
    """`cards` were added, and `duplicates` left out. `skipped` may list only some of `left_out`."""

    title: str
    cards: int = 0
    updated: int = 0
    duplicates: int = 0
    reviews: int = 0
    media: int = 0
    chapters: int = 0
    left_out: int = 0
    skipped: tuple[Skipped, ...] = ()
    notices: tuple[Wording, ...] = ()
    decks: tuple[str, ...] = ()  # the top decks that its cards are in
    reading_id: int | None = None
    import_id: int | None = None  # set if it can be undone
    restored: bool = False  # from one of our own exports
    warnings: tuple[Wording, ...] = ()  # signs that the file was misread
    likelier: Wording = ""  # what a likelier reading of it would give
    upgrades: bool = False  # its chapters replace those of the reading `reading_id`

    @property
    def changes_something(self) -> bool:
        return any((self.cards, self.updated, self.reviews, self.media, self.chapters))

    def for_chat(self) -> "Report":
        return replace(self, skipped=self.skipped[:LISTED_IN_CHAT])


@dataclass(frozen=True, slots=True)
class DeckPreview:
    """A file of cards, before anything is stored. Samples are fronts with their backs."""

    report: Report
    samples: tuple[tuple[str, str], ...]
    columns: Columns | None
    turnable: bool  # its cards can be asked the other way round
    readable: bool  # it could be a reading instead


@dataclass(frozen=True, slots=True)
class ReadingPreview:
    """A book or an article, before it is stored."""

    report: Report
    titles: tuple[str, ...]  # of the first few chapters
    chapters: int
    words: int


@dataclass(frozen=True, slots=True)
class BackupPreview:
    """One of our own JSON exports, which is restored whole."""

    report: Report


Preview = DeckPreview | ReadingPreview | BackupPreview
