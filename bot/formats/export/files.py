"""Writes an export from one snapshot. It runs in the sandbox, on a connection of its own."""

from datetime import datetime
from pathlib import Path

from bot.formats.export.csv_file import write_csv
from bot.formats.export.json_file import write_json
from core.library.exporting.order import FileKind, Order, Tally
from core.study.time.study_days import Calendar
from storage.db.snapshot import read_once
from storage.db.sql import Sql
from storage.study.learners import SqlLearners
from storage.takeout.reading import Takeout
from storage.takeout.scope import Scope


def export(address: str, learner_id: int, order: Order, path: Path, now: datetime) -> Tally:
    def write(sql: Sql) -> Tally:
        takeout = Takeout(sql, Scope(learner_id, order.deck_ids), now)
        return _write(path, takeout, order, SqlLearners(sql).get(learner_id).calendar, now)

    return read_once(address, write)


def _write(path: Path, takeout: Takeout, order: Order, calendar: Calendar, now: datetime) -> Tally:
    match order.kind:
        case FileKind.JSON:
            with path.open("wb") as file:
                return write_json(file, takeout, calendar, now, order.with_media)
        case FileKind.CSV:
            # Excel takes a file for UTF-8 only by its byte-order mark.
            with path.open("w", encoding="utf-8-sig", newline="") as text:
                return write_csv(text, takeout.deck_file(with_reviews=False))
        case FileKind.APKG:
            from bot.formats.anki.writer import write_package

            deck_file = takeout.deck_file()
            read_media = takeout.media if order.with_media else lambda _digest: None
            media = write_package(path, deck_file, read_media, calendar, now)
            cards = [card for note in deck_file.notes for card in note.cards]
            return Tally(len(cards), sum(len(card.reviews) for card in cards), media)
