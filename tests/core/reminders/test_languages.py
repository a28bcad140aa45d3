from tests.core.reminders.scenes import opt_in, run


async def test_reminders_are_set_and_sent_in_the_learners_language(world, ada):
    await opt_in(ada, only="review")
    await ada.send("/language ru")
    await ada.send("/remind по будням в 8 вечера")
    assert "по будням в 20:00" in ada.text
    await run(world, days=1)
    assert "Ждут 3 новые карточки" in ada.text
    await ada.send("/pause на две недели")
    assert not await run(world, days=13)
    await ada.send("/remind выкл")
    assert not await run(world, days=7)
