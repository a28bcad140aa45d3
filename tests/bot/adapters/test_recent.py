from bot.adapters.discord.recent_users import MAX_VISITORS, Visitors


async def test_a_lock_in_use_outlasts_a_crowd_and_an_idle_one_does_not():
    visitors = Visitors()
    busy, visitors[2].screens = visitors[1], 5
    async with busy.turn:
        for user in range(3, MAX_VISITORS + 3):
            assert not visitors[user].turn.locked()
        assert visitors[1].turn.locked()
    assert visitors[2].screens == 0
