"""What the Bot API rejects, written apart from the renderer so that it can catch it out."""

import json
import re
from functools import cache
from itertools import combinations

from bot.adapters.telegram.links import DeepLinks
from bot.adapters.telegram.render import render
from tests.samples import SHARED

_PLAIN_TYPES = {"String": str, "Integer": int, "Boolean": bool, "Float": int | float}
_WEB_ADDRESS = re.compile(r"https?://[^\s/.]+(\.[^\s/.]+)+(/\S*)?")


class ApiError(Exception):
    """An answer that a working bot can get, and must cope with."""

    def __init__(self, description, status=400, **parameters):
        prefix = {400: "Bad Request: ", 403: "Forbidden: ", 409: "Conflict: "}.get(status, "")
        super().__init__(prefix + description)
        self.status = status
        self.parameters = parameters


class Violation(ApiError):
    """A request that a working bot never makes."""


def require(condition, description):
    if not condition:
        raise Violation(description)


def check_fits(screen):
    """Raise `Violation` unless Telegram takes this screen, in private and in a group."""
    for links in (None, DeepLinks("lorebound_bot", "key")):
        for part in render(screen, links):
            entities = [entity.to_dict() for entity in part.entities or ()]
            check_text(part.text, entities, caption=part.media is not None)
            check_keyboard(part.markup.to_dict() if part.markup else None)


def check_text(text, entities, caption=False):
    if caption:
        require(len(text) <= 1024, "message caption is too long")
    else:
        require(text.strip(), "message text is empty")
        require(len(text) <= 4096, "message is too long")
    require(len(entities) <= 100, "entities after the 100th would be dropped")
    units = text.encode("utf-16-le")
    ranges = [(e["offset"], e["offset"] + e["length"], e["type"]) for e in entities]
    for start, end, _ in ranges:
        require(0 <= start < end <= len(units) // 2, "can't parse entities: out of range")
        for edge in (start, end):
            halved = units[edge * 2 + 1 : edge * 2 + 2] in (b"\xdc", b"\xdd", b"\xde", b"\xdf")
            require(not halved, "can't parse entities: in the middle of a UTF-16 symbol")
    for first, second in combinations(sorted(ranges, key=lambda r: (r[0], -r[1])), 2):
        if second[0] < first[1]:
            kinds = {first[2], second[2]}
            require(second[1] <= first[1], "can't parse entities: they overlap")
            require(kinds != {"blockquote"}, "can't parse entities: nested quotations")
            require("blockquote" in kinds or not kinds & {"code", "pre"}, "styles inside code")
    for entity in entities:
        if entity["type"] == "text_link" and not _WEB_ADDRESS.fullmatch(entity["url"]):
            raise ApiError(f"entity URL '{entity['url']}' is invalid: Wrong HTTP URL")


def check_keyboard(markup):
    rows = markup["inline_keyboard"] if markup else []
    require(sum(map(len, rows)) <= 100, "reply markup is too long")
    for row in rows:
        require(1 <= len(row) <= 8, "a row holds 1 to 8 buttons")
        for button in row:
            require(button["text"].strip(), "a button needs a label")
            require(("url" in button) != ("callback_data" in button), "a button needs one action")
            require(button.get("style", "danger") in ("danger", "success", "primary"), "bad style")
            if "callback_data" in button:
                require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")
            elif link := re.fullmatch(r"https://t\.me/\w+\?start=(.*)", button["url"]):
                require(re.fullmatch(r"[\w-]{1,64}", link[1]), "the deep link would be ignored")
            elif not _WEB_ADDRESS.fullmatch(button["url"]):
                raise ApiError("BUTTON_URL_INVALID")


def check_commands(commands):
    require(len(commands) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        require(re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(command["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")


@cache
def specification():
    path = SHARED / "reference/specs/telegram/api.json"
    return json.loads(path.read_text()) if path.exists() else None


def check_request(method, parameters):
    """Names, types and required fields, when the specification lies beside the checkout."""
    if spec := specification():
        require(_has_fields(parameters, spec["methods"][method]), f"{method} breaks the spec")


def conforms(value, kind):
    if kind.startswith("Array of "):
        return isinstance(value, list) and all(conforms(item, kind[9:]) for item in value)
    if kind in _PLAIN_TYPES:
        return isinstance(value, _PLAIN_TYPES[kind])
    if kind == "InputFile":
        return isinstance(value, tuple)
    described = specification()["types"][kind]
    if "subtypes" in described:
        return any(conforms(value, subtype) for subtype in described["subtypes"])
    return isinstance(value, dict) and _has_fields(value, described)


def _has_fields(value, described):
    found = 0
    for field in described.get("fields", ()):
        if field["name"] in value:
            found += 1
            if not any(conforms(value[field["name"]], kind) for kind in field["types"]):
                return False
        elif field["required"]:
            return False
    return found == len(value)
