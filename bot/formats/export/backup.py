"""Reads our own JSON back, trusting nothing in it."""

import hashlib
import json
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.formats.export.json_file import FORMAT, VERSION
from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.wording import phrase, tr
from storage.tables.engine import MEDIA
from storage.takeout.checking import FAULTS, BadValue, checked
from storage.takeout.matching import Tables
from storage.takeout.scope import personal_tables

MAX_MB = 1500

_NEWER = phrase(
    "This file comes from a newer Lorebound, and holds data that I do not know. "
    "Nothing was restored. Ask whoever runs me to update, and send it again."
)


@dataclass(frozen=True, slots=True)
class Backup:
    """The rows of an export, and the bytes of its media by digest."""

    tables: Tables
    media: dict[str, bytes]


def read_backup(path: Path) -> Backup:
    document = _document(path)
    known = {table.name: table for table in personal_tables()}
    if document["version"] > VERSION:
        raise Refusal(_NEWER)
    tables = {}
    for name, listed in document["tables"].items():
        try:
            if name in known and set(listed["columns"]) <= set(known[name].c.keys()):
                tables[known[name]] = checked(known[name], listed["columns"], listed.pop("rows"))
            elif listed["rows"]:
                raise Refusal(_NEWER)
        except BadValue as bad:
            raise _damaged(
                tr("in its table “{table}”, {value} cannot be right", table=name, value=bad)
            ) from None
        except FAULTS:
            raise _damaged(
                tr("its table “{table}” is out of shape", table=clip(name, 40))
            ) from None
    try:
        media = dict(map(_media_file, document.get("media", ())))
    except FAULTS:
        raise _damaged(tr("one of its pictures or sounds has been changed")) from None
    return Backup(tables | {MEDIA: [{"digest": digest} for digest in media]}, media)


def _document(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_MB << 20:
        raise Refusal(
            tr(
                "A JSON export can be up to {most:,} MB. Nothing was restored. Export it again "
                "without media, or a deck at a time.",
                most=MAX_MB,
            )
        )
    try:
        document = json.loads(path.read_bytes(), object_hook=_unless_readable)
    except json.JSONDecodeError as error:
        raise _damaged(
            tr(
                "it is cut short or mistyped at line {line:,}, column {column:,}",
                line=error.lineno,
                column=error.colno,
            )
        ) from None
    except UnicodeDecodeError:
        raise _damaged(tr("it is no longer UTF-8 text")) from None
    except (ValueError, RecursionError):
        raise _damaged(tr("it is not JSON that I can read")) from None
    match document:
        case {"format": str(name), "version": int() | float(), "tables": dict()} if name == FORMAT:
            return {key: document[key] for key in ("version", "tables", "media") if key in document}
    raise _damaged(tr("its “version” or its “tables” are missing or mistyped"))


def _unless_readable(item: dict[str, Any]) -> dict[str, Any] | None:
    """A JSON hook that drops `cards`, `reviews` and `readings`, which a restore does not use."""
    return None if "front" in item or "rating" in item or "title" in item else item


def _media_file(entry: Any) -> tuple[str, bytes]:
    content = b64decode(entry["base64"])
    if hashlib.sha256(content).hexdigest() != entry["sha256"]:
        raise ValueError("the digest differs")
    return entry["sha256"], content


def _damaged(cause: str) -> Refusal:
    return Refusal(
        tr(
            "I cannot restore this export: {cause}. Nothing was changed. Send the file as it was "
            "written, or export it again.",
            cause=cause,
        )
    )
