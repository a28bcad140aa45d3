"""A screen's controls as an inline keyboard."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from telegram import InlineKeyboardButton

from bot.adapters.telegram.links import DeepLinks
from core.engine.language import ENGLISH
from core.engine.screen import Button, Link, Look, Private, Row, Screen, Select
from core.engine.text import clean, clip, display_width

_STYLES = {Look.PRIMARY: "primary", Look.GOOD: "success", Look.DANGER: "danger"}
_LONGEST_LABEL = 64
# Buttons share a row equally. For each number of them, the widest label that a phone shows whole.
WIDEST_LABEL = {1: 36, 2: 17, 3: 10, 4: 7, 5: 4}


class Key(NamedTuple):
    """A button. It replaces the library's far larger one, as each chat's last screen is cached."""

    text: str
    style: str | None
    url: str | None = None
    callback_data: str | None = None

    def button(self) -> InlineKeyboardButton:
        return InlineKeyboardButton(self.text, self.url, self.callback_data, style=self.style)


Keyboard = tuple[tuple[Key, ...], ...]


def keyboard(screen: Screen, links: DeepLinks | None) -> Keyboard:
    """A screen's inline keyboard. In a group, `links` turns private steps into deep links."""
    return tuple(
        tuple(_key(button, screen, links) for button in buttons)
        for controls in screen.rows
        for buttons in lines_of(controls, screen.language)
        if buttons
    )


def lines_of(controls: Row, language: str) -> Iterable[Sequence[Button]]:
    """Rows are designed in English. One whose translation would be cut is split evenly."""
    if isinstance(controls, Select):
        return _wrap(controls.options)
    if language == ENGLISH or not controls:
        return [controls]
    widest = max(display_width(button.label) for button in controls)
    most = max((count for count, width in WIDEST_LABEL.items() if widest <= width), default=1)
    size = ceil(len(controls) / ceil(len(controls) / most))
    return [controls[at : at + size] for at in range(0, len(controls), size)]


def as_json(rows: Keyboard) -> dict[str, object] | None:
    """As the Bot API takes it. Going through the library's objects was a tenth of a press."""
    buttons = [[{k: v for k, v in key._asdict().items() if v} for key in row] for row in rows]
    return {"inline_keyboard": buttons} if rows else None


def _key(button: Button, screen: Screen, links: DeepLinks | None) -> Key:
    label = clip(clean(button.label), _LONGEST_LABEL) or "…"
    style = _STYLES.get(button.look)
    match button.action:
        case Link(url):
            return Key(label, style, url)
        case Private() as action if links:
            return Key(label, style, links.url(action))
        case action:
            return Key(label, style, callback_data=screen.token(action))


def _wrap(options: Sequence[Button]) -> Iterator[Sequence[Button]]:
    buttons: list[Button] = []
    for option in options:
        widest = max(display_width(button.label) for button in (*buttons, option))
        if buttons and widest > WIDEST_LABEL.get(len(buttons) + 1, -1):
            yield buttons
            buttons = []
        buttons.append(option)
    yield buttons
