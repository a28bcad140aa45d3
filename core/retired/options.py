"""Parts of the builders of wrong options that `core.study.options` replaced."""

from collections.abc import Iterable
from random import Random

from core.study.cards.card import CardKind, Content
from core.study.options.answers import Answer, stems
from core.study.options.builder import wrong_options
from core.study.options.cards import BLANK, blanker, option_text

__all__ = ["BLANK", "Blanker", "option_text", "rivals_of", "stems"]


def rivals_of(answer: str, question: str, others: Iterable[str]) -> tuple[str, ...]:
    return wrong_options(Answer(answer, question), [*map(Answer, others)], Random(0), fewest=1)


class Blanker:
    """Blanks the question's words in options, where a key in prose repeats them."""

    def __init__(self, asked: Content, answers: Iterable[str]) -> None:
        self._asked = asked.front.plain
        key = Answer("" if asked.kind is CardKind.CLOZE else option_text(asked), self._asked)
        self._shown = blanker(key, [*map(Answer, answers)])

    def shown(self, content: Content, text: str) -> str:
        return self._shown(Answer(text, content.front.plain))

    def echoes(self, text: str) -> int:
        return len(stems(self._asked) & stems(text))
