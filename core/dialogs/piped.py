"""Keeps `#2` and `#More` working in piped scripts, on released screens that now share a dialog.

A new screen needs none of this.
"""

from collections.abc import Sequence
from dataclasses import replace

from core.dialogs.paging import CHOOSE, NEXT, PREVIOUS, Paging
from core.engine.screen import Button, Row, Screen, Select, row


def with_released_pager(screen: Screen, paging: Paging, next_label: str = "More ›") -> Screen:
    """For a list whose pager did not wrap around, and called Next by `next_label`."""

    def released(controls: Row) -> Row:
        if isinstance(controls, Select) or [one.label for one in controls] != [PREVIOUS, NEXT]:
            return controls
        back, onward = controls[0], controls[1].renamed_from(next_label)
        return row(back if paging.number else None, None if paging.is_last else onward)

    return replace(screen, piped_rows=tuple(map(released, screen.rows)))


def with_released_order(screen: Screen, *buttons: Button | None) -> Screen:
    """For a screen whose buttons were in this order."""
    return replace(screen, piped_rows=(row(*buttons),))


def with_released_options(screen: Screen, paging: Paging, options: Sequence[Button]) -> Screen:
    """For a `picker` that listed these options at once, and had no pager."""
    if paging.number or paging.pages == 1:
        return screen
    _, pager, *below = screen.rows
    listed = Select(CHOOSE, tuple(options))
    return replace(screen, hidden=listed.options, piped_rows=(listed, *below, pager))
