"""Which stored files a restore may show. A digest in a backup proves nothing without its bytes."""

import json
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import Any

from core.engine.screen import Media
from core.study.cards.card import Side
from storage.db.sql import Sql
from storage.study.rows import CONTENT
from storage.tables.cards import NOTE_MEDIA
from storage.tables.imports import IMPORT_MEDIA
from storage.tables.readings import CHAPTER_MEDIA
from storage.takeout.checking import Values
from storage.takeout.scope import Scope

MEDIA_LISTS = (NOTE_MEDIA, IMPORT_MEDIA, CHAPTER_MEDIA)


def files_of(sql: Sql, scope: Scope) -> set[str]:
    lists = (scope.rows(table, table.c.digest) for table in MEDIA_LISTS)
    return {digest for listed in lists for digest in sql.scalars(listed)}


def linked_only_to(files: Container[str], card: Values) -> Values:
    """The card with only these files linked. Any other is shown as missing."""

    def is_whole(one: Media) -> bool:
        return all(digest in files for digest in (one.digest, *one.parts))

    def linked(side: Side) -> Side:
        media = (one if is_whole(one) else replace(one, digest="", parts=()) for one in side.media)
        return replace(side, media=tuple(media))

    content = CONTENT.load(card["content"])
    if all(is_whole(one) for side in content.sides for one in side.media):
        return card
    front, back, extra, more = map(linked, content.sides)
    content = replace(content, front=front, back=back, extra=extra, more=more)
    return card | {"content": CONTENT.dump(content)}


def showing_only(files: Container[str], row: Values) -> Values:
    """A row whose document has paragraphs, with only these files left as their pictures."""
    lost = []

    def checked(value: dict[str, Any]) -> dict[str, Any]:
        if "digest" in value and value["digest"] not in files:
            lost.append(value)
            return value | {"digest": ""}
        return value

    document = json.loads(row["document"], object_hook=checked)
    written = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    return row | {"document": written} if lost else row


def completed(
    twins: Sequence[tuple[Values, Values]], files: Container[str]
) -> Iterator[tuple[Values, Values]]:
    """Stored cards that only lack files which the backup has, with their completed values."""
    for row, ours in twins:
        differs = row["content"] != ours["content"]
        if differs and linked_only_to((), row)["content"] == ours["content"]:
            yield ours | {"content": linked_only_to(files, row)["content"]}, ours
