async def test_a_round_is_in_the_groups_language_and_its_private_steps_in_the_members(club):
    await club.admin.send("/group language es")
    ann = club.member("Ann", language="ru")
    await club.admin.send("/round 2 Capitals")
    await club.answer(ann, right=False, sure="Certain")
    assert "Точно" in ann.toast

    await club.next()
    await club.press(club.admin, "Stop")
    assert "Fin de la ronda · Capitals\nEl guía la paró." in club.text
    assert "Ваш раунд" in ann.text


async def test_a_board_in_a_public_chat_is_in_the_groups_language(chat):
    await chat.admin.send("/group language es")
    await chat.member("Ann", language="ru").send("/group standings")
    assert "Clasificación de la semana" in chat.text


async def test_a_setting_is_typed_in_the_readers_language_or_in_english(club):
    await club.admin.alone.send("/language ru")
    for line, shown in (
        ("pace вручную", "Темп: Вручную"),
        ("pace timed", "Темп: Таймер"),
        ("here выкл", "Раунды здесь: Выкл."),
        ("time 2 мин", "Время: 2 мин"),
    ):
        await club.admin.send(f"/group {line}")
        assert f"✅ {shown}" in club.admin.text
