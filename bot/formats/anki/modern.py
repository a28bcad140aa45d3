"""The settings of a recent collection, turned into the JSON that older ones hold.

Since schema 15 they lie in tables of protobuf messages. Every Anki still reads the older form, so
the rest of this package knows only that one, and exports it as it is.
"""

from collections.abc import Callable, Mapping
from sqlite3 import Connection
from typing import Any, TypeAlias

from pydantic_core import from_json

from bot.formats.anki.protobuf import Message
from core.study.cards.card import SUBDECK

Json: TypeAlias = dict[str, Any]
_Layout: TypeAlias = Mapping[str, tuple[int, Callable[[Message, int], object]]]

_NOTE_TYPE: _Layout = {
    "type": (1, Message.number),
    "sortf": (2, Message.number),
    "css": (3, Message.text),
    "did": (4, Message.optional),
    "latexPre": (5, Message.text),
    "latexPost": (6, Message.text),
    "latexsvg": (7, Message.flag),
    "originalStockKind": (9, Message.number),
    "originalId": (10, Message.optional),
}
_FIELD: _Layout = {
    "sticky": (1, Message.flag),
    "rtl": (2, Message.flag),
    "font": (3, Message.text),
    "size": (4, Message.number),
    "description": (5, Message.text),
    "plainText": (6, Message.flag),
    "collapsed": (7, Message.flag),
    "excludeFromSearch": (8, Message.flag),
    "id": (9, Message.optional),
    "tag": (10, Message.optional),
    "preventDeletion": (11, Message.flag),
}
_TEMPLATE: _Layout = {
    "qfmt": (1, Message.text),
    "afmt": (2, Message.text),
    "bqfmt": (3, Message.text),
    "bafmt": (4, Message.text),
    "did": (5, Message.optional),
    "bfont": (6, Message.text),
    "bsize": (7, Message.number),
    "id": (8, Message.optional),
}
_DECK: _Layout = {
    "conf": (1, Message.number),
    "desc": (4, Message.text),
    "md": (5, Message.flag),
    "reviewLimit": (6, Message.optional),
    "newLimit": (7, Message.optional),
    "desiredRetention": (10, lambda deck, field: round(deck.real(field) * 100) or None),
}
_PRESET: _Layout = {
    "fsrsWeights": (3, Message.reals),
    "easyDaysPercentages": (4, Message.reals),
    "fsrsParams5": (5, Message.reals),
    "fsrsParams6": (6, Message.reals),
    "autoplay": (23, lambda preset, field: not preset.flag(field)),
    "maxTaken": (24, Message.number),
    "timer": (25, Message.number),
    "replayq": (26, lambda preset, field: not preset.flag(field)),
    "buryInterdayLearning": (29, Message.flag),
    "newMix": (30, Message.number),
    "interdayLearningMix": (31, Message.number),
    "newSortOrder": (32, Message.number),
    "reviewOrder": (33, Message.number),
    "newGatherPriority": (34, Message.number),
    "questionAction": (36, Message.number),
    "desiredRetention": (37, Message.real),
    "stopTimerOnAnswer": (38, Message.flag),
    "sm2Retention": (40, Message.real),
    "secondsToShowQuestion": (41, Message.real),
    "secondsToShowAnswer": (42, Message.real),
    "answerAction": (43, Message.number),
    "waitForAudio": (44, Message.flag),
    "weightSearch": (45, Message.text),
    "ignoreRevlogsBeforeDate": (46, Message.text),
}
_PRESET_PARTS: Mapping[str, _Layout] = {
    "new": {
        "delays": (1, Message.reals),
        "perDay": (9, Message.number),
        "initialFactor": (11, lambda preset, field: round(preset.real(field) * 1000)),
        "ints": (18, lambda preset, field: [preset.number(field), preset.number(field + 1), 0]),
        "order": (20, lambda preset, field: int(not preset.flag(field))),
        "bury": (27, Message.flag),
    },
    "rev": {
        "perDay": (10, Message.number),
        "ease4": (12, Message.real),
        "hardFactor": (13, Message.real),
        "ivlFct": (15, Message.real),
        "maxIvl": (16, Message.number),
        "bury": (28, Message.flag),
    },
    "lapse": {
        "delays": (2, Message.reals),
        "mult": (14, Message.real),
        "minInt": (17, Message.number),
        "leechAction": (21, Message.number),
        "leechFails": (22, Message.number),
    },
}
_NORMAL_DECK = 1
_REST = 255


def config(database: Connection) -> Json:
    rows = database.execute(
        "SELECT key, CAST(val AS TEXT) FROM config"
        " WHERE key IN ('creationOffset', 'localOffset', 'rollover', 'schedVer')"
    )
    return {key: from_json(value) for key, value in rows}


def note_types(database: Connection) -> list[Json]:
    found: dict[int, Json] = {
        head["id"]: head | _with_rest(message, _NOTE_TYPE) | {"flds": [], "tmpls": []}
        for head, message in _rows(database, "notetypes", "config")
    }
    for table, key, layout in (("fields", "flds", _FIELD), ("templates", "tmpls", _TEMPLATE)):
        rows = database.execute(f"SELECT ntid, ord, name, config FROM {table} ORDER BY ntid, ord")
        for owner, ordinal, name, encoded in rows:
            if owner in found:
                part = {"name": name, "ord": ordinal} | _with_rest(Message(encoded), layout)
                found[owner][key].append(part)
    return list(found.values())


def decks(database: Connection) -> list[Json]:
    """The ordinary decks. A filtered deck only borrows its cards."""
    return [
        head | _named(normal, _DECK) | {"name": head["name"].replace("\x1f", SUBDECK)}
        for head, kind in _rows(database, "decks", "kind")
        for normal in kind.messages(_NORMAL_DECK)
    ]


def presets(database: Connection) -> list[Json]:
    return [
        head
        | _named(message, _PRESET)
        | {part: _named(message, layout) for part, layout in _PRESET_PARTS.items()}
        for head, message in _rows(database, "deck_config", "config")
    ]


def _rows(database: Connection, table: str, column: str) -> list[tuple[Json, Message]]:
    rows = database.execute(f"SELECT id, name, mtime_secs, {column} FROM {table}")
    return [
        ({"id": key, "name": name, "mod": changed, "usn": 0}, Message(encoded))
        for key, name, changed, encoded in rows
    ]


def _named(message: Message, layout: _Layout) -> Json:
    return {name: read(message, field) for name, (field, read) in layout.items()}


def _with_rest(message: Message, layout: _Layout) -> Json:
    """The settings, plus the keys from add-ons and older versions that Anki keeps as JSON."""
    return dict(from_json(message.text(_REST) or "{}")) | _named(message, layout)
