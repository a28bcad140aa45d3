from datetime import UTC, datetime

from tests.core.reminders.almanac import simulate


async def test_around_the_world_none_is_missed_or_doubled_and_no_streak_day_lost(world):
    """Clocks change in Lord Howe, Chatham and Santiago on 4 April."""
    first = datetime(2027, 4, 2, 0, 7, tzinfo=UTC)
    figures, faults = await simulate(world, first, 4, days_between_moves=1, days_between_restarts=1)
    assert not +faults
    assert figures["review"] > 55
    assert all(figures[kind] for kind in ("journal", "weekly", "moves", "restarts"))
