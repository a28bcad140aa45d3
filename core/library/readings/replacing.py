"""Puts new chapters in the place of old ones, and carries over all that referred to those."""

from collections.abc import Sequence

from core.engine.errors import Refusal
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.library.readings.store import CHAPTERS
from core.library.readings.succession import Stored, Succession
from core.study.hooks import AFTER_NEW_CHAPTERS
from core.study.readings.store import GONE, SHELF, ChapterEntry, Shelf

OVERTAKEN = phrase("Its chapters were changed meanwhile, so I changed nothing. Look at them again.")


def stored(entries: Sequence[ChapterEntry], shelf: Shelf) -> list[Stored]:
    found = [Stored(entry, one) for entry in entries if (one := shelf.chapter(entry.id))]
    if len(found) < len(entries):
        raise Refusal(GONE)
    return found


def replace_chapters(plan: Succession, turn: Turn) -> list[int]:
    """Carry out a plan, and return the new chapters' ids. The caller has checked the rights."""
    store, first = turn.use(CHAPTERS), plan.old[0]
    present = turn.use(SHELF).contents(first.reading_id)[first.number - 1 :]
    if tuple(present[: len(plan.old)]) != plan.old:
        raise Refusal(OVERTAKEN)
    store.renumber(first.reading_id, plan.old[-1].number, len(plan.new) - len(plan.old))
    ids = [
        store.put(first.reading_id, number, successor)
        for number, successor in enumerate(plan.new, first.number)
    ]
    store.move_bookmarks({old: (ids[at], page) for old, (at, page) in plan.places.items()})
    unchanged = {one.inherits for one in plan.new if not one.is_changed}
    for old_id, heirs in plan.heirs.items():
        for follow in () if old_id in unchanged else turn.all(AFTER_NEW_CHAPTERS):
            follow([old_id], [ids[at] for at in heirs], turn)
    for old_id in plan.heirs.keys() - {*ids}:
        store.remove(old_id, heir_id=ids[plan.heirs[old_id][0]])
    return ids
