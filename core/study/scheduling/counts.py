"""Counts of waiting cards in words, for home and for a sitting."""

from core.engine.wording import tr_n


def card_counts(due: int, learning: int, new: int, most_learning: int | None = None) -> str:
    """As in "3 due, 17 new". More learning cards than `most_learning` show as "10+"."""
    said = [tr_n("{n} due", "{n} due", due)] if due else []
    if most_learning is not None and learning > most_learning:
        said.append(tr_n("{n}+ learning", "{n}+ learning", most_learning))
    elif learning:
        said.append(tr_n("{n} learning", "{n} learning", learning))
    if new:
        said.append(tr_n("{n} new", "{n} new", new))
    return ", ".join(said)


def next_reviews(cards: int, days: int) -> str:
    if days == 1:
        return tr_n("Next: {n} review tomorrow.", "Next: {n} reviews tomorrow.", cards)
    reviews = tr_n("{n} review", "{n} reviews", cards)
    return tr_n(
        "Next: {reviews} in {n} day.", "Next: {reviews} in {n} days.", days, reviews=reviews
    )
