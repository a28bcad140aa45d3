"""`/stats`, with each figure checked against a calculation that shares no code with it."""

import csv
import io
import statistics
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from random import Random

import fsrs
import pytest
from PIL import Image
from sqlalchemy import bindparam, update

from bot.work.charts import paint
from core.progress.report import chart_data, report
from core.progress.views import sparkline, tier_bar
from core.study.cards.selection import Selection
from core.study.scheduling.health import Tier
from core.study.scheduling.memory import replay
from core.study.scheduling.ratings import Answer, Confidence, Quality, Rating
from core.study.scheduling.scheduler import Policy, Scheduler
from core.study.time.study_days import Calendar
from storage.study.rows import memory_values, review_values
from storage.tables.memory import MEMORY, REVIEW
from tests.core.review.scenes import has_due_cards, words
from tests.samples import shared_file

CONFIDENCE = {1: None, 2: Confidence.GUESS, 3: Confidence.KNEW, 4: Confidence.INSTANT}


def sample_log():
    with shared_file("samples/review-log.csv").open() as file:
        return [
            (datetime.fromisoformat(at), card, int(rating), int(millis))
            for card, rating, at, millis in list(csv.reader(file))[1:]
        ]


def made_up_log():
    chance, log = Random(3), []
    at = datetime.fromisoformat("2026-01-01T10:00Z")
    for _ in range(90):
        at += timedelta(hours=chance.choice([2, 20, 24, 50]))
        for card in chance.sample(range(60), 12):
            at += timedelta(seconds=20)
            millis = chance.choice([2000, 3000, 5000, 9000, 900_000])
            log.append((at, card, chance.choice([1, 2, 3, 3, 3, 3, 3, 4]), millis))
    return log


async def lived(world, person, log, deck="Words"):
    """Give the person the log as their own history, ending now."""
    histories = defaultdict(list)
    for at, card, rating, millis in sorted(log):
        quality = Quality.WRONG if rating == 1 else Quality.CORRECT
        answer = Answer(quality, Rating(rating), CONFIDENCE[rating], millis=millis)
        histories[card].append((at, answer))
    ids = await person.has_cards({f"q{card}": "a" for card in histories}, deck)
    memories, reviews, learner_id = [], [], await person.learner_id()
    for card_id, history in zip(ids, histories.values(), strict=True):
        steps = list(replay(history, Scheduler(Policy(), Calendar())))
        memories.append({"card": card_id, **memory_values(steps[-1][0])})
        reviews += [
            review_values(r) | {"learner_id": learner_id, "card_id": card_id} for _, r in steps
        ]

    def store(sql):
        sql.connection.execute(
            update(MEMORY).where(MEMORY.c.card_id == bindparam("card")), memories
        )
        sql.insert_all(REVIEW, reviews)

    await world.database.write(store)
    world.clock.now = max(log)[0]


def day_of(at):
    return (at - timedelta(hours=4)).date()


def by_hand(log):
    """Walks the log once with the bare `fsrs` library."""
    scheduler, cards = fsrs.Scheduler(enable_fuzzing=False), {}
    last_rating, run, proven, outcomes, months = (
        {},
        Counter(),
        {},
        defaultdict(list),
        defaultdict(list),
    )
    for at, card, rating, _ in sorted(log):
        noon = datetime.combine(day_of(at), datetime.min.time(), at.tzinfo)
        before = cards.get(card) or fsrs.Card(card_id=1)
        if last_rating.get(card, 1) > 1:
            predicted = scheduler.get_card_retrievability(before, noon)
            outcomes[last_rating[card]].append((rating > 1) - predicted)
        if before.state == fsrs.State.Review and before.last_review < noon:
            months[day_of(at).replace(day=1)].append(rating > 1)
        cards[card], _ = scheduler.review_card(before, fsrs.Rating(rating), noon)
        last_rating[card], run[card] = rating, run[card] + 1 if rating >= 3 else 0
        if run[card] >= 3 and cards[card].stability >= 10:
            proven.setdefault(card, day_of(at))
    gap = sum(abs(sum(gaps)) for gaps in outcomes.values()) / sum(map(len, outcomes.values()))
    retention = {month: statistics.mean(kept) for month, kept in months.items() if len(kept) >= 20}
    due = [c.due.date() for c in cards.values()]
    return 1 - gap, proven, retention, due


def summed(rows):
    times = [millis / 1000 for *_, millis in rows if 0 < millis <= 120_000]
    return len(rows), statistics.mean(row[2] > 1 for row in rows), statistics.median(times)


