"""Who the learner fights, and how much HP the cards give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random
from statistics import fmean

from core.engine.wording import phrase
from core.review.combat import CRIT, TIER_BONUS, Enemy, multiplier
from core.review.heroes import power
from core.study.game.regions import TERRAINS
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
        Kind("🐌", phrase("Slug of Sloth"), phrase("slimes you", context="attack")),
        Kind("🐀", phrase("Margin Rat"), phrase("nips you", context="attack")),
        Kind("🍄", phrase("Muddlecap"), phrase("puffs spores", context="attack")),
        Kind("🐛", phrase("Bookworm"), phrase("gnaws you", context="attack")),
        Kind("🐸", phrase("Blot Toad"), phrase("spits ink", context="attack")),
    ),
    7: (
        Kind("👺", phrase("Doubt Goblin"), phrase("jabs you", context="attack")),
        Kind("🦇", phrase("Cram Bat"), phrase("swoops", context="attack")),
        Kind("👻", phrase("Tip-of-Tongue Ghost"), phrase("wails", context="attack")),
        Kind("🕷️", phrase("Cobweb Spinner"), phrase("snares you", context="attack")),
        Kind("🐺", phrase("Fog Wolf"), phrase("bites", context="attack")),
        Kind("🦊", phrase("False Friend"), phrase("tricks you", context="attack")),
    ),
    10: (
        Kind("🧟", phrase("Rote Zombie"), phrase("claws you", context="attack")),
        Kind("🗿", phrase("Mental Block"), phrase("slams you", context="attack")),
        Kind("🦂", phrase("Exception Scorpion"), phrase("stings", context="attack")),
        Kind("👹", phrase("Blank Ogre"), phrase("clubs you", context="attack")),
        Kind("🐍", phrase("Lookalike Serpent"), phrase("strikes", context="attack")),
    ),
}
BOSSES = (
    Kind("🐉", phrase("Lethe, the Unremembering"), phrase("breathes fog", context="attack")),
    Kind("🦑", phrase("The Inkdrowner"), phrase("drags you under", context="attack")),
    Kind("💀", phrase("The Lapse Lich"), phrase("curses you", context="attack")),
    Kind("🧛", phrase("Count Oblivion"), phrase("drains you", context="attack")),
)


_KINDS = (*chain(*BESTIARY.values()), *BOSSES)
_PHRASES = {
    words: words
    for words in chain(
        *((kind.name, kind.attack) for kind in _KINDS),
        *((terrain.boss, terrain.attack) for terrain in TERRAINS),
    )
}


def worded(stored: str) -> str:
    """An enemy's name or attack in the current language. A fight stores the English as its key."""
    return str(_PHRASES.get(stored, stored))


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
