"""When a day starts, in Anki and here. Streaks and daily limits agree only if that does."""

from dataclasses import replace

from core.engine.turn import Turn
from core.study.people.learners import learner_of, save_settings
from core.study.time.study_days import DEFAULT_ROLLOVER, Calendar
from core.study.time.zones import fixed_zone
from core.sync import views
from core.sync.mirror import MIRRORS
from core.sync.replacing import tell

_MOST_MINUTES = 14 * 60


def adopt(turn: Turn) -> None:
    """A learner who has named no time zone takes Anki's, before its reviews get their days."""
    learner = learner_of(turn)
    if learner.settings.zone or not (theirs := _in_anki(turn)):
        return
    if learner.settings.rollover != DEFAULT_ROLLOVER:
        theirs = replace(theirs, rollover=learner.settings.rollover)
    if theirs != learner.calendar:
        save_settings(turn, replace(learner.settings, zone=theirs.zone, rollover=theirs.rollover))
        tell(views.days_adopted(theirs), "days", turn)


def warning(turn: Turn) -> str:
    """Empty if the days start together."""
    if not (theirs := _in_anki(turn)):
        return ""
    ours = learner_of(turn).calendar
    here, there = (days.start_of(days.day_of(turn.now)) for days in (ours, theirs))
    return "" if here == there else views.days_differ(here, theirs.local(there))


def _in_anki(turn: Turn) -> Calendar | None:
    """As on the device that synced last. Anki counts minutes west, and leaves out a 0."""
    store = turn.use(MIRRORS)
    if not (mirror := store.ready(turn.learner_id)):
        return None
    config = store.rows(mirror).config()
    west, hour = config.get("localOffset", 0), config.get("rollover", DEFAULT_ROLLOVER)
    if not (isinstance(west, int) and isinstance(hour, int) and abs(west) <= _MOST_MINUTES):
        return None
    return Calendar(fixed_zone(-west), hour % 24)
