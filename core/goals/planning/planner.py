"""From a learner's situation to today's cards, and to what they lead to."""

from bisect import bisect_left
from itertools import chain

import numpy as np

from core.goals.goal import MAX_MINUTES, ROUND_MINUTES, CardState, DayPlan, Forecast, Goal, Standing
from core.goals.pace import pace_of, seconds_spent
from core.goals.planning import rules
from core.goals.planning.memories import Array, Memories
from core.goals.planning.simulation import Simulation
from core.goals.situation import Situation
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.scheduler import Policy, recall_after

EASING_SHARE = 0.25  # of the day's time, for a goal that is over while another is ahead


class Planner:
    """Its arrays have an entry for each card of any goal, in the order in which new cards come."""

    def __init__(self, situation: Situation) -> None:
        self._situation, today = situation, situation.today
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(situation.cards)), float)
        rows = flat.reshape(-1, len(CardState._fields))
        own_ids = np.split(rows[:, 0], np.cumsum([len(cards) for cards in situation.cards])[:-1])
        rows = rows[np.unique(rows[:, 0], return_index=True)[1]]
        rows = rows[np.argsort(rows[:, 3], kind="stable")]
        ids, self._notes, decks, _, stability, difficulty, last, due, steps, buried = rows.T
        self._ids, self._unseen = ids.astype(int), stability == 0
        self._own = {
            g: np.isin(ids, each) for g, each in zip(situation.goals, own_ids, strict=True)
        }
        self._memories = Memories(
            np.where(self._unseen, 1, stability),
            np.where(self._unseen, 1, np.maximum(difficulty, 1)),
            np.where(self._unseen, np.inf, np.minimum(last, 0)),
            *self._policies(decks),
        )
        self._unburied, self._answered = buried == 0, ~self._unseen & (last >= 0)
        waits = ~self._unseen & ~self._answered & self._unburied
        self._stepping, self._open = waits & (steps > 0) & (due <= 0), waits & (steps == 0)
        self._due = self._open & (due <= 0)

        self._pace = pace_of(situation.reviews)
        ours = set(self._ids[self._answered].tolist())
        done = [each for each in situation.reviews if each.day == today and each.card_id in ours]
        self._spent = seconds_spent(done, self._pace) + self._stepping.sum() * self._pace.wrong
        self._begun = np.isin(ids, [each.card_id for each in done if each.phase is Phase.NEW])
        self._ahead = [g for g, own in self._own.items() if g.is_ahead(today) and own.any()]
        self._deadlines = [self._deadline(goal) for goal in self._ahead]

    def cards(self, goal: Goal) -> tuple[int, int]:
        """How many cards the goal has, and how many of them are unseen."""
        return int(self._own[goal].sum()), int((self._own[goal] & self._unseen).sum())

    def plan(self, minutes: int) -> tuple[DayPlan, list[Goal]]:
        """Today's plan, and the goals that are over and have no more cards due than it holds."""
        situation, seconds = self._situation, minutes * 60 - self._spent
        wanted = np.zeros(len(self._ids), bool)
        for deadline in self._deadlines:
            wanted |= deadline.cards
        eased, used = self._eased(~wanted, seconds * (EASING_SHARE if self._ahead else 1))
        new = self._new(minutes)
        best = self._reviews(wanted, new, seconds - used - len(new) * self._pace.new)
        done = np.flatnonzero(self._answered & ~self._begun | self._stepping)
        reviews = np.concatenate([best, eased, done])
        served = self._begun.copy()
        served[new] = served[reviews] = True
        forecasts = self.forecasts(minutes)
        plan = DayPlan(
            day=situation.today,
            new=(*self._ids[self._begun].tolist(), *self._ids[new].tolist()),
            reviews=tuple(self._ids[reviews].tolist()),
            claims=tuple(situation.claims),
            standings=tuple(self._standing(g, served, forecasts.get(g)) for g in situation.goals),
        )
        held = self._due & ~served & ~wanted
        over = (goal for goal in situation.goals if goal.ended or goal.day < situation.today)
        return plan, [goal for goal in over if not (held & self._own[goal]).any()]

    def forecasts(self, minutes: int) -> dict[Goal, Forecast]:
        """One for each goal that is ahead and has cards."""
        if not self._ahead:
            return {}
        begins = self._first_days(minutes)
        recalls = self._simulation(minutes).with_plan(begins)
        return {
            goal: Forecast(minutes, recall, len(self._left_out(goal, begins)))
            for goal, recall in zip(self._ahead, recalls, strict=True)
        }

    def recall_without_plan(self, goal: Goal, minutes: int) -> float:
        limits = self._situation.new_per_day, self._situation.reviews_per_day
        return self._simulation(minutes).without_plan(*limits)[self._ahead.index(goal)]

    def first_left_out(self, goal: Goal, minutes: int) -> int | None:
        """The id of the first card that there is no time to begin."""
        left_out = self._left_out(goal, self._first_days(minutes))
        return int(self._ids[left_out[0]]) if len(left_out) else None

    def minutes_to_fit(self, goal: Goal) -> int | None:
        """The fewest round minutes a day in which every card is begun."""
        options = range(ROUND_MINUTES, MAX_MINUTES + 1, ROUND_MINUTES)
        at = bisect_left(options, True, key=lambda m: self.first_left_out(goal, m) is None)
        return options[at] if at < len(options) else None

    def _policies(self, decks: Array) -> tuple[Array, Array]:
        deck_ids, deck_of = np.unique(decks, return_inverse=True)
        used = [self._situation.policies[int(deck_id)] for deck_id in deck_ids] or [Policy()]
        table = np.array([(*policy.parameters, policy.retention) for policy in used])
        distinct, row_of = np.unique(table, axis=0, return_inverse=True)
        return row_of.ravel()[deck_of], distinct

    def _deadline(self, goal: Goal) -> rules.Deadline:
        own, days = self._own[goal], (goal.day - self._situation.today).days
        return rules.Deadline(days, (goal.day - goal.set_on).days, own, (own & self._begun).sum())

    def _time(self, minutes: int) -> rules.Time:
        return rules.Time(minutes * 60, self._situation.holidays, self._spent)

    def _first_days(self, minutes: int) -> Array:
        return rules.first_days(self._unseen, self._deadlines, self._time(minutes), self._pace)

    def _simulation(self, minutes: int) -> Simulation:
        return Simulation(self._memories, self._deadlines, self._time(minutes), self._pace)

    def _left_out(self, goal: Goal, begins: Array) -> Array:
        late = begins >= (goal.day - self._situation.today).days
        return np.flatnonzero(self._own[goal] & self._unseen & late)

    def _new(self, minutes: int) -> Array:
        """As many of each goal's cards as begin today, from different notes if there are enough."""
        if not self._ahead:
            return np.array([], int)
        today, target = self._first_days(minutes) == 0, rules.targets(self._deadlines, 0)
        chosen = []
        for day in np.unique(target[np.isfinite(target)]):
            cards = np.flatnonzero(self._unseen & self._unburied & (target == day))
            apart = self._apart(cards, np.flatnonzero(self._answered))
            number = np.count_nonzero(today & (target == day))
            chosen.append(cards[np.argsort(~apart, kind="stable")][:number])
        return np.concatenate(chosen)

    def _reviews(self, wanted: Array, new: Array, seconds: float) -> Array:
        if not self._ahead:
            return np.array([], int)
        cards, target = np.flatnonzero(self._open & wanted), rules.targets(self._deadlines, 0)
        order, costs = rules.best_reviews(self._memories[cards], 0, target[cards], self._pace)
        cards = cards[order]
        taken = np.concatenate([new, np.flatnonzero(self._answered)])
        allowed = self._apart(cards, taken) | (target[cards] <= rules.LAST_DAYS)
        return cards[allowed][: rules.fitting(costs[allowed], seconds)]

    def _eased(self, released: Array, seconds: float) -> tuple[Array, float]:
        """Due cards of the goals that are over, the likeliest to be saved first, and their time."""
        cards = np.flatnonzero(self._due & released)
        recall = self._memories[cards].recall(0)
        order = np.argsort(-recall, kind="stable")[: self._situation.reviews_per_day]
        order = order[self._apart(cards[order], np.flatnonzero(self._answered))]
        costs = rules.seconds_for(recall[order], self._pace)
        number = rules.fitting(costs, seconds)
        return cards[order[:number]], float(costs[:number].sum())

    def _apart(self, cards: Array, taken: Array) -> Array:
        """Whether each card is the first of its note, among these and those taken."""
        first = np.zeros(len(cards), bool)
        first[np.unique(self._notes[cards], return_index=True)[1]] = True
        return first & ~np.isin(self._notes[cards], self._notes[taken])

    def _standing(self, goal: Goal, served: Array, forecast: Forecast | None) -> Standing:
        own, day = self._own[goal], max((goal.day - self._situation.today).days, 0)
        memories, today = self._memories[own], self._memories[own & served & ~self._unseen]
        decay = float(np.mean(memories.w[20])) if own.any() else Policy().parameters[20]
        live = recall_after(day - today.last, today.stability, decay).sum()
        banked, ids = float(memories.recall(day).sum() - live), self._ids[own & served].tolist()
        return Standing(goal, int(own.sum()), tuple(ids), banked, decay, forecast)
