from core.engine.documents import Codec
from core.engine.language import speaking
from core.engine.text import plain
from core.feed import states
from core.feed.concepts import Check, Concept
from tests.core.feed.player import RIVERS, STORY, chapter, play_to, shelve
from tests.core.feed.test_model import OUTLINE, places
from tests.standins.openai import with_model


def test_a_stored_check_is_asked_in_the_language_of_each_reader():
    with speaking("es"):
        stored = Codec(Check).dump(Check.on(Concept("delta", "a fan of land"), ("gorge", "creek")))
    check = Codec(Check).load(stored)
    assert plain(check.asked) == "Which term is this?\na fan of land"
    with speaking("ru"):
        assert plain(check.asked) == "Что это за термин?\na fan of land"


async def test_a_chapter_is_named_in_the_learners_language(ada, world):
    world.speak("es")
    await shelve(ada, chapter("Ferry", *STORY), chapter("Water", *RIVERS))
    await ada.send("/feed rivers capítulo 2")
    await play_to(ada, states.Showing)
    assert ada.text.startswith("Water")


async def test_the_model_gives_its_reasons_in_the_learners_language(ada, world, monkeypatch):
    world.speak("ru")
    async with with_model(world, monkeypatch, OUTLINE, places()) as server:
        await shelve(ada)
        await ada.send("/feed")
    assert "Write each reason in Russian." in server.requests[1]["messages"][0]["content"]
