"""Reads the SQLite database inside a package, of any generation, trusting nothing in it."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TypeVar

from pydantic_core import from_json

from bot.formats.anki import modern
from bot.formats.anki.modern import Json
from bot.formats.anki.opening import opened
from bot.formats.anki.rows import CardRow, LogRow, LogType, NoteRow
from core.engine.errors import Refusal
from core.engine.wording import phrase, tr
from core.study.cards.drafts import require_few_enough
from core.study.time.study_days import DEFAULT_ROLLOVER, Calendar

MAX_REVIEWS = 5_000_000
_NEWEST_SCHEMA = 18
_FIRST_MODERN_SCHEMA = 15
_DAY_MINUTES = 24 * 60

TOO_NEW = phrase(
    "This package comes from a newer Anki than I can read. Nothing was stored. "
    'Export it again with "Support older Anki versions" ticked.'
)

_Row = TypeVar("_Row", NoteRow, CardRow, LogRow)


@dataclass(frozen=True, slots=True)
class Collection:
    """All that a package's database holds."""

    calendar: Calendar
    first_day: date  # the day from which due days are counted
    note_types: Mapping[int, Json]
    decks: Mapping[int, Json]
    presets: Mapping[int, Json]
    notes: list[NoteRow]
    cards: list[CardRow]
    history: Mapping[int, list[LogRow]]  # by card, oldest first


def read_collection(path: Path) -> Collection:
    with opened(path) as database:
        _check(database)
        created, config, note_types, decks, presets = _settings(database)
        # Anki's export of a deck has no `rollover`, and ours has none of a profile's other keys.
        calendar, first_day = days_of(created, config, whole={"rollover", "nextPos"} <= {*config})
        return Collection(
            calendar=calendar,
            first_day=first_day,
            note_types=_by_id(note_types),
            decks=_by_id([deck for deck in decks if not deck.get("dyn")]),
            presets=_by_id(presets),
            notes=list(_rows(database, "notes", NoteRow)),
            cards=list(_rows(database, "cards", CardRow)),
            history=_history(database, three_buttons=config.get("schedVer", 1) == 1),
        )


def _check(database: sqlite3.Connection) -> None:
    notes, cards, reviews = (
        database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
        for table in ("notes", "cards", "revlog")
    )
    require_few_enough(max(notes, cards))
    if reviews > MAX_REVIEWS:
        raise Refusal(
            tr(
                "This package has more than {most:,} reviews, which is the limit. Nothing was "
                "stored. Export it from Anki a deck at a time.",
                most=MAX_REVIEWS,
            )
        )


def _settings(database: sqlite3.Connection) -> tuple[int, Json, list[Json], list[Json], list[Json]]:
    created, schema, config, *documents = database.execute(
        "SELECT crt, ver, conf, models, decks, dconf FROM col"
    ).fetchone()
    if schema > _NEWEST_SCHEMA:
        raise Refusal(TOO_NEW)
    if schema >= _FIRST_MODERN_SCHEMA:
        note_types, decks = modern.note_types(database), modern.decks(database)
        return created, modern.config(database), note_types, decks, modern.presets(database)
    note_types, decks, presets = (
        [{"id": key} | item for key, item in from_json(document or "{}").items()]
        for document in documents
    )
    return created, from_json(config or "{}"), note_types, decks, presets


def _by_id(documents: list[Json]) -> dict[int, Json]:
    """The documents by their integer ids, which some packages write as text."""
    return {int(item["id"]): item | {"id": int(item["id"])} for item in documents}


def days_of(created: int, config: Json, *, whole: bool) -> tuple[Calendar, date]:
    """The collection's calendar and first day. Anki's offsets are minutes west of UTC.

    A `whole` collection has its device's offset, unless that is 0. An exported deck at most says
    where its collection was created.
    """
    config = {key: value for key, value in config.items() if value is not None}
    rollover = int(config.get("rollover", DEFAULT_ROLLOVER)) % 24
    west = config.get("localOffset", 0 if whole else None)
    west_then = config.get("creationOffset", west)
    if west_then is None:
        # Older collections name no zone, but were created at the rollover hour in it.
        west_then = (created // 60 - rollover * 60 + 13 * 60) % _DAY_MINUTES - 13 * 60
    first_day = datetime.fromtimestamp(created - west_then * 60, UTC).date()
    west = int(west_then if west is None else west)
    hours, minutes = divmod(abs(west) % _DAY_MINUTES, 60)
    return Calendar(f"UTC{'-' if west > 0 else '+'}{hours:02}:{minutes:02}", rollover), first_day


def _rows(database: sqlite3.Connection, table: str, row: type[_Row]) -> Iterator[_Row]:
    """A table's rows with their types checked, since add-ons put any type in any column."""
    columns = ", ".join(
        f"CAST(coalesce([{name}], '') AS {'TEXT' if kind is str else 'INTEGER'})"
        for name, kind in row.__annotations__.items()
    )
    return map(row._make, database.execute(f"SELECT {columns} FROM {table} ORDER BY id"))


def _history(database: sqlite3.Connection, three_buttons: bool) -> dict[int, list[LogRow]]:
    history = defaultdict(list)
    for row in _rows(database, "revlog", LogRow):
        # Anki's first scheduler had no Hard for a card in its steps, so 2 was Good and 3 Easy.
        if three_buttons and row.ease in (2, 3) and row.type in _STEPS:
            row = row._replace(ease=row.ease + 1)
        history[row.cid].append(row)
    return dict(history)


_STEPS = (LogType.LEARNING, LogType.RELEARNING)
