"""The language model behind the OpenAI protocol: OpenAI itself, Ollama, llama.cpp or vLLM."""

import asyncio
import importlib
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from core.study.model.port import Cause, Completion, Ending, ModelFailure, Request, estimate_tokens

if TYPE_CHECKING:
    from openai import APIStatusError, AsyncOpenAI

OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_DEADLINE = 180.0

LimitParameter = Literal["max_tokens", "max_completion_tokens"]
Reasoning = Literal["none", "minimal", "low", "medium", "high", "xhigh"]

# Thinking counts against a reply's limit. Unset, OpenAI's and Ollama's reasoning models do think.
THINKING_TOKENS: dict[Reasoning | None, int] = {
    None: 2000,
    "none": 0,
    "minimal": 1000,
    "low": 2000,
    "medium": 4000,
    "high": 12_000,
    "xhigh": 24_000,
}

_CHECK_REASONING = "Check that this model takes that LOREBOUND_MODEL_REASONING."
# The first row whose status matches, and whose words are in the error, names the cause.
_ERRORS: tuple[tuple[tuple[int, ...], str, Cause, str], ...] = (
    ((401, 403), "", Cause.KEY, "Check OPENAI_API_KEY."),
    ((402,), "", Cause.QUOTA, ""),
    ((429,), "insufficient_quota", Cause.QUOTA, ""),
    ((429, 503), "", Cause.BUSY, ""),
    ((404,), "", Cause.UNKNOWN_MODEL, "Check LOREBOUND_MODEL, and the /v1 in OPENAI_BASE_URL."),
    ((400, 413, 500), "context", Cause.TOO_LONG, "Lower LOREBOUND_PACK_TOTAL."),
    ((400, 422), "reasoning", Cause.BROKEN, _CHECK_REASONING),
    ((400,), "think", Cause.BROKEN, _CHECK_REASONING),
    ((400,), "max_tokens", Cause.BROKEN, "Check LOREBOUND_MODEL_LIMIT_PARAMETER."),
)
_NO_ROOM = re.compile(r"context|tokens.{0,20} too large", re.IGNORECASE)
_ENDINGS = {"length": Ending.CUT_OFF, "content_filter": Ending.REFUSED}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class _Body(BaseModel):
    """The part of a reply that we rely on. The SDK checks none of it."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _SchemaRefused(Exception):
    """The server has no `json_schema` format."""


class _TemperatureRefused(Exception):
    """The model has one fixed temperature, as OpenAI's reasoning models do."""


class _NoRoom(Exception):
    """The server refuses a limit that its context cannot hold, as vLLM does."""