@pytest.mark.parametrize("source", [made_up_log, sample_log])
async def test_every_figure_agrees_with_an_independent_calculation(world, ada, source):
    log = sorted(source())
    await lived(world, ada, log)
    ours = await ada.turn(lambda turn: report(Selection(), turn))
    drawn = await ada.turn(lambda turn: chart_data(Selection(), turn))
    today, (calibration, proven, retention, due) = day_of(log[-1][0]), by_hand(log)

    starts = [n for n in range(1, len(log)) if log[n][0] - log[n - 1][0] > timedelta(minutes=30)]
    runs = [log[a:b] for a, b in zip(starts[-7:], [*starts[-6:], None], strict=True)]
    weeks = [[row for row in log if (today - day_of(row[0])).days // 7 == n] for n in (0, 1)]
    for form, rows in zip(
        (*ours.sittings, ours.this_week, ours.last_week), runs + weeks, strict=True
    ):
        assert (form.answers, form.accuracy, form.seconds) == pytest.approx(summed(rows))

    per_day = Counter(day_of(row[0]) for row in log)
    assert [n for n, _ in ours.grid] == [per_day[today - timedelta(13 - n)] for n in range(14)]
    assert drawn.reviews == per_day
    assert dict(drawn.retention) == pytest.approx(retention)
    ahead = Counter(max((day - today).days, 0) for day in due)
    assert drawn.forecast == tuple(ahead[n] for n in range(30))
    assert ours.census.tiers[Tier.PROVEN] + ours.census.tiers[Tier.MASTERED] == len(proven)
    assert ours.newly_mastered == sum((today - day).days < 7 for day in proven.values())

    await ada.send("/stats")
    assert f"Calibration {calibration:.0%}" in ada.text
    gaps = sum(c.reviews * abs(c.actual - c.predicted) for c in ours.checks)
    assert 1 - gaps / sum(c.reviews for c in ours.checks) == pytest.approx(calibration)


async def test_too_little_data_is_said_and_shows_no_trend(ada):
    await ada.has_cards({"France": "Paris"})
    await ada.send("/review")
    await ada.send("Rome")
    await ada.send("/stats")
    assert "Too few sittings" in ada.text
    assert "Too little data for calibration" in ada.text
    assert not set("▁▂▃▄▅▆▇█") & set(ada.text)
    await ada.send("/undo")
    await ada.press("Undo it")
    await ada.send("/stats")
    assert "1 answer" not in ada.text


async def test_a_misconception_is_one_tap_from_a_drill(ada):
    await ada.has_cards({"France": "Paris"})
    await ada.send("/review")
    await ada.send("Rome")
    await ada.press("Next")
    await ada.send("Rome")
    await ada.send("/stats")
    await ada.press("Drill 1 misconception")
    assert "Misconception" in ada.text
    assert "Show answer" in ada.labels


async def test_one_deck_and_one_learner_are_counted_apart(world, ada):
    await lived(world, world.person("Bo"), made_up_log())
    await lived(world, ada, made_up_log()[:100], "One")
    await lived(world, ada, made_up_log()[:30], "Two")
    await ada.send("/stats Two")
    assert "Last 7 days: 30 answers" in ada.text


async def test_charts_sends_a_picture_that_fits_a_phone(world, ada):
    await lived(world, ada, made_up_log(), "日本語 $x_$")
    await ada.send("/stats 日本語")
    await ada.press("Charts")
    (picture,) = ada.screen.media
    assert Image.open(io.BytesIO(await world.engine.media(picture.digest))).size == (720, 1280)
    assert "日本語" in ada.text


@pytest.mark.filterwarnings("error")  # Matplotlib warns of each letter that it draws as a box
async def test_charts_of_nothing_draw_no_missing_letters(ada):
    await ada.has_cards({"a": "b"}, "日本語 \U00013000")
    data = await ada.turn(lambda turn: chart_data(Selection(1), turn))
    assert paint(data).startswith(b"\x89PNG")


def test_a_sparkline_spans_its_values_but_does_not_stretch_noise():
    assert sparkline([0, 1, 2, 3, 4, 5, 6, 7], 1) == "▁▂▃▄▅▆▇█"
    assert set(sparkline([0.9, 0.91, 0.9], 0.2)) <= {"▄", "▅"}


def test_the_tier_bar_always_has_ten_squares():
    chance = Random(1)
    for _ in range(200):
        assert len(tier_bar({tier: chance.randint(tier == 0, 50) for tier in Tier})) == 10


async def test_the_tiers_are_captioned(ada):
    await has_due_cards(ada, words(2), tier=Tier.PROVEN)
    await has_due_cards(ada, {"begun": "a"})
    await ada.has_cards({"unseen": "b"})
    await ada.send("/stats")
    assert "Mastered 0% · lasts 30+ days" in ada.text
    assert "New 50% · 1 begun, 1 unseen" in ada.text
    assert "2 Proven or Mastered" in ada.text
