"""Spoken cards and spoken answers, with the `openai` SDK against the stand-in."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from core.engine.events import Platform
from core.engine.routing import TAP_INSTEAD
from core.engine.text import text
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.drafts import CardDraft, NoteDraft
from core.study.cards.utterances import Utterance, after_edit
from core.study.speech.listening import MAX_RECORDING, NO_TRANSCRIBER, TOO_LONG
from core.study.speech.speaking import UNSPOKEN, drop_old_clips
from storage.tables.memory import REVIEW
from storage.tables.usage import MODEL_USAGE, SPEECH_CLIP
from tests.core.exams.books import choose, shelve
from tests.standins.openai import fails, with_model

pytestmark = pytest.mark.database

MODELS = {"model": "", "speech_model": "speaks", "transcription_model": "hears"}


def listening(words):
    front = Side(text(words), speech=(Utterance(words, "es_ES", unseen=True),))
    return Content(front, Side(text(words)), words)


async def sounds(person):
    files = [await person.world.engine.media(media.digest) for media in person.screen.media]
    return [file and file.removeprefix(b"ID3").decode() for file in files]


async def spent(world):
    return sum(tokens for (tokens,) in await world.rows(select(MODEL_USAGE.c.tokens)))


async def says(person, words, name="voice.ogg", **how):
    await person.upload(name, b"OggS" + words.encode(), **how)


async def pronounce(person, deck, choice):
    await person.send(f"/decks {deck}")
    for label in ("Options", "Pronounce", choice):
        await person.press(label)


async def test_a_listening_card_is_spoken_ahead_paid_for_once_and_kept(world, monkeypatch):
    ada, bo = world.person(), world.person("Bo")
    for person in (ada, bo):
        await person.has_cards([listening("el gato"), listening("la luna")])
    await ada.send("/review")
    assert f"{UNSPOKEN}\nel gato" in ada.text
    assert not ada.screen.media
    async with with_model(world, monkeypatch, **MODELS) as server:
        await ada.send("/resume")
        assert "gato" not in ada.text
        assert await sounds(ada) == ["el gato"]
        await bo.send("/review")
        assert server.spoken == ["el gato", "la luna"]
        await world.restart()
        await says(bo, "El gato.")
        assert server.transcribed == ["es"]
        await bo.press("Knew it")
        assert await sounds(bo) == ["la luna"]
        await bo.press("Undo")
        assert ("gato" in bo.text, await sounds(bo)) == (False, ["el gato"])
        assert (len(server.spoken), await spent(world)) == (2, len("el gatola luna") + 1)
    await world.wait(days=200)
    await world.engine.write(drop_old_clips)
    assert await world.rows(select(SPEECH_CLIP)) == []


async def test_past_the_cap_or_after_a_failure_a_card_shows_its_words(world, monkeypatch, caplog):
    async with with_model(world, monkeypatch, fails(404), tokens_per_day=10, **MODELS) as server:
        ada, bo = world.person(), world.person("Bo")
        await ada.has_cards([listening("una frase muy larga")])
        await ada.send("/review")
        assert (UNSPOKEN in ada.text, server.spoken) == (True, [])
        await says(ada, "x" * 2000)
        assert ("daily share" in ada.text, server.transcribed) == (True, [])
        await bo.has_cards([listening("sol")])
        await bo.send("/review")
        assert await sounds(bo) == [None]
        assert "Check LOREBOUND_SPEECH_MODEL" in caplog.text
        await bo.send("/resume")
        assert (UNSPOKEN in bo.text, server.spoken) == (True, ["sol"])


async def test_pronounce_speaks_the_same_side_of_a_note_on_both_its_cards(world, monkeypatch):
    ada = world.person()
    both = Content.basic("perro (m)", "dog"), Content.basic("dog", "perro (m)")
    cards = [replace(each, kind=CardKind.PAIRED) for each in both]
    notes = [NoteDraft((CardDraft("Spanish", each, at),)) for at, each in enumerate(cards)]
    await ada.has_notes(notes)
    await pronounce(ada, "Spanish", "On")
    assert "no voice for Spanish" in ada.text
    async with with_model(world, monkeypatch, **MODELS) as server:
        await ada.send("/review")
        assert await sounds(ada) == ["perro"]
        await says(ada, "dog")
        await ada.press("Knew it")
        assert await sounds(ada) == []
        await says(ada, "perro")
        assert (await sounds(ada), server.transcribed) == (["perro"], ["en", "es"])


@pytest.mark.parametrize(
    ("platform", "name"),
    [(Platform.TELEGRAM, "voice.ogg"), (Platform.DISCORD, "voice-message.ogg")],
)
async def test_a_voice_message_answers_and_only_the_learner_counts_a_miss(
    world, monkeypatch, platform, name
):
    ada = world.person(platform=platform)
    await ada.has_cards({"Ground wheat": "flour", "France": "Paris"})
    await ada.send("/review")
    await says(ada, "flour", name)
    assert NO_TRANSCRIBER in ada.text
    async with with_model(world, monkeypatch, fails(401), **MODELS):
        await says(ada, "flour", name)
        assert ("did not accept" in ada.text, await spent(world)) == (True, 0)
        for sound, reason in (
            (b"OggS [BLANK_AUDIO]", "I heard no words."),
            (b"damaged", "could not read"),
            (b"OggS" + bytes(MAX_RECORDING), TOO_LONG),
        ):
            await ada.upload(name, sound)
            assert reason in ada.text
            assert "Ground wheat" in ada.text
        await says(ada, " Flower.", name, settle=False)
        assert "Listening" in ada.text
        await world.restart()
        await world.wait(seconds=1)
        assert "I heard “Flower”" in ada.text
        assert "→ flour" in ada.text
        assert await world.rows(select(REVIEW)) == []
        await ada.press("Missed")
        await says(ada, "Paris!", name)
        assert "I heard “Paris”.\n✅" in ada.text
        await ada.press("Knew it")
        assert await world.rows(select(REVIEW.c.rating).order_by(REVIEW.c.id)) == [(1,), (3,)]


async def test_a_voice_message_is_turned_down_in_the_learners_language(ada):
    await ada.has_cards({"France": "Paris", "Peru": "Lima", "Mali": "Bamako", "Fiji": "Suva"})
    await ada.send("/language es")
    await ada.send("/feed Capitals")
    await says(ada, "Paris")
    assert "no puedo usar un mensaje de voz" in ada.text


async def test_a_voice_message_disturbs_no_exam_or_feed_and_else_starts_a_card(ada):
    await says(ada, "hola")
    assert "No card is open" in ada.text
    await says(ada, "hello")
    assert "Added" in ada.text
    await ada.has_cards({"France": "Paris", "Peru": "Lima", "Mali": "Bamako", "Fiji": "Suva"})
    await ada.send("/feed Capitals")
    quiz = ada.screen.address
    await says(ada, "Paris")
    assert (TAP_INSTEAD in ada.text, ada.screen.address) == (True, quiz)
    await shelve(ada)
    await choose(ada, "/exam")
    await ada.press("Generate")
    await ada.press("Start")
    question = ada.screen.address
    await says(ada, "erosion")
    assert ("I cannot use a voice message" in ada.text, ada.screen.address) == (True, question)


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("el gato", "la gata", ["la gata"]),
        ("el gato\nnoun", "el gato\nm.", ["el gato"]),
        ("el gato\nnoun", "la gata\nnoun", []),
        ("🐈", "🐱", ["el gato"]),
    ],
)
def test_an_edit_leaves_no_stale_speech(before, after, said):
    assert [each.words for each in after_edit([Utterance("el gato")], before, after)] == said
