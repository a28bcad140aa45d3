"""Speech through the audio endpoints of the OpenAI protocol."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel, ValidationError

from bot.work.model import OpenAIModel
from core.engine.errors import Refusal
from core.study.model.port import Cause, ModelFailure
from core.study.speech.models import UNREADABLE

DEADLINE = 45.0

_MP3_STARTS = (b"ID3", b"\xff")


class _Transcript(BaseModel):
    text: str


@dataclass(frozen=True, slots=True)
class OpenAISpeaker:
    """One voice for all languages. The endpoint takes no language, and goes by the words."""

    model: OpenAIModel
    voice: str

    def voice_for(self, language: str) -> str | None:
        return f"{self.model.name} {self.voice}"

    async def speak(self, words: str, language: str) -> bytes:
        async with self.model.calling("LOREBOUND_SPEECH_MODEL") as client:
            reply = await client.audio.speech.create(
                model=self.model.name, voice=self.voice, input=words, response_format="mp3"
            )
        if not reply.content.startswith(_MP3_STARTS):
            raise ModelFailure(Cause.BROKEN, "Its reply was no MP3 file. Check OPENAI_BASE_URL.")
        return reply.content


@dataclass(frozen=True, slots=True)
class OpenAITranscriber:
    """It is never told the answer, which it would then hear."""

    model: OpenAIModel

    async def transcribe(self, recording: bytes, name: str, language: str) -> str:
        # The endpoint goes by the suffix, and knows Opus only as "ogg".
        suffix = PurePath(name).suffix.lower().replace(".opus", ".ogg")
        given: dict[str, Any] = {"language": language} if language else {}
        async with self.model.calling("LOREBOUND_TRANSCRIPTION_MODEL") as client:
            from openai import BadRequestError

            try:
                reply = await client.audio.transcriptions.with_raw_response.create(
                    model=self.model.name, file=(f"answer{suffix}", recording), **given
                )
            except BadRequestError as error:
                if "file" in error.message.lower():
                    raise Refusal(UNREADABLE) from None
                raise
        try:
            return _Transcript.model_validate_json(reply.text).text
        except ValidationError:
            advice = "Its reply was no transcript. Check OPENAI_BASE_URL."
            raise ModelFailure(Cause.BROKEN, advice) from None
