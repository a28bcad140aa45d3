import math
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from random import Random

import pytest

from bot.work.fitting import fit
from core.library.optimising.fits import Step, runs
from core.study.cards.card import DeckOptions, Owner
from core.study.cards.store import CARDS, DECKS, decks_of
from core.study.people.learners import learner_of
from core.study.scheduling.fsrs_state import Schedule
from core.study.scheduling.memory import replay
from core.study.scheduling.ratings import Answer, Rating
from core.study.scheduling.scheduler import Policy, Scheduler
from core.study.time.study_days import Calendar

USUAL = Policy().parameters
FORGETFUL = (0.1, 0.2, 0.3, 1.0, *USUAL[4:8], 0.8, *USUAL[9:])
START = datetime(2025, 1, 1, 12, tzinfo=UTC)


def history(chance, parameters):
    """One card, reviewed by somebody whose memory follows these parameters."""
    memory = Scheduler(Policy(parameters=parameters), Calendar())
    at, schedule = START + timedelta(chance.randrange(100)), Schedule()
    for _ in range(6):
        recall = memory.recall(schedule, at.date()) or 1
        rating = Rating.GOOD if chance.random() < recall else Rating.AGAIN
        yield at, rating
        schedule, at = memory.after(schedule, rating, at), at + timedelta(chance.randint(1, 20))


def steps(histories):
    for card, reviews in enumerate(histories):
        yield Step(card, *reviews[0], 0, begins=True)
        for (before, _), (at, rating) in pairwise(reviews):
            days = (Calendar().day_of(at) - Calendar().day_of(before)).days
            yield Step(card, at, rating, days, begins=False)


def test_a_fit_that_predicts_no_better_is_not_adopted():
    chance = Random(1)
    trial = fit(steps([list(history(chance, FORGETFUL)) for _ in range(300)]), FORGETFUL)
    assert trial.parameters
    assert not trial.is_better


def test_a_fit_never_sees_the_reviews_that_judge_it():
    chance = Random(1)
    seen = list(steps([list(history(chance, FORGETFUL)) for _ in range(100)]))
    newest = sorted(step.at for step in seen)[-50]
    other = [step._replace(rating=1) if step.at > newest else step for step in seen]
    one, two = fit(iter(seen), USUAL), fit(iter(other), USUAL)
    assert one.parameters == two.parameters
    assert one.loss_after != two.loss_after


def test_only_a_history_that_is_known_from_its_start_is_used():
    marks = [(1, False), (1, True), (1, False), (1, True), (2, False), (2, False)]
    found = runs(Step(card, START, 3, 5, begins) for card, begins in marks)
    assert [[step.elapsed for step in run] for run in found] == [[0, 5], [0]]


def test_the_loss_is_that_of_the_scheduler_that_will_use_the_parameters():
    chance, scheduler = Random(1), Scheduler(Policy(), Calendar())
    histories = [list(history(chance, FORGETFUL)) for _ in range(100)]
    answers = ([(at, Answer.imported(rating)) for at, rating in each] for each in histories)
    reviews = [
        review for each in answers for _, review in replay(each, scheduler) if review.elapsed
    ]
    newest = sorted(reviews, key=lambda review: review.at)[-100:]
    chances = (r.predicted if r.answer.quality.right else 1 - r.predicted for r in newest)
    loss = -sum(map(math.log, chances)) / len(newest)
    assert fit(steps(histories), USUAL).loss_before == pytest.approx(loss, rel=1e-3)


async def test_a_better_fit_is_adopted_where_it_was_made_and_too_few_reviews_change_nothing(ada):
    own = DeckOptions(parameters=(0.3, *USUAL[1:]))
    await ada.turn(lambda turn: turn.use(DECKS).ensure(Owner(turn.learner_id), "Own", own))
    many = await ada.has_cards({str(number): "a" for number in range(100)})
    few = await ada.has_cards({"q": "a"}, "Own")

    def study(turn):
        chance = Random(1)
        for card_id in many + few:
            answers = ((at, Answer.imported(rating)) for at, rating in history(chance, FORGETFUL))
            for _, review in replay(answers, learner_of(turn).scheduler()):
                turn.use(CARDS).add_review(turn.learner_id, card_id, review, 1)

    await ada.turn(study)
    await ada.send("/settings")
    await ada.press("Optimise")
    await ada.press("Optimise")
    assert "A fit to 500 reviews predicts with" in ada.text
    assert "Own: Too early" in ada.text
    parameters = (await ada.turn(learner_of)).settings.policy.parameters
    assert parameters[2] < USUAL[2] / 2
    assert [deck.options for deck in await ada.turn(decks_of)] == [DeckOptions(), own]
