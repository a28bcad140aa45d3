"""Shows that the audit can fail: each kind of damage is done, looked for and rolled back."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import text

from benchmarks.soak.actors import Actor
from benchmarks.soak.audit import findings, on_devices
from benchmarks.soak.devices import Syncer
from storage.db.sql import Sql
from storage.tables.memory import REVIEW

_COLUMNS = ", ".join(f'"{column.name}"' for column in REVIEW.c if column.name != "id")
_MEMBERS = "(SELECT learner_id FROM member)"
_DOUBLE = f"INSERT INTO review ({_COLUMNS}) SELECT {_COLUMNS} FROM review WHERE id ="
_ITEMS = "(SELECT card.id FROM card JOIN deck ON deck.id = deck_id WHERE name = 'Items')"
_ASSIGNED = "(SELECT card_id FROM assigned_card)"
_LONG_AGO = "'2000-01-01 00:00:00'"

# The finding that must appear, and the damage.
DAMAGE = {
    "reviews lost": "DELETE FROM review WHERE id % 2 = 0",
    "reviews applied twice": f"{_DOUBLE} (SELECT min(id) FROM review"
    f" WHERE learner_id NOT IN {_MEMBERS} AND card_id NOT IN {_ITEMS})",
    "exam answers lost": "DELETE FROM exam_answer WHERE position = 1",
    "exam answers applied twice": "UPDATE exam_answer SET position = position + 100",
    "scores shown but": "UPDATE exam_answer SET verdict = '' WHERE position = 0",
    "marks that the model": "UPDATE exam_answer SET verdict = 'right' WHERE marker = 'model'",
    "round answers lost": "DELETE FROM round_answer WHERE number = 1",
    "round answers applied twice": "UPDATE round_answer SET number = number + 100",
    "closed answers without": f"DELETE FROM review WHERE learner_id IN {_MEMBERS}",
    "answers that their round left": "UPDATE round_answer SET verdict = NULL",
    "cards whose memory": "UPDATE memory SET reps = 2 WHERE reps = 1",
    "class reviews lost": f"DELETE FROM review WHERE card_id IN {_ASSIGNED}",
    "class reviews applied twice": f"{_DOUBLE} (SELECT min(id) FROM review"
    f" WHERE card_id IN {_ASSIGNED})",
    "assignments lost": "DELETE FROM assignment WHERE id = (SELECT min(id) FROM assignment)",
    "assignments applied twice": "INSERT INTO assignment (group_id, deck_id, title, set_at, due)"
    " SELECT group_id, deck_id, title, set_at, due FROM assignment LIMIT 1",
    "assignments without all": "DELETE FROM assigned_card WHERE card_id % 5 = 0",
    "assigned cards that a student": f"DELETE FROM memory WHERE card_id IN {_ASSIGNED}",
    "notes from Anki lost": f"DELETE FROM card WHERE id IN {_ITEMS}",
    "notes from Anki applied twice": f"UPDATE card SET search = 'item 0' WHERE id IN {_ITEMS}",
    "reviews from Anki lost": f"DELETE FROM review WHERE card_id IN {_ITEMS}",
    "reviews from Anki applied twice": f"{_DOUBLE} (SELECT min(id) FROM review"
    f" WHERE card_id IN {_ITEMS})",
    "collections left half": "UPDATE mirror SET state = 'applying' WHERE state = 'ready'",
    "synced rows that never": "UPDATE mirror_item SET unmapped = true",
    "work never done": f"UPDATE work SET due = {_LONG_AGO}",
    "updates never handled": f"INSERT INTO inbox VALUES ('', 0, '', '', {_LONG_AGO})",
}

_FIRST = """(SELECT min(revlog.id) FROM revlog JOIN cards ON cards.id = cid
    JOIN notes ON notes.id = nid WHERE sfld LIKE '{} %')"""
_AGAIN = (
    "INSERT INTO revlog SELECT -id, cid, usn, ease, ivl, lastIvl, factor, time, type FROM revlog"
)
_OF_CARD = "DELETE FROM revlog WHERE cid = (SELECT cid FROM revlog WHERE id = {})"
# The same for an Anki collection, where the damage stays.
DEVICE_DAMAGE = {"two devices differ": "UPDATE cards SET ivl = ivl + 1"}
for _name, _first in (("Anki", _FIRST.format("item")), ("chat", _FIRST.format("word"))):
    DEVICE_DAMAGE[f"on a device, {_name} reviews applied twice"] = f"{_AGAIN} WHERE id = {_first}"
    DEVICE_DAMAGE[f"on a device, {_name} reviews lost"] = _OF_CARD.format(_first)


def unnoticed(actors: Sequence[Actor], calm: datetime, sql: Sql) -> list[str]:
    missed = []
    for finding, damage in DAMAGE.items():
        with sql.connection.begin_nested() as savepoint:
            sql.connection.execute(text(damage))
            missed += _unless_among(findings(actors, calm, sql), finding)
            savepoint.rollback()
    return missed


def unnoticed_on_devices(actors: Sequence[Actor]) -> list[str]:
    missed = []
    syncer = next(actor for actor in actors if isinstance(actor, Syncer))
    for finding, damage in DEVICE_DAMAGE.items():
        syncer.devices[0].col.db.execute(damage)
        missed += _unless_among(on_devices(actors), finding)
    return missed


def _unless_among(found: list[str], finding: str) -> list[str]:
    noticed = any(one.startswith(finding) for one in found)
    return [] if noticed else [f"the audit did not notice damage done on purpose: {finding}"]
