"""Holds the database against what people did and were told."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import text

from benchmarks.soak.actors import Actor, Club, Deed, Examinee, Reviewer
from core.engine.events import Account, Platform
from storage.db.sql import Sql

_WHOSE = "SELECT account.platform, account.external_id,"
_REVIEWS = f"""{_WHOSE} card.search FROM review JOIN account USING (learner_id)
    JOIN card ON card.id = card_id WHERE NOT voided AND card.deck_id IN
    (SELECT id FROM deck WHERE group_id IS NULL)"""
_EXAM_ANSWERS = f"""{_WHOSE} position, text FROM exam_answer
    JOIN exam_sitting ON exam_sitting.id = sitting_id JOIN account USING (learner_id)
    WHERE text <> ''"""
_ROUND_ANSWERS = f"""{_WHOSE} sitting, number, said FROM round_answer
    JOIN account USING (learner_id) WHERE said <> ''"""
_SCORES = f"""{_WHOSE} count(*),
    sum(CASE verdict WHEN 'right' THEN 2 WHEN 'partly' THEN 1 ELSE 0 END) FROM exam_answer
    JOIN exam_sitting ON exam_sitting.id = sitting_id JOIN account USING (learner_id)
    WHERE verdict <> '' GROUP BY account.platform, account.external_id, sitting_id"""
_ITS_REVIEWS = """(SELECT count(*) FROM review WHERE review.learner_id = it.learner_id
    AND review.card_id = it.card_id"""

# Each query counts rows that must not exist.
RULES = {
    "closed answers without exactly one review": f"""SELECT count(*) FROM round_answer it
        WHERE verdict IS NOT NULL AND certainty IS NOT NULL
        AND {_ITS_REVIEWS} AND review.sitting = it.sitting) <> 1""",
    "answers that their round left unmarked": """SELECT count(*) FROM round_answer it
        WHERE said <> '' AND verdict IS NULL AND EXISTS (SELECT 1 FROM round_answer later
        WHERE later.group_id = it.group_id AND (later.sitting > it.sitting
        OR later.sitting = it.sitting AND later.number > it.number))""",
    "cards whose memory disagrees with their reviews": f"""SELECT count(*) FROM memory it
        WHERE reps <> {_ITS_REVIEWS})""",
    "marks that the model did not give": """SELECT count(*) FROM exam_answer WHERE marker = 'model'
        AND verdict <> CASE WHEN text LIKE '%water%' THEN 'right' ELSE 'wrong' END""",
}


def exams(sql: Sql) -> Counter[str]:
    papers = sql.scalars(text("SELECT document FROM paper"))
    markers = sql.scalars(text("SELECT marker FROM exam_answer WHERE marker <> ''"))
    setters = ("rule" if '"practice":true' in paper else "model" for paper in papers)
    return Counter(f"papers by {by}" for by in setters) + Counter(
        f"marks by {by}" for by in markers
    )


def findings(actors: Sequence[Actor], sql: Sql) -> list[str]:
    def rows(query: str) -> list[tuple[Any, ...]]:
        found = sql.connection.execute(text(query))
        return [(Account(Platform(platform), who), *rest) for platform, who, *rest in found]

    def of(kind: type[Actor]) -> list[Actor]:
        return [actor for actor in actors if isinstance(actor, kind)]

    reviews = [(who, int(re.findall("[0-9]+", words)[0])) for who, words in rows(_REVIEWS)]
    shown = Counter((a.phone.account, score) for a in actors for score in a.scores.values())
    stored = Counter((who, f"{halves / 2:g}/{size}") for who, size, halves in rows(_SCORES))
    broken = {"scores shown but not stored": (shown - stored).total()}
    broken |= {rule: sql.connection.scalar(text(query)) for rule, query in RULES.items()}
    return [
        *_compare("reviews", of(Reviewer), reviews, lambda deed: (deed.account, deed.number)),
        *_compare(
            "exam answers",
            of(Examinee),
            rows(_EXAM_ANSWERS),
            lambda deed: (deed.account, deed.number, deed.said),
        ),
        *_compare("round answers", of(Club), rows(_ROUND_ANSWERS), tuple),
        *(f"{rule}: {count}" for rule, count in broken.items() if count),
    ]


def _compare(
    name: str, actors: Sequence[Actor], rows: Iterable[object], as_row: Callable[[Deed], object]
) -> Iterator[str]:
    """All that was confirmed is stored, and all that is stored was done, and as often."""
    stored = Counter(rows)
    confirmed = Counter(as_row(deed) for actor in actors for deed in actor.confirmed)
    tried = Counter(as_row(deed) for actor in actors for deed in actor.tried)
    faults = {
        "lost": confirmed - stored,
        "applied twice or unasked": stored - tried,
        "confirmed and asked again": Counter(d for actor in actors for d in actor.asked_again),
    }
    for fault, cases in faults.items():
        if cases:
            yield f"{name} {fault}: {cases.total()}, such as {next(iter(cases))}"
