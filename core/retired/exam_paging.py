"""The pager that exams had of their own."""

from collections.abc import Callable

from core.dialogs.paging import Paging, number_in
from core.engine.screen import Button, row
from core.engine.text import Text

__all__ = ["number_in", "page_count", "page_label", "pager"]


def pager(page: int, pages: int, button: Callable[[str, int], Button]) -> tuple[Button, ...]:
    back = button("‹ Previous", page - 1) if page > 0 else None
    return row(back, button("More ›", page + 1) if page + 1 < pages else None)


def page_count(items: int, size: int) -> int:
    return Paging.of(items, 0, size).pages


def page_label(page: int, pages: int) -> Text:
    return Paging(page, pages).label
