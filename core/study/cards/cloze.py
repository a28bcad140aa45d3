"""Cloze deletions in Anki's notation: `{{c1::hidden}}` and `{{c1::hidden::hint}}`.

They nest, share numbers, and take several numbers (`{{c1,2::…}}`). The text around them is left
as it is, so it may be plain, HTML or Markdown.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, starmap
from typing import TypeAlias

from core.engine.errors import Refusal
from core.engine.text import Span, Style, text
from core.engine.wording import tr
from core.study.cards.card import CardKind, Content, Side

MAX_NESTING = 20
MAX_NUMBER = 500  # as in Anki
# Each of a text's cards repeats all of it, and a typed one is stored within a single turn.
MAX_GAPS = 100
MAX_CHARACTERS = 500_000

_TOKEN = re.compile(r"\{\{c(\d{1,4}(?:,\d{1,4})*)::|\}\}")
_BRACE = re.compile(r"\{\{c\d[\d,]*::|\\.|[{}]", re.DOTALL)
_LATEX_GROUP = re.compile(r"(?:\\[a-zA-Z]+|[_^])\s?[{\[]")
_START, _END = "\ue000", "\ue001"


@dataclass(frozen=True, slots=True)
class _Deletion:
    numbers: frozenset[int]
    parts: tuple["_Part", ...]
    hint: str


_Part: TypeAlias = str | _Deletion


@dataclass(frozen=True, slots=True)
class Cloze:
    """A text with its deletions. Each number makes one card."""

    parts: tuple[_Part, ...]

    @classmethod
    def parse(cls, source: str) -> "Cloze":
        """Parse the deletions in `source`. One that is never closed stays as plain text."""
        levels: list[list[_Part]] = [[]]
        openers: list[re.Match[str]] = []
        at = 0
        after = 0
        while token := _TOKEN.search(source, after):
            after = token.end()
            if token[1] and len(openers) < MAX_NESTING:
                after = _end_of_formula(source, after)
                levels[-1].append(source[at : token.start()])
                levels.append([])
                openers.append(token)
                at = token.end()
            elif not token[1] and openers:
                levels[-1].append(source[at : token.start()])
                deletion = _close(openers.pop()[1], levels.pop())
                levels[-1].append(deletion)
                at = token.end()
        parts = levels[0]
        for opener, unclosed in zip(openers, levels[1:], strict=True):
            parts += [opener[0], *unclosed]
        return cls((*parts, source[at:]))

    @property
    def numbers(self) -> list[int]:
        found = {number for deletion in _deletions(self.parts) for number in deletion.numbers}
        if max(found, default=0) > MAX_NUMBER:
            raise Refusal(
                tr(
                    "A gap is numbered c{found}, and the limit is c{most_number}. "
                    "Nothing was stored. Split that text into smaller ones, each "
                    "numbered from c1.",
                    found=max(found),
                    most_number=MAX_NUMBER,
                )
            )
        return sorted(found - {0})

    def question(self, number: int, mark: Callable[[str], str] = str) -> str:
        """The text with this number's deletions as "[...]" or "[hint]", passed through `mark`."""
        return _render(self.parts, number, lambda gap: mark(f"[{gap.hint or '...'}]"))

    def revealed(self, number: int, mark: Callable[[str], str] = str) -> str:
        """The whole text, with this number's deletions passed through `mark`."""
        return _render(self.parts, number, lambda gap: mark(_whole(gap)))

    def answers(self, number: int) -> list[str]:
        """What this number hides, in order. The same text hidden throughout is given once."""
        hidden = [_whole(gap) for gap in _deletions(self.parts) if number in gap.numbers]
        return hidden[:1] if len(set(hidden)) == 1 else hidden


def count_gaps(source: str) -> int:
    """An upper bound on the number of gaps, found without parsing so that a refusal is quick."""
    return min(source.count("{{"), source.count("}}"))


def require_few_gaps(gaps: int) -> None:
    if gaps > MAX_GAPS:
        raise Refusal(
            tr(
                "That text has {gaps:,} gaps, and the limit is {most_gaps}. Nothing was stored. "
                "Split it into smaller ones.",
                gaps=gaps,
                most_gaps=MAX_GAPS,
            )
        )


def require_short(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Refusal(
            tr(
                "Each gap makes a card with the whole text, and these would come to over "
                "{most_characters:,} characters. Nothing was stored. Send shorter texts.",
                most_characters=MAX_CHARACTERS,
            )
        )


def cloze_cards(source: str, extra: Side = Side()) -> dict[int, Content]:
    """The cards of a plain text, by cloze number. There are none if it has no deletion."""
    require_few_gaps(count_gaps(source))
    cloze = Cloze.parse(source.replace(_START, "").replace(_END, ""))
    numbers = cloze.numbers
    require_few_gaps(len(numbers))  # one gap can have many numbers
    require_short(len(numbers) * (len(source) + len(extra.plain)))
    return {
        number: Content(
            front=_emphasised(cloze.question(number, _fenced)),
            back=_emphasised(cloze.revealed(number, _fenced)),
            answer=", ".join(cloze.answers(number)),
            extra=extra,
            kind=CardKind.CLOZE,
        )
        for number in numbers
    }


def _end_of_formula(source: str, start: int) -> int:
    """Where a gap closes if it holds LaTeX, whose own `}}` does not close it. Else `start`."""
    depth = 0
    for brace in _BRACE.finditer(source, start):
        if brace[0] == "}" and not depth:
            closes = source.startswith("}}", brace.start())
            is_formula = closes and _LATEX_GROUP.search(source, start, brace.start())
            return brace.start() if is_formula else start
        if brace[0].startswith("{{"):
            break
        depth += (brace[0] == "{") - (brace[0] == "}")
    return start


def _fenced(part: str) -> str:
    return _START + part + _END


def _emphasised(fenced: str) -> Side:
    pieces = re.split(f"[{_START}{_END}]", fenced)
    spans = zip(pieces, cycle((Style.PLAIN, Style.BOLD)))
    return Side(text(tuple(starmap(Span, spans))))


def _close(numbers: str, parts: list[_Part]) -> _Deletion:
    hint = ""
    for at, part in enumerate(parts):
        if isinstance(part, str) and "::" in part:
            parts[at], hint = part.split("::", 1)
    return _Deletion(frozenset(map(int, numbers.split(","))), tuple(parts), hint)


def _deletions(parts: tuple[_Part, ...]) -> Iterator[_Deletion]:
    for part in parts:
        if isinstance(part, _Deletion):
            yield part
            yield from _deletions(part.parts)


def _whole(deletion: _Deletion) -> str:
    return "".join(part if isinstance(part, str) else _whole(part) for part in deletion.parts)


def _render(parts: tuple[_Part, ...], number: int, show: Callable[[_Deletion], str]) -> str:
    pieces = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(part)
        elif number not in part.numbers and len(part.parts) == 1:  # the usual case: nothing nests
            pieces.append(str(part.parts[0]))
        else:
            pieces.append(
                show(part) if number in part.numbers else _render(part.parts, number, show)
            )
    return "".join(pieces)
