"""Rows from a file, checked against their tables before anything is written."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import cache
from operator import itemgetter
from types import GenericAlias, SimpleNamespace
from typing import Annotated, Any, TypeAlias, cast, get_args

from pydantic import (
    AwareDatetime,
    Base64UrlBytes,
    FailFast,
    Field,
    FiniteFloat,
    TypeAdapter,
    ValidationError,
)
from sqlalchemy import BigInteger, Column, Table
from sqlmodel import SQLModel

from core.engine.text import Style, Text
from core.feed.concepts import Cognitive, Form
from core.feed.exercises.exercise import Kind
from core.study.cards.card import DeckOptions
from core.study.game.ledger import XpKind
from core.study.people.learners import Learner
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Tier
from core.study.scheduling.ratings import Confidence, Quality, Rating, RecallStyle
from storage.db.sql import AnyRow
from storage.features.feed import OUTLINES, outline_values
from storage.study.learners import SETTINGS
from storage.study.readings import CHAPTERS
from storage.study.rows import CONTENT, MAX_KEY, OPTIONS, memory_from, memory_values
from storage.tables.cards import CARD, DECK
from storage.tables.feed import EXERCISE, OUTLINE, PRACTICE
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import LEARNER, XP
from storage.tables.readings import CHAPTER

Values: TypeAlias = dict[str, Any]

FAULTS = (ValueError, LookupError, TypeError, ArithmeticError, OSError)

_SOME_TIME = datetime(2030, 1, 1, tzinfo=UTC)
_YEARS = 1000, 9000  # so that no sum of days leaves the calendar
_TYPES: Mapping[type, Any] = {
    str: Annotated[str, Field(pattern="^[^\\x00]*$")],
    float: FiniteFloat,
    bytes: Base64UrlBytes,
    date: Annotated[date, Field(gt=date(_YEARS[0], 1, 1), lt=date(_YEARS[1], 1, 1))],
    datetime: Annotated[
        AwareDatetime,
        Field(gt=_SOME_TIME.replace(_YEARS[0]), lt=_SOME_TIME.replace(_YEARS[1])),
    ],
}
_REVIEW_WORDS: Mapping[str, set[object]] = {
    "rating": {*Rating},
    "quality": {*Quality},
    "style": {*RecallStyle},
    "phase": {*Phase},
    "confidence": {*Confidence, None},
    "prior_confidence": {*Confidence, None},
    "evolved": {*Tier, None},
}


class BadValue(ValueError):
    """An invalid value in a file. Its message says where, and never quotes the value."""


def checked(table: Table, names: Sequence[str], rows: object) -> list[Values]:
    """The rows as values for the table. Anything amiss raises one of `FAULTS`."""
    fields = _models()[table.name].model_fields
    shape = GenericAlias(tuple, tuple(_type(table.c[n], fields[n].annotation) for n in names))
    adapter: TypeAdapter[list[Any]] = TypeAdapter(
        cast(Any, Annotated[GenericAlias(list, shape), FailFast()])
    )
    try:
        typed = adapter.validate_python(rows)
    except ValidationError as error:
        row, *column = map(int, error.errors()[0]["loc"][:2])
        raise BadValue(
            "".join(f"“{names[at]}” in " for at in column) + f"row {row + 1:,}"
        ) from None
    absent = {name: _default(table.c[name]) for name in fields if name not in names}
    found = [absent | dict(zip(names, values, strict=True)) for values in typed]
    key_of, check = itemgetter(*table.primary_key.columns.keys()), _CHECKS.get(table, bool)
    keys = set()
    for number, values in enumerate(found, 1):
        keys.add(key_of(values))
        try:
            check(values)
        except FAULTS:
            raise BadValue(f"row {number:,}") from None
        if len(keys) < number:
            raise BadValue(f"the key of row {number:,}")
    return found


@cache
def _models() -> dict[str, type[SQLModel]]:
    return {str(model.__tablename__): model for model in SQLModel.__subclasses__()}


def _type(column: Column[Any], annotation: Any) -> Any:
    plain, *_ = get_args(annotation) or (annotation,)
    most = 2**62 if isinstance(column.type, BigInteger) else 2**31
    narrow = Annotated[int, Field(gt=-most, lt=most)] if plain is int else _TYPES.get(plain, plain)
    return narrow | None if column.nullable else narrow


def _default(column: Column[Any]) -> object:
    """The value for a column that was added after the file was written."""
    default = getattr(column.default, "arg", None)
    if default is None and not column.nullable:
        raise ValueError("a column is missing")
    return default


def _can_schedule(learner: Learner, options: DeckOptions = DeckOptions()) -> None:
    learner.scheduler(options).after(Schedule(), Rating.EASY, _SOME_TIME)


def _learner(row: Values) -> None:
    _can_schedule(Learner(0, "", SETTINGS.load(row["settings"])))


def _deck(row: Values) -> None:
    _can_schedule(Learner(0, "", SETTINGS.load("{}")), OPTIONS.load(row["options"]))


def _card(row: Values) -> None:
    content = CONTENT.load(row["content"])
    _only_text((*(side.text for side in content.sides), content.hint))
    row["answer_key"] = row["answer_key"][:MAX_KEY]


def _chapter(row: Values) -> None:
    _only_text(paragraph.text for paragraph in CHAPTERS.load(row["document"]).paragraphs)


def _outline(row: Values) -> None:
    outline = OUTLINES.load(row["document"])
    _only_text(one.text for concept in outline.concepts for one in concept.passage + concept.fact)
    _only_text(text for check in outline.checks for text in (check.question, check.refresher))
    if any(len(one.steps) < 2 for one in outline.concepts if one.form is Form.PROCESS):
        raise ValueError("a procedure has no steps")
    if not set(outline.to_teach) <= set(range(len(outline.concepts))):
        raise ValueError("a concept is missing")
    row.update(outline_values(outline), document=row["document"])


def _only_text(texts: Iterable[Text]) -> None:
    for text in texts:
        for _, style, link in text:
            if style >= Style.MENTION or (
                link and not link.lower().startswith(("http:", "https:"))
            ):
                raise ValueError("a span is more than text")


def _memory(row: Values) -> None:
    memory = memory_from(cast(AnyRow, SimpleNamespace(**row)))
    if memory.schedule.phase is not Phase.NEW:
        times = (row[name] for name in ("due", "due_day", "last_at", "last_day"))
        if not (all(times) and min(row["stability"] or 0, row["difficulty"] or 0) > 0):
            raise ValueError("a card that was studied has no state")
    row.update(memory_values(memory))


def _review(row: Values) -> None:
    for column, allowed in _REVIEW_WORDS.items():
        if row[column] not in allowed:
            raise ValueError(f"no such {column}")


_CHECKS: Mapping[Table, Callable[[Values], object]] = {
    LEARNER: _learner,
    DECK: _deck,
    CARD: _card,
    CHAPTER: _chapter,
    OUTLINE: _outline,
    EXERCISE: lambda row: (Kind(row["kind"]), Cognitive(row["cognitive"])),
    PRACTICE: lambda row: (row["kind"] and Kind(row["kind"]), Cognitive(row["cognitive"])),
    MEMORY: _memory,
    REVIEW: _review,
    XP: lambda row: XpKind(row["kind"]),
}
