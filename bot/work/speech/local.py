"""Speech on this machine, in a process that starts at the first call and ends when idle."""

import asyncio
import pickle
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.work.children import DIED, IDLE_SECONDS, child_command, child_environment
from core.engine.errors import Refusal
from core.study.model.port import Cause, ModelFailure
from core.study.speech.languages import base_of

LOADING_SECONDS, CALL_SECONDS = 900.0, 60.0  # loading may include a download


class Child:
    """Calls the functions of `bot.work.speech.child`, one at a time."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._idle_seconds = idle_seconds
        self._idle: asyncio.TimerHandle | None = None
        self._turns = asyncio.Lock()

    async def call(self, seconds: float, function: str, *args: object) -> Any:
        async with self._turns:
            if self._idle:
                self._idle.cancel()
            if self.process is None or self.process.poll() is not None:
                self.stop()
                self.process = _start()
            try:
                exchange = asyncio.to_thread(_exchange, self.process, (function, args))
                result, refusal, fault = await asyncio.wait_for(exchange, seconds)
            except TimeoutError:
                self.stop()
                raise ModelFailure(Cause.TIMEOUT) from None
            except asyncio.CancelledError:  # its late reply would be taken for the next call's
                self.stop()
                raise
            self._idle = asyncio.get_running_loop().call_later(self._idle_seconds, self.stop)
        if fault:
            raise ModelFailure(Cause.LOCAL, fault)
        if refusal:
            raise Refusal(refusal)
        return result

    def stop(self) -> None:
        """End the process. Piper ends with it, as its input closes."""
        if self._idle:
            self._idle.cancel()
        if process := self.process:
            self.process = None
            with suppress(BrokenPipeError), process:  # which closes its pipes, and waits
                process.kill()


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        child_command("bot.work.speech.child"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=child_environment() | {"OPENBLAS_NUM_THREADS": "1"},
    )


def _exchange(process: subprocess.Popen[bytes], request: object) -> Any:
    assert process.stdin
    assert process.stdout
    try:
        pickle.dump(request, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except (OSError, EOFError, ValueError, pickle.UnpicklingError):
        return None, "", DIED


@dataclass(frozen=True, slots=True)
class PiperSpeaker:
    """Piper's `voices`, each a name such as "es_ES-davefx-medium" or the path of such a file."""

    voices: tuple[str, ...]
    program: str
    folder: Path
    child: Child = field(default_factory=Child)

    def voice_for(self, language: str) -> str | None:
        """One of the same region, or else any of the language."""
        fitting = [voice for voice in self.voices if base_of(Path(voice).name) == base_of(language)]
        regional = (voice for voice in fitting if Path(voice).name.startswith(language))
        return next(regional, fitting[0] if fitting else None)

    async def speak(self, words: str, language: str) -> bytes:
        return await self.speak_as(self.voice_for(language) or self.voices[0], words)

    async def speak_as(self, voice: str, words: str) -> bytes:
        file = await self.child.call(LOADING_SECONDS, "voice_file", voice, self.folder)
        audio: bytes = await self.child.call(
            CALL_SECONDS, "speak", self.program, file, self.folder, words
        )
        return audio


@dataclass(frozen=True, slots=True)
class WhisperTranscriber:
    """A Whisper model in ONNX form: a folder, or a repository on Hugging Face."""

    name: str
    folder: Path
    threads: int
    child: Child = field(default_factory=Child)

    async def transcribe(self, recording: bytes, name: str, language: str) -> str:
        # A learner who moves on cancels this, which must end neither a download nor the model.
        return await asyncio.shield(self._transcribe(recording, language))

    async def _transcribe(self, recording: bytes, language: str) -> str:
        model = self.name, self.folder, self.threads
        await self.child.call(LOADING_SECONDS, "load_whisper", *model)
        heard: str = await self.child.call(CALL_SECONDS, "transcribe", model, recording, language)
        return heard
