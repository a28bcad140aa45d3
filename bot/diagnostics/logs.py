"""Structured logs, with tokens, keys and learners' text kept out of them."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import Field, SecretStr, field_validator

from bot.settings import Section, Settings, load
from core.engine.errors import Unavailable

_OURS = ("bot", "core", "storage")
_FRAMES, _CAUSES = 12, 4
_SHORTEST_SECRET = 6
_CREDENTIALS = r"[0-9]{5,}:[\w-]{30,}|\bsk-[\w-]{8,}|(?<=://)[^/\s@]+(?=@)"


class LogSettings(Section):
    """Without a format, a terminal gets text and anything else gets JSON."""

    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["json", "text"] | None = None
    api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _any_case(cls, typed: str | None) -> str | None:
        return typed and typed.lower()


def configure(settings: Settings, *, serving: bool) -> None:
    own = load(LogSettings)
    secrets = (settings.telegram_token, settings.discord_token, own.api_key)
    as_json = own.log_format == "json" if own.log_format else serving and not sys.stderr.isatty()
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet((s.get_secret_value() for s in secrets if s), as_json=as_json))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])  # below it, libraries log payloads
    for name in _OURS:
        logging.getLogger(name).setLevel(own.log_level.upper() if serving else logging.WARNING)
    if serving:
        logging.captureWarnings(True)
        logging.raiseExceptions = False  # a failure to log would print the record's arguments
        sys.excepthook = lambda *fault: logging.getLogger("bot").critical("Crashed", exc_info=fault)


class Discreet(logging.Formatter):
    """One line a record. An exception gives its type and place, but never its message."""

    def __init__(self, secrets: Iterable[str], *, as_json: bool) -> None:
        super().__init__()
        known = [re.escape(s.strip()) for s in secrets if len(s.strip()) >= _SHORTEST_SECRET]
        self._secret = re.compile("|".join((*known, _CREDENTIALS)))
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "timestamp": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": self._secret.sub("[secret]", _message(record)),
        }
        if record.exc_info and (error := record.exc_info[1]):
            entry["exception"] = _chain(error)
        if self._as_json:
            return json.dumps(entry)
        line = "{timestamp} {level:7} {logger}: {event}".format_map(entry)
        return " ".join((*line.splitlines(), *map(json.dumps, entry.get("exception", ()))))


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] not in _OURS:
        # A library's arguments, and what it quotes or appends, may be anything that it was given.
        return re.split(r"[\n:'\"(<{\[]", str(record.msg), maxsplit=1)[0].strip()
    if not record.args or not isinstance(record.args, tuple):
        return record.getMessage()
    return str(record.msg) % tuple(map(_harmless, record.args))


def _harmless(argument: object) -> object:
    if isinstance(argument, BaseException) and not isinstance(argument, Unavailable):
        return type(argument).__name__
    return argument


def _chain(last: BaseException) -> list[dict[str, Any]]:
    chain: list[dict[str, Any]] = []
    error: BaseException | None = last
    while error and len(chain) < _CAUSES:
        frames = [
            f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        chain.append({"type": type(error).__name__, "frames": frames[-_FRAMES:]})
        error = error.__cause__ or error.__context__
    return chain
