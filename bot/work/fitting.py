"""Fits FSRS with the optional `fsrs-rs-python`. It holds the GIL, so this runs in the sandbox."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fsrs_rs_python import FSRS, FSRSItem, FSRSReview

from bot.formats.anki.rows import LogType
from bot.formats.anki.sources import ReviewSource, unpack
from core.library.optimising.fits import HELD_OUT, MIN_REVIEWS, Fit, Step, Trial, runs
from core.study.scheduling.fsrs_state import Phase
from core.study.scheduling.ratings import Rating
from core.study.scheduling.scheduler import usable_parameters
from storage.db.snapshot import read_once
from storage.db.sql import AnyRow, Sql
from storage.features.optimising import SqlParameters
from storage.study.decks import SqlDecks
from storage.study.learners import SqlLearners

MAX_REVIEWS = 200_000  # the newest; each one is fitted together with its card's whole past
MAX_RUN = 64

_Target = tuple[Sequence[Step], int]  # a card's history, and which of its reviews is predicted


def trial(address: str, learner_id: int) -> Trial:
    groups = read_once(address, lambda sql: list(_groups(sql, learner_id)))
    fits = [fit(_steps(rows), current, deck_ids) for deck_ids, current, rows in groups]
    return Trial(tuple([each for each in fits if each.reviews] or fits[:1]))


def fit(steps: Iterator[Step], current: tuple[float, ...], deck_ids: tuple[int, ...] = ()) -> Fit:
    """Fit FSRS, on the reviews that came a day or more after the one before."""
    targets = [
        (run, at) for run in runs(steps) for at in range(len(run[:MAX_RUN])) if run[at].elapsed
    ]
    targets = sorted(targets, key=lambda target: target[0][target[1]].at)[-MAX_REVIEWS:]
    if len(targets) < MIN_REVIEWS:
        return Fit(deck_ids, len(targets))
    split = round(len(targets) * (1 - HELD_OUT))
    items = [_item(run[: at + 1]) for run, at in targets[:split]]
    fitted = tuple(round(value, 4) for value in FSRS(current).compute_parameters(items))
    if not usable_parameters(fitted):
        fitted = current
    before, after = (_log_loss(parameters, targets[split:]) for parameters in (current, fitted))
    return Fit(deck_ids, len(targets), fitted, before, after)


def _groups(
    sql: Sql, learner_id: int
) -> Iterator[tuple[tuple[int, ...], tuple[float, ...], Sequence[AnyRow]]]:
    """The decks that follow the learner's parameters, then each set that has its own."""
    sharing: defaultdict[tuple[float, ...] | None, list[int]] = defaultdict(list, {None: []})
    for deck in SqlDecks(sql).of_learner(learner_id):
        if deck.options.parameters is None or deck.owner.learner_id == learner_id:
            sharing[deck.options.parameters].append(deck.id)
    usual = SqlLearners(sql).get(learner_id).settings.policy.parameters
    for own, ids in sharing.items():
        yield tuple(ids if own else ()), own or usual, SqlParameters(sql).reviews(learner_id, ids)


def _steps(rows: Sequence[AnyRow]) -> Iterator[Step]:
    """Review rows as steps to fit, allowing for Anki histories that start midway or have resets."""
    last, was_learning = None, False
    for row in rows:
        first = last is None or last.card_id != row.card_id
        source = unpack(ReviewSource, row.source)
        if source and source.type == LogType.FILTERED and not source.factor:
            continue
        learning = source.type == LogType.LEARNING if source else row.phase == Phase.LEARNING
        begins = learning and (first or not was_learning) if source else row.phase == Phase.NEW
        elapsed = 0 if last is None or first else max((row.day - last.day).days, 0)
        yield Step(row.card_id, row.at, row.rating, elapsed, begins)
        last, was_learning = row, learning or begins


def _item(steps: Sequence[Step]) -> FSRSItem:
    return FSRSItem([FSRSReview(step.rating, step.elapsed) for step in steps])


def _log_loss(parameters: tuple[float, ...], targets: Sequence[_Target]) -> float:
    states = FSRS(parameters).memory_state_batch([_item(run[:at]) for run, at in targets])
    decay = -parameters[-1]
    factor = 0.9 ** (1 / decay) - 1
    total = 0.0
    for state, (run, at) in zip(states, targets, strict=True):
        recall = (1 + factor * run[at].elapsed / state.stability) ** decay
        total -= math.log(max(1 - recall if run[at].rating == Rating.AGAIN else recall, 1e-6))
    return total / len(targets)
