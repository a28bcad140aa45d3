"""Finding the cards in Markdown: hashcards' and Obsidian's notations, and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from bot.formats.decks.rows import Row

_FRONT_MATTER = re.compile(r"\A\s*---\n(?:[\w-]+ ?[:=].*\n)(?:.*\n)*?---[ \t]*(?:\n|\Z)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_BLOCK_ID = re.compile(r"(?m) \^[a-z0-9]{6}$")
_FENCE = re.compile(r"\s*(```|~~~)")
_LABEL = re.compile(
    r"\s*(?:[-*] )?(?:\*\*)?(Q|A|C|Question|Answer)\d*(?:\*\*)? ?[:：](?:\*\*(?=\s|$))?(?![:\\]) ?",
    re.IGNORECASE,
)
_DIVIDER = re.compile(r"\s*(?:-{3,}|\*{3,})\s*$|#{1,6} ")
_DECK_TAG = re.compile(r"(?<!\S)#flashcards(?:/([\w/-]+))?(?!\S)")
_LITERAL = re.compile(r"`[^`]*`|\$[^\s$][^$]*\$|\{\{c\d.*?\}\}")
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")
_RULE_ROW = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_BRACKETED = re.compile(r"`[^`]*`|\$[^$]*\$|\\.|!?\[[^\[\]]*\]\([^()]*\)|\[([^\[\]]+)\]")
_HIGHLIGHTED = re.compile(
    r"(?s:```.*?```)|`[^`]*`|==(?=[^\s=])(.{1,500}?)(?<=[^\s=])==(?:\^\[([^\]]*)\])?"
)


@dataclass(frozen=True, slots=True)
class Pair:
    """A front and a back, in Markdown. Either may be missing."""

    line: int
    front: str
    back: str
    both_ways: bool = False


@dataclass(frozen=True, slots=True)
class Gapped:
    """Markdown with its deletions in Anki's notation."""

    line: int
    source: str


@dataclass(frozen=True, slots=True)
class Grid:
    """A table, with its header as the first row."""

    rows: list[Row]


@dataclass(frozen=True, slots=True)
class DeckTag:
    """Obsidian's `#flashcards/science/physics`, which names the deck of the cards after it."""

    path: str


Found: TypeAlias = Pair | Gapped | Grid | DeckTag


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    text: str
    in_code: bool

    def matches(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return None if self.in_code else pattern.match(self.text)


def find_cards(markdown: str) -> Iterator[Found]:
    for block in _blocks(_lines(markdown)):
        if block[0].matches(_LABEL):
            yield _labelled(block)
        else:
            yield from _paragraph(block)


def _lines(markdown: str) -> Iterator[_Line]:
    for hidden in (_FRONT_MATTER, _COMMENT, _BLOCK_ID):
        markdown = hidden.sub(lambda found: "\n" * found[0].count("\n"), markdown)
    fence = ""
    for number, line in enumerate(markdown.split("\n"), 1):
        mark = _FENCE.match(line)
        yield _Line(number, line.rstrip(), in_code=bool(fence or mark))
        if mark and fence in ("", mark[1]) and line.count(mark[1]) == 1:
            fence = "" if fence else mark[1]


def _blocks(lines: Iterator[_Line]) -> Iterator[list[_Line]]:
    """Paragraphs, except that a `Q:` or `C:` runs on to the next one, or to a rule or heading."""
    block: list[_Line] = []
    for line in lines:
        label = line.matches(_LABEL)
        is_option = bool(block) and block[-1].text.startswith("B:")  # of a multiple choice
        starts = label and label[1][0].upper() != "A" and not is_option
        is_blank = not line.text and not line.in_code
        ends = line.matches(_DIVIDER) or (is_blank and not (block and block[0].matches(_LABEL)))
        if block and (starts or ends):
            yield block
            block = []
        if not ends:
            block.append(line)
        elif tag := _DECK_TAG.search(line.text):
            yield [_Line(line.number, tag[0], in_code=False)]
    if block:
        yield block


def _labelled(block: list[_Line]) -> Pair | Gapped:
    parts: dict[str, list[str]] = {"Q": [], "A": [], "C": []}
    current: list[str] = []
    for line in block:
        label = line.matches(_LABEL)
        if label and (line is block[0] or (label[1][0].upper() == "A" and not parts["A"])):
            current = parts[label[1][0].upper()]
            current.append(line.text[label.end() :])
        else:
            current.append(line.text)
    question, answer, cloze = ("\n".join(part).strip() for part in parts.values())
    if not cloze:
        return Pair(block[0].number, question, answer)
    return Gapped(block[0].number, cloze if "{{c" in cloze else _numbered(_BRACKETED, cloze))


def _paragraph(block: list[_Line]) -> Iterator[Found]:
    for at, line in enumerate(block):
        if not line.in_code and (tag := _DECK_TAG.search(line.text)):
            yield DeckTag(tag[1] or "")
            block[at] = _Line(line.number, _DECK_TAG.sub("", line.text).strip(), in_code=False)
    for at, line in enumerate(block):
        if not line.in_code and line.text.strip() in ("?", "??"):
            front, back = _joined(block[:at]), _joined(block[at + 1 :])
            yield Pair(block[0].number, front, back, both_ways="??" in line.text)
            return
    if pairs := [pair for line in block if (pair := _inline(line))]:
        yield from pairs
    elif all("{{c1::" in line.text and not line.in_code for line in block):
        yield from (Gapped(line.number, line.text) for line in block)
    elif "{{c" in (source := _numbered(_HIGHLIGHTED, _joined(block))) and not block[0].in_code:
        yield Gapped(block[0].number, source)
    elif rule := next((at for at, line in enumerate(block) if line.matches(_RULE_ROW)), 0):
        yield Grid([_row(line) for line in (block[rule - 1], *block[rule + 1 :])])


def _inline(line: _Line) -> Pair | None:
    masked = _LITERAL.sub(lambda literal: "x" * len(literal[0]), line.text)
    mark = None if line.in_code else re.search(" :::? |:::", masked) or re.search("::", masked)
    if not mark or not line.text[: mark.start()].strip():
        return None
    front, back = _BULLET.sub("", line.text[: mark.start()]), line.text[mark.end() :]
    return Pair(line.number, front.strip(), back.strip(), both_ways=":::" in mark[0])


def _numbered(gaps: re.Pattern[str], source: str) -> str:
    """The source with each gap as a numbered cloze. Code, maths and links are left alone."""
    numbers = count(1)

    def deletion(gap: re.Match[str]) -> str:
        if gap[1] is None:
            return gap[0]
        # An empty comment keeps braces and colons in the text from being read as notation.
        hidden = gap[1].replace("::", ":<!---->:")
        hidden = hidden.replace("}}", "} }") + " " * hidden.endswith("}")
        return f"{{{{c{next(numbers)}::{'::'.join([hidden, *filter(None, gap.groups()[1:])])}}}}}"

    return gaps.sub(deletion, source)


def _row(line: _Line) -> Row:
    cells = re.split(r"(?<!\\)\|", line.text.strip().removeprefix("|").removesuffix("|"))
    return Row(line.number, [cell.replace("\\|", "|").strip() for cell in cells])


def _joined(lines: list[_Line]) -> str:
    return "\n".join(line.text for line in lines).strip()
