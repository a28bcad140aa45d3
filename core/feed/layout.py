"""Lays options out as buttons that a phone shows whole."""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase

from core.engine.screen import MAX_ROW_BUTTONS, Row, act, grid
from core.engine.text import Text, bold, display_width, join, text

# The widest label, in columns, for each number of buttons in a row.
_WIDEST = {3: 10, 2: 17, 1: 34}
_OPTION_ROWS = 4
_PARAGRAPH = 60  # an option that takes several lines needs space around it


def choices(options: Sequence[str], actions: Mapping[int, str]) -> tuple[Text, tuple[Row, ...]]:
    """Buttons for the options that have an action. Long ones are listed, and get a letter."""
    widest = max(map(display_width, options))
    for width, limit in _WIDEST.items():
        even = width != 3 or len(options) != 4
        if even and widest <= limit and len(options) <= width * _OPTION_ROWS:
            return (), grid([act(options[at], name) for at, name in actions.items()], width)
    letters = [act(ascii_uppercase[at], name) for at, name in actions.items()]
    return lettered(options, actions), grid(letters, MAX_ROW_BUTTONS)


def lettered(options: Sequence[str], among: Iterable[int]) -> Text:
    """The options as a lettered list. Each keeps its letter as others are used up."""
    listed = (text(bold(f"{ascii_uppercase[at]}."), " ", options[at]) for at in among)
    return join("\n\n" if max(map(len, options)) > _PARAGRAPH else "\n", listed)
