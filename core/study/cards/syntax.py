"""Cards as people type them.

They are `front | back`, `front || back` for both ways, a text with `{{gaps}}`, and for a choice
card a table's row: `| question | right | wrong | wrong |`.
"""

import re
from dataclasses import dataclass, replace
from itertools import count

from core.engine.errors import Refusal
from core.engine.screen import Media
from core.engine.text import text
from core.engine.wording import tr
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.choices import choice_card, require_few_options
from core.study.cards.cloze import Cloze, cloze_cards, count_gaps, require_few_gaps, require_short
from core.study.cards.expected_answer import gist

MAX_LINES = 300
MAX_MESSAGE_CARDS = 2 * MAX_LINES

# In order of preference, so that "P(A|B) | chance of A given B" divides at the spaced bar.
_SEPARATORS = (
    re.compile(r"(?:^|\s)(\|\|?)(?:\s|$)"),
    re.compile(r"(\t)"),
    re.compile(r"(?<!\\)(\|\|?|｜)"),
)
_BARE_GAP = re.compile(r"\{\{(?!c\d+(?:,\d+)*::)(?=\s*[^{}\s][^{}]*\}\})")
_BETWEEN_CELLS = (re.compile(r"(?:^|(?<=\s))\|(?=\s|$)"), re.compile(r"(?<!\\)\|"))
_TABLE_RULE = re.compile(r"(?m)^[ |:]*\|[ :]*-{3}[ |:-]*$")

Note = dict[int, Content]  # by ordinal


@dataclass(frozen=True, slots=True)
class Typing:
    """The notes in a message, and the lines that made none."""

    notes: tuple[Note, ...]
    unused: tuple[str, ...] = ()


def read_notes(typed: str, media: tuple[Media, ...] = ()) -> Typing:
    """Parse a message, one note a line.

    If only one line is a note, the other lines are part of it.
    """
    lines = [line for line in typed.splitlines() if line.strip()]
    if len(lines) > MAX_LINES:
        raise Refusal(
            tr(
                "That is over {most_lines} lines. Nothing was added. Send it as a file.",
                most_lines=MAX_LINES,
            )
        )
    choices = not media and not _TABLE_RULE.search(typed)  # a pasted table's columns are no options
    notes = [] if media else _each_note(lines, choices)
    if sum(bool(note or _divided(line)) for line, note in notes) < 2:
        notes = [(typed, _note(typed, media) or (_choice(typed) if choices else {}))]
    unused = tuple(line.strip() for line, note in notes if not note)
    return Typing(tuple(note for _, note in notes if note), unused)


def basic(front: Side, back: Side) -> Content:
    return Content(front, back, gist(back.text))


def both_ways(content: Content) -> tuple[Content, Content]:
    reverse = basic(content.back, content.front)
    return replace(content, kind=CardKind.PAIRED), replace(reverse, kind=CardKind.PAIRED)


def as_choice(content: Content) -> Content | None:
    """The choice card that one typed as `question | right | wrong` may have been meant as."""
    options = [cell for cell in _BETWEEN_CELLS[0].split(content.back.plain) if cell.strip()]
    if content.kind is not CardKind.BASIC or content.wrong_options or len(options) < 2:
        return None
    return choice_card(content.front, options[:1], options[1:])


def numbered_gaps(source: str) -> str:
    """Give each `{{gap}}` the next free cloze number."""
    require_few_gaps(count_gaps(source))
    numbers = count(max(Cloze.parse(source).numbers, default=0) + 1)
    return _BARE_GAP.sub(lambda _: f"{{{{c{next(numbers)}::", source)


def side(typed: str, media: tuple[Media, ...] = ()) -> Side:
    return Side(text(typed.strip().replace("\\|", "|")), media)


def _each_note(lines: list[str], choices: bool) -> list[tuple[str, Note]]:
    """Each line with its parsed note, stopping at the line that exceeds a limit."""
    notes, cards, characters = [], 0, 0
    for line in lines:
        notes.append((line, note := _note(line) or (_choice(line) if choices else {})))
        cards += max(len(note), count_gaps(line))
        require_short(characters := characters + len(note) * len(line))
        if cards > MAX_MESSAGE_CARDS:
            raise Refusal(
                tr(
                    "That is over {most_message_cards} cards or gaps in one message. "
                    "Nothing was added. Send it in parts.",
                    most_message_cards=MAX_MESSAGE_CARDS,
                )
            )
    return notes


def _note(line: str, media: tuple[Media, ...] = ()) -> Note:
    first, separator, rest = _divided(line) or (line, "", "")
    # Bare braces beside a separator are more likely code than a gap.
    source = first if separator else numbered_gaps(first)
    if gaps := cloze_cards(side(source).plain, side(rest)):
        return {
            number - 1: replace(card, front=replace(card.front, media=media))
            for number, card in gaps.items()
        }
    if media and not separator:
        first, rest = "", first
    content = basic(side(first, media), side(rest))
    if not (content.front and content.back):
        return {}
    return dict(enumerate(both_ways(content))) if separator == "||" else {0: content}


def _choice(line: str) -> Note:
    """A row that opens with a bar, and has a question, its right option and a wrong one."""
    for bars in _BETWEEN_CELLS:
        before, *cells = (side(cell).plain for cell in bars.split(line))
        if not before and len(list(filter(None, cells))) > 2 and all(cells[:2]):
            require_few_options(cells[1:])
            return {0: choice_card(Side(text(cells[0])), cells[1:2], cells[2:])}
    return {}


def _divided(line: str) -> tuple[str, str, str] | None:
    for separator in _SEPARATORS[: 2 if "{{" in line else None]:
        if found := separator.search(line):
            return line[: found.start()], found[1], line[found.end() :]
    return None
