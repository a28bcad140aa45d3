"""What no step may do, judged from the rows before and after it and not by the product's rules.

1. It changes no row of another owner. A group's rows are its hosts' to change.
2. No card, review or tag disappears, unless its owner deleted it or undid the step that made it.
"""

from collections import defaultdict
from contextlib import asynccontextmanager
from datetime import timedelta

from sqlalchemy import select

from core.engine.events import Command
from storage.tables.cards import CARD, DECK, NOTE
from storage.tables.engine import ACTIVITY
from storage.tables.groups import MEMBER
from storage.tables.memory import MEMORY, REVIEW
from storage.tables.people import LEARNER
from storage.tables.readings import READING
from storage.tables.reflections import REFLECTION

KEPT = timedelta(days=7)
DELETING = {"Delete", "Delete it", "Share it"}  # sharing moves the history to the group's copies
UNDOING = {"/undo", "Undo", "Undo it", "I was right"}
OWNED = (DECK, NOTE, CARD, MEMORY, REVIEW, READING, REFLECTION)

_ACTIVITIES = select(
    *(ACTIVITY.c[name] for name in ("id", "learner_id", "kind", "step", "touched"))
)


class Snapshot:
    def __init__(self, sql):
        self.rows = {
            table: {
                row.id if "id" in table.c else (row.learner_id, row.card_id): row
                for row in sql.all(select(table))
            }
            for table in OWNED
        }
        self.members = {(row.group_id, row.learner_id): row for row in sql.all(select(MEMBER))}
        self.activities = {row.id: row for row in sql.all(_ACTIVITIES)}
        self.learners = set(sql.scalars(select(LEARNER.c.id)))

    def deck_of(self, card_id):
        return self.rows[DECK][self.rows[CARD][card_id].deck_id]

    def owner(self, table, row):
        """A learner's id and a group's, of which one is None."""
        holder = self.deck_of(row.id) if table is CARD else row
        return holder.learner_id, getattr(holder, "group_id", None)

    def things(self):
        """The cards, reviews and tags that can be seen, each with its card."""
        cards = {key for key in self.rows[CARD] if self.deck_of(key).state == "live"}
        found = {("card", key): key for key in cards}
        for key in cards:
            tags = self.rows[NOTE][self.rows[CARD][key].note_id].tags.split()
            found |= {("tag", key, tag): key for tag in tags}
        reviews = (row for row in self.rows[REVIEW].values() if not row.voided)
        return found | {("review", r.id): r.card_id for r in reviews if r.card_id in cards}

    def latest(self, learner_id):
        theirs = (row for row in self.activities.values() if row.learner_id == learner_id)
        return {row.id for row in sorted(theirs, key=lambda row: (row.touched, row.id))[-1:]}


class Invariants:
    """`admins` are the accounts that the platform calls the group's admins."""

    def __init__(self, world, admins):
        self.world, self.admins, self.last = world, admins, None
        self.made_in = defaultdict(set)  # the activities in which each thing appeared
        self.made_by = {}

    @asynccontextmanager
    async def step(self, person=None, label=""):
        """`label` is the button's, or the command. With no person, only time passes."""
        before = self.last or await self.world.database.read(Snapshot)
        me = person and await person.learner_id()
        yield
        self.last = after = await self.world.database.read(Snapshot)
        me = me or (person and await person.learner_id())
        moved = {key for key, row in after.activities.items() if before.activities.get(key) != row}
        is_admin = person is not None and person.sender.account in self.admins
        self._check_owners(before, after, me, is_admin)
        self._check_losses(before, after, label, moved)
        if label == "/undo" and before.things() != after.things():
            assert moved <= before.latest(me), "/undo reached into an earlier activity, unasked"

    def _check_owners(self, before, after, me, is_admin):
        answers = [row for key, row in after.rows[REVIEW].items() if key not in before.rows[REVIEW]]
        for row in answers:
            learner, group = after.owner(CARD, after.rows[CARD][row.card_id])
            may_study = learner == row.learner_id or (group, row.learner_id) in after.members
            assert may_study, f"a card was dealt to somebody who may not study it: {row}"
        answered = {(row.learner_id, row.card_id) for row in answers}
        for table in OWNED:
            for key in after.rows[table]:
                self.made_by.setdefault((table, key), me)
            for key, old in before.rows[table].items():
                if (new := after.rows[table].get(key)) == old:
                    continue
                learner, group = before.owner(table, old)
                member = before.members.get((group, me))
                is_theirs = member and (member.host or self.made_by.get((table, key)) == me)
                if (me and learner == me) or (group and (is_admin or is_theirs)):
                    continue
                if self._is_purged(before, table, old):
                    continue
                if table is MEMORY and before.deck_of(old.card_id).group_id:
                    # A round records everyone's answers, and hosts move cards and hold lessons.
                    is_same = new and {**old._asdict(), "deck_id": new.deck_id} == new._asdict()
                    if key in answered or is_same or not (new or old.reps):
                        continue
                raise AssertionError(f"learner {me} changed another owner's {table}: {old} → {new}")

    def _is_purged(self, before, table, row):
        if table is NOTE:
            cards = (card for card in before.rows[CARD].values() if card.note_id == row.id)
            return all(self._is_purged(before, CARD, card) for card in cards)
        if table not in (DECK, CARD, MEMORY, REVIEW):
            return False
        deck = row if table is DECK else before.deck_of(row.id if table is CARD else row.card_id)
        waited = deck.hidden_at is None or deck.hidden_at + KEPT <= self.world.clock.now
        return deck.state == "deleted" and waited

    def _check_losses(self, before, after, label, moved):
        had, has = before.things(), after.things()
        # `/import` offers the undo of the last import, whichever activity made it.
        moved = moved | {after.activities[key].kind for key in moved} & {"import"}
        for thing in has.keys() - had.keys():
            self.made_in[thing] |= moved
        if label == "Share it" or before.learners - after.learners:
            return
        for key, card in before.rows[CARD].items():
            is_kept = key in after.rows[CARD] or self._is_purged(before, CARD, card)
            assert is_kept, f"{label!r} erased a card that had not waited its week: {card}"
        for thing, card_id in had.items():
            if thing in has or label in DELETING:
                continue
            with_its_card = thing[0] != "card" and ("card", card_id) not in has
            is_undone = label in UNDOING and self.made_in[thing] & moved
            is_retagged = thing[0] == "tag" and label not in UNDOING
            assert with_its_card or is_undone or is_retagged, f"{label!r} lost {thing}"


def label_of(content, screens):
    """A command's name, or the label of the button that was pressed on one of the screens."""
    if isinstance(content, Command):
        return f"/{content.name}"
    token = getattr(content, "token", None)
    for screen in reversed(screens) if token else ():
        for button in screen.buttons():
            if not hasattr(button.action, "url") and screen.token(button.action) == token:
                return button.label
    return ""
