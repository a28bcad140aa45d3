"""Picks the expected answer out of a card's back, leaving out examples and notes."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from core.engine.text import Style, Text, plain
from core.study.cards.card import Content
from core.study.grading.readings import readings_among

MAX_TYPED_CHARS = 300
_ESSAY_CHARS = 1200  # the first line of so long a back is its opening, not its answer

_ASIDE_STYLES = int(Style.ITALIC | Style.DIM | Style.QUOTE)
_LABELS = (
    r"examples?|ex|notes?|nb|hint|tip|mnemonic|usage|see also|sources?|synonyms?|syn|antonyms?"
    r"|opposite|etymology|explanation|pronunciation|beispiel|bsp|ejemplo|ej|exemple|esempio"
    r"|exemplo|пример|例文?|例句"
)
_NOTE = re.compile(
    rf"(?:^|(?<=[\s.;,]))[(\[]?(?:(?:{_LABELS})\s?[:：]|(?:e\.g\.|z\. ?B\.|for example,)\s)",
    re.IGNORECASE,
)
_WORD_CLASS = r"n|v|vt|vi|adj|adv|prep|conj|pron|interj"
_WORD_CLASS_NAME = r"noun|verb|adjective|adverb|preposition|conjunction|pronoun"
_LEAD = re.compile(
    rf"^(?:(?:{_WORD_CLASS}|{_WORD_CLASS.upper()})\.|(?i:\((?:{_WORD_CLASS}|{_WORD_CLASS_NAME})\.?\))"
    r"|(?i:answer|meaning|definition|translation):)\s+(?=\S)"
)
_PREAMBLE = re.compile(rf"/[^/]+/|\[[^\]]+\]|\([^)]+\)|{_WORD_CLASS_NAME}", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[•◦*-]|\d{1,2}[.)])\s+")
_DOT = re.compile(r"^[•◦*-]\s+")
_SENTENCE_BREAK = re.compile(r"(?<=[^\W\d]{3})[.!?]\s+(?=[\"“¿¡]?[A-ZÀ-ÞА-Я])")
_SENTENCE_END = re.compile(r"[.!?。！？][\"”»)]?$")
_FRAGMENT_WORDS = 4
_MAY_HAVE_NOTES = re.compile(r"[\n:：(\[]|[.!?].|or example")


class _Line(NamedTuple):
    text: str
    aside: bool


def gist(back: Text) -> str:
    """What a typed answer is graded against. Empty if the back is too long to be typed."""
    whole = plain(back)
    if not _MAY_HAVE_NOTES.search(whole):
        return whole.strip() if len(whole) <= MAX_TYPED_CHARS else ""
    if len(whole) > _ESSAY_CHARS or whole.isspace():
        return ""
    lines = _lines(back, whole)
    head, *rest = list(dropwhile(_is_preamble, lines)) or [line for line in lines if line.text]
    if head.text.endswith(":") and any(line.text for line in rest):
        head, *rest = dropwhile(lambda line: not line.text, rest)
    opening = _LEAD.sub("", head.text)
    if len(spaced := _spaced_items([head, *rest])) > 1:
        answer = "\n".join(spaced)
        return answer if len(answer) <= MAX_TYPED_CHARS else ""
    first = _without_notes(opening)
    if first != opening:
        rest = []
    items = [first, *(line.text for line in takewhile(lambda line: _goes_on(head, line), rest))]
    if len(items) > 1:
        items = [_BULLET.sub("", item).rstrip(",;") for item in items]
    answer = ", ".join(items)
    return answer if len(answer) <= MAX_TYPED_CHARS else ""


def expected_for(content: Content) -> str:
    """The stored answer or, if the back is a list with bullets, all its items, one to a line.

    Under a front of one word, bullets with no blank line between them are that word's senses.
    """
    lines = _lines(content.back.text, content.back.plain) if content.answer else []
    items = _bulleted(lines)
    is_whole = len(items) > 1 and content.answer == ", ".join(items)
    is_cut_short = items[:1] == [content.answer] and _spaced_items(lines)
    is_list = is_cut_short or (is_whole and len(content.front.plain.split()) > 1)
    return "\n".join(items) if is_list else content.answer


def readings_of(content: Content) -> tuple[str, ...]:
    """How the answer is read, where the card shows that under it or in its notes."""
    below = content.back.plain.removeprefix(content.answer)
    notes = f"{below[:80]}\n{content.extra.plain}"
    return readings_among(notes, content.answer, content.front.plain)


def _bulleted(lines: list[_Line]) -> list[str]:
    """The items of the list that the lines begin with, whatever blank lines are between them."""
    written = (line.text for line in lines if line.text)
    return [_DOT.sub("", item).rstrip(",;") for item in takewhile(_DOT.match, written)]


def _spaced_items(lines: list[_Line]) -> list[str]:
    return _bulleted(lines) if len(lines) > 2 and not lines[1].text else []


def _lines(back: Text, whole: str) -> list[_Line]:
    """The back's lines, each marked as an aside if all of its text has an aside's style."""
    ordinary = "".join(
        ["\n" * text.count("\n") if int(style) & _ASIDE_STYLES else text for text, style, _ in back]
    )
    both = zip(whole.split("\n"), ordinary.split("\n"), strict=True)
    return [_Line(line.strip(), not kept.strip()) for line, kept in both]


def _is_preamble(line: _Line) -> bool:
    """Whether the line is only a pronunciation, a word class or a note."""
    return not line.text or bool(_PREAMBLE.fullmatch(line.text) or _NOTE.match(line.text))


def _without_notes(line: str) -> str:
    if not _MAY_HAVE_NOTES.search(line):
        return line
    if note := _NOTE.search(line, 1):
        line = line[: note.start()].rstrip(" ,;–—-") or line
    first, *others = _SENTENCE_BREAK.split(line, maxsplit=1)
    is_fragment = first[:1].islower() or len(first.split()) <= _FRAGMENT_WORDS
    return first if others and is_fragment and _is_sentence(others[0]) else line


def _is_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line)) and (len(line.split()) > 2 or line[-1] in "。！？")


def _goes_on(head: _Line, line: _Line) -> bool:
    """Whether a later line is more of the answer, like the next item of a list."""
    if (line.aside and not head.aside) or _is_preamble(line):
        return False
    if _BULLET.match(head.text):
        return bool(_BULLET.match(line.text))
    if _is_sentence(head.text):
        return True
    return not _is_sentence(line.text) and len(line.text) <= 3 * len(head.text) + 20
