"""A long list, a page at a time.

    shown, paging = page_of(decks, wanted)
    picker(heading, [act(deck.title, f"open:{deck.id}") for deck in shown], paging, row(HOME))

A list that is only read puts `paging.label` and `paging.buttons` on a screen of its own.
The buttons arrive as `Pressed("page", number)`. A `Paging` may be stored in a phase.
"""

from collections.abc import Callable, Iterable, Sequence
from math import ceil
from typing import NamedTuple, TypeVar

from core.engine.screen import Act, Action, Ask, Button, Row, Screen, Select, rows
from core.engine.text import Part, Text, dim, paragraphs
from core.engine.wording import phrase, tr

T = TypeVar("T")

PAGE_SIZE = 8
PREVIOUS, NEXT = phrase("Previous"), phrase("Next")
CHOOSE = phrase("Choose…")


class Paging(NamedTuple):
    """One page of several. Pages count from 0."""

    number: int = 0
    pages: int = 1

    @classmethod
    def of(cls, items: int, wanted: int, size: int = PAGE_SIZE) -> "Paging":
        """The wanted page of so many items, or the last if the list has shrunk."""
        pages = max(ceil(items / size), 1)
        return cls(min(max(wanted, 0), pages - 1), pages)

    @property
    def start(self) -> int:
        """The index of its first item, where pages are of the usual size."""
        return self.number * PAGE_SIZE

    @property
    def is_last(self) -> bool:
        return self.number == self.pages - 1

    @property
    def label(self) -> Text:
        if self.pages == 1:
            return ()
        return dim(tr("Page {page:,} of {pages:,}", page=self.number + 1, pages=self.pages))

    @property
    def buttons(self) -> tuple[Button, ...]:
        return self.buttons_to(lambda number: Act(f"page:{number}"))

    def buttons_to(self, action: Callable[[int], Action]) -> tuple[Button, ...]:
        """Previous and Next, given the action that opens a page. A single page has neither.

        They wrap around, so each stays in its place and the end is one tap from the start.
        """
        if self.pages == 1:
            return ()
        before, after = (self.number - 1) % self.pages, (self.number + 1) % self.pages
        return Button(PREVIOUS, action(before)), Button(NEXT, action(after))

    def cut(self, items: Sequence[T], size: int = PAGE_SIZE) -> tuple[T, ...]:
        return tuple(items[self.number * size : (self.number + 1) * size])


def page_of(items: Sequence[T], wanted: int, size: int = PAGE_SIZE) -> tuple[tuple[T, ...], Paging]:
    """The items on the wanted page, and which page that is."""
    paging = Paging.of(len(items), wanted, size)
    return paging.cut(items, size), paging


def picker(
    body: Part,
    options: Iterable[Button],
    paging: Paging,
    *below: Row | None,
    turns: Row | None = None,
    ask: Ask | None = None,
) -> Screen:
    """One page of options, then the pager (`turns`, if not the usual), then the rows `below`."""
    controls = rows(Select(CHOOSE, tuple(options)), turns or paging.buttons, *below)
    return Screen(paragraphs(body, paging.label), controls, ask)


def number_in(args: str) -> int:
    """An id or a page number from untrusted text, or 0 if it is none."""
    return int(args) if args.isdecimal() and len(args) < 10 else 0
