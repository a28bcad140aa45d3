"""Spoken cards and spoken answers."""

from pydantic import Field

from bot.settings import Section, Settings, load
from bot.wiring.model import ModelSettings
from bot.work.model import OpenAIModel
from bot.work.speech.clips import ClipMaker, RestingSpeaker
from bot.work.speech.local import PiperSpeaker, WhisperTranscriber
from bot.work.speech.remote import DEADLINE, OpenAISpeaker, OpenAITranscriber
from core.engine.registry import BEFORE_SENDING, CHORES, Feature
from core.study.model.token_caps import Caps
from core.study.speech.listening import TRANSCRIBE, transcribe
from core.study.speech.models import SPEECH, Speech
from core.study.speech.speaking import CLIPS, SPEAK_AHEAD, drop_old_clips
from storage.study.clips import SqlClips


class SpeechSettings(Section):
    """The speech models. A local one comes first, so that no text or voice leaves by mistake."""

    speech_model: str = ""
    speech_voice: str = "alloy"
    transcription_model: str = ""
    local_voices: str = ""
    piper: str = "piper"
    local_transcription_model: str = ""
    speech_language: str = Field("en", pattern=r"^[a-z]{2}(_[A-Z]{2})?$")

    def speaker(self, settings: Settings) -> PiperSpeaker | OpenAISpeaker | None:
        if voices := tuple(filter(None, map(str.strip, self.local_voices.split(",")))):
            return PiperSpeaker(voices, self.piper, settings.data_dir / "models")
        name = self.speech_model.strip()
        return OpenAISpeaker(_remote(name), self.speech_voice.strip()) if name else None

    def transcriber(self, settings: Settings) -> WhisperTranscriber | OpenAITranscriber | None:
        if name := self.local_transcription_model.strip():
            threads = load(ModelSettings).local_threads
            return WhisperTranscriber(name, settings.data_dir / "models", threads)
        name = self.transcription_model.strip()
        return OpenAITranscriber(_remote(name)) if name else None


def _remote(name: str) -> OpenAIModel:
    shared = load(ModelSettings)
    key = shared.api_key.get_secret_value().strip()
    return OpenAIModel(name, str(shared.base_url), key, DEADLINE)


def wire(settings: Settings) -> Feature:
    own, shared = load(SpeechSettings), load(ModelSettings)
    speaker = RestingSpeaker(chosen) if (chosen := own.speaker(settings)) else None
    maker = ClipMaker(speaker)
    caps = Caps(shared.tokens_per_day, shared.tokens_per_month)
    speech = Speech(speaker, own.transcriber(settings), caps, own.speech_language)
    return (
        SPEECH.provided_by(lambda _sql: speech),
        CLIPS.provided_by(SqlClips),
        BEFORE_SENDING.add(maker.played),
        SPEAK_AHEAD.run_by(maker.speak_ahead),
        TRANSCRIBE.run_by(transcribe),
        CHORES.add(drop_old_clips),
    )
