"""Sync with Anki: the mirror, logins and `/sync`. `lorebound serve` starts the server itself."""

from urllib.parse import urlsplit

from pydantic import Field, field_validator

from bot.settings import Section, Settings, load
from core.engine.registry import CHORES, Feature
from core.engine.work import Workbench
from core.study.hooks import AFTER_LINK
from core.sync import command, replacing
from core.sync.logins import LOGINS
from core.sync.mirror import MIRRORS
from storage.features.sync.logins import SqlLogins
from storage.features.sync.mirrors import SqlMirrors
from storage.features.sync.session import SYNCS, SqlSyncs

_EVERY_INTERFACE = ("0.0.0.0", "::")


class SyncSettings(Section):
    """Where sync listens, and the address that learners are given. Without a port it is off."""

    sync_host: str = "127.0.0.1"
    sync_port: int | None = Field(None, ge=1, le=65535)
    sync_url: str = ""

    @field_validator("sync_url")
    @classmethod
    def _ends_in_a_slash(cls, typed: str) -> str:
        """Anki drops the last part of a path that has no slash after it."""
        url = urlsplit(typed := typed.strip())
        if typed and (url.scheme not in ("http", "https") or not url.hostname or url.query):
            raise ValueError("give an address such as https://bot.example.org/anki/")
        return typed and typed.rstrip("/") + "/"

    @property
    def local_address(self) -> str:
        host = "127.0.0.1" if self.sync_host in _EVERY_INTERFACE else self.sync_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.sync_port}/"

    @property
    def address(self) -> str:
        """Empty while sync is off."""
        return (self.sync_url or self.local_address) if self.sync_port else ""


def wire(settings: Settings) -> Feature:
    async def settle(_payload: bool, bench: Workbench) -> bool:
        from bot.sync import settling

        await settling.settle(settings.database, bench)
        return True

    return (
        *command.feature(load(SyncSettings).address),
        MIRRORS.provided_by(SqlMirrors),
        SYNCS.provided_by(SqlSyncs),
        LOGINS.provided_by(SqlLogins),
        replacing.SETTLE.run_by(settle),
        replacing.CLEAR_MEDIA,
        CHORES.add(replacing.expire),
        AFTER_LINK.add(replacing.after_link),
    )
