"""Buttons, drop-downs and the modal. A custom id holds all that is needed to answer it later."""

import re
from collections import Counter
from dataclasses import dataclass

import discord
from discord import ui

from bot.adapters.discord.markdown import shorten
from bot.adapters.messages import units
from core.engine.screen import (
    MAX_ROW_BUTTONS,
    MAX_ROWS,
    Address,
    Ask,
    Button,
    Link,
    Look,
    Screen,
    Select,
)
from core.engine.wording import tr

TEXT_FIELD = "text"
FILE_FIELD = "file"
MAX_CUSTOM_ID = 100
MAX_MODAL_TEXT = 4000

_STYLES = {
    Look.PLAIN: discord.ButtonStyle.secondary,
    Look.PRIMARY: discord.ButtonStyle.primary,
    Look.GOOD: discord.ButtonStyle.success,
    Look.DANGER: discord.ButtonStyle.danger,
}
_REPEAT = re.compile(r"^~\d+~")
_PROMPT = re.compile(r"\?(?:(\d{1,18})\.(\d{1,9}))?\|(p?)(f?)\|(.*)", re.ASCII)

Item = ui.Button[ui.View] | ui.Select[ui.View]


@dataclass(frozen=True, slots=True)
class Prompt:
    """An `Ask` and the step that it belongs to, as carried by its button and by its modal."""

    address: Address | None
    ask: Ask

    @classmethod
    def parse(cls, custom_id: str) -> "Prompt | None":
        if not (found := _PROMPT.fullmatch(custom_id)):
            return None
        activity, step, paragraph, file, placeholder = found.groups()
        address = Address(int(activity), int(step)) if activity else None
        return cls(address, Ask(placeholder=placeholder, long=bool(paragraph), file=bool(file)))

    @property
    def custom_id(self) -> str:
        flags = "p" * (self.ask.long or self.ask.many) + "f" * self.ask.file
        head = f"?{self.address or ''}|{flags}|"
        return head + shorten(self.ask.placeholder, MAX_CUSTOM_ID - len(head))

    def modal(self, title: str, question: str) -> ui.Modal:
        """The form, under the question, since on a phone it covers the message."""
        form = ui.Modal(title=shorten(title, 45), custom_id=self.custom_id)
        if question and units(question) <= MAX_MODAL_TEXT:
            form.add_item(ui.TextDisplay(question))
        field: ui.TextInput[ui.Modal] = ui.TextInput(
            custom_id=TEXT_FIELD,
            style=discord.TextStyle.paragraph if self.ask.long else discord.TextStyle.short,
            placeholder=self.ask.placeholder or None,
            required=not self.ask.file,
        )
        form.add_item(ui.Label(text=tr("Type here"), component=field))
        if self.ask.file:
            upload: ui.FileUpload[ui.Modal] = ui.FileUpload(custom_id=FILE_FIELD, required=False)
            form.add_item(ui.Label(text=tr("Or add a file"), component=upload))
        form.stop()
        return form


def token_of(custom_id: str) -> str:
    return _REPEAT.sub("", custom_id)


def controls(screen: Screen, *, typing: bool) -> ui.View:
    """The screen's rows. Where the bot cannot read `typing`, its `ask` is a button among them."""
    ids = _CustomIds(screen)
    rows: list[list[Item]] = [
        [_select(row, at, ids)] if isinstance(row, Select) else [_button(b, ids) for b in row]
        for at, row in enumerate(screen.rows)
    ]
    if screen.ask and not typing:
        opener: Item = ui.Button(
            style=discord.ButtonStyle.primary,
            label=_label(screen.ask.label, 80),
            custom_id=Prompt(screen.address, screen.ask).custom_id,
        )
        _place(opener, rows)
    view = ui.View(timeout=None)
    for at, items in enumerate(rows):
        for item in items:
            item.row = at
            view.add_item(item)
    view.stop()  # or discord.py would keep it for ever, waiting for presses that we route ourselves
    return view


class _CustomIds:
    """Discord wants each id once in a message, so a repeated token gets a prefix."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._used: Counter[str] = Counter()

    def take(self, button: Button) -> str:
        if isinstance(button.action, Link):
            raise TypeError("a link has no token")
        token = self._screen.token(button.action)
        self._used[token] += 1
        return token if self._used[token] == 1 else f"~{self._used[token]}~{token}"


def _button(button: Button, ids: _CustomIds) -> Item:
    label = _label(button.label, 80)
    if isinstance(button.action, Link):
        return ui.Button(label=label, url=button.action.url)
    return ui.Button(label=label, style=_STYLES[button.look], custom_id=ids.take(button))


def _select(select: Select, row: int, ids: _CustomIds) -> Item:
    return ui.Select(
        custom_id=f"#{row}",
        placeholder=_label(select.placeholder, 150),
        options=[
            discord.SelectOption(label=_label(option.label, 100), value=ids.take(option))
            for option in select.options
        ],
    )


def _label(raw: str, limit: int) -> str:
    return shorten(raw, limit) or "…"


def _place(opener: Item, rows: list[list[Item]]) -> None:
    """Put the button that opens the form first: beside one or two buttons, or in a row above."""
    roomy = [row for row in rows if isinstance(row[0], ui.Button) and len(row) < MAX_ROW_BUTTONS]
    if roomy and (len(rows) == MAX_ROWS or (roomy[0] is rows[0] and len(rows[0]) <= 2)):
        roomy[0].insert(0, opener)
    else:
        rows.insert(0, [opener])
