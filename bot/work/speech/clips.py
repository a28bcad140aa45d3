"""Makes the clips that turns have ordered, each once."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

from core.engine.registry import Transactions
from core.engine.work import Workbench
from core.study.cards.drawing import Upcoming
from core.study.model.port import ModelFailure
from core.study.speech.models import Speaker, report
from core.study.speech.speaking import CLIPS, is_clip, order_ahead

PATIENCE_SECONDS = 10.0  # for which a screen waits for its sound
REST_SECONDS = 60.0  # after a failure

log = logging.getLogger(__name__)


class RestingSpeaker:
    """A `Speaker` whose voice rests after it fails, so that cards show their words meanwhile."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._resting_until: dict[str | None, float] = {}

    def voice_for(self, language: str) -> str | None:
        voice = self._speaker.voice_for(language)
        return voice if self._resting_until.get(voice, 0) <= time.monotonic() else None

    async def speak(self, words: str, language: str) -> bytes:
        try:
            return await self._speaker.speak(words, language)
        except ModelFailure:
            self._resting_until[self._speaker.voice_for(language)] = time.monotonic() + REST_SECONDS
            raise


class ClipMaker:
    """One process's clips in the making."""

    def __init__(self, speaker: Speaker | None) -> None:
        self._speaker = speaker
        self._making: dict[str, asyncio.Task[bytes | None]] = {}

    async def played(self, digest: str, data: bytes | None, store: Transactions) -> bytes | None:
        if not is_clip(digest):
            return data
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._audio(digest, store), PATIENCE_SECONDS)
        return None

    async def speak_ahead(self, upcoming: Upcoming, bench: Workbench) -> int:
        keys = await bench.write(partial(order_ahead, upcoming))
        for key in keys:
            await self._audio(key, bench)
        return len(keys)

    async def _audio(self, key: str, store: Transactions) -> bytes | None:
        if key not in self._making:
            self._making[key] = asyncio.create_task(self._make(key, store))
        # Others may wait for the same clip, so a caller that is cancelled stops nothing.
        return await asyncio.shield(self._making[key])

    async def _make(self, key: str, store: Transactions) -> bytes | None:
        speaker = self._speaker
        try:
            clip = await store.read(lambda turn: turn.use(CLIPS).get(key))
            if clip is None or clip.audio or not (speaker and speaker.voice_for(clip.language)):
                return clip.audio if clip else None
            audio = await speaker.speak(clip.words, clip.language)
            await store.write(lambda turn: turn.use(CLIPS).fill(key, audio))
            return audio
        except ModelFailure as failure:
            log.warning("A card could not be spoken: %s", failure)
            await store.write(partial(report, failure))
            return None
        finally:
            del self._making[key]
