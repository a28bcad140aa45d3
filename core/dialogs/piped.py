"""Keeps `#2` and `#More` working in piped scripts, on released screens that now share a dialog.

A new screen needs none of this.
"""

from dataclasses import replace

from core.dialogs.paging import NEXT, PREVIOUS, Paging
from core.engine.screen import Row, Screen, Select, row


def with_released_pager(screen: Screen, paging: Paging, next_label: str = "More ›") -> Screen:
    """For a list whose pager did not wrap around, and called Next by `next_label`."""

    def released(controls: Row) -> Row:
        if isinstance(controls, Select) or [one.label for one in controls] != [PREVIOUS, NEXT]:
            return controls
        back, onward = controls[0], controls[1].renamed_from(next_label)
        return row(back if paging.number else None, None if paging.is_last else onward)

    return replace(screen, piped_rows=tuple(map(released, screen.rows)))
