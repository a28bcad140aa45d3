"""Anki's "Notes in Plain Text": a table under lines such as `#separator:tab`."""

import re
from dataclasses import replace

from bot.formats.decks.headings import Role, role_of
from bot.formats.decks.rows import Row, split_rows
from bot.formats.decks.separators import best_split
from bot.formats.decks.table import Table, under_header
from core.study.cards.file_layout import Layout

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_COLUMNS = {
    "guid column": Role.GUID,
    "notetype column": Role.NOTE_TYPE,
    "deck column": Role.DECK,
    "tags column": Role.TAGS,
}
_KEYS = "|".join(
    [*_COLUMNS, "separator", "html", "tags", "columns", "notetype", "deck", "if matches"]
)
_SETTING = re.compile(rf'\s*"?#({_KEYS}) ?:(.*)(?:\n|\Z)', re.IGNORECASE)
_COMMENT = re.compile(r"\s*#[^\t\n]*\n")


def is_anki_text(text: str) -> bool:
    return bool(_settings(text)[0])


def anki_table(text: str, deck: str, layout: Layout) -> Table:
    settings, start = _settings(text)
    body = text[start:]
    rows = list(
        split_rows(body, separator := _separator(settings, body), text.count("\n", 0, start) + 1)
    )
    rows = [row for row in rows if len(row.cells) > 1 or not row.cell(0).startswith("#")]
    values = {key: value.strip(' \t,;"') for key, value in settings.items()}
    declared = {
        int(values[key]) - 1: role
        for key, role in _COLUMNS.items()
        if re.fullmatch("[1-9][0-9]{0,2}", values.get(key, ""))
    }
    header = layout.header if layout.header is not None or not declared else False
    table = under_header(deck, rows, replace(layout, header=header), "line")
    if not table.headings:
        table = replace(table, rows=[row for row in rows if row.filled])
    names = settings["columns"].split(separator) if "columns" in settings else ()
    named = {at: role for at, name in enumerate(names) if (role := role_of(name))}
    roles = {**table.roles, **named, **_with_tags_checked(declared, rows)}
    fields = [at for at in range(len(roles) + 2) if roles.get(at) not in _COLUMNS.values()]
    return replace(
        table,
        deck=values.get("deck") or deck,
        roles=roles,
        sides=(fields[0], fields[1]) if _has_plain_order(table, fields) else None,
        html={"true": True, "false": False}.get(values.get("html", "").lower()),
        tags=tuple(values.get("tags", "").split()),
        note_type=values.get("notetype", ""),
    )


def _settings(text: str) -> tuple[dict[str, str], int]:
    settings: dict[str, str] = {}
    at = end = 0
    while line := _SETTING.match(text, at) or _COMMENT.match(text, at):
        at = line.end()
        if line.re is _SETTING:
            settings[line[1].lower()], end = line[2], at
    return settings, end


def _separator(settings: dict[str, str], body: str) -> str:
    """The separator in use, which a spreadsheet may have changed from the declared one."""
    value = settings.get("separator", "")
    declared = _SEPARATORS.get(value.strip(' \t,;"').lower(), value[:1])
    if declared and declared in body:
        return declared
    split = best_split(body)
    return split.separator if split and split.convincing else "\t"


def _with_tags_checked(roles: dict[int, Role], rows: list[Row]) -> dict[int, Role]:
    """The roles, with the tags moved to the last column if the declared one holds markup."""
    last = max((len(row.cells) for row in rows), default=1) - 1
    return {
        last if role is Role.TAGS and any("</" in row.cell(at) for row in rows) else at: role
        for at, role in roles.items()
    }


def _has_plain_order(table: Table, fields: list[int]) -> bool:
    """Whether the first two fields are front and back, with no others to choose from."""
    return all(not row.cell(at) for row in table.rows for at in fields[2:3])
