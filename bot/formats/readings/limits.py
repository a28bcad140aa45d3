"""How much one reading may hold."""

from core.engine.errors import Refusal

MAX_CHARACTERS = 30_000_000  # a 2,000-page book has about 6 million
MAX_MARKUP = 4 * MAX_CHARACTERS
MAX_TAGS = 4_000_000  # in a zipped document; a novel has about 10,000
MAX_PAGES = 10_000
MAX_CHAPTERS = 5_000
MAX_NESTING = 2_000


def require_within(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise Refusal(
            f"This file has more than {limit:,} {unit}, which is the limit for a reading. "
            "Nothing was stored. Send it in parts."
        )
