"""What may and may not reach a log."""

import json
import logging
import sys

import pytest

from bot.diagnostics.logs import Discreet
from core.engine.errors import Unavailable


def line(logger, message, *arguments, fault=None, as_json=True):
    record = logging.LogRecord(logger, logging.ERROR, "", 0, message, arguments, fault)
    return Discreet(["hunter2hunter2"], as_json=as_json).format(record)


@pytest.mark.parametrize("as_json", [True, False])
def test_an_exception_gives_its_type_and_place_but_not_its_message(as_json):
    try:
        try:
            int("my diary")
        except ValueError as error:
            raise KeyError("my diary") from error
    except KeyError as error:
        said = line("core.engine", "Failed: %s", error, fault=sys.exc_info(), as_json=as_json)
    assert "diary" not in said
    assert all(part in said for part in ("KeyError", "ValueError", "test_an_exception_gives"))


@pytest.mark.parametrize(
    ("logger", "message", "arguments"),
    [
        ("bot.serving.server", "Token %s", ("hunter2hunter2",)),
        ("bot.serving.server", "At %s", ("postgresql://me:diary@host/db",)),
        ("asyncio", "Task exception was never retrieved\nfuture: <Task ValueError('diary')>", ()),
        ("discord.http", "Bad payload %s", ("diary",)),
    ],
)
def test_secrets_and_what_libraries_quote_are_left_out(logger, message, arguments):
    said = line(logger, message, *arguments)
    assert "diary" not in said
    assert "hunter2" not in said
    assert json.loads(said)["event"].startswith(message[:2])


@pytest.mark.parametrize("as_json", [True, False])
def test_a_record_is_one_line(as_json):
    assert len(line("bot.work.sandbox", "Failed:\n%s", "a\nb", as_json=as_json).splitlines()) == 1


def test_our_own_sentences_are_kept():
    entry = json.loads(line("core.engine", "Away: %s", Unavailable("The disk is full.")))
    assert entry.pop("timestamp")
    assert entry == {"level": "error", "logger": "core.engine", "event": "Away: The disk is full."}
