"""`lorebound import`, with its real subprocess."""

import asyncio
import json
from pathlib import Path

import pytest

from bot.cli import main
from storage.db.database import connect
from storage.tables.cards import DECK


def run(capsys, *arguments):
    status = main(["import", *arguments])
    output = capsys.readouterr()
    return status, output.out, output.err


@pytest.fixture
def decks(settings):
    async def read():
        database = connect(settings.database)
        rows = await database.read(lambda sql: sql.all(DECK.select()))
        await database.close()
        return rows

    return lambda: asyncio.run(read())


def test_json_is_one_object_of_counts(settings, capsys):
    Path("words.pdf").write_text("uno,one\nuno,one\ndos,\ntres,three")
    status, output, _ = run(capsys, "words.pdf", "--json")
    assert status == 0
    assert json.loads(output) == {
        "cards": 2,
        "updated": 0,
        "duplicates": 1,
        "reviews": 0,
        "media": 0,
        "chapters": 0,
        "skipped": [{"where": "line 3", "reason": "“dos” has no back"}],
    }


def test_a_negative_telegram_id_is_a_group(decks, capsys):
    Path("words.csv").write_text("uno,one")
    _, output, _ = run(capsys, "words.csv", "--for", "telegram:-100", "--deck", "Class")
    assert output == "Class: 1 new card.\n"
    assert [(deck.name, deck.learner_id, bool(deck.group_id)) for deck in decks()] == [
        ("Class", None, True)
    ]


def test_a_refusal_names_its_cause_and_fails(decks, capsys):
    Path("deck.apkg").write_bytes(b"PK\x03\x04 and no more")
    status, output, error = run(capsys, "deck.apkg", "--json")
    assert (status, output, decks()) == (1, "", [])
    assert "cut short" in error


def test_a_missing_file_is_named(settings, capsys):
    status, _, error = run(capsys, "nowhere.csv")
    assert status == 1
    assert "nowhere.csv" in error


def test_an_encoding_that_is_not_utf8_is_named_beside_the_json(settings, capsys):
    Path("words.csv").write_bytes("el niño,the boy\nrápido,fast".encode("cp1252"))
    _, output, errors = run(capsys, "words.csv", "--json")
    assert json.loads(output)["cards"] == 2
    assert "Read as Windows-1252" in errors
