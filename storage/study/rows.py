"""Cards, memory and reviews as rows, and back. Every store that writes them goes through here."""

import secrets
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Table

from core.engine.documents import Codec
from core.study.cards.card import Content, Deck, DeckOptions, Owner
from core.study.cards.drafts import CardDraft, NoteDraft, fingerprint
from core.study.grading import answer_key
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Marks
from core.study.scheduling.memory import Memory, Review
from core.study.scheduling.queue import Line
from storage.db.sql import AnyRow

CONTENT = Codec(Content, terse=True)
OPTIONS = Codec(DeckOptions, terse=True, common=True)
MARKS = Codec(Marks, terse=True, common=True)

MAX_KEY = 200  # PostgreSQL cannot index a long text
_SCHEDULE = tuple(name for name in Schedule.__dataclass_fields__ if name != "phase")


def owner_values(owner: Owner) -> dict[str, Any]:
    return {"learner_id": owner.learner_id, "group_id": owner.group_id}


def owned_by(table: Table, owner: Owner) -> ColumnElement[bool]:
    if owner.learner_id is not None:
        return table.c.learner_id == owner.learner_id
    return table.c.group_id == owner.group_id


def deck_from(row: AnyRow) -> Deck:
    owner = Owner(row.learner_id, row.group_id)
    return Deck(row.id, row.name, owner, OPTIONS.load(row.options), bool(row.paused))


def joined_tags(tags: Iterable[str]) -> str:
    words = dict.fromkeys("_".join(tag.split()) for tag in tags if tag.strip())
    return f" {' '.join(words)} " if words else ""


def searchable(raw: str) -> str:
    return unicodedata.normalize("NFKC", raw).casefold()


def note_values(owner: Owner, note: NoteDraft, now: datetime) -> dict[str, Any]:
    """A note's column values. Every note gets a GUID, so that it is recognised after an export."""
    guid = note.guid or secrets.token_hex(8)
    own = {"guid": guid, "tags": joined_tags(note.tags), "source": note.source}
    return {**owner_values(owner), **own, "created_at": now}


def media_values(note_id: int, contents: Iterable[Content]) -> list[dict[str, Any]]:
    shown = [media for content in contents for side in content.sides for media in side.media]
    names = {part: part for media in shown for part in media.parts}
    names |= {media.digest: media.name for media in shown}
    return [{"note_id": note_id, "digest": digest, "name": name} for digest, name in names.items()]


def content_values(content: Content) -> dict[str, Any]:
    sides = [content.front.plain, content.back.plain, content.extra.plain]
    sides += [content.more.plain] if content.more else []
    return {
        "content": CONTENT.dump(content),
        "kind": content.kind.value,
        "answer_key": answer_key(content.answer[: 2 * MAX_KEY])[:MAX_KEY],
        "search": searchable("\n".join(sides)),
    }


def card_values(draft: CardDraft, note_id: int, deck_id: int, position: int) -> dict[str, Any]:
    return {
        "note_id": note_id,
        "deck_id": deck_id,
        "ordinal": draft.ordinal,
        "position": position,
        "unusable": draft.unusable,
        "original": fingerprint(draft.content),
        "source_id": draft.source_id,
        "source": draft.source,
        **content_values(draft.content),
    }


def memory_values(memory: Memory) -> dict[str, Any]:
    """A memory row's column values, without its four ids."""
    schedule, marks = memory.schedule, memory.marks
    line, rank = _place_in_queue(memory)
    return {
        "line": line.value,
        "rank": rank,
        "position": memory.position,
        "suspended": memory.suspended,
        "buried_until": memory.buried_until,
        "phase": schedule.phase.value,
        **{name: getattr(schedule, name) for name in _SCHEDULE},
        "marks": MARKS.dump(marks),
        "tier": marks.tier.value,
        "gap": marks.gap,
        "misconception": marks.misconception,
        "leech": marks.leech,
    }


def memory_from(row: AnyRow) -> Memory:
    schedule = Schedule(Phase(row.phase), **{name: getattr(row, name) for name in _SCHEDULE})
    return Memory(schedule, MARKS.load(row.marks), row.position, row.suspended, row.buried_until)


def review_values(review: Review) -> dict[str, Any]:
    """A review's column values, without the learner and card, as one made here in no sitting."""
    answer = review.answer
    return {
        "voided": False,
        "at": review.at,
        "day": review.day,
        "sitting": 0,
        "rating": answer.rating.value,
        "quality": answer.quality.value,
        "confidence": answer.confidence,
        "style": answer.style.value,
        "typed": answer.typed,
        "millis": answer.millis,
        "phase": review.phase.value,
        "elapsed": review.elapsed,
        "predicted": review.predicted,
        "prior_confidence": review.prior_confidence,
        "wait": review.wait,
        "evolved": review.evolved,
        "source_id": "",
        "source": "",
    }


def _place_in_queue(memory: Memory) -> tuple[Line, int]:
    """A card's part of the queue, and its rank there: a position, a due day or a due second."""
    schedule = memory.schedule
    if memory.suspended:
        return Line.SUSPENDED, 0
    if schedule.phase is Phase.NEW or schedule.due is None or schedule.due_day is None:
        return Line.NEW, memory.position
    if schedule.phase is Phase.REVIEW:
        return Line.FLAGGED if memory.marks.flagged else Line.REVIEW, schedule.due_day.toordinal()
    return Line.STEPS, int(schedule.due.timestamp())
