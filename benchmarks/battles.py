"""How often a learner who is right 85% of the time wins, on the real rules of combat.

Run it with `python -m benchmarks.battles`.
"""

from collections import Counter, deque
from dataclasses import dataclass, replace
from random import Random

from core.review.combat import Fight, Move, Outcome
from core.review.enemies import CARDS_A_FIGHT, summon, usual_hit
from core.review.heroes import HeroClass
from core.review.styles import WEIGHTS, choose_style
from core.study.game.xp import RATINGS_JUDGED
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.health import Marks, Tier
from core.study.scheduling.memory import Memory
from core.study.scheduling.ratings import Answer, Confidence, Quality, RecallStyle, rating_for

CONFIDENCE_SHARES = {Confidence.GUESS: 15, Confidence.KNEW: 55, Confidence.INSTANT: 30}
MISCONCEPTIONS = 0.1
YOUNG, MIXED, MATURE = (1, 0, 0, 0), (3, 3, 2, 2), (0, 1, 2, 7)


@dataclass(frozen=True)
class Player:
    """`perfect` is the share of right answers that are Perfect; `tiers` weighs the four tiers."""

    level: int = 10
    accuracy: float = 0.85
    perfect: float = 0.5
    tiers: tuple[int, ...] = MIXED
    difficulty: tuple[float, float] = (2, 9)
    hero_class: HeroClass = HeroClass.WANDERER
    boss: bool = False
    styles: tuple[RecallStyle, ...] = tuple(WEIGHTS)


PLAYERS = {
    "level 1, no card evolved": Player(level=1, tiers=YOUNG),
    "level 10, mixed tiers": Player(),
    "level 50, mostly Mastered": Player(level=50, tiers=MATURE),
    "level 100, mostly Mastered": Player(level=100, tiers=MATURE),
    'level 1, only "Show answer"': Player(level=1, tiers=YOUNG, perfect=0),
    'level 50, only "Show answer"': Player(level=50, tiers=MATURE, perfect=0),
    "level 10, vocabulary": Player(styles=tuple(set(WEIGHTS) - {RecallStyle.LECTURE})),
    "easy cards": Player(difficulty=(1, 3)),
    "hard cards": Player(difficulty=(8, 10)),
    "boss": Player(boss=True, difficulty=(8, 10)),
    **{each.title(): Player(hero_class=each) for each in list(HeroClass)[1:]},
    "70% right": Player(accuracy=0.7),
    "95% right": Player(accuracy=0.95),
}


def outcomes(player: Player, fights: int, seed: int = 0) -> Counter[Outcome]:
    chance = Random(seed)
    latest: deque[Answer] = deque(maxlen=RATINGS_JUDGED)
    return Counter(_fight(player, latest, chance) for _ in range(fights))


def _fight(player: Player, latest: deque[Answer], chance: Random) -> Outcome:
    cards = [
        Memory(Schedule(Phase.REVIEW, difficulty=chance.uniform(*player.difficulty)), Marks(tier))
        for tier in chance.choices(list(Tier), player.tiers, k=CARDS_A_FIGHT)
    ]
    enemy = summon(cards, player.level, usual_hit(latest), chance, player.boss)
    fight = Fight.against(enemy, player.level, player.hero_class)
    styles: list[RecallStyle] = []
    while not (outcome := fight.outcome(len(cards))):
        styles.append(choose_style(Phase.REVIEW, player.styles, (), styles, chance))
        latest.append(replace(_answer(player, styles[-1], chance), style=styles[-1]))
        move = Move(latest[-1], cards.pop().marks.tier, chance.random() < MISCONCEPTIONS)
        fight, _ = fight.after(move, chance)
    return outcome


def _answer(player: Player, style: RecallStyle, chance: Random) -> Answer:
    quality, confidence = Quality.WRONG, None
    if chance.random() < player.accuracy:
        perfect = style is not RecallStyle.COMBO and chance.random() < player.perfect
        quality = Quality.PERFECT if perfect else Quality.CORRECT
        if style in (RecallStyle.QUICK_STRIKE, RecallStyle.PARRY):
            [confidence] = chance.choices(list(CONFIDENCE_SHARES), list(CONFIDENCE_SHARES.values()))
    return Answer(quality, rating_for(quality, confidence), confidence)


def main(fights: int = 5000) -> None:
    print(f"{fights:,} fights each", *Outcome, sep=" | ")
    for name, player in PLAYERS.items():
        counts = outcomes(player, fights)
        print(name, *(f"{counts[outcome] / fights:.0%}" for outcome in Outcome), sep=" | ")


if __name__ == "__main__":
    main()
