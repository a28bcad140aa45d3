"""The learner as a fighter: the three classes, and strength by level."""

from dataclasses import dataclass
from enum import StrEnum

from core.engine.wording import phrase
from core.study.people.learners import Preference


class HeroClass(StrEnum):
    """A hero's class. It is Wanderer until the learner chooses one."""

    WANDERER = "wanderer"
    KNIGHT = "knight"
    ROGUE = "rogue"
    MAGE = "mage"


@dataclass(frozen=True, slots=True)
class Perk:
    """What a class changes in a fight. No perk touches XP or the schedule."""

    portrait: str
    description: str
    armour: float = 0.0
    crit: float = 0.0
    momentum: float = 0.0


CLASS_NAMES = {
    HeroClass.WANDERER: phrase("Wanderer"),
    HeroClass.KNIGHT: phrase("Knight"),
    HeroClass.ROGUE: phrase("Rogue"),
    HeroClass.MAGE: phrase("Mage"),
}
PERKS = {
    HeroClass.WANDERER: Perk("🎒", phrase("no perk yet")),
    HeroClass.KNIGHT: Perk("🛡️", phrase("takes 20% less damage"), armour=0.20),
    HeroClass.ROGUE: Perk("🗡️", phrase("+20% crit on right answers"), crit=0.20),
    HeroClass.MAGE: Perk("🔮", phrase("+5% damage per right answer in a row"), momentum=0.05),
}


@dataclass(frozen=True, slots=True)
class Hero:
    """A learner's class and record. A fight counts once it is won, lost or escaped from."""

    hero_class: HeroClass = HeroClass.WANDERER
    fights: int = 0
    wins: int = 0
    bosses: int = 0
    last_boss: int = 0  # `fights` when a boss last appeared


HERO = Preference("hero", Hero())


def max_hp(level: int) -> int:
    return 45 + 5 * level


def power(level: int) -> int:
    """The damage of a 1.0× hit."""
    return 9 + level
