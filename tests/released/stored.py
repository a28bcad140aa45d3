"""What a SQLite database holds for its learners, in terms that outlast a change of format.

Rows are named by their content and not by their ids, and only named columns are read. Empty and
deleted decks, voided reviews and conversations are left out. When a migration moves a column,
change its query here so that it gives the same values.
"""

import json
import sqlite3
from contextlib import closing
from itertools import zip_longest

from tests.storage.formats.test_old_formats import is_within

CARDS = "card join deck on deck.id = card.deck_id and deck.state = 'live'"
CHAPTERS = "chapter join reading on reading.id = chapter.reading_id"

QUERIES = {
    "accounts": "select platform, external_id from account order by id",
    "groups": "select platform, key from study_group order by id",
    "settings": "select settings from learner order by id",
    "decks": """
        select name, options, paused from deck
        where state = 'live' and id in (select deck_id from card) order by name""",
    "cards": f"""
        select deck.name as deck, content, kind, tags
        from {CARDS} join note on note.id = card.note_id order by deck.name, search, ordinal""",
    "media": f"""
        select note_media.name, media.digest, length(data) as size
        from {CARDS} join note_media using (note_id) join media using (digest) order by 1, 2""",
    "memories": f"""
        select search as card, phase, step, round(stability, 3) as stability,
            round(difficulty, 3) as difficulty, substr(due, 1, 19) as due, reps, lapses,
            suspended, buried_until, tier, gap, misconception
        from {CARDS} join memory on memory.card_id = card.id
        where phase != 'new' or reps or suspended or buried_until order by search, ordinal""",
    "reviews": f"""
        select search as card, substr(at, 1, 19) as at, day, rating, quality, confidence, typed
        from {CARDS} join review on review.card_id = card.id
        where not voided order by at, search""",
    "xp": """
        select day, kind, reason, sum(amount) as amount from xp
        group by 1, 2, 3 having sum(amount) order by 1, 2, 3""",
    "rest days": "select day from rest_day order by day",
    "journal": "select kind, day, deck, cards, rating, entry from reflection order by at",
    "chapters": f"""
        select reading.title as reading, number, chapter.title, words, video_url
        from {CHAPTERS} order by 1, 2""",
    "bookmarks": f"""
        select reading.title as reading, number, page
        from {CHAPTERS} join bookmark on bookmark.chapter_id = chapter.id order by 1""",
    "sittings": "select stage from exam_sitting order by id",
    "exam answers": """
        select position, text, verdict, marker, flagged from exam_answer
        order by sitting_id, position""",
    "feed runs": """
        select deck.name as deck, chapter.title as chapter from feed_run
        left join deck on deck.id = deck_id left join chapter on chapter.id = chapter_id
        order by feed_run.id""",
    "exercises": "select kind, score, passed, attempts, hints, rating from exercise order by at",
}
DOCUMENTS = {"settings", "options", "content"}


def stored(path):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        found = {name: [*map(_values, database.execute(sql))] for name, sql in QUERIES.items()}
        for name, document in database.execute("select name, document from preference"):
            found.setdefault(f"preference {name}", []).append(json.loads(document))
    return found


def _values(row):
    return {name: json.loads(v) if name in DOCUMENTS else v for name, v in dict(row).items()}


def differences(expected, found):
    """What is not as it was. New preferences, and new fields of a document, do not count."""
    faults = []
    for name, rows in expected.items():
        for old, new in zip_longest(rows, found.get(name, [])):
            if not is_within(old, new):
                faults.append(f"{name}: {old} is now {new}")
                break
    return faults
