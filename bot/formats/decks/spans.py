"""Merged cells: a heading over several columns, and a value beside several rows."""

from collections.abc import Container, Sequence
from itertools import takewhile

from bot.formats.decks.columns import WORD_CLASS
from bot.formats.decks.headings import Role, role_of
from bot.formats.decks.rows import Row

_LONGEST_LABEL = 30


def with_spans_joined(headings: Sequence[str], rows: Sequence[Row]) -> tuple[list[str], list[Row]]:
    """The headings and rows, with the senses under a spanning heading in its first column.

    A merged cell reaches us as a heading with empty ones after it, in a workbook as in its CSV.
    """
    width = max((len(row.cells) for row in rows), default=0)
    names, body = [*headings, *[""] * (width - len(headings))], list(rows)
    spans = [_span(names, at) for at, name in enumerate(names) if name]
    spans = [span for span in spans if len(span) > 1]
    classes = [at for at, name in enumerate(names) if WORD_CLASS.fullmatch(name)]
    labels = Row(0, [])
    if body and _is_second_header(body[0], names, spans):
        labels = body.pop(0)
    elif len(classes) > 1 and classes[0] > 0 and _are_alternatives(classes, body):
        joined = [*names[: classes[0]], "Meaning", *names[classes[0] + 1 :]]
        return joined, [_joined(row, classes, Row(0, names)) for row in body]
    for span in spans:
        senses = [at for at in span if role_of(labels.cell(at)) is not Role.EXTRA] or span
        if role_of(names[span[0]]) is not Role.BOOKKEEPING and _are_alternatives(senses, body):
            body = [_joined(row, senses, labels) for row in body]
        elif labels.filled:  # columns in their own right, such as "Verb" over its forms
            for at in span[1:]:
                names[at] = labels.cell(at)
    return names[: max(len(headings), len(labels.cells))], body


def with_merges_filled(
    rows: Sequence[Row], merged: Container[tuple[int, int]], front: int
) -> list[Row]:
    """The rows, with those that share a merged front as one, and other merged values repeated.

    `merged` has the row's number and the column of each cell that continues the one above it.
    """
    kept: list[Row] = []
    for row in rows:
        above = kept[-1] if kept else Row(0, [])
        columns = range(max(len(row.cells), len(above.cells)))
        if kept and (row.number, front) in merged:
            both = ((above.cell(at), row.cell(at)) for at in columns)
            kept[-1] = Row(above.number, ["; ".join(filter(None, pair)) for pair in both])
        else:
            cells = [(above if (row.number, at) in merged else row).cell(at) for at in columns]
            kept.append(Row(row.number, cells))
    return kept


def _span(names: Sequence[str], start: int) -> list[int]:
    return [start, *takewhile(lambda at: not names[at], range(start + 1, len(names)))]


def _is_second_header(row: Row, names: Sequence[str], spans: Sequence[Sequence[int]]) -> bool:
    """Whether the row only labels the columns under spanning headings."""
    spanned = {at for span in spans for at in span}
    filled = [at for at in range(len(row.cells)) if row.cell(at)]
    return (
        len(filled) > 1
        and any(name and at not in spanned for at, name in enumerate(names))
        and all(at in spanned and len(row.cell(at)) <= _LONGEST_LABEL for at in filled)
    )


def _are_alternatives(span: Sequence[int], rows: Sequence[Row]) -> bool:
    """Whether many rows fill another of the columns in place of the first."""
    filled = [row for row in rows if any(map(row.cell, span))]
    return 10 * sum(not row.cell(span[0]) for row in filled) > len(filled)


def _joined(row: Row, span: Sequence[int], labels: Row) -> Row:
    senses = (
        f"{row.cell(at)} ({labels.cell(at)})" if labels.cell(at) else row.cell(at)
        for at in span
        if row.cell(at)
    )
    cells = ["" if at in span else row.cell(at) for at in range(max(len(row.cells), span[0] + 1))]
    cells[span[0]] = "; ".join(senses)
    return Row(row.number, cells)
