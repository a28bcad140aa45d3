"""A long list, a page at a time."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from core.engine.screen import Button, act, row
from core.engine.text import Text, dim

T = TypeVar("T")

PAGE_SIZE = 8


class Paging(NamedTuple):
    """One page of several. Pages count from 0."""

    number: int = 0
    pages: int = 1

    @classmethod
    def of(cls, items: int, wanted: int) -> "Paging":
        """The wanted page, or the last if the list has shrunk."""
        pages = max(-(-items // PAGE_SIZE), 1)
        return cls(min(max(wanted, 0), pages - 1), pages)

    @property
    def start(self) -> int:
        return self.number * PAGE_SIZE

    @property
    def is_last(self) -> bool:
        return self.number == self.pages - 1

    @property
    def label(self) -> Text:
        return dim(f"Page {self.number + 1:,} of {self.pages:,}") if self.pages > 1 else ()

    @property
    def buttons(self) -> tuple[Button, ...]:
        """They go round, so each stays in its place and the end is one tap from the start."""
        if self.pages == 1:
            return ()
        return row(
            act("Previous", f"page:{(self.number - 1) % self.pages}"),
            act("Next", f"page:{(self.number + 1) % self.pages}"),
        )

    def cut(self, items: Sequence[T]) -> tuple[T, ...]:
        return tuple(items[self.start : self.start + PAGE_SIZE])
