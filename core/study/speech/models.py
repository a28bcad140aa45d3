"""The speech models as features see them, and what their work costs in tokens."""

from dataclasses import dataclass
from typing import Protocol

from core.engine.ports import Port
from core.engine.turn import Turn
from core.engine.wording import phrase
from core.study.hooks import alert
from core.study.model.port import Cause, ModelFailure
from core.study.model.token_caps import Caps

TOKENS_A_CHARACTER = 1
BYTES_A_TOKEN = 100  # of a recording; about 40 tokens for a second of a voice message
UNREADABLE = phrase("I could not read that recording.")


class Speaker(Protocol):
    """Text to speech."""

    def voice_for(self, language: str) -> str | None:
        """The name of the voice that speaks this language, if one can just now."""

    async def speak(self, words: str, language: str) -> bytes:
        """An MP3 file. Raises `ModelFailure`."""


class Transcriber(Protocol):
    """Speech to text."""

    async def transcribe(self, recording: bytes, name: str, language: str) -> str:
        """With no `language` it is detected. Raises `Refusal` for a bad file, or `ModelFailure`."""


@dataclass(frozen=True, slots=True)
class Speech:
    """What this bot is set up with. `language` is that of cards which name none."""

    speaker: Speaker | None
    transcriber: Transcriber | None
    caps: Caps
    language: str


SPEECH: Port[Speech] = Port("speech")


def report(failure: ModelFailure, turn: Turn) -> None:
    """Tell the operator, unless it is only one learner's cap."""
    if failure.cause is not Cause.DAY_CAP:
        alert(turn, "speech", phrase("Speech failed. {reason}", reason=failure.wording))