@dataclass(frozen=True, slots=True)
class OpenAIModel:
    """Chat Completions with a deadline in seconds, which covers the SDK's one retry as well."""

    name: str
    base_url: str = OPENAI_URL
    key: str = ""
    deadline: float = DEFAULT_DEADLINE
    limit_parameter: LimitParameter | None = None
    reasoning: Reasoning | None = None
    direct: bool = False  # never through a proxy that the environment names

    def __repr__(self) -> str:
        return f"OpenAIModel({self.name!r})"

    async def complete(self, request: Request) -> Completion:
        await self._prepare()
        try:
            async with asyncio.timeout(self.deadline):
                return await self._negotiate(request)
        except TimeoutError:
            advice = f"LOREBOUND_MODEL_TIMEOUT allows it {self.deadline:g} seconds."
            raise ModelFailure(Cause.TIMEOUT, advice) from None

    @asynccontextmanager
    async def calling(self, setting: str) -> AsyncIterator["AsyncOpenAI"]:
        """A client for another endpoint, whose errors name the `setting` that holds the model."""
        await self._prepare()
        try:
            async with asyncio.timeout(self.deadline), self._client() as client:
                yield client
        except TimeoutError:
            raise ModelFailure(Cause.TIMEOUT) from None
        except ModelFailure as failure:
            detail = re.sub(r"LOREBOUND_MODEL\b", setting, failure.detail)
            raise ModelFailure(failure.cause, detail) from None

    async def _prepare(self) -> None:
        if self._is_openai and not self.key:
            advice = "Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."
            raise ModelFailure(Cause.KEY, advice)
        if not (self.key.isascii() and self.key.isprintable()):
            raise ModelFailure(Cause.KEY, "OPENAI_API_KEY holds a character that no key has.")
        await asyncio.to_thread(_load_sdk)

    @asynccontextmanager
    async def _client(self) -> AsyncIterator["AsyncOpenAI"]:
        import openai

        try:
            async with openai.AsyncOpenAI(
                api_key=self.key or "none",
                base_url=self.base_url,
                max_retries=1,
                http_client=openai.DefaultAsyncHttpxClient(
                    verify=_load_sdk(), trust_env=not self.direct
                ),
                timeout=openai.Timeout(None, connect=10),
            ) as client:
                yield client
        except openai.APIConnectionError:
            raise ModelFailure(Cause.UNREACHABLE, "Check OPENAI_BASE_URL.") from None
        except openai.APIStatusError as error:
            raise _failure(error) from None

    async def _negotiate(self, request: Request) -> Completion:
        """Asks again without the schema, the temperature or the spare tokens, if refused."""
        schema = {"name": request.name, "schema": request.schema, "strict": True}
        reply_format: dict[str, Any] = {"type": "json_schema", "json_schema": schema}
        while True:
            try:
                return _completion(request, await self._post(request, reply_format))
            except _SchemaRefused:
                reply_format = {"type": "json_object"}
            except _TemperatureRefused:
                request = replace(request, temperature=None)
            except _NoRoom:
                request = replace(request, spare_tokens=0)

    @property
    def _is_openai(self) -> bool:
        return urlsplit(self.base_url).hostname == urlsplit(OPENAI_URL).hostname

    async def _post(self, request: Request, reply_format: dict[str, Any]) -> str:
        import openai

        # OpenAI's newer models refuse the old name, and Ollama silently ignores the new one.
        usual = "max_completion_tokens" if self._is_openai else "max_tokens"
        arguments: dict[str, Any] = {
            "model": self.name,
            "messages": [message._asdict() for message in request.messages],
            "response_format": reply_format,
            self.limit_parameter or usual: request.limit,
        }
        if self.reasoning:
            arguments["reasoning_effort"] = self.reasoning
        if request.temperature is not None:
            arguments["temperature"] = request.temperature
        async with self._client() as client:
            try:
                # `client.chat` sends the same, after loading 1.5 MB of types that we do not use.
                return await client.post("/chat/completions", body=arguments, cast_to=str)
            except openai.APIStatusError as error:
                about_format = "response_format" in error.response.text
                if about_format and error.status_code < 500 and "json_schema" in reply_format:
                    raise _SchemaRefused from None
                if "temperature" in arguments and "temperature" in error.response.text:
                    raise _TemperatureRefused from None
                if request.spare_tokens and _NO_ROOM.search(error.response.text):
                    raise _NoRoom from None
                raise


@cache
def _load_sdk() -> ssl.SSLContext:
    """Import the SDK and load certificates.

    This takes over half a second, so it runs in a thread.
    """
    importlib.import_module("openai")
    context: ssl.SSLContext = importlib.import_module("httpx2").create_ssl_context()
    return context


def _failure(error: "APIStatusError") -> ModelFailure:
    """An SDK error as a `ModelFailure`.

    The server's text is left out, as it can quote the key or the prompt.
    """
    status = f"(HTTP {error.status_code})"
    for statuses, words, cause, advice in _ERRORS:
        if error.status_code in statuses and words in error.response.text.lower():
            return ModelFailure(cause, f"{advice} {status}".lstrip())
    return ModelFailure(Cause.BROKEN, status)


def _completion(request: Request, raw: str) -> Completion:
    try:
        body = _Body.model_validate_json(raw)
    except ValidationError:
        advice = "Its reply was not a chat completion. Check OPENAI_BASE_URL."
        raise ModelFailure(Cause.BROKEN, advice) from None
    choice = body.choices[0]
    content = choice.message.content or ""
    counted = max(body.usage.total_tokens or 0, 0) if body.usage else 0
    ending = _ENDINGS.get(choice.finish_reason or "", Ending.COMPLETE)
    written = request.limit if ending is Ending.CUT_OFF else estimate_tokens(content)
    return Completion(
        content,
        counted or request.size + written,
        Ending.REFUSED if choice.message.refusal else ending,
    )
