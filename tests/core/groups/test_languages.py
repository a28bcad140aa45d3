import pytest

from core.engine.language import speaking
from core.groups.definitions import question_for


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


@pytest.mark.parametrize("options", ["Ввод вручную новые", "typed manual new"])
async def test_a_rounds_options_are_typed_in_the_hosts_language_or_in_english(club, options):
    await club.admin.alone.send("/language ru")
    await club.admin.send(f"/round 2 Capitals {options}")
    assert "Open until the host presses Next" in club.text
    assert "Type your answer" in club.text


@pytest.mark.parametrize(
    ("language", "message", "question"),
    [
        ("en", "The mitochondria are the cell's engines", "What are the mitochondria?"),
        ("en", "Ad hoc means for this purpose", "What does Ad hoc mean?"),
        ("en", "That is a good point", ""),
        ("es", "La ósmosis es el paso de agua", "¿Qué es la ósmosis?"),
        ("es", "Osmosis is the flow of water", "What is Osmosis?"),
        ("es", "Eso es una buena idea", ""),
        ("pt_BR", "As enzimas são as proteínas que catalisam", "O que são as enzimas?"),
        ("pt_BR", "A osmose é a passagem de água", "O que é a osmose?"),
        ("ru", "Осмос — это движение воды", "Что такое Осмос?"),
        ("ru", "Осмос - это движение воды", "Что такое Осмос?"),
        ("ru", "Ну это понятно", ""),
        ("ru", "Я думаю это неверно", ""),
    ],
)
def test_a_definition_gives_a_question_in_its_own_language(language, message, question):
    with speaking(language):
        assert question_for(message) == question
