"""What both front ends share in drawing a screen."""

import re
from collections.abc import Iterator

from core.engine.screen import Button, Screen, Select

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SELECT_WIDTH = 3


def inert(raw: str) -> str:
    """The text without the control characters by which a card could drive the terminal."""
    return _CONTROLS.sub("", raw)


def numbered_rows(screen: Screen) -> Iterator[list[tuple[int, Button]]]:
    number = 1
    for controls in screen.rows:
        buttons = controls.options if isinstance(controls, Select) else controls
        width = _SELECT_WIDTH if isinstance(controls, Select) else max(len(buttons), 1)
        for start in range(0, len(buttons), width):
            yield list(enumerate(buttons[start : start + width], number + start))
        number += len(buttons)


def piped_order(screen: Screen) -> list[Button]:
    """The buttons that a script can press by number: the released ones, and then any new."""
    released = {button.action for button in screen.numbered}
    return [*screen.numbered, *(one for one in screen.buttons() if one.action not in released)]


def piped_numbers(screen: Screen) -> Iterator[list[tuple[int, Button]]]:
    """`numbered_rows`, with the numbers of `piped_order`."""
    actions = [button.action for button in piped_order(screen)]
    for row in numbered_rows(screen):
        yield [(actions.index(one.action) + 1, one) for _, one in row] if screen.numbered else row
