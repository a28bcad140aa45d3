"""FSRS in study days, with Anki as the oracle."""

import csv
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from random import Random

import pytest
from anki.collection import Collection

from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.memory import replay
from core.study.scheduling.ratings import Answer, Rating
from core.study.scheduling.scheduler import Policy, Scheduler, wait
from core.study.time.study_days import Calendar
from tests.samples import shared_file

SCHEDULER = Scheduler(Policy(), Calendar())
NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)
_ANKI_KINDS = {Phase.NEW: 0, Phase.LEARNING: 0, Phase.REVIEW: 1, Phase.RELEARNING: 2}


def worst_gap_to_anki(histories, folder):
    """The largest relative difference in stability or difficulty, over all the cards."""
    collection = Collection(str(folder / "oracle.anki2"))
    cutoff = datetime.fromtimestamp(collection.sched.day_cutoff, UTC)
    scheduler = Scheduler(Policy(), Calendar(f"UTC-00:{cutoff.minute:02}", cutoff.hour))
    taken, gaps = set(), []
    for history in histories:
        note = collection.new_note(collection.models.current())
        note.fields[0] = "front"
        collection.add_note(note, 1)
        (card_id,) = note.card_ids()
        steps = list(replay([(at, Answer.imported(rating)) for at, rating in history], scheduler))
        rows = []
        for _, review in steps:
            stamp = int(review.at.timestamp() * 1000)
            while stamp in taken:
                stamp += 1
            taken.add(stamp)
            rows.append((stamp, card_id, int(review.answer.rating), _ANKI_KINDS[review.phase]))
        collection.db.executemany("insert into revlog values (?,?,0,?,1,1,2500,0,?)", rows)
        collection.db.execute("update cards set type = 2, queue = 2 where id = ?", card_id)
        theirs, ours = collection.compute_memory_state(card_id), steps[-1][0].schedule
        gaps += [ours.stability / theirs.stability - 1, ours.difficulty / theirs.difficulty - 1]
    collection.close()
    return max(map(abs, gaps))


def test_a_real_review_log_gives_ankis_memory_states(tmp_path):
    histories = defaultdict(list)
    with shared_file("samples/review-log.csv").open() as log:
        for row in csv.DictReader(log):
            at = datetime.fromisoformat(row["review_time"])
            histories[row["card_id"]].append((at, Rating(int(row["review_rating"]))))
    assert len(histories) == 1205
    assert worst_gap_to_anki(map(sorted, histories.values()), tmp_path) < 0.001


def test_random_histories_give_ankis_memory_states(tmp_path):
    chance, histories = Random(1), []
    for _ in range(60):
        # Off the minute: Anki gives the very instant of the rollover to the day before.
        at, history = datetime(2024, 1, 1, 0, 0, 30, tzinfo=UTC), []
        for _ in range(chance.randint(1, 12)):
            at += timedelta(minutes=chance.choice([3, 600, 1400, 1500, 20_000]))
            history.append((at, Rating(chance.choice([1, 2, 3, 3, 3, 4]))))
        histories.append(history)
    assert worst_gap_to_anki(histories, tmp_path) < 0.001


def test_a_new_card_goes_through_its_steps_and_graduates():
    first = SCHEDULER.after(Schedule(), Rating.GOOD, NOON)
    assert (first.phase, wait(first)) == (Phase.LEARNING, timedelta(minutes=10))
    second = SCHEDULER.after(first, Rating.GOOD, first.due)
    assert second.phase is Phase.REVIEW
    assert second.due == datetime.combine(second.due_day, NOON.timetz()).replace(hour=4)


def test_only_again_in_review_is_a_lapse():
    learning = SCHEDULER.after(Schedule(), Rating.AGAIN, NOON)
    known = SCHEDULER.after(learning, Rating.EASY, NOON)
    lapsed = SCHEDULER.after(known, Rating.AGAIN, known.due)
    again = SCHEDULER.after(lapsed, Rating.AGAIN, lapsed.due)
    assert [s.lapses for s in (learning, known, lapsed, again)] == [0, 0, 1, 1]


def test_fuzz_is_repeatable_stays_near_and_keeps_the_buttons_in_order():
    known = SCHEDULER.after(Schedule(), Rating.EASY, NOON)
    exact = wait(SCHEDULER.after(known, Rating.GOOD, known.due)).days
    seen = set()
    for seed in range(200):
        hard, good, easy = (
            wait(SCHEDULER.after(known, rating, known.due, seed=seed)).days
            for rating in (Rating.HARD, Rating.GOOD, Rating.EASY)
        )
        assert hard <= good <= easy
        assert good == wait(SCHEDULER.after(known, Rating.GOOD, known.due, seed=seed)).days
        seen.add(good)
    assert min(seen) < exact < max(seen) <= exact * 1.15


@pytest.mark.parametrize(
    ("zone", "moment", "day"),
    [
        ("Europe/Madrid", "2027-03-28T01:59Z", date(2027, 3, 27)),
        ("Europe/Madrid", "2027-03-28T02:00Z", date(2027, 3, 28)),
        ("America/New_York", "2026-07-10T08:30Z", date(2026, 7, 10)),
        ("UTC+05:45", "2026-07-09T22:14Z", date(2026, 7, 9)),
        ("UTC+05:45", "2026-07-09T22:15Z", date(2026, 7, 10)),
    ],
)
def test_a_study_day_uses_the_offset_of_its_own_moment(zone, moment, day):
    assert Calendar(zone).day_of(datetime.fromisoformat(moment)) == day
