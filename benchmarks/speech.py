"""Speaks twenty answers with the local voice, sends them through Opus, and transcribes them.

Run it with the speech extra, LOREBOUND_LOCAL_VOICES and LOREBOUND_LOCAL_TRANSCRIPTION_MODEL.
"""

import asyncio
import io
import time
from statistics import median

import numpy
import soundfile

from bot.settings import Settings, load
from bot.wiring.speech import SpeechSettings
from core.study.grading import Verdict, grade
from core.study.speech.listening import words_of

OPUS_RATE = 48_000
ANSWERS = (
    *("Paris", "Canberra", "Ulaanbaatar", "Abraham Lincoln", "William Shakespeare", "1945", "8"),
    *("photosynthesis", "mitochondria", "carbon dioxide", "the left ventricle", "eigenvalue"),
    *("supply and demand", "the French Revolution", "flour", "reluctant", "a prime number"),
    *("natural selection", "the Pacific Ocean", "separation of powers"),
)


def voice_message(mp3: bytes) -> bytes:
    samples, rate = soundfile.read(io.BytesIO(mp3))
    places = numpy.arange(0, len(samples), rate / OPUS_RATE)
    resampled = numpy.interp(places, numpy.arange(len(samples)), samples)
    soundfile.write(ogg := io.BytesIO(), resampled, OPUS_RATE, format="OGG", subtype="OPUS")
    return ogg.getvalue()


async def main() -> None:
    own, settings = load(SpeechSettings), load(Settings)
    speaker, transcriber = own.speaker(settings), own.transcriber(settings)
    if not (speaker and transcriber):
        raise SystemExit(__doc__)
    speaking, hearing, sizes, right = [], [], [], 0
    for answer in ANSWERS:
        began = time.monotonic()
        mp3 = await speaker.speak(answer, "en")
        speaking.append(time.monotonic() - began)
        sizes.append(len(mp3))
        message, began = voice_message(mp3), time.monotonic()
        heard = words_of(await transcriber.transcribe(message, "voice.ogg", "en"))
        hearing.append(time.monotonic() - began)
        verdict = grade(answer, heard).verdict
        right += verdict is Verdict.RIGHT
        print(f"{answer:24} {heard:28} {verdict}")
    print(f"Right: {right} of {len(ANSWERS)}. Median clip: {median(sizes):,.0f} bytes.")
    for name, seconds in (("Speaking", speaking), ("Transcribing", hearing)):
        print(f"{name}: {seconds[0]:.2f} s for the first, then {median(seconds[1:]):.2f} s.")


if __name__ == "__main__":
    asyncio.run(main())
