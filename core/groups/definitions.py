"""Guesses the question that a message answers, if the message is a plain definition."""

import re
from collections.abc import Iterable

from core.engine.language import ENGLISH, speaking
from core.engine.wording import any_of, synonyms, tr


def question_for(message: str) -> str:
    """In the message's language, be that English or the current one. Empty if there is none."""
    with speaking(ENGLISH):
        in_english = _question(message)
    return in_english or _question(message)


def _question(message: str) -> str:
    if term := _term_before(synonyms("is a, is an, is the, is when"), message):
        return tr("What is {term}?", context="a definition", term=term)
    if term := _term_before(synonyms("are a, are an, are the, are when"), message):
        return tr("What are {term}?", context="a definition", term=term)
    if term := _term_before(synonyms("means"), message):
        return tr("What does {term} mean?", context="a definition", term=term)
    return ""


def _term_before(verbs: Iterable[str], message: str) -> str:
    """The one to three words that open the message, unless they only point at something else."""
    vague = synonyms("it, this, that, these, those, there, here, he, she, they, what, which")
    vague += synonyms("so, and, but")
    pattern = rf"(?!{any_of(vague)}\b)((?:[\w-]+ ){{0,2}}?[\w-]+) {any_of(verbs)} "
    if (found := re.match(pattern, message, re.IGNORECASE)) is None:
        return ""
    first, _, rest = found[1].partition(" ")
    articles = *synonyms("a, an, the"), *synonyms("the, some")
    return f"{first.lower()} {rest}" if rest and first.lower() in articles else found[1]
