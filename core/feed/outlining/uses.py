"""Reads what a manual says a thing is for: "To do this, use `x`" and "`x` to do that"."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from core.engine.text import Style
from core.feed.concepts import Cognitive
from core.study.prose.sentences import Sentence, is_balanced, length_of
from core.study.readings.reading import Paragraph

MAX_NAME = 28
PURPOSE_WORDS = range(2, 17)

_USE = r"(?:use|try|run|type|press|hit|call|choose|select|click|consider)(?: the)?"
_DO = "Add|Check|Convert|Copy|Create|Delete|Find|Get|Go|Install|List|Open|Remove|Search|Show"
_LEAD = rf"(?i:(?:^|, |and |then |can |learn to )(?:{_USE}|know about) |^|, (?:and )?)"
_REST = r"(?:(?! and (?:\w+ )?⟦)[^,;:(⟦]|(?<=\w)\()+?(?=[,;:]| \(| and (?:\w+ )?⟦| --| —| etc|\.?$)"
_NAME = r"⟦(?P<name>[^⟧-][^⟧]*)⟧"  # an option such as -n means nothing by itself
_ALSO = r"(?:,? (?:or |and )?⟦[^⟧]+⟧)*(?: \([^()]*\))?"

# The first pattern that fits a sentence gives its name and purpose.
_PATTERNS = (
    (rf"^(?P<for>To [^,:⟦]+)(?:, (?:you can )?{_USE}|:|,) {_NAME}", Cognitive.PROCEDURAL),
    (rf"^(?P<for>(?:If|When) [^,:⟦]+), {_USE} {_NAME}(?! to )", Cognitive.CONDITIONAL),
    (rf"^(?P<for>For [^:⟦]+?), (?:{_USE} |(?=⟦[^⟧]+⟧[,.])){_NAME}", Cognitive.CONDITIONAL),
    (rf"how (?P<for>to [^,:⟦]+) with {_NAME}", Cognitive.PROCEDURAL),
    (rf"{_LEAD}{_NAME}{_ALSO} (?P<for>to {_REST})", Cognitive.PROCEDURAL),
    (rf"(?i:{_USE}) {_NAME}{_ALSO} (?P<for>(?:if|when|for) {_REST})", Cognitive.CONDITIONAL),
    (rf"^(?P<do>(?:{_DO}) [^,:⟦]+) with {_NAME}", Cognitive.PROCEDURAL),
    (rf"^{_NAME} (?:will|can) (?P<do>(?!be |also ){_REST})", Cognitive.PROCEDURAL),
)
_RULES = tuple((regex.compile(pattern), cognitive) for pattern, cognitive in _PATTERNS)
_LEANS = regex.compile(
    r"(?i)\b(?:(?:this|these|it|them|for example)\b|(?:that(?: \w+)?|more|use)$)"
)


class Use(NamedTuple):
    """`purpose` completes "What do you use …?"."""

    name: str
    purpose: str
    cognitive: Cognitive


def use_in(sentence: Sentence, paragraph: Paragraph) -> Use | None:
    marked = _marked(sentence.text, paragraph)
    for pattern, cognitive in _RULES if "⟦" in marked else ():
        if found := pattern.search(marked):
            parts = found.groupdict()
            purpose = (parts.get("for") or f"to {parts['do'][0].lower()}{parts['do'][1:]}").strip()
            whole = length_of(purpose) in PURPOSE_WORDS and is_balanced(purpose)
            if whole and len(parts["name"]) <= MAX_NAME and not _LEANS.search(purpose):
                return Use(parts["name"], purpose[0].lower() + purpose[1:], cognitive)
    return None


def _marked(sentence: str, paragraph: Paragraph) -> str:
    """The sentence with ⟦brackets⟧ round whatever the author set as code or in bold."""
    offset = paragraph.plain.find(sentence)
    for start, end in reversed(list(_marks(paragraph))):
        if offset <= start and end <= offset + len(sentence):
            start, end = start - offset, end - offset
            sentence = f"{sentence[:start]}⟦{sentence[start:end]}⟧{sentence[end:]}"
    return sentence


def _marks(paragraph: Paragraph) -> Iterator[tuple[int, int]]:
    at = 0
    for span in paragraph.text:
        if span.style & (Style.CODE | Style.BOLD):
            yield at, at + len(span.text)
        at += len(span.text)
