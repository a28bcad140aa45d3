"""Each platform's adapter, as the settings describe it."""

import re
from typing import Annotated, Any, Protocol

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import NoDecode

from bot.adapters.base import Adapter, Processes, alone
from bot.settings import Section, Settings, load
from core.engine.events import Platform
from core.engine.gateway import Gateway
from core.engine.queue import Shards

_SHARDS = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?")


class Checkable(Adapter, Protocol):
    """An adapter that `lorebound doctor` can ask."""

    async def check(self) -> str:
        """The bot's link, or a `Refusal` that says what to mend."""


class TelegramSettings(Section):
    """Telegram's settings. Without a webhook's address the bot polls."""

    telegram_webhook_url: str = ""
    telegram_webhook_secret: SecretStr = SecretStr("")
    telegram_webhook_host: str = "127.0.0.1"
    telegram_webhook_port: int = Field(8080, ge=1, le=65535)


class DiscordSettings(Section):
    """Discord's settings. By default one process runs as many shards as Discord advises."""

    discord_shard_count: int | None = Field(None, ge=1)
    discord_shard_ids: Annotated[tuple[int, ...], NoDecode] = ()

    @field_validator("discord_shard_ids", mode="before")
    @classmethod
    def _listed(cls, typed: Any) -> Any:
        if not isinstance(typed, str):
            return typed
        ids: set[int] = set()
        for part in typed.strip("[] ").replace(",", " ").split():
            found = _SHARDS.fullmatch(part)
            if not found or not (span := range(int(found[1]), int(found[2] or found[1]) + 1)):
                raise ValueError("give numbers and ranges, as in 0,1 or 0-3")
            ids.update(span)
        return sorted(ids)

    @property
    def shards(self) -> Shards | None:
        """This process's shards, or None for all of them."""
        ids, count = self.discord_shard_ids, self.discord_shard_count
        return Shards(ids, count) if ids and count else None


def tokens(settings: Settings) -> dict[Platform, str]:
    given = {Platform.TELEGRAM: settings.telegram_token, Platform.DISCORD: settings.discord_token}
    return {platform: token.get_secret_value() for platform, token in given.items() if token}


def adapter_for(
    platform: Platform, settings: Settings, gateway: Gateway, processes: Processes = alone
) -> Checkable:
    """Create a platform's adapter. Its library is imported only now."""
    build = {Platform.TELEGRAM: _telegram, Platform.DISCORD: _discord}[platform]
    return build(tokens(settings)[platform], settings, gateway, processes)


def _telegram(token: str, settings: Settings, gateway: Gateway, processes: Processes) -> Checkable:
    from bot.adapters.telegram.adapter import TelegramAdapter, Webhook

    own, webhook = load(TelegramSettings), None
    if url := own.telegram_webhook_url.strip():
        secret = own.telegram_webhook_secret.get_secret_value()
        webhook = Webhook(url, secret, own.telegram_webhook_host, own.telegram_webhook_port)
    return TelegramAdapter(gateway, token, settings.telegram_api_url, webhook, processes)


def _discord(token: str, settings: Settings, gateway: Gateway, processes: Processes) -> Checkable:
    from bot.adapters.discord.adapter import DiscordAdapter

    own = load(DiscordSettings)
    urls = settings.discord_api_url, settings.discord_gateway_url
    shards = own.discord_shard_ids, own.discord_shard_count
    return DiscordAdapter(gateway, token, *urls, *shards, processes)
