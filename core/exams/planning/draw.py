"""Takes the best slots on offer, so that no question repeats another or gives away its key."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from core.exams.blueprint import Section
from core.exams.paper import Question
from core.exams.planning.chapters import Taught
from core.exams.planning.slots import Slot, Task
from core.study.outline.keys import holds

SAME_CHAPTER = 0.85  # what is left of a slot's worth, for each question on its chapter so far
SAME_TASK = 0.85  # and for each of its task
SAME_CONCEPT = 0.5  # and for each on one of its concepts
ASKED_BEFORE = 0.03  # and for each earlier paper that asked it
MET_BEFORE = 0.8  # and if an earlier paper asked something else on one of its concepts
GIVEN_AWAY = 0.7  # the share of a key's words that another question may not show


class Draw:
    """The slots of one paper, as they are chosen. `earlier` holds the questions of past papers."""

    def __init__(
        self, chapters: Sequence[Taught], earlier: Sequence[Question], chance: Random
    ) -> None:
        self.slots: list[Slot] = []
        self._chapters, self._chance = chapters, chance
        self._dropped = [term for chapter in chapters for term in chapter.outline.dropped]
        self._withheld = {one for chapter in chapters for one in chapter.material.withheld}
        self._asked = Counter(map(_identity, earlier))
        self._met = {topic.key for question in earlier for topic in question.concepts}

    def count(self, section: Section, written: bool | None = None) -> int:
        return sum(
            slot.question.section is section and written in (None, slot.question.format.written)
            for slot in self.slots
        )

    def best(
        self, offered: Iterable[Slot], most: int, least: float = 0, strict: bool = True
    ) -> None:
        """Take up to `most`, the worthiest first, of those that are worth at least `least`.

        Unless `strict`, the keys of written questions may overlap.
        """
        pool = [(self._appeal(slot), slot) for slot in offered] if most > 0 else []
        pool, wanted = [pair for pair in pool if pair[0] >= least], len(self.slots) + most
        while pool and len(self.slots) < wanted:
            pool.sort(key=lambda pair: pair[0] * self._variety(pair[1]))
            while pool:
                appeal, slot = pool.pop()
                if appeal * self._freshness(slot) >= least and self._admit(slot, strict):
                    break

    def first(self, offered: Iterable[Slot], most: int) -> None:
        """Take up to `most` in the order given, but those that were asked before come last."""
        wanted, repeats = len(self.slots) + most, []
        for slot in offered if most > 0 else ():
            if _identity(slot.question) in self._asked:
                repeats.append(slot)
            elif self._admit(slot, strict=False) and len(self.slots) == wanted:
                return
        self.best(repeats, wanted - len(self.slots), strict=False)

    def _appeal(self, slot: Slot) -> float:
        met = any(topic.key in self._met for topic in slot.question.concepts)
        novelty = ASKED_BEFORE ** self._asked[_identity(slot.question)] * MET_BEFORE**met
        return slot.worth * novelty * self._chance.uniform(0.85, 1)

    def _variety(self, slot: Slot) -> float:
        ours, left = slot.question, self._freshness(slot)
        for other in self.slots:
            theirs = other.question
            if theirs.sources == ours.sources:
                left *= SAME_CHAPTER ** (1 + (theirs.section is ours.section))
            if other.task is slot.task is not Task.AUTHORS:
                left *= SAME_TASK
        return left

    def _freshness(self, slot: Slot) -> float:
        ours = set(slot.question.concepts)
        return SAME_CONCEPT ** sum(not ours.isdisjoint(one.question.concepts) for one in self.slots)

    def _admit(self, slot: Slot, strict: bool) -> bool:
        question = slot.question
        about = (question.prompt, *question.options, *(one.term for one in question.concepts))
        if self._dropped and holds("\n".join(about), *self._dropped):
            return False
        if any(map(question.repeats, self._withheld)):
            return False
        if any(self._clash(slot, other, strict) for other in self.slots):
            return False
        self.slots.append(slot)
        return True

    def _clash(self, offered: Slot, taken: Slot, strict: bool) -> bool:
        one, other = offered.question, taken.question
        if one.prompt.casefold() == other.prompt.casefold():
            return True
        if one.answer.casefold() == other.answer.casefold():
            return True
        shared = {item.text for item in one.evidence} & {item.text for item in other.evidence}
        joining = {item.answer.rpartition("\n")[2] for item in (one, other)}
        if offered.task is taken.task is Task.RELATE and len(joining) == 1:
            return True  # one sentence joins both pairs
        if not strict:
            shows_key = bool(one.options) and bool(other.concepts)
            return bool(shared) and (shows_key or len(one.evidence) == len(other.evidence) == 1)
        # An exam shows no key until its end, so two that join concepts may have one in common.
        is_exam = Section.SYNTHESIS in (one.section, other.section)
        differ = set(one.concepts) - set(other.concepts) and set(other.concepts) - set(one.concepts)
        if shared and not (is_exam and differ and one.points and other.points):
            return True
        return self._reveals(one, other) or self._reveals(other, one)

    def _reveals(self, one: Question, other: Question) -> bool:
        """Whether the first question, with its right option, shows the key of the other."""
        words = self._chapters[other.sources[0]].words
        shown = words(f"{one.prompt} {one.answer if one.options else ''}")
        keys = [frozenset(point.stems) for point in other.points]
        keys = keys or [words(f"{other.prompt} {other.answer}")]
        return any(len(key & shown) >= max(GIVEN_AWAY * len(key), 2) for key in keys)


def _identity(question: Question) -> tuple[str, frozenset[str]]:
    """What two papers' questions share if they ask the same, even when a model reworded one."""
    return question.answer.casefold(), frozenset(item.text for item in question.evidence)
