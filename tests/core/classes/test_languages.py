import pytest

from core.engine.events import Platform
from tests.core.classes.scenes import Class


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        (
            "es",
            (
                "tarjetas del 1 al 20 para el viernes",
                "lección 2 en una semana",
                "leer los capítulos del 1 al 2 de Rivers hasta el lunes",
            ),
        ),
        (
            "ru",
            ("карточки с 1 по 20 к пятнице", "урок 2 через неделю", "главы с 1 по 2 к 12 марта"),
        ),
        ("pt", ("1 a 20 até sexta", "lição 2 pra amanhã", "ler os capítulos de 1 a 2 até segunda")),
    ],
)
async def test_a_host_sets_work_in_their_own_words_and_the_csv_stays_english(
    world, language, lines
):
    course = await Class.open(world, Platform.TELEGRAM)
    await course.has_book()
    await course.joined("Ann")
    await course.admin.alone.send(f"/language {language}")
    for line in lines:
        await course.admin.send(f"/assign {line}")
        assert "New assignment" in course.text, line
    headings = set((await course.grades())["Ann"])
    assert {"Words 1-20", "Words lesson 2", "Rivers chapters 1-2"} <= headings


async def test_the_channel_the_host_and_a_member_each_read_their_own_language(world):
    course = await Class.open(world)
    await course.has_book()
    await course.admin.send("/group language es")
    ann = course.member("Ann", language="ru")
    await ann.send("/group join")

    await course.admin.send("/assign chapter 1 by friday")
    assert "New assignment\n📖 Rivers chapter 1" in course.admin.text
    assert "Nueva tarea\n📖 Rivers, capítulo 1" in course.text

    await course.admin.send("/assign")
    for label in ("📖 Rivers chapter 1", "More time for one", "Ann", "In 2 weeks"):
        await course.admin.press(label)
    assert "Ваш срок для «Rivers, глава 1»: понедельник" in ann.alone.text
