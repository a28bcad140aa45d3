"""Configuration, from the environment or a `.env` file in the current folder."""

from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.engine.errors import Refusal
from core.engine.language import ENGLISH, languages, nearest_language

PREFIX = "LOREBOUND_"


class Section(BaseSettings):
    """Settings that belong together. A feature declares its own beside its wiring."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
        hide_input_in_errors=True,
    )


S = TypeVar("S", bound=Section)


class Settings(Section):
    """The store, the platforms and the default language."""

    data_dir: Path = Field(default_factory=lambda: user_data_path("lorebound", appauthor=False))
    database_url: SecretStr | None = None
    telegram_token: SecretStr | None = None
    telegram_api_url: str | None = None
    discord_token: SecretStr | None = None
    discord_api_url: str | None = None
    discord_gateway_url: str | None = None
    language: str = ENGLISH

    @field_validator("language")
    @classmethod
    def _spoken(cls, tag: str) -> str:
        if not (language := nearest_language(tag.partition(".")[0])):  # as in es_ES.UTF-8
            raise ValueError(f"choose one of {', '.join(languages())}")
        return language

    @field_validator("data_dir")
    @classmethod
    def _expanded(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{self.data_dir / 'lorebound.db'}"

    @property
    def has_token(self) -> bool:
        return bool(self.telegram_token or self.discord_token)


def load(section: type[S], **overrides: Any) -> S:
    """Read a section, or say which setting is wrong without showing its value."""
    try:
        return section(**overrides)
    except UnicodeDecodeError:
        raise Refusal("The .env file is not UTF-8 text. Save it again as UTF-8.") from None
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).upper() if first["loc"] else "settings"
        name = name if name.startswith((PREFIX, "OPENAI_")) else PREFIX + name
        raise Refusal(f"{name} is not usable: {first['msg']}.") from None
