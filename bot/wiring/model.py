"""The language model and its caps."""

from pydantic import Field, HttpUrl, SecretStr

from bot.settings import Section, Settings, load
from bot.work.local_model.process import LocalModel, usable_threads
from bot.work.model import (
    DEFAULT_DEADLINE,
    OPENAI_URL,
    THINKING_TOKENS,
    LimitParameter,
    OpenAIModel,
    Reasoning,
)
from core.engine.registry import CHORES, Feature
from core.study.model.kept_replies import REPLIES, drop_old_replies
from core.study.model.port import Mode
from core.study.model.token_caps import ALLOWANCE, USAGE, Allowance
from storage.study.usage import SqlReplies, SqlUsage


class ModelSettings(Section):
    """The model's settings. A key alone sets no model, as it may be meant for another program."""

    model: str = ""
    api_key: SecretStr = Field(SecretStr(""), validation_alias="OPENAI_API_KEY")
    base_url: HttpUrl = Field(HttpUrl(OPENAI_URL), validation_alias="OPENAI_BASE_URL")
    local_model: str = ""
    local_threads: int = Field(default_factory=usable_threads, ge=1)
    model_mode: Mode = Mode.PAPER
    model_timeout: float = Field(DEFAULT_DEADLINE, gt=0)
    model_limit_parameter: LimitParameter | None = None
    model_reasoning: Reasoning | None = None
    tokens_per_day: int = Field(100_000, ge=0)
    tokens_per_month: int = Field(3_000_000, ge=0)

    @property
    def client(self) -> OpenAIModel | None:
        if not (name := self.model.strip()):
            return None
        key = self.api_key.get_secret_value().strip()
        url = str(self.base_url)
        return OpenAIModel(
            name, url, key, self.model_timeout, self.model_limit_parameter, self.model_reasoning
        )

    def chosen(self, settings: Settings) -> LocalModel | OpenAIModel | None:
        """The model to use. A local one comes first, so that no text leaves by mistake."""
        if not self.is_local:
            return self.client
        name, folder = self.local_model.strip(), settings.data_dir / "models"
        return LocalModel(name, folder, self.local_threads, self.model_timeout)

    @property
    def is_local(self) -> bool:
        return bool(self.local_model.strip())

    @property
    def mode(self) -> Mode:
        return Mode.QUESTION if self.is_local else self.model_mode

    @property
    def thinking(self) -> int:
        """The tokens that each call may take beyond its reply."""
        return 0 if self.is_local else THINKING_TOKENS[self.model_reasoning]


def wire(_settings: Settings) -> Feature:
    own = load(ModelSettings)
    model = own.chosen(_settings)
    caps = (own.tokens_per_day, own.tokens_per_month)
    allowance = Allowance(model, *caps, own.thinking, own.mode, model.name) if model else None
    return (
        ALLOWANCE.provided_by(lambda _sql: allowance),
        USAGE.provided_by(SqlUsage),
        REPLIES.provided_by(SqlReplies),
        CHORES.add(drop_old_replies),
    )
