"""What a card's answer looks like as an option, without the marks that would give it away."""

import re
from collections import Counter
from collections.abc import Iterable

from core.engine.text import clip
from core.study.cards.card import CardKind, Content

LONGEST_OPENING = 160
PROSE_WORDS = 8  # a shorter answer may be all in the question's words: "The larger one"
MOST_BLANKED = 0.4  # of an option's words
COMMON = 0.15  # a word in more of a deck's answers than this points to none of them
BLANK = "___"

_LOST_MEDIA = re.compile(r"\[(?:picture|sound)\]")
_CREDIT = re.compile(r"^\s*sources?:.*$", re.IGNORECASE | re.MULTILINE)
_WORD = re.compile(r"\b(?:[^\W\d_]{4,}|[A-Z]{2,})\b")
_BLANKS = re.compile(rf"{BLANK}(?:[ -]{BLANK})+")


def option_text(content: Content) -> str:
    """The answer on one line, or the opening of one too long to type. It may be empty."""
    front = content.front.plain.strip()
    if content.answer or content.kind is CardKind.CLOZE:
        line = " ".join(content.answer.split())
    else:  # an essay tends to begin by naming its subject
        essay = _CREDIT.sub("", _LOST_MEDIA.sub("", content.back.plain[: 4 * LONGEST_OPENING]))
        subject = re.compile(rf"\b{re.escape(front[:LONGEST_OPENING])}\b", re.IGNORECASE)
        line = clip(subject.sub(BLANK, essay) if front else essay, LONGEST_OPENING)
    return line if _LOST_MEDIA.sub("", line).strip(" .…_") else ""


def stems(text: str) -> set[str]:
    return {_stem(word) for word in _WORD.findall(text)}


class Blanker:
    """Where a key in prose repeats its question's words, they are blanked.

    Each wrong option then loses those of its own card as well, or the blanks would mark the key.
    """

    def __init__(self, asked: Content, answers: Iterable[str]) -> None:
        prose = [stems(answer) for answer in answers if _is_prose(answer)]
        uses, often = Counter(stem for one in prose for stem in one), max(COMMON * len(prose), 2)
        self._common = {stem for stem, times in uses.items() if times > often}
        self._asked = stems(asked.front.plain) - self._common
        self._needed = asked.kind is not CardKind.CLOZE and self.echoes(option_text(asked)) > 0

    def shown(self, content: Content, text: str) -> str:
        if not self._needed or not _is_prose(text):
            return text
        telling = self._asked | (stems(content.front.plain) - self._common)
        blanked = _WORD.sub(lambda word: BLANK if _stem(word[0]) in telling else word[0], text)
        if blanked.count(BLANK) > MOST_BLANKED * len(text.split()):
            return text
        return _BLANKS.sub(BLANK, blanked)

    def echoes(self, text: str) -> int:
        """How many of the question's distinctive words are still in an option."""
        return len(self._asked & stems(text))


def _is_prose(text: str) -> bool:
    return text.count(" ") >= PROSE_WORDS - 1


def _stem(word: str) -> str:
    return word.casefold().removesuffix("s")[:6]
