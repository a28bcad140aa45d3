"""Checks a set-up, and says how to mend each fault. It changes nothing in the database."""

import importlib
import io
import os
import pkgutil
import shutil
import wave
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from functools import partial
from pathlib import Path

from dotenv import dotenv_values
from pydantic import BaseModel
from sqlalchemy import func, select

from bot import wiring
from bot.serving.maintenance import UpkeepSettings
from bot.serving.platforms import TelegramSettings, adapter_for, tokens
from bot.settings import PREFIX, Section, Settings, load
from bot.wiring.model import ModelSettings
from bot.wiring.speech import SpeechSettings
from bot.wiring.sync import SyncSettings
from bot.wiring.users import HouseSettings
from bot.work.local_model.process import LocalModel
from bot.work.speech.local import PiperSpeaker, WhisperTranscriber
from core.admin.policy import MB, size_of
from core.engine.engine import Engine
from core.engine.errors import Refusal, Unavailable
from core.engine.events import Platform
from core.engine.registry import Registry
from core.study.model.port import ModelFailure, Prompt, ask
from storage import schema
from storage.backups import automatic, files
from storage.db.database import PostgresDatabase, SqliteDatabase, connect
from storage.db.exclusive import lock_of

_DOTENV = Path(".env")


class Grade(StrEnum):
    """How serious a finding is. Only a fault makes the command fail."""

    OK = "ok"
    NOTE = "note"
    FAULT = "FAULT"


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of the report."""

    grade: Grade
    sentence: str


Check = Callable[[], Awaitable[list[Finding]]]


class _Pong(BaseModel):
    ready: bool


async def examine(settings: Settings, report: Callable[[str, Finding], None]) -> None:
    checks: dict[str, Check] = {
        "Settings": _settings,
        "Database": partial(_database, settings),
        "Telegram": partial(_platform, Platform.TELEGRAM, settings),
        "Discord": partial(_platform, Platform.DISCORD, settings),
        "Sync": _sync,
        "Access": partial(_access, settings),
        "Model": partial(_model, settings),
        "Speaking": partial(_speaking, settings),
        "Listening": partial(_listening, settings),
    }
    for subject, check in checks.items():
        try:
            findings = await check()
        except (Refusal, Unavailable, ModelFailure) as fault:
            findings = [Finding(Grade.FAULT, str(fault))]
        except OSError as error:
            advice = "Check who owns it, or set LOREBOUND_DATA_DIR to a folder of your own."
            findings = [Finding(Grade.FAULT, f"{error.filename}: {error.strerror}. {advice}")]
        for finding in findings:
            report(subject, finding)


def sections() -> list[type[Section]]:
    """Every section of settings, found by first importing the modules that declare them."""
    wired = (found.name for found in pkgutil.iter_modules(wiring.__path__, "bot.wiring."))
    for name in ("bot.diagnostics.logs", "bot.serving.server", *wired):
        importlib.import_module(name)
    return Section.__subclasses__()


def setting_names() -> set[str]:
    return {
        str(field.validation_alias or PREFIX + name.upper())
        for section in sections()
        for name, field in section.model_fields.items()
    }


async def _settings() -> list[Finding]:
    return [*_unusable(), *_misspelt(), *_exposed()] or [Finding(Grade.OK, "All can be read.")]


def _unusable() -> Iterator[Finding]:
    for section in sections():
        try:
            load(section)
        except Refusal as refusal:
            yield Finding(Grade.FAULT, str(refusal))


def _misspelt() -> Iterator[Finding]:
    known = setting_names()
    in_file = dotenv_values(_DOTENV, encoding="utf-8-sig")
    for name in sorted({name.upper() for name in (*os.environ, *in_file)} - known):
        if PREFIX + name in known and name in in_file:
            yield Finding(Grade.NOTE, f"{name} is ignored. Did you mean {PREFIX}{name}?")
        elif name.startswith(PREFIX):
            stems = {each.removeprefix(PREFIX): each for each in known}
            near = get_close_matches(name.removeprefix(PREFIX), stems, 1)
            advice = f"Did you mean {stems[near[0]]}?" if near else "Remove it."
            yield Finding(Grade.NOTE, f"{name} is no setting, and is ignored. {advice}")


def _exposed() -> Iterator[Finding]:
    if os.name == "posix" and _DOTENV.is_file() and _DOTENV.stat().st_mode & 0o007:
        yield Finding(Grade.NOTE, "Every user of this machine can read .env. Run: chmod 600 .env")


async def _database(settings: Settings) -> list[Finding]:
    database = connect(settings.database)
    try:
        if isinstance(database, SqliteDatabase):
            return [*_sqlite(database.path)]
        return [await _postgres(database)]
    finally:
        await database.close()


def _format(found: str | None, where: str) -> Finding:
    if found is None:
        return Finding(Grade.OK, f"{where} is empty, and is set up at the first start.")
    schema.refuse_newer(found, "database")
    if found != schema.FORMAT:
        return Finding(Grade.NOTE, f"{where} has an older format. The next start migrates it.")
    return Finding(Grade.OK, f"{where} is up to date.")


def _sqlite(path: Path) -> Iterator[Finding]:
    for needed in (path.parent, path, lock_of(path), automatic.folder_of(path)):
        if needed.exists() and not os.access(needed, os.R_OK | os.W_OK):
            raise Refusal(f"This user cannot write to {needed}. Mend that with chown or chmod.")
    try:
        if (found := files.format_of(path)) is not None:
            files.check_whole(path)
    except files.Unreadable as error:
        latest = next(iter(automatic.kept(path)), "FILE")
        raise Refusal(f"{error} Run: lorebound restore {latest} --force") from None
    yield _format(found, str(path))
    own, free = load(UpkeepSettings), shutil.disk_usage(path.parent).free
    if free < own.reserve_mb * MB:
        advice = "Free some more, or lower LOREBOUND_RESERVE_MB."
        yield Finding(Grade.FAULT, f"Only {size_of(free)} of its disk is free. {advice}")
    if found is None:
        return
    if not own.backup_mb:
        yield Finding(Grade.NOTE, "Daily backups are off, since LOREBOUND_BACKUP_MB is 0.")
    elif automatic.size_in_use(path) > own.backup_mb * MB:
        yield Finding(Grade.FAULT, "It is too large to back up daily. Raise LOREBOUND_BACKUP_MB.")
    elif kept := automatic.kept(path):
        yield Finding(Grade.OK, f"The latest backup is {kept[0]}.")
    else:
        yield Finding(Grade.NOTE, "There is no backup yet. `lorebound serve` makes one a day.")


async def _postgres(database: PostgresDatabase) -> Finding:
    may_create = select(func.has_schema_privilege(func.current_schema(), "CREATE"))
    found = await schema.format_of(database)
    if not await database.read(lambda sql: sql.scalar(may_create)):
        raise Refusal(schema.NOT_OWNER)
    return _format(found, "The PostgreSQL database")


async def _platform(platform: Platform, settings: Settings) -> list[Finding]:
    if platform not in tokens(settings):
        return [Finding(Grade.NOTE, f"Off. LOREBOUND_{platform.upper()}_TOKEN turns it on.")]
    unused = Engine(SqliteDatabase(Path()), Registry(()))  # so a database's fault hides no other
    async with aclosing(adapter_for(platform, settings, unused)) as adapter:
        findings = [Finding(Grade.OK, f"The token works: {await adapter.check()}")]
    if platform is Platform.TELEGRAM:
        url = load(TelegramSettings).telegram_webhook_url.strip()
        if url and not url.startswith("https://") and not settings.telegram_api_url:
            advice = "LOREBOUND_TELEGRAM_WEBHOOK_URL must begin with https://."
            findings.append(Finding(Grade.FAULT, advice))
    return findings


async def _sync() -> list[Finding]:
    from bot.sync.probing import greets, listening_fault, reach_of
    from bot.sync.server import PORT_ADVICE

    own = load(SyncSettings)
    if not own.sync_port:
        return [Finding(Grade.NOTE, "Off. LOREBOUND_SYNC_PORT lets Anki sync with Lorebound.")]
    findings, url = [], own.address
    if await greets(own.local_address):
        if url != own.local_address and not await greets(url):
            advice = "Check the proxy, its certificate and LOREBOUND_SYNC_URL."
            return [Finding(Grade.FAULT, f"It is running, but {url} does not reach it. {advice}")]
        findings.append(Finding(Grade.OK, f"It answers at {url}"))
    elif fault := listening_fault(own.sync_host, own.sync_port):
        where = f"{own.sync_host}:{own.sync_port}"
        return [Finding(Grade.FAULT, f"It cannot listen on {where} ({fault}). {PORT_ADVICE}")]
    else:
        findings.append(Finding(Grade.OK, f"`lorebound serve` will run it, at {url}"))
    if (reach := reach_of(url)) == "machine":
        advice = "For a phone, set LOREBOUND_SYNC_URL to an address that it can reach."
        findings.append(Finding(Grade.NOTE, f"Only this machine can use that address. {advice}"))
    elif url.startswith("http://"):
        advice = "Outside a home network or a VPN, put it behind HTTPS: see deploy/nginx.conf."
        grade = Grade.NOTE if reach == "network" else Grade.FAULT
        findings.append(Finding(grade, f"Passwords and cards travel unencrypted. {advice}"))
    return findings


async def _access(settings: Settings) -> list[Finding]:
    if not settings.has_token:
        return []
    own = load(HouseSettings)
    findings = [
        Finding(Grade.OK, "Only listed and admitted accounts and groups are let in.")
        if own.allow
        else Finding(Grade.NOTE, "Anyone who finds the bot can use it. LOREBOUND_ALLOW limits it.")
    ]
    if not own.admins:
        advice = "Nobody gets alerts. Send the bot /admin, and put your id in LOREBOUND_ADMINS."
        findings.append(Finding(Grade.NOTE, advice))
    return findings


async def _model(settings: Settings) -> list[Finding]:
    own = load(ModelSettings)
    if (model := own.chosen(settings)) is None:
        advice = "LOREBOUND_MODEL or LOREBOUND_LOCAL_MODEL sets one."
        return [Finding(Grade.NOTE, f"None, and none is needed. {advice}")]
    prompt = Prompt("Say that you are ready.", {"check": "Ready?"}, _Pong, 200, own.thinking)
    try:
        await ask(model, prompt, bool)
    finally:
        if isinstance(model, LocalModel):
            model.stop()
    where = " on this machine" * own.is_local
    findings = [Finding(Grade.OK, f"{model.name} answers{where}, in the shape that was asked for.")]
    if own.is_local and own.client:
        advice = "LOREBOUND_MODEL is ignored, since LOREBOUND_LOCAL_MODEL is set."
        findings.append(Finding(Grade.NOTE, advice))
    return findings


async def _speaking(settings: Settings) -> list[Finding]:
    own = load(SpeechSettings)
    if (speaker := own.speaker(settings)) is None:
        advice = "LOREBOUND_SPEECH_MODEL or LOREBOUND_LOCAL_VOICES turns it on."
        return [Finding(Grade.NOTE, f"Off, so listening cards come in writing. {advice}")]
    if not isinstance(speaker, PiperSpeaker):
        await speaker.speak("1, 2, 3", own.speech_language)
        return [Finding(Grade.OK, f"{speaker.model.name} speaks, as {speaker.voice}.")]
    try:
        for voice in speaker.voices:
            await speaker.speak_as(voice, "1, 2, 3")
    finally:
        speaker.child.stop()
    findings = [Finding(Grade.OK, f"Piper speaks on this machine, as {', '.join(speaker.voices)}.")]
    if not speaker.voice_for(own.speech_language):
        advice = f"No voice speaks LOREBOUND_SPEECH_LANGUAGE, which is {own.speech_language}."
        findings.append(Finding(Grade.NOTE, advice))
    return findings


async def _listening(settings: Settings) -> list[Finding]:
    own = load(SpeechSettings)
    if (transcriber := own.transcriber(settings)) is None:
        advice = "LOREBOUND_TRANSCRIPTION_MODEL or LOREBOUND_LOCAL_TRANSCRIPTION_MODEL turns it on."
        return [Finding(Grade.NOTE, f"Off, so answers cannot be spoken. {advice}")]
    with wave.open(hum := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((b"\0\x08" * 40 + b"\0\xf8" * 40) * 200)  # a second at 200 Hz
    try:
        await transcriber.transcribe(hum.getvalue(), "hum.wav", own.speech_language[:2])
    finally:
        if isinstance(transcriber, WhisperTranscriber):
            transcriber.child.stop()
    return [Finding(Grade.OK, "A test recording was transcribed.")]
