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
