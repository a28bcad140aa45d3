"""The rules of a fight. They read a card's marks and never touch its schedule."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import ceil
from random import Random
from typing import NamedTuple

from core.review.heroes import PERKS, HeroClass, max_hp, power
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.health import Tier
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Answer, Confidence, Quality, RecallStyle

DAMAGE = {
    (Quality.PERFECT, Confidence.INSTANT): 2.5,
    (Quality.PERFECT, Confidence.KNEW): 2.0,
    (Quality.PERFECT, Confidence.GUESS): 1.0,
    (Quality.CORRECT, Confidence.INSTANT): 1.5,
    (Quality.CORRECT, Confidence.KNEW): 1.0,
    (Quality.CORRECT, Confidence.GUESS): 0.5,
}
PARTIAL_DAMAGE = 0.5
CRIT_CHANCE = {(Quality.PERFECT, Confidence.INSTANT): 0.15}
CRIT = 1.5

STYLE_DAMAGE = {
    RecallStyle.QUICK_STRIKE: 1.0,
    RecallStyle.PARRY: 1.1,
    RecallStyle.LECTURE: 1.5,
    RecallStyle.COMBO: 1.2,
}


class Bonus(NamedTuple):
    """Extra damage, and extra chance of a crit."""

    damage: float = 0.0
    crit: float = 0.0


TIER_BONUS = {
    Tier.NEW: Bonus(),
    Tier.LEARNED: Bonus(damage=0.25),
    Tier.PROVEN: Bonus(damage=0.50, crit=0.10),
    Tier.MASTERED: Bonus(damage=1.00, crit=0.25),
}

# Shares of the learner's full HP, so that a fight is as dangerous at every level.
ATTACK = 0.34
POISON = 0.06
POISON_TURNS = 3
MISCONCEPTION_ATTACK = 2
FIRST_SIGHT_ATTACK = 0.4

VICTORY_XP_SHARE = 0.2
BOSS_XP_SHARE = 0.5


@dataclass(frozen=True, slots=True)
class Enemy:
    """An enemy. `attack` finishes a sentence that starts with its name."""

    portrait: str
    name: str
    attack: str
    max_hp: int
    boss: bool = False


@dataclass(frozen=True, slots=True)
class Move:
    """An answer, with what matters in a fight about its card."""

    answer: Answer
    tier: Tier = Tier.NEW
    misconception: bool = False
    first_sight: bool = False

    @classmethod
    def of(cls, answer: Answer, before: Memory) -> "Move":
        marks = before.marks
        return cls(answer, marks.tier, marks.misconception, before.schedule.phase is Phase.NEW)


@dataclass(frozen=True, slots=True)
class Blow:
    """The damage that one answer dealt and took."""

    dealt: int = 0
    crit: bool = False
    taken: int = 0
    doubled: bool = False
    poison: int = 0


class Outcome(StrEnum):
    """How a fight ended."""

    VICTORY = "victory"
    DEFEAT = "defeat"
    ESCAPE = "escape"


@dataclass(frozen=True, slots=True)
class Fight:
    """Both sides of a fight. Level and class stay as they were at its start."""

    enemy: Enemy
    level: int
    hero_class: HeroClass
    enemy_hp: int
    hp: int
    run: int = 0
    poisoned: int = 0  # answers for which poison still works
    flawless: bool = True  # every answer so far was right

    @classmethod
    def against(cls, enemy: Enemy, level: int, hero_class: HeroClass) -> "Fight":
        return cls(enemy, level, hero_class, enemy.max_hp, max_hp(level))

    def after(self, move: Move, chance: Random) -> tuple["Fight", Blow]:
        quality = move.answer.quality
        blow = self._attacked(move) if quality.wrong else self._struck(move, chance)
        hp = max(self.hp - blow.taken, 0)
        if self.poisoned and hp:
            # Poison never takes the last point, so a right answer never loses a fight.
            blow = replace(blow, poison=min(round(POISON * max_hp(self.level)), hp - 1))
        fight = replace(
            self,
            enemy_hp=max(self.enemy_hp - blow.dealt, 0),
            hp=hp - blow.poison,
            run=self.run + 1 if quality.right else 0,
            flawless=self.flawless and quality.right,
            poisoned=POISON_TURNS if quality is Quality.TIMEOUT else max(self.poisoned - 1, 0),
        )
        return fight, blow

    def outcome(self, cards_left: int) -> Outcome | None:
        """A fight with every answer right is won, however lightly they hit."""
        if not self.enemy_hp or (not cards_left and self.flawless and self.run):
            return Outcome.VICTORY
        if not self.hp:
            return Outcome.DEFEAT
        return None if cards_left else Outcome.ESCAPE

    def spoils(self, xp: int) -> int:
        """The bonus XP for a victory.

        It is a share of the answers' XP, so overrating cannot raise it.
        """
        return round(xp * (BOSS_XP_SHARE if self.enemy.boss else VICTORY_XP_SHARE))

    def _struck(self, move: Move, chance: Random) -> Blow:
        answer, tier, perk = move.answer, TIER_BONUS[move.tier], PERKS[self.hero_class]
        damage = power(self.level) * multiplier(answer) * (1 + tier.damage)
        if not answer.quality.right:
            return Blow(dealt=round(damage))
        crit = chance.random() < CRIT_CHANCE.get(_row(answer), 0) + tier.crit + perk.crit
        damage *= (1 + perk.momentum * self.run) * (CRIT if crit else 1)
        return Blow(dealt=round(damage), crit=crit)

    def _attacked(self, move: Move) -> Blow:
        share = ATTACK * (1 - PERKS[self.hero_class].armour)
        taken = ceil(max_hp(self.level) * share * (FIRST_SIGHT_ATTACK if move.first_sight else 1))
        doubled = move.misconception and move.answer.quality is Quality.WRONG
        return Blow(taken=taken * (MISCONCEPTION_ATTACK if doubled else 1), doubled=doubled)


def multiplier(answer: Answer) -> float:
    """The damage of a right or partial answer in its style, before the card's tier."""
    table = PARTIAL_DAMAGE if answer.quality is Quality.PARTIAL else DAMAGE[_row(answer)]
    return table * STYLE_DAMAGE.get(answer.style, 1.0)


def _row(answer: Answer) -> tuple[Quality, Confidence]:
    return answer.quality, answer.confidence or Confidence.KNEW
