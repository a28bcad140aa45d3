"""The question that ends a sitting of any kind, and the journal behind it.

Wisdom XP is paid once for each reflection and only so often a day, so it cannot be farmed.
"""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.screen import go
from core.engine.text import Text, bold, clip, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import Wording, phrase, tr
from core.study.game.ledger import LEDGER, XpKind
from core.study.hooks import Offer
from core.study.people.learners import Learner, Preference
from core.study.reflection.prompts import REST, Prompt, next_prompt

LOW_ACCURACY = 0.7
JOURNAL_CHANCE = 0.3
FEWEST_LETTERS = 6  # different ones, which "ok" and "aaaaaaaa" lack


class Reward(NamedTuple):
    """Wisdom XP, and how many times a day it is paid."""

    reason: str
    xp: int
    times_a_day: int


FOR_RATING = Reward("reflection", 25, 8)
FOR_ENTRY = Reward("journal", 50, 3)


class Occasion(StrEnum):
    """What a reflection followed."""

    REVIEW = "review"
    BATTLE = "battle"
    PRACTICE = "practice"
    ROUND = "round"
    FEED = "feed"
    JOURNAL = "journal"
    NUDGE = "nudge"


class Feeling(StrEnum):
    """How a sitting felt."""

    CRUSHING = "crushing"
    HARD_FOUGHT = "hard_fought"
    EFFORTLESS = "effortless"


FEELINGS = {
    Feeling.CRUSHING: (phrase("Crushing defeat"), phrase("I was guessing")),
    Feeling.HARD_FOUGHT: (phrase("Hard-fought"), phrase("I had to think")),
    Feeling.EFFORTLESS: (phrase("Effortless"), phrase("too easy")),
}


@dataclass(frozen=True, slots=True)
class Figures:
    """How a sitting went. `missed` is the front of a card that was missed, as plain text."""

    deck: str
    cards: int
    accuracy: float
    missed: str = ""


@dataclass(frozen=True, slots=True)
class Reflection:
    """A sitting with the learner's rating and journal entry, or a journal entry on its own."""

    kind: Occasion
    at: datetime
    day: date
    figures: Figures | None = None
    rating: Feeling | None = None
    prompt: Prompt | None = None
    entry: str = ""
    sitting: int = 0  # the id of the activity, as stored on its reviews
    id: int = 0


class ReflectionStore(Protocol):
    """Stores reflections. Every read is limited to one learner."""

    def save(self, learner_id: int, reflection: Reflection) -> Reflection:
        """Insert the reflection if it has no id yet, and otherwise update it."""

    def get(self, learner_id: int, reflection_id: int) -> Reflection | None: ...

    def delete(self, reflection_id: int) -> None: ...

    def of_sitting(self, learner_id: int, sitting: int, since: date) -> Reflection | None: ...

    def first_sitting(self, learner_id: int) -> Reflection | None:
        """The learner's first sitting that was not practice."""

    def entry(self, learner_id: int, back: int = 0, *, tactic: bool = False) -> Reflection | None:
        """The latest reflection with a journal entry, or the one `back` entries before it."""

    def count_entries(self, learner_id: int, saying: str | None = None) -> int: ...


REFLECTIONS: Port[ReflectionStore] = Port("reflections")


@dataclass(frozen=True, slots=True)
class _Asked:
    keys: tuple[str, ...] = ()


_ASKED = Preference("journal prompts", _Asked())


@dataclass(frozen=True, slots=True)
class Question:
    """A stored sitting that waits for its rating. `remark` is there if accuracy was low."""

    id: int
    remark: Wording = ""

    @property
    def text(self) -> Text:
        meanings = (dim(f"{label}: {meaning}") for label, meaning in FEELINGS.values())
        return paragraphs(self.remark, lines(bold(tr("How did it feel?")), *meanings))

    @property
    def offer(self) -> Offer:
        """The question with `Go` buttons, which any activity's screen can show."""
        buttons = (go(label, "felt", f"{self.id} {key}") for key, (label, _) in FEELINGS.items())
        return Offer(self.text, tuple(buttons))


