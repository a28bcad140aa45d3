"""The welcome, the starter deck and the ready decks, in each language."""

import pytest

from bot.starter import starter_notes
from core.engine.language import speaking
from core.study.grading import DeckContext, Verdict, grade


@pytest.mark.parametrize(
    ("language", "misses"),
    [
        ("en", {0: "rereading", 1: "one hour", 5: "sooner", 6: "harm", 7: "recognition"}),
        ("es", {0: "releer", 1: "una hora", 4: "a largo plazo", 5: "antes", 7: "reconocer"}),
        ("ru", {0: "перечитывать", 1: "час", 4: "надолго", 5: "раньше", 6: "мешает", 27: "да"}),
        ("pt_BR", {0: "reler", 4: "a longo prazo", 5: "mais cedo", 7: "reconhecer", 27: "sim"}),
    ],
)
def test_a_starter_card_takes_each_of_its_answers_and_not_the_other_choice(language, misses):
    with speaking(language):
        contents = [note.cards[0].content for note in starter_notes()]
    for number, content in enumerate(contents):
        first, *others = content.answer.split("; ")
        context = DeckContext(accepted=tuple(others), question=content.front.plain)
        for answer in (first.replace("(", "").replace(")", ""), *others):
            assert grade(first, answer, context).verdict is Verdict.RIGHT, answer
            if language == "en":  # as a plain /starter stores it
                assert grade(content.answer, answer).verdict is Verdict.RIGHT, answer
        if number in misses:
            assert grade(first, misses[number], context).verdict is Verdict.WRONG, first


async def test_the_first_battle_shows_one_answer_to_a_card_and_ends_with_few_buttons(ada):
    await ada.send("/start")
    await ada.press("⚔️ Start a battle")
    while "Show answer" in ada.labels:
        await (ada.send("six days") if "one hour" in ada.text else ada.press("Show answer"))
        assert "; six days" not in ada.text
        await ada.press("Knew it")
    assert "Victory" in ada.text
    assert ada.labels[3:] == [
        *("Next battle", "Claim 30 XP", "Set time zone", "Remind me", "Undo", "Home")
    ]


async def test_a_stored_enemy_and_verdict_follow_a_change_of_language(world, ada):
    await ada.has_cards({"coffee": "café", "tea": "té"})
    await ada.send("/battle")
    await ada.send("/language ru")
    await ada.send("/resume")
    enemy = ada.text.partition(" преграждает вам путь!")[0]
    assert enemy != ada.text
    assert not any(letter.isascii() and letter.isalpha() for letter in enemy)
    await ada.send("cafe" if "coffee" in ada.text else "te")
    await world.restart()
    await ada.send("/language es")
    await ada.send("/resume")
    assert "revisa los acentos" in ada.text


@pytest.mark.parametrize(
    ("language", "english", "own"),
    [("es", "Palabras en inglés", "spanish"), ("pt_BR", "Palavras em inglês", "portuguese")],
)
async def test_english_is_offered_first_and_ones_own_language_never(
    world, ada, language, english, own
):
    world.speak(language)
    await ada.send("/discover")
    assert ada.labels[0] == english
    await ada.send(f"/discover {own}")
    assert own in ada.text
    assert "→" not in ada.text


@pytest.mark.parametrize(
    ("typed", "said"), [("полчаса", "по 30 минут"), ("1 час 5 минут в день", "по 65 минут")]
)
async def test_a_goals_minutes_are_read_in_the_learners_language(world, ada, typed, said):
    world.speak("ru")
    await ada.has_cards({"France": "Paris"})
    await ada.send("/goal Capitals завтра")
    await ada.send(typed)
    assert said in ada.text
