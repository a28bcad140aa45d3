"""How much one reading may hold."""

from core.engine.errors import Refusal
from core.engine.wording import phrase, tr

MAX_CHARACTERS = 30_000_000  # a 2,000-page book has about 6 million
MAX_MARKUP = 4 * MAX_CHARACTERS
MAX_TAGS = 4_000_000  # in a zipped document; a novel has about 10,000
MAX_PAGES = 10_000
MAX_NESTING = 2_000
MAX_PICTURES = 2_000  # a 1,400-page anatomy has about 900
MAX_PICTURE_MB = 150  # all of them together, once they are made small
MAX_PIXELS = 50_000_000  # of one picture
MAX_SCANNED_PAGES = 60  # each takes about five seconds of a core

PAGES = phrase("pages", context="after a round number")
CHARACTERS = phrase("characters", context="after a round number")


def require_within(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise Refusal(
            tr(
                "This file has more than {most:,} {things}, which is the limit for a reading. "
                "Nothing was stored. Send it in parts.",
                most=limit,
                things=unit,
            )
        )
