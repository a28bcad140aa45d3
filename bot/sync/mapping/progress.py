"""One card's reviews and schedule, in both directions.

Histories are united, and neither side's review is ever dropped. A card's row is believed unless
it has missed some of its history, as when both sides answered the card between two syncs.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bot.formats.anki.history import answer_row, studied_row
from bot.formats.anki.progress import (
    ScheduleReader,
    card_data,
    millis,
    moment,
    past_review,
    since_reset,
)
from bot.formats.anki.rows import (
    CardRow,
    CardType,
    LogRow,
    LogType,
    Queue,
    at_home,
    own_due,
)
from bot.sync.mapping.context import hash_of
from core.study.scheduling.fsrs_state import Phase, Schedule
from core.study.scheduling.memory import Memory, reviewed
from core.study.scheduling.ratings import Answer, Rating, RecallStyle
from storage.features.sync.mapping.families import OurCard, OurReview
from storage.features.sync.mapping.links import Pair

_SAME_MOMENT = 50  # milliseconds: an export moves a review on by one if its time is taken
_PLACES = {"s": 4, "d": 3, "dr": 2, "decay": 3}  # as Anki rounds them
_KEYS = ("pos", *_PLACES, "lrt")  # in Anki's order


@dataclass(slots=True)
class Twin:
    """A card as both sides have it, or as the one that still does."""

    pair: Pair
    card: OurCard | None
    row: CardRow | None
    log: list[LogRow]  # oldest first
    usn: int = 0  # of the row

    @property
    def unsent(self) -> list[OurReview]:
        if self.card is None:
            return []
        there = {str(entry.id) for entry in self.log}
        return [
            review
            for review in self.card.reviews
            if not (review.voided or review.past.source_id in there or review.id in self.card.named)
        ]

    @property
    def schedule(self) -> Schedule | None:
        return self.card.memory.schedule if self.card and self.card.memory else None

    @property
    def rescheduled(self) -> bool:
        """Whether the row has yet to be given our schedule."""
        return self.schedule is not None and self.pair.schedule != _stamp(self.schedule)

    def agree(self, row: CardRow) -> None:
        """Note that this row accounts for the whole history, and that our schedule is its."""
        self.pair.uncounted = _answers(self.log) - row.reps
        self.pair.schedule = _stamp(self.schedule)
        self.saw(row)

    def saw(self, row: CardRow) -> None:
        self.pair.timing, self.pair.last_entry = _timing(row), self.log[-1].id if self.log else 0


def take_progress(twin: Twin, card: OurCard, reader: ScheduleReader) -> None:
    pair, row, log = twin.pair, twin.row, twin.log
    if not pair.timing:
        _recognise(card, log)
    known = {review.past.source_id for review in card.reviews} | {*map(str, card.named.values())}
    new = [entry for entry in log if entry.graded and str(entry.id) not in known]
    if row is None:  # deleted since, but its last reviews count, and it may be restored here
        memory = _with_reviews(card, new, reader) if new else card.memory
        card.memory = card.memory and memory
        return
    revived = card.memory is None and not card.state.unusable
    last_entry = log[-1].id if log else 0
    if not (new or revived or (pair.timing, pair.last_entry) != (_timing(row), last_entry)):
        return
    merged = _merged(twin, card, row, new, reader)
    memory = _with_reviews(card, new, reader)
    if not card.state.unusable:
        memory = replace(memory, schedule=merged or reader.read(row, log))
        if row.type == CardType.NEW:
            memory = replace(memory, position=max(row.odue if row.odid else row.due, 0))
        card.memory = replace(memory, suspended=row.queue == Queue.SUSPENDED) if revived else memory
    if merged is None:
        twin.agree(row)
        return
    if not pair.timing:
        pair.uncounted = _answers(log) - row.reps
    pair.schedule = ""
    twin.saw(row)


def _recognise(card: OurCard, log: Sequence[LogRow]) -> None:
    """Reviews that went to Anki in an exported package are there under no id that we know."""
    taken = {review.past.source_id for review in card.reviews}
    free = [entry for entry in log if entry.graded and str(entry.id) not in taken]
    there = {str(entry.id) for entry in log}
    for review in (review for review in card.reviews if review.past.source_id not in there):
        at, rating = millis(review.past.at), review.past.rating
        if same := [e for e in free if abs(e.id - at) <= _SAME_MOMENT and e.ease == rating]:
            card.named[review.id] = same[0].id
            free.remove(same[0])


def _merged(
    twin: Twin, card: OurCard, row: CardRow, new: Sequence[LogRow], reader: ScheduleReader
) -> Schedule | None:
    """The schedule after both histories, or None if that is the row's own."""
    pair, log = twin.pair, twin.log
    unsent = [answer_row(review.past, row, 0) for review in twin.unsent]
    if card.state.unusable or not (pair.timing or unsent):
        return None
    whole = sorted([*log, *unsent])
    if whole and whole[-1].resets and not whole[-1].ivl and row.type != CardType.NEW:
        return Schedule()
    counted = since_reset(whole)
    since = card_data(row).get("lrt") if row.type != CardType.NEW else 0
    later = [e for e in counted if e.id // 1000 > since] if isinstance(since, int) else []
    manual = [entry for entry in log if not entry.graded and entry.id > pair.last_entry]
    missed = len(unsent)
    if any(entry.resets for entry in manual):  # which may have cleared `reps`
        missed = len(later)
    elif pair.timing:
        missed += max(_answers(log) - row.reps - pair.uncounted, 0)
    if not missed:
        return None
    if manual and manual[-1] == whole[-1]:  # a due date that was set after all the answers
        return reader.read(row, whole)
    ours = twin.schedule
    answers = [entry for entry in new if entry in counted]
    in_order = not (answers and ours and ours.last_at and moment(answers[0].id) < ours.last_at)
    replayable = not counted or counted[0].type == LogType.LEARNING
    if len(later) == missed and (answers or manual or not pair.timing):
        start, rest = reader.read(row, [entry for entry in whole if entry not in later]), later
    elif ours and (in_order or not replayable):
        start, rest = ours, answers
    else:
        start, rest = Schedule(), counted
    for entry in rest:
        at = max(moment(entry.id), start.last_at or moment(0))
        start = reader.scheduler.after(start, Rating(entry.ease), at, seed=card.id)
    return start


def _with_reviews(card: OurCard, new: Sequence[LogRow], reader: ScheduleReader) -> Memory:
    """Adds the new reviews to the card, and gives its memory with the marks that follow."""
    memory, scheduler = card.memory or Memory(position=card.position), reader.scheduler
    pasts = [past_review(entry) for entry in new]
    timeline = [(past, Answer.imported(past.rating, past.millis), True) for past in pasts]
    ours = [(review.past, review.answer, False) for review in card.reviews if not review.voided]
    if ours and (card.memory is None or (pasts and pasts[0].at < ours[-1][0].at)):
        timeline = sorted([*ours, *timeline], key=lambda step: step[0].at)
        memory = replace(memory, schedule=Schedule(), marks=Memory().marks)
    for past, answer, is_new in timeline:
        day = scheduler.calendar.day_of(past.at)
        memory, review = reviewed(memory, answer, scheduler, past.at, day)
        if is_new:
            card.arrived.append((review, past))
    return memory


def send_history(twin: Twin, row: CardRow, free_id: Callable[[int], int]) -> list[LogRow]:
    """Adds our reviews and resets to the history. `free_id` gives a free id near a time."""
    card, added = twin.card, []
    if card is None:
        return []

    def add(entry: LogRow) -> int:
        added.append(entry._replace(id=free_id(entry.id), cid=row.id))
        twin.log = sorted([*twin.log, added[-1]])
        return added[-1].id

    def reset_after(earlier: Sequence[LogRow]) -> None:
        if earlier and not earlier[-1].resets:
            add(LogRow(earlier[-1].id + 1, 0, 0, 0, earlier[-1].ivl, 0, 0, LogType.MANUAL))

    schedule = twin.schedule
    for review in twin.unsent:
        past, at = review.past, review.past.at
        earlier = [entry for entry in twin.log if entry.id < millis(at)]
        is_fresh = past.phase is Phase.NEW and review.answer.style is not RecallStyle.IMPORTED
        if is_fresh and any(o.id < review.id and not o.voided for o in card.reviews):
            reset_after(earlier)
        entry = answer_row(past, row, earlier[-1].ivl if earlier else 0)
        if not past.source and schedule and schedule.difficulty:
            entry = entry._replace(factor=round(100 + (schedule.difficulty - 1) / 9 * 1000))
        card.named[review.id] = add(entry)
    if schedule and schedule.phase is Phase.NEW and (added or row.type != CardType.NEW):
        reset_after(twin.log)
    return added


def with_schedule(
    twin: Twin, row: CardRow, schedule: Schedule, reader: ScheduleReader, place: Callable[[], int]
) -> CardRow:
    """The row at home with our schedule. It keeps its `mod`, so that a device's change wins."""
    home = at_home(row)._replace(reps=max(_answers(twin.log) - twin.pair.uncounted, 0))
    if schedule.phase is not Phase.NEW:
        new = studied_row(home, schedule, reader.scheduler.policy, reader.first_day)
        if row.type == CardType.NEW:
            new = new._replace(data=json.dumps({"pos": max(home.due, 0)} | card_data(new)))
        new = new._replace(mod=row.mod, reps=home.reps, lapses=max(row.lapses, schedule.lapses))
        return as_anki_writes(new, twin.log)
    data = card_data(row)
    position = home.due if row.type == CardType.NEW else data.pop("pos", None)
    kept = json.dumps({key: value for key, value in data.items() if key not in _KEYS})
    due = position if isinstance(position, int) else place()
    new = home._replace(type=CardType.NEW, queue=Queue.NEW, due=due, ivl=0, factor=0, left=0)
    return as_anki_writes(new._replace(data=kept), twin.log)


def as_anki_writes(row: CardRow, log: Sequence[LogRow]) -> CardRow:
    """Check Database forces a full sync unless `lrt` is the second of the last answer."""
    data = card_data(row)
    data |= {k: round(data[k], n) for k, n in _PLACES.items() if isinstance(data.get(k), float)}
    if log and row.type != CardType.NEW:
        data["lrt"] = next((entry.id // 1000 for entry in reversed(since_reset(log))), None)
    ordered = {key: data.get(key) for key in _KEYS} | data
    kept = {key: value for key, value in ordered.items() if value is not None}
    return row._replace(data=json.dumps(kept, separators=(",", ":")))


def _answers(log: Sequence[LogRow]) -> int:
    return sum(entry.graded and not entry.crams for entry in log)


def _timing(row: CardRow) -> str:
    data = card_data(row)
    memory = [data.get(key) for key in ("s", "d", "lrt")]
    return hash_of(int(row.type), own_due(row), row.ivl, row.reps, row.lapses, row.left, memory)


def _stamp(schedule: Schedule | None) -> str:
    if schedule is None:
        return ""
    times = [at and millis(at) for at in (schedule.due, schedule.last_at)]
    return hash_of(schedule.phase.value, schedule.step, schedule.stability, times)
