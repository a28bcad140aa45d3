"""`applyChanges`: note types, decks, presets, tags and the config, merged in one call."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json

from bot.sync.wire import Changes
from core.sync.items import Item, config_item, object_item, tag_item
from core.sync.rows import Kind, Object
from storage.features.sync.session import SqlSession

_OBJECTS = Kind.NOTETYPE, Kind.DECK, Kind.PRESET


def exchange_changes(theirs: Changes, session: SqlSession) -> tuple[list[Item], Object]:
    """What is to be stored of the device's changes, and ours for the device."""
    usn, progress = session.mirror.usn, session.progress
    ours: dict[int, list[Any]] = {kind: [] for kind in (*_OBJECTS, Kind.TAG)}
    for item in session.changed(*_OBJECTS, Kind.TAG):
        ours[item.kind].append(from_json(item.document or ""))
    if ours[Kind.DECK]:
        deleted = session.deleted(Kind.DECK, [deck["id"] for deck in ours[Kind.DECK]])
        ours[Kind.DECK] = [deck for deck in ours[Kind.DECK] if deck["id"] not in deleted]
    arrivals = [tag_item(name, usn) for name in theirs["tags"]]
    given: Sequence[list[Any]] = theirs["models"], *theirs["decks"]
    progress.in_conflict |= _reshaped(given[0], session)
    for kind, objects in zip(_OBJECTS, given, strict=True):
        taken, ours[kind] = _merge(objects, ours[kind], unique_names=kind is not Kind.PRESET)
        arrivals += [object_item(kind, each, usn) for each in taken]
    reply: Object = {"models": ours[Kind.NOTETYPE], "tags": ours[Kind.TAG]}
    reply["decks"] = [ours[Kind.DECK], ours[Kind.PRESET]]
    config = session.rows.config()
    if not progress.client_is_newer:
        reply |= {"conf": config, "crt": session.mirror.crt}
    elif (newer := theirs.get("conf")) is not None:
        progress.crt = None if theirs.get("crt") == session.mirror.crt else theirs.get("crt")
        arrivals += [config_item(newer, usn)] if newer != config else []
    return arrivals, reply


def _merge(
    theirs: list[Object], ours: list[Object], *, unique_names: bool
) -> tuple[list[Object], list[Object]]:
    """Which of both sides' changed objects to store, and which to send.

    The later one wins, and a tie goes to the device. Anki would settle a clash of names in its
    own way on each device, so the device's object is renamed here and sent back first.
    """
    sending = {each["id"]: each for each in ours}
    taken = [each for each in theirs if each["mod"] >= sending.get(each["id"], each)["mod"]]
    for each in taken:
        sending.pop(each["id"], None)
    clashing = {each["name"].casefold() for each in sending.values()} if unique_names else set()
    names, renamed = clashing | {each["name"].casefold() for each in taken}, []
    for each in taken:
        if each["name"].casefold() in clashing:
            while each["name"].casefold() in names:
                each["name"] += "+"
            names.add(each["name"].casefold())
            renamed.append(each)
    return taken, [*renamed, *sending.values()]


def _reshaped(note_types: list[Object], session: SqlSession) -> bool:
    """Whether a note type has gained or lost a field or a template, which its notes have not."""
    if not note_types:
        return False
    stored = session.rows.objects(Kind.NOTETYPE, [each["id"] for each in note_types])
    return any(
        len(each[part]) != len(stored.get(each["id"], each)[part])
        for each in note_types
        for part in ("flds", "tmpls")
    )
