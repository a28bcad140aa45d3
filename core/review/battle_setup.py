"""Choosing the cards of a fight, and the enemy that they make."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from core.engine.turn import Turn
from core.review.combat import Fight
from core.review.enemies import CARDS_A_FIGHT, FEWEST_BOSS_CARDS, FIGHTS_A_BOSS, summon, usual_hit
from core.review.heroes import HERO
from core.review.sitting import open_sitting
from core.review.states import Bout, Sitting
from core.review.store import REVIEWS
from core.study.cards.store import CARDS, Studied
from core.study.game.regions import RegionBoss
from core.study.game.xp import RATINGS_JUDGED, Level
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.queue import LEARN_AHEAD, QUEUE, Plan, Pool

STRAGGLERS = 2  # up to this many left-over cards join the battle
PRACTICE_POOL = 40
BOSS_POOL = 300


def battle(turn: Turn, planned: Plan, boss_wanted: bool) -> Sitting | None:
    """A fight over the cards that wait. Every fifth is a boss, once enough of them were missed."""
    pool, hero = planned.pool, HERO.get(turn)
    steps = turn.use(QUEUE).steps(pool, turn.now + LEARN_AHEAD)
    due = [step.card_id for step in steps if step.due <= turn.now]
    waiting = list(dict.fromkeys((*due, *planned.cards, *(step.card_id for step in steps))))
    boss_is_due = hero.fights + 1 - hero.last_boss >= FIGHTS_A_BOSS
    if (boss_wanted or boss_is_due) and (cards := _boss_cards(turn, waiting)):
        HERO.set(turn, replace(hero, last_boss=hero.fights + 1))
        return _sitting(turn, pool, cards, boss=True, practice=False)
    if boss_wanted:
        return None
    cards = list(islice(_fighters(turn, waiting), CARDS_A_FIGHT + STRAGGLERS + 1))
    if len(cards) > CARDS_A_FIGHT + STRAGGLERS:
        cards = cards[:CARDS_A_FIGHT]
    return _sitting(turn, pool, cards, boss=False, practice=False) if cards else None


def practice(turn: Turn, pool: Pool, boss: bool) -> Sitting | None:
    """A fight over some of the weakest cards, due or not. Unseen ones are the last resort."""
    weakest = turn.use(QUEUE).matching(pool, BOSS_POOL if boss else PRACTICE_POOL)
    ids = [entry.card_id for entry in weakest]
    if boss:
        cards = _boss_cards(turn, ids)
    else:
        cards = list(_fighters(turn, ids))
        cards = [card for card in cards if card.memory.schedule.phase is not Phase.NEW] or cards
        cards = turn.chance.sample(cards, min(len(cards), CARDS_A_FIGHT))
    return _sitting(turn, pool, cards, boss=boss, practice=True) if cards else None


def against_region_boss(turn: Turn, pool: Pool, boss: RegionBoss) -> Sitting | None:
    if not (cards := list(_fighters(turn, boss.card_ids))):
        return None
    sitting = _sitting(turn, pool, cards, boss=True, practice=True)
    assert sitting.bout
    fight, terrain = sitting.bout.fight, boss.site.terrain
    enemy = replace(
        fight.enemy, portrait=terrain.portrait, name=terrain.boss, attack=terrain.attack
    )
    return replace(sitting, bout=Bout(replace(fight, enemy=enemy), practice=True, region=boss))


def _fighters(turn: Turn, card_ids: Iterable[int]) -> Iterator[Studied]:
    """The cards with these ids, without leeches and deleted cards."""
    cards = (turn.use(CARDS).studied(turn.learner_id, card_id) for card_id in card_ids)
    return (card for card in cards if card and not card.memory.marks.leech)


def _boss_cards(turn: Turn, card_ids: list[int]) -> list[Studied]:
    missed = turn.use(REVIEWS).most_missed(turn.learner_id, card_ids[:BOSS_POOL])
    cards = list(islice(_fighters(turn, missed), CARDS_A_FIGHT))
    return cards if len(cards) >= FEWEST_BOSS_CARDS else []


def _sitting(
    turn: Turn, pool: Pool, cards: list[Studied], *, boss: bool, practice: bool
) -> Sitting:
    sitting = open_sitting(turn, pool)
    level = Level.at(sitting.xp).number
    hit = usual_hit(turn.use(REVIEWS).latest_right(pool.learner_id, RATINGS_JUDGED))
    enemy = summon([card.memory for card in cards], level, hit, turn.chance, boss)
    bout = Bout(Fight.against(enemy, level, HERO.get(turn).hero_class), practice)
    return replace(sitting, upcoming=tuple(card.card.id for card in cards), bout=bout)
