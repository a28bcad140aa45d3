"""Our own JSON: `cards`, `reviews` and `readings` to read, and `tables` and `media` to restore."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, BinaryIO

from pydantic_core import to_json

from core.engine.text import lines, plain
from core.library.exporting.order import Tally
from core.study.cards.card import CardKind, Content
from core.study.scheduling.fsrs_state import Phase
from core.study.time.study_days import Calendar
from storage.takeout.reading import Takeout

FORMAT = "lorebound"
VERSION = 1


def write_json(
    file: BinaryIO, takeout: Takeout, calendar: Calendar, now: datetime, with_media: bool
) -> Tally:
    """Writes an item a line and holds none of them, so any size will do."""
    file.write(to_json({"format": FORMAT, "version": VERSION, "exported_at": now})[:-1])
    cards = _write_list(file, b',\n"cards":', _cards(takeout, calendar))
    reviews = _write_list(file, b',\n"reviews":', _reviews(takeout))
    readings = _write_list(file, b',\n"readings":', _readings(takeout))
    file.write(b',\n"tables":{')
    for index, table in enumerate(takeout.scope.tables):
        name, columns = to_json(table.name), to_json(table.c.keys())
        opening = b'%b\n%b:{"columns":%b,"rows":' % (b"," if index else b"", name, columns)
        _write_list(file, opening, map(tuple, takeout.rows(table)))
        file.write(b"}")
    media = _write_list(file, b'},\n"media":', _media(takeout) if with_media else ())
    file.write(b"}\n")
    return Tally(cards, reviews, media, readings)


def _write_list(file: BinaryIO, opening: bytes, items: Iterable[object]) -> int:
    file.write(opening + b"[")
    written = 0
    for item in items:
        file.write((b",\n" if written else b"\n") + to_json(item, bytes_mode="base64"))
        written += 1
    file.write(b"]")
    return written


def _cards(takeout: Takeout, calendar: Calendar) -> Iterator[dict[str, Any]]:
    """The entries of `cards`. One that cannot be studied is listed only if it has reviews."""
    tags, reviewed = takeout.tags(), takeout.reviewed_cards()
    for row, deck, content, memory in takeout.cards():
        if row.unusable and row.id not in reviewed:
            continue
        schedule = memory.schedule
        due = schedule.due
        if schedule.phase is Phase.REVIEW and schedule.due_day:
            due = calendar.start_of(schedule.due_day)
        yield {
            "id": row.id,
            "deck": deck,
            "front": content.front.plain,
            "back": _back(content),
            "extra": content.extra.plain,
            "answer": content.answer,
            "tags": tags[row.note_id],
            "phase": schedule.phase,
            "due": due and calendar.local(due).isoformat(),
            "stability": schedule.stability,
            "difficulty": schedule.difficulty,
            "tier": memory.marks.tier.name.lower(),
            "suspended": memory.suspended or bool(row.unusable),
            **({"wrong_options": content.wrong_options} if content.wrong_options else {}),
        }


def _back(content: Content) -> str:
    """A card's back as text. A cloze's includes its extra, as it would otherwise add nothing."""
    below = content.extra.text if content.kind is CardKind.CLOZE else ()
    return plain(lines(content.back.text, below))


def _reviews(takeout: Takeout) -> Iterator[dict[str, Any]]:
    for row in takeout.reviews():
        yield {
            "card": row.card_id,
            "at": row.at.isoformat(),
            "rating": row.rating,
            "day": row.day,
            "quality": row.quality,
            "confidence": row.confidence,
            "style": row.style,
            "typed": row.typed,
            "millis": row.millis,
        }


def _readings(takeout: Takeout) -> Iterator[dict[str, Any]]:
    for reading in takeout.readings():
        chapters = [{"title": chapter.title, "text": chapter.plain} for chapter in reading.chapters]
        yield {"title": reading.title, "chapters": chapters}


def _media(takeout: Takeout) -> Iterator[dict[str, str]]:
    files = (*takeout.pictures(), *takeout.media_files())
    for digest, name in {file.digest: file.name for file in files}.items():
        if (content := takeout.media(digest)) is not None:
            yield {"name": name, "sha256": digest, "base64": b64encode(content).decode()}
