"""Limits a store's writes to what the turn's person may change, whatever ids it is given."""

from sqlalchemy import ColumnElement, Table, exists, false, or_, true

from core.engine.turn import TurnAware
from core.library.ownership import managed_owners
from storage.db.sql import Store


class GuardedStore(Store, TurnAware):
    """The base of a store that changes rows by id. Chores, which act for nobody, have no limit."""

    def changeable(self, table: Table) -> ColumnElement[bool]:
        """The rows of the learner, and of the groups that they host."""
        turn = self.turn
        if turn is None or (turn.acting_for is None and turn.sender is None):
            return true()
        # Adding 0 keeps SQLite on the index of the ids, and off that of all the owner's rows.
        if "group_id" not in table.c:
            return table.c.learner_id + 0 == (turn.acting_for or 0)
        owners = (
            table.c.learner_id + 0 == one.learner_id
            if one.learner_id
            else table.c.group_id + 0 == one.group_id
            for one in managed_owners(turn)
        )
        return or_(false(), *owners)

    def within(self, parent: Table, parent_id: ColumnElement[int]) -> ColumnElement[bool]:
        """The rows that belong to a changeable row of `parent`, as a card does to its deck."""
        return exists().where(parent.c.id == parent_id, self.changeable(parent))
