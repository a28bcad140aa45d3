"""How sittings felt, and the journal."""

from dataclasses import asdict, replace
from datetime import date

from sqlalchemy import delete, func, select, update

from core.study.reflection.journal import Feeling, Figures, Occasion, Reflection
from core.study.reflection.prompts import Prompt
from storage.db.sql import AnySelect
from storage.study.rights import GuardedStore
from storage.tables.reflections import REFLECTION

_NO_FIGURES = {"deck": "", "cards": 0, "accuracy": None, "missed": ""}
_COLUMN = REFLECTION.c


class SqlReflections(GuardedStore):
    """Implements `ReflectionStore`."""

    def save(self, learner_id: int, reflection: Reflection) -> Reflection:
        prompt = reflection.prompt or Prompt("")
        plain = ("kind", "at", "day", "sitting", "rating", "entry")
        values = {
            **{name: getattr(reflection, name) for name in plain},
            **(asdict(reflection.figures) if reflection.figures else _NO_FIGURES),
            "prompt": prompt.question,
            "tactic": prompt.tactic,
        }
        if not reflection.id:
            added = self.sql.insert(REFLECTION, learner_id=learner_id, **values)
            return replace(reflection, id=added)
        theirs = update(REFLECTION).filter_by(id=reflection.id, learner_id=learner_id)
        self.sql.run(theirs.values(values))
        return reflection

    def get(self, learner_id: int, reflection_id: int) -> Reflection | None:
        return self._first(_theirs(learner_id).where(_COLUMN.id == reflection_id))

    def delete(self, reflection_id: int) -> None:
        self.sql.run(
            delete(REFLECTION).where(_COLUMN.id == reflection_id, self.changeable(REFLECTION))
        )

    def of_sitting(self, learner_id: int, sitting: int, since: date) -> Reflection | None:
        recent = _theirs(learner_id).where(_COLUMN.day >= since)
        return self._first(recent.where(_COLUMN.sitting == sitting))

    def first_sitting(self, learner_id: int) -> Reflection | None:
        sittings = _theirs(learner_id).where(
            _COLUMN.accuracy.is_not(None), _COLUMN.kind != Occasion.PRACTICE.value
        )
        return self._first(sittings.order_by(_COLUMN.day, _COLUMN.id))

    def entry(self, learner_id: int, back: int = 0, *, tactic: bool = False) -> Reflection | None:
        entries = _theirs(learner_id).where(_COLUMN.entry != "")
        if tactic:
            entries = entries.where(_COLUMN.tactic)
        return self._first(entries.order_by(_COLUMN.day.desc(), _COLUMN.id.desc()).offset(back))

    def count_entries(self, learner_id: int, saying: str | None = None) -> int:
        written = _COLUMN.entry != "" if saying is None else _COLUMN.entry == saying
        theirs = select(func.count()).where(_COLUMN.learner_id == learner_id, written)
        return int(self.sql.scalar(theirs))

    def _first(self, query: AnySelect) -> Reflection | None:
        if (row := self.sql.first(query.limit(1))) is None:
            return None
        sat = row.accuracy is not None
        return Reflection(
            kind=Occasion(row.kind),
            at=row.at,
            day=row.day,
            figures=Figures(row.deck, row.cards, row.accuracy, row.missed) if sat else None,
            rating=Feeling(row.rating) if row.rating else None,
            prompt=Prompt(row.prompt, row.tactic) if row.prompt else None,
            entry=row.entry,
            sitting=row.sitting,
            id=row.id,
        )


def _theirs(learner_id: int) -> AnySelect:
    return select(REFLECTION).where(_COLUMN.learner_id == learner_id)
