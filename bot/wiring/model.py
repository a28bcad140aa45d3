"""The language model and its caps."""

from pydantic import Field, HttpUrl, SecretStr

from bot.settings import Section, Settings, load
from bot.work.model import (
    DEFAULT_DEADLINE,
    OPENAI_URL,
    THINKING_TOKENS,
    LimitParameter,
    OpenAIModel,
    Reasoning,
)
from core.engine.registry import Feature
from core.study.model.token_caps import ALLOWANCE, USAGE, Allowance
from storage.study.usage import SqlUsage


class ModelSettings(Section):
    """The model's settings. A key alone sets no model, as it may be meant for another program."""

    model: str = ""
    api_key: SecretStr = Field(SecretStr(""), validation_alias="OPENAI_API_KEY")
    base_url: HttpUrl = Field(HttpUrl(OPENAI_URL), validation_alias="OPENAI_BASE_URL")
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

    @property
    def thinking(self) -> int:
        """The tokens that each call may take beyond its reply."""
        return THINKING_TOKENS[self.model_reasoning]


def wire(_settings: Settings) -> Feature:
    own = load(ModelSettings)
    model = own.client
    caps = (own.tokens_per_day, own.tokens_per_month)
    allowance = Allowance(model, *caps, own.thinking) if model else None
    return (ALLOWANCE.provided_by(lambda _sql: allowance), USAGE.provided_by(SqlUsage))
