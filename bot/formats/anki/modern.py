"""The settings of a recent collection, turned into the JSON that older ones hold.

Since schema 15 they lie in tables of protobuf messages. Every Anki still reads the older form, so
the rest of this package knows only that one, and exports it as it is.
"""

from collections.abc import Callable, Mapping
from sqlite3 import Connection
from typing import Any, TypeAlias

from pydantic_core import from_json

from bot.formats.anki.protobuf import Message

Json: TypeAlias = dict[str, Any]
_Layout: TypeAlias = Mapping[str, tuple[int, Callable[[Message, int], object]]]

_SUBDECK = "\x1f", "::"  # in the tables, and in the JSON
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
# What only a sync needs: an import takes nothing from these.
_ANY_DECK: _Layout = {"collapsed": (1, Message.flag), "browserCollapsed": (2, Message.flag)}
_STUDIED_TODAY = {"newToday": 4, "revToday": 5, "lrnToday": 6, "timeToday": 7}
_DAY_STUDIED = 3
_EXTENDED: _Layout = {
    "extendNew": (2, Message.number),
    "extendRev": (3, Message.number),
    "reviewLimitToday": (8, lambda deck, field: _limit_today(deck.messages(field))),
    "newLimitToday": (9, lambda deck, field: _limit_today(deck.messages(field))),
}
_FILTERED: _Layout = {
    "resched": (1, Message.flag),
    "terms": (2, lambda deck, field: [_term(term) for term in deck.messages(field)]),
    "delays": (3, lambda deck, field: deck.reals(field) or None),
    "previewDelay": (4, Message.number),
    "previewHardSecs": (5, Message.number),
    "previewGoodSecs": (6, Message.number),
    "previewAgainSecs": (7, Message.number),
}
_NEEDS: _Layout = {"req": (8, lambda kind, field: [_needs(one) for one in kind.messages(field)])}
_MORE_OF_PRESET: _Layout = {"newPerDayMinimum": (35, Message.number)}
_NORMAL_DECK, _FILTERED_DECK = 1, 2
_REST = 255


def config(database: Connection) -> Json:
    rows = database.execute(
        "SELECT key, CAST(val AS TEXT) FROM config"
        " WHERE key IN ('creationOffset', 'localOffset', 'nextPos', 'rollover', 'schedVer')"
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
        head | _named(normal, _DECK) | {"name": head["name"].replace(*_SUBDECK)}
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


def whole_config(database: Connection) -> Json:
    rows = database.execute("SELECT key, CAST(val AS TEXT) FROM config")
    return {key: from_json(value) for key, value in rows if value}


def whole_objects(database: Connection) -> list[list[Json]]:
    """The note types, decks and presets with all that Anki keeps in them, add-ons' keys too."""
    more = {head["id"]: message for head, message in _rows(database, "notetypes", "config")}
    kinds = [each | _named(more[each["id"]], _NEEDS) for each in note_types(database)]
    more = {head["id"]: message for head, message in _rows(database, "deck_config", "config")}
    options = [_whole_preset(each, more[each["id"]]) for each in presets(database)]
    more = {head["id"]: message for head, message in _rows(database, "decks", "common")}
    rows = _rows(database, "decks", "kind")
    return [kinds, [_whole_deck(head, kind, more[head["id"]]) for head, kind in rows], options]


def _whole_preset(preset: Json, message: Message) -> Json:
    rest = _with_rest(message, _MORE_OF_PRESET)
    parts = {part: rest.get(part, {}) | preset[part] for part in _PRESET_PARTS}
    return rest | preset | parts | {"dyn": False}


def _whole_deck(head: Json, kind: Message, common: Message) -> Json:
    deck = _with_rest(common, _ANY_DECK) | head | {"name": head["name"].replace(*_SUBDECK)}
    day = common.number(_DAY_STUDIED)
    deck |= {name: [day, common.number(field)] for name, field in _STUDIED_TODAY.items()}
    for filtered in kind.messages(_FILTERED_DECK):
        return deck | _named(filtered, _FILTERED) | {"dyn": 1, "desc": "", "separate": True}
    (normal,) = kind.messages(_NORMAL_DECK)
    return deck | _named(normal, _DECK) | _named(normal, _EXTENDED) | {"dyn": 0}


def _limit_today(found: list[Message]) -> Json | None:
    return {"limit": found[0].number(1), "today": found[0].number(2)} if found else None


def _term(term: Message) -> list[object]:
    return [term.text(1), term.number(2), term.number(3)]


def _needs(card: Message) -> list[object]:
    """The fields that a template needs, which only very old versions of Anki still read."""
    return [card.number(1), ("none", "any", "all")[card.number(2) % 3], card.numbers(3)]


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
