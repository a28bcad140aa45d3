"""Holds the database against what people did and were told."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, text

from benchmarks.soak.actors import Actor, Club, Deed, Examinee, Reviewer
from benchmarks.soak.classes import CARDS_AN_ASSIGNMENT, Student, Teacher
from benchmarks.soak.devices import NOTES, Syncer
from core.engine.events import Account, Platform
from core.sync.rows import Kind
from storage.db.sql import Sql
from storage.tables.engine import INBOX, WORK

_WHOSE = "SELECT account.platform, account.external_id,"
_REVIEWS = f"""{_WHOSE} card.search FROM review JOIN account USING (learner_id)
    JOIN card ON card.id = card_id WHERE NOT voided AND card.deck_id IN (SELECT id FROM deck"""
_CLASSES = "(SELECT id FROM study_group WHERE kind = 'class')"
_OWN_REVIEWS = f"{_REVIEWS} WHERE group_id IS NULL AND name = 'Words')"
_ANKI_REVIEWS = f"{_REVIEWS} WHERE name = 'Items')"
_CLASS_REVIEWS = f"{_REVIEWS} WHERE group_id IN {_CLASSES})"
_ANKI_CARDS = f"""{_WHOSE} card.search FROM card JOIN deck ON deck.id = deck_id
    JOIN account USING (learner_id) WHERE deck.name = 'Items'"""
_ASSIGNMENTS = """SELECT platform, assignment.title FROM assignment
    JOIN study_group ON study_group.id = group_id"""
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
# An unsure right choice on a card that is new to the member is no review.
_REVIEWS_DUE = f"""CASE WHEN certainty = 'unsure' AND verdict = 'right'
    AND {_ITS_REVIEWS} AND review.at < it.at) = 0 THEN 0 ELSE 1 END"""

# Each query counts rows that must not exist.
RULES = {
    "closed answers without exactly one review": f"""SELECT count(*) FROM round_answer it
        WHERE verdict IS NOT NULL AND certainty IS NOT NULL
        AND {_ITS_REVIEWS} AND review.sitting = it.sitting) <> {_REVIEWS_DUE}""",
    "answers that their round left unmarked": """SELECT count(*) FROM round_answer it
        WHERE said <> '' AND verdict IS NULL AND EXISTS (SELECT 1 FROM round_answer later
        WHERE later.group_id = it.group_id AND (later.sitting > it.sitting
        OR later.sitting = it.sitting AND later.number > it.number))""",
    "cards whose memory disagrees with their reviews": f"""SELECT count(*) FROM memory it
        WHERE reps <> {_ITS_REVIEWS})""",
    "marks that the model did not give": """SELECT count(*) FROM exam_answer WHERE marker = 'model'
        AND verdict <> CASE WHEN text LIKE '%water%' THEN 'right' ELSE 'wrong' END""",
    "assignments without all their cards": f"""SELECT count(*) FROM assignment it
        WHERE (SELECT count(*) FROM assigned_card WHERE assignment_id = it.id)
        <> {CARDS_AN_ASSIGNMENT}""",
    "assigned cards that a student lacks": """SELECT count(*) FROM assigned_card it
        JOIN assignment ON assignment.id = assignment_id JOIN member USING (group_id)
        WHERE agreed_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM memory
        WHERE memory.learner_id = member.learner_id AND memory.card_id = it.card_id)""",
    "collections left half stored": """SELECT count(*) FROM mirror
        WHERE state IN ('loading', 'applying')""",
    "synced rows that never reached the chat": f"""SELECT count(*) FROM mirror_item
        JOIN mirror ON mirror.id = mirror_id WHERE state = 'ready' AND unmapped
        AND kind IN ({Kind.NOTE}, {Kind.CARD}, {Kind.REVIEW})""",
}


def exams(sql: Sql) -> Counter[str]:
    papers = sql.scalars(text("SELECT document FROM paper"))
    markers = sql.scalars(text("SELECT marker FROM exam_answer WHERE marker <> ''"))
    setters = ("rule" if '"practice":true' in paper else "model" for paper in papers)
    return Counter(f"papers by {by}" for by in setters) + Counter(
        f"marks by {by}" for by in markers
    )


def left_over(calm: datetime, sql: Sql) -> dict[str, int]:
    """What still waits of all that was due before the faults stopped."""
    return {
        name: sql.scalar(select(func.count()).where(moment < calm))
        for name, moment in (("work never done", WORK.c.due), ("updates never handled", INBOX.c.at))
    }


def findings(actors: Sequence[Actor], calm: datetime, sql: Sql) -> list[str]:
    def rows(query: str) -> list[tuple[Any, ...]]:
        found = sql.connection.execute(text(query))
        return [(Account(Platform(platform), who), *rest) for platform, who, *rest in found]

    def of(kind: type[Actor]) -> list[Actor]:
        return [actor for actor in actors if type(actor) is kind]

    def numbered(name: str, kind: type[Actor], query: str, first: int = 0) -> Iterator[str]:
        found = [(who, _number(words)) for who, words in rows(query)]
        given = [(actor.phone.account, n) for actor in of(kind) for n in range(first)]
        return _compare(name, of(kind), found, lambda deed: (deed.account, deed.number), given)

    shown = Counter((a.phone.account, score) for a in actors for score in a.scores.values())
    stored = Counter((who, f"{halves / 2:g}/{size}") for who, size, halves in rows(_SCORES))
    broken = {"scores shown but not stored": (shown - stored).total()}
    broken |= {rule: sql.connection.scalar(text(query)) for rule, query in RULES.items()}
    broken |= left_over(calm, sql)
    return [
        *numbered("reviews", Reviewer, _OWN_REVIEWS),
        *numbered("class reviews", Student, _CLASS_REVIEWS),
        *numbered("notes from Anki", Syncer, _ANKI_CARDS, NOTES),
        *numbered("reviews from Anki", Syncer, _ANKI_REVIEWS),
        *_compare(
            "assignments",
            of(Teacher),
            map(tuple, sql.connection.execute(text(_ASSIGNMENTS))),
            lambda deed: (deed.account.platform, deed.said),
        ),
        *_compare(
            "exam answers",
            of(Examinee),
            rows(_EXAM_ANSWERS),
            lambda deed: (deed.account, deed.number, deed.said),
        ),
        *_compare("round answers", of(Club), rows(_ROUND_ANSWERS), tuple),
        *(f"{rule}: {count}" for rule, count in broken.items() if count),
    ]


def on_devices(actors: Sequence[Actor]) -> list[str]:
    """Each Anki holds what either device studied, and what their learner studied in the chat."""
    found: list[str] = []
    for syncer in (actor for actor in actors if isinstance(actor, Syncer)):
        chat = [a for a in actors if type(a) is Reviewer and a.phone is syncer.phone]
        for questions in syncer.studied():
            for name, word, doers in (("Anki", "item", [syncer]), ("chat", "word", chat)):
                held = (_number(one) for one in questions if one.startswith(word))
                found += _compare(f"on a device, {name} reviews", doers, held, lambda d: d.number)
        desk, *others = (device.contents() for device in syncer.devices)
        for name in ("notes", "cards", "revlog"):
            if any(other[name] != desk[name] for other in others):
                found.append(f"two devices differ in their {name}: {syncer}")
        if syncer.forced:
            found.append(f"full syncs that nobody asked for: {syncer.forced}")
    return found


def _number(words: str) -> int:
    return int(re.findall("[0-9]+", words)[0])


def _compare(
    name: str,
    actors: Sequence[Actor],
    rows: Iterable[object],
    as_row: Callable[[Deed], object],
    given: Sequence[object] = (),
) -> Iterator[str]:
    """All that was confirmed or `given` is stored, and all that is stored was done as often."""
    stored = Counter(rows)
    confirmed = Counter(as_row(deed) for actor in actors for deed in actor.confirmed)
    tried = Counter(as_row(deed) for actor in actors for deed in actor.tried)
    confirmed, tried = confirmed | Counter(given), tried | Counter(given)
    faults = {
        "lost": confirmed - stored,
        "applied twice or unasked": stored - tried,
        "confirmed and asked again": Counter(d for actor in actors for d in actor.asked_again),
    }
    for fault, cases in faults.items():
        if cases:
            case = next(iter(cases))
            seen = [
                text for a in actors for d, text in a.evidence.items() if case in (d, as_row(d))
            ]
            yield f"{name} {fault}: {cases.total()}, such as {case}, confirmed by {seen[-1:]}"
