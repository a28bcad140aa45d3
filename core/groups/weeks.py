"""The rules of a week: the raid and the standings. Both follow from reviews, so undo just works."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.wording import phrase
from core.groups.scoring import STAKES, Certainty, Marked, by_member

DAILY_CAP = 30
HEALTH_A_MEMBER = 100
FEWEST_RAIDERS = 2

POINTS_A_DAY = 10
POINTS_FOR_ROUNDS = 30
FEWEST_QUESTIONS = 10  # a week with fewer counts as if it had these
LEAST_SCORE = 5  # a lucky answer or two earn nothing

BOSSES = (
    phrase("The Fog of Forgetting"),
    phrase("The Hydra of Half-Truths"),
    phrase("The Procrastinaut"),
    phrase("The Tip-of-the-Tongue Troll"),
    phrase("The Colossus of Cramming"),
    phrase("The False Friend"),
    phrase("The Backlog Behemoth"),
    phrase("The Mirage of Mastery"),
)


class Effort(NamedTuple):
    """How many different cards of the group's a member reviewed on one of their study days."""

    learner_id: int
    day: date
    cards: int


class Trouble(NamedTuple):
    """A card, and how many members missed it of those who tried it."""

    card_id: int
    missed: int
    tried: int


class EffortStore(Protocol):
    """Members' reviews of the group's decks, alone or in rounds. These may be long reads."""

    def efforts(self, group_id: int, since: date) -> list[Effort]: ...

    def troubles(self, group_id: int, since: date, limit: int) -> list[Trouble]:
        """The cards that most members missed, without any that only one missed in private."""


EFFORTS: Port[EffortStore] = Port("group efforts")


@dataclass(frozen=True, slots=True)
class Raid:
    """A week's boss, and how the fight stands."""

    boss: str
    health: int
    damage: int
    raiders: int
    slain_on: date | None


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def boss_of(monday: date) -> str:
    return BOSSES[monday.toordinal() // 7 % len(BOSSES)]


def raid_of(monday: date, efforts: Sequence[Effort]) -> Raid:
    """The week's raid.

    The boss's HP follows the members active this week or last, until it is beaten.
    """
    active = {e.learner_id for e in efforts if monday - timedelta(7) <= e.day < monday}
    raiders: set[int] = set()
    damage, health, slain_on = 0, 0, None
    for day in (monday + timedelta(ahead) for ahead in range(7)):
        today = [effort for effort in efforts if effort.day == day]
        raiders |= {effort.learner_id for effort in today}
        damage += sum(min(effort.cards, DAILY_CAP) for effort in today)
        if slain_on is None:
            health = HEALTH_A_MEMBER * max(len(active | raiders), FEWEST_RAIDERS)
            slain_on = day if damage >= health else None
    return Raid(boss_of(monday), health, damage, len(raiders), slain_on)


def weekly_points(days: Iterable[tuple[int, date]], answers: Iterable[Marked]) -> Counter[int]:
    """Each member's points for the week: for days of study, and for their score in rounds.

    Every score is held against the same best one, so a higher score never earns less, and
    leaving out the hard questions gains nothing.
    """
    points: Counter[int] = Counter()
    for member, shown_up in Counter(member for member, _ in set(days)).items():
        points[member] = POINTS_A_DAY * shown_up
    played = by_member(answers)
    best = STAKES[Certainty.CERTAIN].right * max([FEWEST_QUESTIONS, *map(len, played.values())])
    for member, theirs in played.items():
        if (score := sum(answer.points for answer in theirs)) >= LEAST_SCORE:
            points[member] += round(POINTS_FOR_ROUNDS * score / best)
    return points
