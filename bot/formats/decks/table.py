"""Tables of cells as notes, wherever the table came from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from bot.formats.decks.cells import Cells
from bot.formats.decks.choice_columns import unnamed_choices
from bot.formats.decks.choice_rows import ChoiceRows
from bot.formats.decks.columns import (
    choose_sides,
    fullest_sides,
    is_ids,
    require_words,
    stand_in,
    values_by_column,
)
from bot.formats.decks.headings import Role, find_header, quiz_columns, role_of
from bot.formats.decks.notes import answered, clozed, two_sided
from bot.formats.decks.rows import TORN, Row, UnreadableTable, place_name
from bot.formats.decks.spans import with_merges_filled, with_spans_joined
from core.engine.errors import Refusal
from core.engine.text import clip, lines
from core.engine.wording import phrase, tr
from core.study.cards.card import Content, Side
from core.study.cards.drafts import CardDraft, DeckFile, NoteDraft, Skipped
from core.study.cards.file_layout import Columns, Direction, Layout

MAX_COLUMNS = 200
MAX_ROW_CHARS = 200_000

_NO_QUESTIONS = phrase(
    "It has options and a key, but no questions. Put them in a column headed “Question”"
)
_LABEL_CHARS = 24
_NO_OPTIONS = (Role.FRONT, Role.SIDE, Role.EXTRA)
_BOTH_WAYS = re.compile(r"and reversed|umgekehrte|invertid|inversée|反転|翻转", re.IGNORECASE)


class NoCards(Refusal):
    """A file's only table cannot make cards, as when one of its sides is empty."""


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of cards, with what their file says about them."""

    deck: str
    rows: Sequence[Row]
    headings: Sequence[str] = ()
    roles: Mapping[int, Role] = field(default_factory=dict)
    sides: tuple[int, int] | None = None
    html: bool | None = None
    tags: tuple[str, ...] = ()
    note_type: str = ""
    place: str = "row"  # what its rows are called: "row", "line" or "card"
    merged: frozenset[tuple[int, int]] = frozenset()  # row numbers and columns, merged upwards
    notice: str = ""
    within: str = ""  # its name, in a file of several tables


def under_header(deck: str, rows: Iterable[Row], layout: Layout, place: str = "row") -> Table:
    """The table that is left without blank rows, titles and the header, wherever it repeats."""
    body = [row for row in rows if "".join(row.cells).strip()]
    at = None if layout.header is False else find_header(body)
    start = _after_titles(body) if at is None else at
    if not body or (at is None and not layout.header):
        return Table(deck, body[start:], place=place)
    header = body[start].cells
    below = [row for row in body[start + 1 :] if row.cells != header]
    headings, below = with_spans_joined([cell.strip() for cell in header], below)
    roles = {column: role for column, name in enumerate(headings) if (role := role_of(name))}
    return Table(deck, below, headings, roles, place=place)


def _after_titles(rows: Sequence[Row]) -> int:
    top = rows[:20]
    start = next((at for at, row in enumerate(top) if row.filled > 1 or "{{c" in row.cell(0)), 0)
    rest = top[start + 1 :]
    narrower = len(rest) > 1 and all(len(row.cells) > len(top[start].cells) for row in rest)
    return start + (narrower and rest[0].number > top[start].number + 1)


def read_tables(tables: Sequence[Table], layout: Layout) -> DeckFile:
    """Read tables as a deck. Chosen columns apply to the first, and to others laid out like it."""
    cells = Cells()
    notes: list[NoteDraft] = []
    skipped: list[Skipped] = []
    readers: list[_Reader] = []
    for table in tables:
        alike = not readers or readers[0].shape == _shape(table)
        try:
            reader = _Reader(
                table, layout if alike else replace(layout, front=None, back=None), cells
            )
        except UnreadableTable as fault:
            if len(tables) == 1:
                raise NoCards(tr("{cause}. Nothing was imported.", cause=fault)) from fault
            skipped.append(Skipped(_name(table), fault.args[0]))
            continue
        readers.append(reader)
        for row in reader.rows():
            note = reader.note(row)
            if isinstance(note, Skipped):
                skipped.append(note)
            else:
                notes.append(note)
    notices = (notice for reader in readers for notice in reader.notices if notice)
    return DeckFile(
        tuple(notes),
        skipped=tuple(skipped),
        notices=(*cells.notices(), *dict.fromkeys(notices)),
        columns=readers[0].columns() if readers else None,
        turnable=True,
    )


def _name(table: Table) -> str:
    return table.within or phrase("the table at {place}", place=_where(table, table.rows[0]))


def _where(table: Table, row: Row) -> str:
    place = place_name(table.place, row.number)
    return f"{table.within}, {place}" if table.within else place


def _shape(table: Table) -> tuple[Sequence[str], int]:
    return table.headings, len(table.rows[0].cells) if table.rows else 0


class _Reader:
    """Reads the rows of one table."""

    def __init__(self, table: Table, layout: Layout, cells: Cells) -> None:
        self.shape = _shape(table)
        self._table, self._cells, self._direction = table, cells, layout.direction
        self._values = values_by_column(table.rows)[:MAX_COLUMNS]
        self._quiz = self._choice_rows(layout)
        self._front, self._back = self._sides(layout)
        self._stand_ins = {
            side: stand_in(self._values, side, other)
            for side, other in ((self._front, self._back), (self._back, self._front))
        }
        roles = {
            at: role for at, role in table.roles.items() if at not in (self._front, self._back)
        }
        self._column = {role: at for at, role in roles.items()}
        self._tag_columns = [at for at, role in roles.items() if role is Role.TAGS]
        width = max((len(row.cells) for row in table.rows), default=0)
        self._extras = [
            at
            for at in range(min(width, MAX_COLUMNS))
            if at not in (self._front, self._back)
            and roles.get(at) in (None, Role.FRONT, Role.BACK, Role.SIDE, Role.EXTRA)
            and not (at < min(self._front, len(self._values)) and is_ids(self._values[at]))
            and (not self._quiz or at in self._quiz.columns.explanations)
        ]

    def _choice_rows(self, layout: Layout) -> ChoiceRows | None:
        """A reader of questions with options, unless the learner chose a back of their own."""
        table = self._table
        found = quiz_columns(table.headings, self._values)
        if found is None or found.key is None:
            guess = None if table.sides else unnamed_choices(self._values)
            if guess and not any(table.roles.get(at) in _NO_OPTIONS for at in guess.options):
                found = guess
        if found is None or layout.back not in (None, found.key):
            return None
        if layout.front is not None:
            found = replace(found, question=layout.front)
        side = partial(self._cells.side, html=table.html)
        rows = ChoiceRows(found, table.headings, table.rows, side)
        if rows.is_quiz and found.question == found.key:
            raise UnreadableTable(_NO_QUESTIONS)
        return rows if rows.is_quiz else None

    def _sides(self, layout: Layout) -> tuple[int, int]:
        if self._quiz:
            found = self._quiz.columns
            return found.question, found.options[0] if found.key is None else found.key
        front, back = self._table.sides or choose_sides(self._values, self._table.roles)
        if layout.likelier:
            front, back = fullest_sides(self._values, front, back)
        if layout.front is None and layout.back is None and not self._has_clozes:
            require_words(self._values, self._table.headings, (front, back))
        return (
            front if layout.front is None else layout.front,
            back if layout.back is None else layout.back,
        )

    @property
    def _has_clozes(self) -> bool:
        return any("{{c" in value for values in self._values for value in values)

    @property
    def notices(self) -> tuple[str, ...]:
        return self._table.notice, self._quiz.notice if self._quiz else ""

    def rows(self) -> Iterable[Row]:
        rows, merged = self._table.rows, self._table.merged
        return filter(
            self._is_entry, with_merges_filled(rows, merged, self._front) if merged else rows
        )

    def _is_entry(self, row: Row) -> bool:
        """False for a row of a form that has only its serial number, and was never filled in."""
        first = next((cell.strip() for cell in row.cells if cell.strip()), "")
        is_serial = first.isdecimal() and first not in map(row.cell, (self._front, self._back))
        return not (is_serial and row.filled == 1)

    def columns(self) -> Columns:
        headings = dict(enumerate(self._table.headings))
        labels = (
            clip(headings.get(at) or next(filter(None, values)), _LABEL_CHARS)
            if any(values)
            else ""
            for at, values in enumerate(self._values)
        )
        return Columns(tuple(labels), self._front, self._back, header=bool(headings))

    def note(self, row: Row) -> NoteDraft | Skipped:
        where = _where(self._table, row)
        cards = self._cards(row)
        if isinstance(cards, str):
            return Skipped(where, cards)
        tags = self._table.tags
        for column in self._tag_columns:
            tags += self._tags(row.cell(column), column)
        return NoteDraft(cards, row.cell(self._column.get(Role.GUID)), tags, where)

    def _cards(self, row: Row) -> tuple[CardDraft, ...] | str:
        """The row's cards, or why it has none."""
        cells, html = self._cells, self._table.html
        deck = row.cell(self._column.get(Role.DECK)) or self._table.deck
        whole = "".join(row.cells)
        if len(whole) > MAX_ROW_CHARS:
            return phrase("It is over {most:,} characters long", most=MAX_ROW_CHARS)
        if row.is_torn:
            return TORN
        if "{{c" in whole and (cards := self._clozes(row, deck)):
            return cards
        asked, told = (
            row.cell(side) or row.cell(self._stand_ins[side]) for side in (self._front, self._back)
        )
        front, back = cells.side(asked, html), cells.side(told, html)
        if not front.text:
            if not back:
                return phrase("It has no front or back")
            return phrase("“{words}” has no front", words=clip(back.plain, 40))
        hint = (
            cells.note(row.cell(self._column[Role.HINT]), html).text
            if Role.HINT in self._column
            else ()
        )
        shown = (asked,) if row.cell(self._back) else (asked, told)
        extra = self._extra(row, self._extras, *shown) if self._extras else Side()
        if self._quiz:
            content = self._quiz.content(row, front)
            if isinstance(content, str):
                return content
            return (CardDraft(deck, replace(content, extra=extra, hint=hint)),)
        if not back.text:
            return phrase("“{words}” has no back", words=clip(front.plain, 40))
        back, answer = answered(front, back)
        return two_sided(deck, Content(front, back, answer, extra, hint), self._direction_of(row))

    def _clozes(self, row: Row, deck: str) -> tuple[CardDraft, ...]:
        """A row's cloze cards, from the first cell that has gaps.

        Other cells are shown with the answer.
        """
        columns = [self._front, self._back, *self._extras]
        for at in columns:
            if "{{c" in row.cell(at):
                source = self._cells.as_html(row.cell(at), self._table.html)
                extra = self._extra(row, columns, row.cell(at))
                return clozed(deck, source, self._cells.markup, extra)
        return ()

    def _extra(self, row: Row, columns: list[int], *shown: str) -> Side:
        cells = dict.fromkeys(cell for cell in map(row.cell, columns) if cell and cell not in shown)
        return Side(lines(*(self._cells.note(cell, self._table.html).text for cell in cells)))

    def _direction_of(self, row: Row) -> Direction:
        note_type = row.cell(self._column.get(Role.NOTE_TYPE)) or self._table.note_type
        if not note_type:
            return self._direction
        asks_for_reverse = "optional" not in note_type.lower() or row.cell(self._back + 1)
        is_paired = _BOTH_WAYS.search(note_type) or "optional reversed" in note_type.lower()
        return Direction.BOTH if is_paired and asks_for_reverse else self._direction

    def _tags(self, cell: str, column: int) -> tuple[str, ...]:
        """A cell's tags. Spaces separate them only in a tags column with no commas."""
        heading = "".join(self._table.headings[column : column + 1]) or "tags"
        listed = "tag" in heading.lower() and "," not in cell and ";" not in cell
        names = cell.split() if listed else re.split("[,;]", cell)
        return tuple("_".join(name.split()) for name in names if name.strip())
