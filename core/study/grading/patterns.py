"""Compact ways to write the grader's tables of words and of replacements."""

from collections.abc import Callable

import regex


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


def rewriter(
    *rules: tuple[str, str | Callable[[regex.Match[str]], str]], flags: int = 0
) -> Callable[[str], str]:
    """A function that replaces each pattern in a text, in the order given."""
    compiled = [(regex.compile(pattern, flags), replacement) for pattern, replacement in rules]

    def rewrite(text: str) -> str:
        for pattern, replacement in compiled:
            text = pattern.sub(replacement, text)
        return text

    return rewrite
