"""The XP of 90 days of battles, for honest ratings and for always pressing one button.

Run it with `python -m benchmarks.honesty`.
"""

from argparse import ArgumentParser
from collections import deque
from dataclasses import dataclass, field
from random import Random
from statistics import fmean

from benchmarks.learner import Attempt, Mind, study
from core.review.combat import Fight, Move, Outcome
from core.review.enemies import CARDS_A_FIGHT, summon, usual_hit
from core.review.heroes import HeroClass
from core.study.game.xp import RATINGS_JUDGED, Level, answer_xp, is_discerning
from core.study.scheduling.ratings import CONFIDENCE_LABELS, Answer, Confidence

MINDS = {
    "typical": Mind(),
    "forgetful": Mind(half_life=3, growth=3.5),
    "retentive": Mind(half_life=12, growth=7),
    "poor-judge": Mind(noise=2),
}


@dataclass
class Career:
    """A learner's earnings. `by_table` leaves out the rule against one button for everything."""

    xp: int = 0
    by_table: int = 0
    reviews: int = 0
    latest: deque[Answer] = field(default_factory=lambda: deque(maxlen=RATINGS_JUDGED))

    def fight(self, waiting: deque[Attempt], chance: Random) -> None:
        cards = [waiting[at].before for at in range(min(CARDS_A_FIGHT, len(waiting)))]
        level = Level.at(self.xp).number
        enemy = summon(cards, level, usual_hit(self.latest), chance)
        fight = Fight.against(enemy, level, HeroClass.WANDERER)
        discerning = is_discerning([each.confidence for each in self.latest if each.confidence])
        xp = by_table = done = 0
        while not (outcome := fight.outcome(len(cards) - done)):
            attempt = waiting.popleft()
            fight, _ = fight.after(Move.of(attempt.answer, attempt.before), chance)
            xp += answer_xp(attempt.answer.quality, attempt.before, attempt.day, discerning).total
            by_table += answer_xp(attempt.answer.quality, attempt.before, attempt.day).total
            done += 1
            if attempt.answer.quality.right:
                self.latest.append(attempt.answer)
        won = outcome is Outcome.VICTORY
        self.xp += xp + won * fight.spoils(xp)
        self.by_table += by_table + won * fight.spoils(by_table)
        self.reviews += done


def career(mind: Mind, pressed: Confidence | None, seed: int, new_per_day: int = 5) -> Career:
    earned, chance = Career(), Random(seed)
    for attempts in study(mind, pressed, seed, new_per_day=new_per_day):
        waiting = deque(attempts)
        while waiting:
            earned.fight(waiting, chance)
    return earned


def main(mind: Mind = MINDS["typical"], seeds: int = 20) -> None:
    print(
        "Ratings | Reviews | XP | XP a review | Seeds where honesty wins both"
        " | XP, table alone | XP a review, table alone"
    )
    honest = [career(mind, None, seed) for seed in range(seeds)]
    for pressed in (None, *Confidence):
        runs = [career(mind, pressed, seed) for seed in range(seeds)] if pressed else honest
        wins = sum(
            ours.xp > run.xp and ours.xp / ours.reviews > run.xp / run.reviews
            for ours, run in zip(honest, runs, strict=True)
        )
        reviews = fmean(run.reviews for run in runs)
        xp, by_table = fmean(run.xp for run in runs), fmean(run.by_table for run in runs)
        print(
            CONFIDENCE_LABELS[pressed] if pressed else "honest",
            f"{reviews:,.0f} | {xp:,.0f} | {xp / reviews:.1f}",
            f"{wins} of {seeds}" if pressed else "",
            f"{by_table:,.0f} | {by_table / reviews:.1f}",
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("memory", nargs="?", choices=MINDS, default="typical")
    parser.add_argument("--seeds", type=int, default=20)
    given = parser.parse_args()
    main(MINDS[given.memory], given.seeds)
