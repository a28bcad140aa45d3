"""`lorebound doctor`, against the stand-ins."""

import re
from argparse import Namespace

import pytest
from sqlalchemy import make_url

from bot.cli import main
from bot.commands import doctor
from bot.diagnostics.doctor import setting_names
from bot.settings import Settings
from tests.bot.serving.test_server import on_postgres
from tests.ports import free_port
from tests.samples import ROOT
from tests.standins.discord import DiscordStandIn
from tests.standins.openai import fails, openai_server, says, thinks
from tests.standins.telegram import Telegram


@pytest.fixture
def examine(monkeypatch, capsys):
    async def run(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return await doctor.run(Namespace(), Settings()), capsys.readouterr().out

    return run


async def test_a_sound_set_up_passes_and_each_bad_secret_is_named_but_not_shown(settings, examine):
    script = thinks(2100, says({"ready": True})), fails(401, "Incorrect API key")
    async with (
        Telegram() as telegram,
        DiscordStandIn() as discord,
        openai_server(*script) as model,
    ):
        sound = telegram.environment | discord.environment
        status, said = await examine(**sound, OPENAI_BASE_URL=model.url, LOREBOUND_MODEL="small")
        assert (status, said.count("The token works")) == (0, 2)
        assert "small answers" in said
        names = ("LOREBOUND_TELEGRAM_TOKEN", "LOREBOUND_DISCORD_TOKEN", "OPENAI_API_KEY")
        status, said = await examine(**dict.fromkeys(names, "1:hunter2"))
    assert (status, said.count("FAULT")) == (1, 3)
    assert all(name in said for name in names)
    assert "hunter2" not in said


async def test_bad_and_misspelt_settings_are_all_reported(examine, tmp_path):
    (tmp_path / ".env").write_text("LOREBOUND_ADMIN=telegram:1\nLOREBOUND_BACKUP_MB=lots\n")
    status, said = await examine(LOREBOUND_ALLOW="ada")
    assert status == 1
    assert "Did you mean LOREBOUND_ADMINS?" in said
    assert "2 faults" in said
    assert not (tmp_path / "data" / "lorebound.db").exists()


async def test_a_fault_in_the_database_hides_none_in_a_platform(examine):
    async with DiscordStandIn() as discord:
        wrong = {"LOREBOUND_DATABASE_URL": "mysql://", "LOREBOUND_DISCORD_GATEWAY_URL": "127.0.0.1"}
        _, said = await examine(**discord.environment | wrong)
    assert all(name in said for name in wrong)


async def test_a_damaged_database_is_sent_to_its_backup(examine, tmp_path):
    (tmp_path / "torn.db").write_bytes(b"torn" * 999)
    assert "lorebound restore" in (await examine(LOREBOUND_DATABASE_URL="sqlite:///torn.db"))[1]


@on_postgres
async def test_each_postgresql_fault_has_its_own_remedy(settings, examine):
    url = make_url(settings.database)
    for wrong, remedy in (
        (url.set(database="absent"), "createdb"),
        (url.set(username="absent"), "the user or the password"),
        (url.set(port=free_port()), "is running"),
        (url.set(query={"colour": "red"}), "does not know an option"),
        (url.set(query={"sslmode": "prefer"}), "is up to date"),
    ):
        assert remedy in (await examine(LOREBOUND_DATABASE_URL=str(wrong)))[1]


def test_the_example_file_names_every_setting_and_no_other():
    example = (ROOT / "deploy" / ".env.example").read_text()
    assert (
        set(re.findall(r"^#?((?:LOREBOUND|OPENAI)_\w+)=", example, re.MULTILINE)) == setting_names()
    )


@pytest.mark.parametrize(
    "command",
    ["doctor", "serve", "chat", "import a.csv", "export b.csv", "backup b.db", "restore a.csv"],
)
def test_every_command_names_an_old_sqlite(settings, monkeypatch, capsys, tmp_path, command):
    (tmp_path / "a.csv").write_text("uno,one")
    monkeypatch.delenv("LOREBOUND_DATABASE_URL", raising=False)
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr("sqlite3.sqlite_version", "3.34.1")
    monkeypatch.setattr("bot.diagnostics.logs.configure", lambda *_, **__: None)
    assert main(command.split()) == 1
    assert "SQLite 3.34.1, and Lorebound needs 3.35" in "".join(capsys.readouterr())
