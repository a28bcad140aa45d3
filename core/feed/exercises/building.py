"""Builds an exercise of a given type from lessons that have been covered."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

from core.engine.text import clip, plain
from core.engine.wording import phrase, tr
from core.feed.concepts import Concept, Form
from core.feed.exercises.exercise import MAX_OPTIONS, MAX_PAIRS, Exercise, Kind, Slot, fault_in
from core.feed.lessons import Lesson
from core.feed.outlining.clues import also_fits
from core.study.options.answers import Answer, alike, shares_a_sense

FEWEST_ITEMS = 3
DECOYS = 2
BUTTON_CHARS = 34
SORTING_THRESHOLD = 0.8  # guessing between two categories already scores a half
SHUFFLES = 20


def build(
    kind: Kind,
    lessons: Sequence[Lesson],
    wanted: Sequence[int],
    chance: Random,
    size: int = MAX_PAIRS,
    fewest: int = FEWEST_ITEMS,
) -> Exercise | None:
    """A valid exercise on the first of `wanted` that suit the type, or None."""
    drafts = {Kind.MATCHING: _matching, Kind.SEQUENCING: _sequencing, Kind.FILLING: _filling}
    draft = drafts[kind](lessons, wanted, min(size, MAX_PAIRS), chance)
    if draft is None or len(draft.slots) < fewest:
        return None
    shuffles = (_shuffled(draft, chance) for _ in range(SHUFFLES))
    return next((exercise for exercise in shuffles if not fault_in(exercise)), None)


def _matching(
    lessons: Sequence[Lesson], wanted: Sequence[int], size: int, chance: Random
) -> Exercise | None:
    def pair(concept: Concept) -> tuple[str, str] | None:
        if concept.form is Form.PROCESS and concept.steps:
            return tr("begins with “{step}”", step=concept.steps[0]), concept.name
        return (concept.definition, concept.name) if concept.definition else None

    pairs = _distinct(lessons, wanted, size, pair)
    cued = _cued(lessons, wanted, size)
    if cued and len(cued.slots) > len(pairs):
        return cued
    categories = Counter(lessons[at].concept.category for at in pairs)
    if len(categories) > 1 and "" not in categories and min(categories.values()) > 1:
        groups = list(categories)
        slots = tuple(
            Slot(lessons[at].concept.label, groups.index(lessons[at].concept.category), at)
            for at in pairs
        )
        if chance.random() < 0.5:
            task, lead = phrase("Sort each into its group."), slots[0].lesson
            return Exercise(
                Kind.MATCHING, task, slots, tuple(groups), lead, True, SORTING_THRESHOLD
            )
    turned = {at: (name, definition) for at, (definition, name) in pairs.items()}
    if all(lessons[at].concept.form is Form.MENTION for at in pairs):
        return _paired(Kind.MATCHING, phrase("Pair each with the line that it belongs in."), turned)
    asked = any(lessons[at].concept.form in (Form.STATED, Form.QUESTION) for at in pairs)
    brief = not asked and all(len(meaning) <= BUTTON_CHARS for meaning, _ in pairs.values())
    return _paired(Kind.MATCHING, phrase("Pair them up."), turned if brief else pairs)


def _cued(lessons: Sequence[Lesson], wanted: Sequence[int], size: int) -> Exercise | None:
    cues = {at: cue for at in wanted if (cue := lessons[at].concept.cue)}
    pairs = _distinct(lessons, wanted, size, lambda c: (c.cue.words, c.name) if c.cue else None)
    if (draft := _paired(Kind.MATCHING, phrase("Name each as it comes up."), pairs)) is None:
        return None
    slots = tuple(replace(slot, media=cues[slot.lesson].media) for slot in draft.slots)
    return replace(draft, slots=slots)


def _filling(
    lessons: Sequence[Lesson], wanted: Sequence[int], size: int, _chance: Random
) -> Exercise | None:
    def pair(concept: Concept) -> tuple[str, str] | None:
        return (concept.cloze.line, concept.cloze.missing) if concept.cloze else None

    pairs = _distinct(lessons, wanted, size, pair)
    if (draft := _paired(Kind.FILLING, phrase("Fill each gap."), pairs)) is None:
        return None
    bank, inside = list(draft.options), [lessons[at].concept for at in pairs]
    for other in (lesson.concept for lesson in lessons):
        word = other.cloze.missing if other.cloze else ""
        room = len(bank) < min(len(pairs) + DECOYS, MAX_OPTIONS)
        if not (word and room) or any(_twins(other, one) for one in inside):
            continue
        if not any(_passes_for(word, answer) for answer in bank):
            bank.append(word)
    return replace(draft, options=tuple(bank))


def _sequencing(
    lessons: Sequence[Lesson], wanted: Sequence[int], size: int, _chance: Random
) -> Exercise | None:
    for at in wanted:
        if steps := (concept := lessons[at].concept).steps:
            slots = tuple(Slot("", place, at) for place in range(len(steps)))
            task = phrase("Put the steps of “{process}” in order.", process=clip(concept.name, 60))
            return Exercise(Kind.SEQUENCING, task, slots, steps, at)
    clozes = {at: lessons[at].concept.cloze for at in wanted if lessons[at].concept.is_event}
    events = {at: plain(cloze.whole) for at, cloze in list(clozes.items())[:size] if cloze}
    told = sorted(events, key=lambda at: lessons[at].place)
    slots = tuple(Slot("", place, at) for place, at in enumerate(told))
    options, task = (
        tuple(events[at] for at in told),
        phrase("Put these moments in the order they came."),
    )
    return Exercise(Kind.SEQUENCING, task, slots, options, next(iter(events))) if events else None


def _distinct(
    lessons: Sequence[Lesson],
    wanted: Sequence[int],
    size: int,
    pair: Callable[[Concept], tuple[str, str] | None],
) -> dict[int, tuple[str, str]]:
    """Each lesson's prompt and answer, leaving out any that could be taken for an earlier one's."""
    chosen: dict[int, tuple[str, str]] = {}
    for at in wanted:
        concept = lessons[at].concept
        if len(chosen) < size and (ours := pair(concept)):
            clashes = (
                _twins(concept, lessons[other].concept) or _passes_for(ours[1], answer)
                for other, (_, answer) in chosen.items()
            )
            if not any(clashes):
                chosen[at] = ours
    return chosen


@lru_cache(maxsize=512)  # each type and place of an exercise asks about the same few names
def _passes_for(one: str, other: str) -> bool:
    return alike(one, other) or Answer(one).accepts(other) or Answer(other).accepts(one)


def _twins(one: Concept, other: Concept) -> bool:
    """Whether two concepts are interchangeable as answers, like two words for "blue"."""
    if shares_a_sense(one.name, other.name):
        return True
    if also_fits(one.definition, other.definition) or also_fits(other.definition, one.definition):
        return True
    if one.form in (Form.STATED, Form.MENTION, Form.QUESTION):
        return (one.definition.casefold(), one.cue) == (other.definition.casefold(), other.cue)
    return shares_a_sense(one.definition, other.definition)


def _paired(kind: Kind, task: str, pairs: dict[int, tuple[str, str]]) -> Exercise | None:
    slots = tuple(Slot(pairs[at][0], place, at) for place, at in enumerate(pairs))
    options = tuple(answer for _, answer in pairs.values())
    return Exercise(kind, task, slots, options, slots[0].lesson) if slots else None


def _shuffled(draft: Exercise, chance: Random) -> Exercise:
    order = chance.sample(range(len(draft.options)), len(draft.options))
    slots = [replace(slot, solution=order.index(slot.solution)) for slot in draft.slots]
    if draft.kind is not Kind.SEQUENCING:
        chance.shuffle(slots)
    return replace(draft, slots=tuple(slots), options=tuple(draft.options[at] for at in order))