def reflect(turn: Turn, learner: Learner, kind: Occasion, figures: Figures) -> Question:
    """Store a sitting. One that ends again, as after an undo, keeps its one reflection."""
    store, today = turn.use(REFLECTIONS), learner.today(turn.now)
    earlier = None
    if turn.activity_id:
        earlier = store.of_sitting(learner.id, turn.activity_id, today - timedelta(1))
    stored = earlier or Reflection(kind, turn.now, today, sitting=turn.activity_id)
    figures = replace(figures, missed=clip(figures.missed, 70))
    stored = store.save(learner.id, replace(stored, figures=figures))
    if figures.accuracy >= LOW_ACCURACY:
        return Question(stored.id)
    first = store.first_sitting(learner.id)
    baseline = first.figures.accuracy if first and first.figures and first != stored else None
    return Question(stored.id, low_accuracy_remark(figures.accuracy, baseline))


def withdraw(turn: Turn, learner: Learner, question: Question) -> None:
    """Delete a sitting's reflection when its end is undone, unless it is already rated."""
    store = turn.use(REFLECTIONS)
    if (stored := store.get(learner.id, question.id)) and stored.rating is None:
        store.delete(stored.id)


def low_accuracy_remark(accuracy: float, first: float | None) -> str:
    now, then = round(100 * accuracy), round(100 * (first or 0))
    if first is None:
        comparison = phrase("This is your first sitting, so it is the mark to grow from.")
    elif now > then:
        comparison = phrase("That is up from {then}% in your first sitting.", then=then)
    elif now == then:
        comparison = phrase("That is the same as in your first sitting.")
    else:
        comparison = phrase(
            "Your first sitting was {then}%, so this one was harder going.", then=then
        )
    return phrase(
        "🌱 You got {now}% right. Misses are part of learning: reaching for an answer and then "
        "seeing it is what makes it stick. {comparison}",
        now=now,
        comparison=comparison,
    )


def rate(turn: Turn, learner: Learner, reflection: Reflection, feeling: Feeling) -> Reflection:
    """Store the rating, and note what it earned. A first one may bring a journal prompt."""
    xp = 0
    if reflection.rating is None:
        xp = _pay(turn, learner, FOR_RATING)
        if turn.chance.random() < JOURNAL_CHANCE:
            missed = reflection.figures.missed if reflection.figures else ""
            reflection = replace(reflection, prompt=draw_prompt(turn, learner, missed))
    turn.note(_receipt(f"🧠 {FEELINGS[feeling][0]}", xp, learner))
    return turn.use(REFLECTIONS).save(learner.id, replace(reflection, rating=feeling))


def draw_prompt(turn: Turn, learner: Learner, missed: str = "") -> Prompt:
    asked = _ASKED.get(turn, learner.id).keys
    key, prompt = next_prompt(asked, missed, turn.chance)
    _ASKED.set(turn, _Asked((*asked, key)[-REST:]), learner.id)
    return prompt


def write_entry(
    turn: Turn, learner: Learner, about: Reflection | Occasion, prompt: Prompt | None, entry: str
) -> Reflection:
    """Store an entry whole, and note what it earned: nothing, if it is a copy or says nothing."""
    store = turn.use(REFLECTIONS)
    if isinstance(about, Occasion):
        about = Reflection(about, turn.now, learner.today(turn.now))
    meant = len(set(filter(str.isalpha, entry.casefold()))) >= FEWEST_LETTERS
    xp = (
        _pay(turn, learner, FOR_ENTRY)
        if meant and not store.count_entries(learner.id, entry)
        else 0
    )
    turn.note(_receipt(tr("📓 Saved in your journal"), xp, learner))
    return store.save(learner.id, replace(about, prompt=prompt, entry=entry))


def _pay(turn: Turn, learner: Learner, reward: Reward) -> int:
    ledger, today = turn.use(LEDGER), learner.today(turn.now)
    if ledger.earned(learner.id, today, reward.reason) >= reward.xp * reward.times_a_day:
        return 0
    ledger.add(learner.id, today, XpKind.WISDOM, reward.reason, reward.xp)
    return reward.xp


def _receipt(what: str, xp: int, learner: Learner) -> Text:
    reward = tr("+{xp} Wisdom XP", xp=xp)
    return text(what, f" · {reward}" if xp and learner.settings.game else None)
