"""Finding the cards in Markdown: hashcards' and Obsidian's notations, and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from bot.formats.decks.logseq import is_tagged, tagged_cards
from bot.formats.decks.markdown_lines import Gapped, Line, Pair, deletion, lines_of
from bot.formats.decks.rows import Row

_MOST_JOINED = 10

_LABEL = re.compile(
    r"\s*(?:[-*] )?(?:\*\*)?(Q|A|C|Question|Answer)\d*(?:\*\*)? ?[:：](?:\*\*(?=\s|$))?(?![:\\]) ?",
    re.IGNORECASE,
)
_DIVIDER = re.compile(r"\s*(?:-{3,}|\*{3,})\s*$|#{1,6} ")
_BEFORE_HEADING = re.compile(r"(?m)^(?=#{1,6} )")
_ANKI_ID = re.compile(r"<!--ID: \d+-->")
_OTHER_NOTATION = re.compile(r"(?m)^(?:Q:|START|\?\??$)|::|#card|#flashcard")
_DECK_TAG = re.compile(r"(?<!\S)#flashcards(?:/([\w/-]+))?(?!\S)")
_LITERAL = re.compile(r"`[^`]*`|\\\$|\$[^\s$][^$]*\$|\{\{c\d.*?\}\}")
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")
_RULE_ROW = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_BRACKETED = re.compile(r"`[^`]*`|\$[^$]*\$|\\.|!?\[[^\[\]]*\]\([^()]*\)|\[([^\[\]]+)\]")
_HIGHLIGHTED = re.compile(
    r"(?s:```.*?```)|`[^`]*`|==(?=[^\s=])(.{1,500}?)(?<=[^\s=])==(?:\^\[([^\]]*)\])?"
    r"(?:\[\^(\d\d?)\](?!:))?"
)


@dataclass(frozen=True, slots=True)
class Grid:
    """A table, with its header as the first row."""

    rows: list[Row]


@dataclass(frozen=True, slots=True)
class DeckTag:
    """Obsidian's `#flashcards/science/physics`, which names the deck of the cards after it."""

    path: str


Found: TypeAlias = Pair | Gapped | Grid | DeckTag


def find_cards(markdown: str) -> Iterator[Found]:
    sections = list(_synced_sections(markdown))
    if 2 * len(sections) > markdown.count("<!--ID: "):
        yield from sections
        return
    lines = list(lines_of(markdown))
    if is_tagged(lines) and not _DECK_TAG.search(markdown):
        yield from tagged_cards(lines)
        return
    for block in _with_tables_joined(_blocks(iter(lines))):
        if block[0].matches(_LABEL):
            yield _labelled(block)
        else:
            yield from _paragraph(block)


def _synced_sections(markdown: str) -> Iterator[Pair]:
    """Obsidian to Anki's cards of a heading and its text, under each of which it puts an id."""
    line = 1
    for section in _BEFORE_HEADING.split(markdown) if "<!--ID: " in markdown else ():
        heading, _, rest = section.partition("\n")
        back, *after = _ANKI_ID.split(rest)
        if heading.startswith("#") and len(after) == 1 and not _OTHER_NOTATION.search(section):
            yield Pair(line, heading.lstrip("#").strip(), back.strip())
        line += section.count("\n")


def _blocks(lines: Iterator[Line]) -> Iterator[list[Line]]:
    """Paragraphs, except that a `Q:` or `C:` runs on to the next one, or to a rule or heading."""
    block: list[Line] = []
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
        elif line.text:  # a rule or a heading, of which only a deck's tag matters
            tag = _DECK_TAG.search(line.text)
            yield [Line(line.number, tag[0] if tag else "", in_code=False)]
    if block:
        yield block


def _with_tables_joined(blocks: Iterator[list[Line]]) -> Iterator[list[Line]]:
    """The paragraphs, joined where a blank line only sets off a table or a card's "?"."""
    group: list[list[Line]] = []
    for block in blocks:
        if group and not _continues(group, block):
            yield from _as_one_card(group)
            group = []
        group.append(block)
    yield from _as_one_card(group)


def _continues(group: list[list[Line]], block: list[Line]) -> bool:
    last = group[-1]
    if any(
        part[0].matches(_LABEL) or not _DECK_TAG.sub("", _joined(part)) for part in (last, block)
    ):
        return False
    if any(map(_asks, block)) and any(_asks(line) for part in group for line in part):
        return False
    if any(map(_inline, last)) and not any(map(_asks, last)):
        return False
    is_table = any(line.matches(_RULE_ROW) for line in block[1:2])
    return _asks(last[-1]) or _asks(block[0]) or (is_table and len(group) < _MOST_JOINED)


def _as_one_card(group: list[list[Line]]) -> list[list[Line]]:
    if not any(_asks(line) for block in group for line in block):
        return group
    return [[line for block in group for line in (*block, Line(0, "", in_code=False))]]


def _asks(line: Line) -> bool:
    """Whether it is the "?" or "??" between a card's sides."""
    return not line.in_code and line.text.strip() in ("?", "??")


def _labelled(block: list[Line]) -> Pair | Gapped:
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


def _paragraph(block: list[Line]) -> Iterator[Found]:
    for at, line in enumerate(block):
        if not line.in_code and (tag := _DECK_TAG.search(line.text)):
            yield DeckTag(tag[1] or "")
            block[at] = Line(line.number, _DECK_TAG.sub("", line.text).strip(), in_code=False)
    for at, line in enumerate(block):
        if _asks(line):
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


def _inline(line: Line) -> Pair | None:
    masked = _LITERAL.sub(lambda literal: "x" * len(literal[0]), line.text)
    mark = None if line.in_code else re.search(" :::? |:::", masked) or re.search("::", masked)
    if not mark or not line.text[: mark.start()].strip():
        return None
    front, back = _BULLET.sub("", line.text[: mark.start()]), line.text[mark.end() :]
    return Pair(line.number, front.strip(), back.strip(), both_ways=":::" in mark[0])


def _numbered(gaps: re.Pattern[str], source: str) -> str:
    """The source with each gap as a numbered cloze. Code, maths and links are left alone."""
    parsed = [_gap(found) for found in gaps.finditer(source) if found[1] is not None]
    numbers = count(max((number for number, _, _ in parsed), default=0) + 1)

    def written(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        number, hidden, hint = _gap(found)
        return deletion(number or next(numbers), hidden, hint)

    return gaps.sub(written, source)


def _gap(found: re.Match[str]) -> tuple[int, str, str]:
    """A gap's number or 0, its text and its hint. Obsidian writes `==1;;text;;hint==`."""
    if found.re is not _HIGHLIGHTED:
        return 0, found[1], ""
    parts = found[1].split(";;")
    number = parts.pop(0) if len(parts) > 1 and re.fullmatch(r"\d\d?", parts[0]) else found[3]
    return int(number or 0), parts[0], " ".join(parts[1:]) or found[2] or ""


def _row(line: Line) -> Row:
    cells = re.split(r"(?<!\\)\|", line.text.strip().removeprefix("|").removesuffix("|"))
    return Row(line.number, [cell.replace("\\|", "|").strip() for cell in cells])


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines).strip()
