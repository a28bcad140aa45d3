"""Shows that the audit can fail: each kind of damage is done, looked for and rolled back."""

from collections.abc import Sequence

from sqlalchemy import text

from benchmarks.soak.actors import Actor
from benchmarks.soak.audit import findings
from storage.db.sql import Sql
from storage.tables.memory import REVIEW

_COLUMNS = ", ".join(f'"{column.name}"' for column in REVIEW.c if column.name != "id")
_MEMBERS = "(SELECT learner_id FROM member)"
_DOUBLE = f"INSERT INTO review ({_COLUMNS}) SELECT {_COLUMNS} FROM review WHERE id ="

# The finding that must appear, and the damage.
DAMAGE = {
    "reviews lost": "DELETE FROM review WHERE id % 2 = 0",
    "reviews applied twice": f"{_DOUBLE} (SELECT min(id) FROM review"
    f" WHERE learner_id NOT IN {_MEMBERS})",
    "exam answers lost": "DELETE FROM exam_answer WHERE position = 1",
    "exam answers applied twice": "UPDATE exam_answer SET position = position + 100",
    "scores shown but": "UPDATE exam_answer SET verdict = '' WHERE position = 0",
    "marks that the model": "UPDATE exam_answer SET verdict = 'right' WHERE marker = 'model'",
    "round answers lost": "DELETE FROM round_answer WHERE number = 1",
    "round answers applied twice": "UPDATE round_answer SET number = number + 100",
    "closed answers without": f"DELETE FROM review WHERE learner_id IN {_MEMBERS}",
    "answers that their round left": "UPDATE round_answer SET verdict = NULL",
    "cards whose memory": "UPDATE memory SET reps = 2 WHERE reps = 1",
}


def unnoticed(actors: Sequence[Actor], sql: Sql) -> list[str]:
    missed = []
    for finding, damage in DAMAGE.items():
        with sql.connection.begin_nested() as savepoint:
            sql.connection.execute(text(damage))
            if not any(found.startswith(finding) for found in findings(actors, sql)):
                missed.append(f"the audit did not notice damage done on purpose: {finding}")
            savepoint.rollback()
    return missed
