"""What holds for messages on both platforms."""

CROSSING_SECONDS = 3.0


def units(raw: str) -> int:
    """A length in UTF-16 units, which Telegram's entities and Discord's limits count in."""
    return len(raw.encode("utf-16-le", "replace")) // 2


def has_crossed(asked: int, message: int, answered: int, seconds_late: float) -> bool:
    """Whether a message was sent before our last reply could be seen, though it came after.

    The first three are ids, which a platform gives out in order, so no clocks are compared.
    `seconds_late` is how long after the reply it reached us.
    """
    return seconds_late < CROSSING_SECONDS and asked < message < answered
