"""Removes the differences that are no part of spelling."""

import unicodedata


def answer_key(text: str) -> str:
    """The cheap normal form under which the store indexes a card's answer."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip(".!?")
