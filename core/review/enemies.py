"""Who the learner fights, and how much HP the cards give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

from core.review.combat import CRIT, TIER_BONUS, Enemy, multiplier
from core.review.heroes import power
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Answer

CARDS_A_FIGHT = 10
FIGHTS_A_BOSS = 5
FEWEST_BOSS_CARDS = 5

# The hits that fell an enemy, for each card in the fight. `benchmarks/battles.py` checks it.
HITS_A_CARD = 0.73
BOSS_TOUGHNESS = 1.05
# Enemy HP grows more slowly than the learner's damage, so that improving feels like progress.
KEEPING_UP = 0.85
MIDDLING_DIFFICULTY = 5.5
HP_A_DIFFICULTY = 0.025
NEWCOMER_HITS = (1.2,) * 5


@dataclass(frozen=True, slots=True)
class Kind:
    """A kind of enemy."""

    portrait: str
    name: str
    attack: str


# Keyed by the highest mean difficulty of the cards, on FSRS's scale of 1 to 10.
BESTIARY = {
    4: (
        Kind("🐌", "Slug of Sloth", "slimes you"),
        Kind("🐀", "Margin Rat", "nips you"),
        Kind("🍄", "Muddlecap", "puffs spores"),
        Kind("🐛", "Bookworm", "gnaws you"),
        Kind("🐸", "Blot Toad", "spits ink"),
    ),
    7: (
        Kind("👺", "Doubt Goblin", "jabs you"),
        Kind("🦇", "Cram Bat", "swoops"),
        Kind("👻", "Tip-of-Tongue Ghost", "wails"),
        Kind("🕷️", "Cobweb Spinner", "snares you"),
        Kind("🐺", "Fog Wolf", "bites"),
        Kind("🦊", "False Friend", "tricks you"),
    ),
    10: (
        Kind("🧟", "Rote Zombie", "claws you"),
        Kind("🗿", "Mental Block", "slams you"),
        Kind("🦂", "Exception Scorpion", "stings"),
        Kind("👹", "Blank Ogre", "clubs you"),
        Kind("🐍", "Lookalike Serpent", "strikes"),
    ),
}
BOSSES = (
    Kind("🐉", "Lethe, the Unremembering", "breathes fog"),
    Kind("🦑", "The Inkdrowner", "drags you under"),
    Kind("💀", "The Lapse Lich", "curses you"),
    Kind("🧛", "Count Oblivion", "drains you"),
)


def usual_hit(latest: Sequence[Answer]) -> float:
    """The mean damage multiplier of the learner's latest right answers, without tier bonuses."""
    return fmean([*NEWCOMER_HITS, *(multiplier(each) for each in latest if each.quality.right)])


def summon(
    cards: Sequence[Memory], level: int, hit: float, chance: Random, boss: bool = False
) -> Enemy:
    """An enemy made of these cards, for a learner whose usual hit is `hit`."""
    difficulties = [card.schedule.difficulty or MIDDLING_DIFFICULTY for card in cards]
    hits = 0.0
    for card, difficulty in zip(cards, difficulties, strict=True):
        tier = TIER_BONUS[card.marks.tier]
        expected = hit * (1 + tier.damage) * (1 + tier.crit * (CRIT - 1))
        hits += expected**KEEPING_UP * (1 + HP_A_DIFFICULTY * (difficulty - MIDDLING_DIFFICULTY))
    hp = round(power(level) * hits * HITS_A_CARD * (BOSS_TOUGHNESS if boss else 1))
    band = min(most for most in BESTIARY if fmean(difficulties) <= most)
    kind = chance.choice(BOSSES if boss else BESTIARY[band])
    return Enemy(kind.portrait, kind.name, kind.attack, hp, boss)
