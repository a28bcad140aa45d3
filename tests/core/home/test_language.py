import io
import sys
from dataclasses import replace

import pytest

from bot.adapters.telegram.adapter import TelegramAdapter
from bot.commands import chat
from bot.settings import Settings, load
from bot.work.sandbox import isolated
from core.dialogs.amounts import steps
from core.engine.errors import Refusal
from core.engine.events import Platform
from core.engine.language import speaking
from tests.core.groups.scenes import Club
from tests.standins.discord import DiscordStandIn
from tests.standins.telegram import TOKEN, Telegram, running, without_hurry

NO_COMMAND = {"en": "There is no command", "es": "No existe el comando", "ru": "Команды /zzz нет"}


async def hears(person):
    await person.send("/zzz")
    return next(code for code, words in NO_COMMAND.items() if words in person.text)


@pytest.mark.parametrize(
    ("app", "default", "spoken"),
    [("ru", "en", "ru"), ("es-419", "en", "es"), ("de", "es", "es"), ("en-GB", "es", "en")],
)
async def test_a_newcomer_gets_their_apps_language_or_else_the_default(world, app, default, spoken):
    world.speak(default)
    ada = world.person(language=app)
    await ada.send("/start")
    assert await hears(ada) == spoken
    assert world.deliveries == []


async def test_an_earlier_learner_stays_in_english_and_is_offered_theirs_once(world, ada):
    await ada.send("/start")
    world.speak("es")
    ada.sender = replace(ada.sender, language="ru")
    await ada.send("/start")
    await world.restart()
    await ada.send("/start")
    [offer] = world.deliveries
    assert await hears(ada) == "en"
    await ada.press("Русский", on=offer.screen)
    assert await hears(ada) == "ru"


@pytest.mark.parametrize("typed", ["es", "Español", "espanol", "SPANISH", "es-MX"])
async def test_a_language_is_chosen_by_any_of_its_names(ada, typed):
    await ada.send(f"/language {typed}")
    assert ada.text.startswith("✅ Idioma: Español")
    await ada.send("/language klingon")
    assert "Português (Brasil) y Русский" in ada.text
    await ada.send("/language")
    await ada.press("Home")
    await ada.send("/language inglés")
    assert await hears(ada) == "en"


@pytest.mark.parametrize("platform", [Platform.DISCORD, Platform.TELEGRAM])
async def test_a_channel_has_the_groups_language_and_a_member_their_own(world, platform):
    club = Club(world, platform)
    await club.has_cards()
    bo = club.member("Bo")
    await bo.alone.send("/language ru")
    await bo.send("/group language pt")
    await club.admin.send("/group language es")
    await world.restart()
    await bo.send("/round")
    first = club.channel.screen
    assert first.language == "es"
    assert await hears(bo) == ("es" if platform is Platform.TELEGRAM else "ru")
    await world.wait(minutes=5)
    await bo.press(next(first.buttons()).label, on=first)
    assert world.deliveries[-1].screen.language == "es"
    assert bo.toast
    assert not bo.toast.isascii()


async def test_the_sandbox_speaks_its_callers_language():
    with speaking("es"), pytest.raises(Refusal, match="Envía «sí» o «no»"):
        await isolated("core.dialogs.amounts:switch", "quizá")


async def test_a_piped_chat_is_in_english_until_its_learner_chooses(settings, monkeypatch, capsys):
    monkeypatch.setenv("LOREBOUND_LANGUAGE", "es_ES.UTF-8")
    monkeypatch.setattr(sys, "stdin", io.StringIO("/start\n/zzz\n/language ru\n/zzz\n"))
    await chat.run(None, Settings())
    said = capsys.readouterr().out
    assert [code for code, words in NO_COMMAND.items() if words in said] == ["en", "ru"]


def test_an_unknown_default_is_refused(monkeypatch):
    monkeypatch.setenv("LOREBOUND_LANGUAGE", "xx")
    with pytest.raises(Refusal, match=r"LOREBOUND_LANGUAGE .* en, es, pt_BR, ru"):
        load(Settings)


async def test_telegram_has_a_menu_in_each_language_and_names_the_senders(world, monkeypatch):
    without_hurry(monkeypatch)
    async with Telegram() as telegram, running(TelegramAdapter(world.engine, TOKEN, telegram.url)):
        ada = telegram.person()
        ada.user["language_code"] = "pt-br"
        await ada.send("/language")
        await ada.sees("Idioma: Português (Brasil)")
        ada.post(location={"latitude": 1.0, "longitude": 2.0})
        await ada.sees("Consigo ler texto")
    assert set(telegram.local_menus) == {"es", "pt", "ru"}
    listed = {"command": "language", "description": "Сменить язык"}
    assert listed in telegram.local_menus["ru"]["all_private_chats"]


async def test_discord_has_descriptions_in_each_language_and_names_the_senders(world):
    async with DiscordStandIn() as discord, discord.running(discord.adapter(world.engine)):
        ada = replace(discord.person("Ada"), locale="es-419")
        await ada.slash("language")
        await ada.sees("Español")
        assert "Idioma" in ada.screen.text
    assert discord.commands["language"]["description_localizations"] == {
        "es-419": "Cambiar el idioma",
        "es-ES": "Cambiar el idioma",
        "pt-BR": "Mudar o idioma",
        "ru": "Сменить язык",
    }


@pytest.mark.parametrize(
    ("language", "typed"),
    [
        ("ru", "30 с 10 мин 2 ч 1 д"),
        ("ru", "30s 10m 2h 1d"),
        ("es", "30 seg, 10 min, 2 horas, 1 día"),
    ],
)
def test_learning_steps_are_typed_in_the_learners_language(language, typed):
    with speaking(language):
        assert steps(typed) == (0.5, 10, 120, 1440)
