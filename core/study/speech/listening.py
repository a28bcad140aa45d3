"""Turns a voice message into the words of an answer."""

import re
from dataclasses import dataclass
from functools import partial

from core.engine.errors import Refusal
from core.engine.inputs import Uploaded
from core.engine.screen import MediaKind
from core.engine.store import MEDIA
from core.engine.text import clean, clip
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Job, Lane, Workbench
from core.study.cards.card import Card
from core.study.model.port import Cause, ModelFailure
from core.study.model.token_caps import USAGE, reserve
from core.study.speech.languages import base_of, known_base, language_of_deck
from core.study.speech.models import BYTES_A_TOKEN, SPEECH, report
from core.study.speech.speaking import speech_of

MAX_RECORDING = 1 << 20  # bytes; about four minutes of a voice message
MAX_HEARD = 1000  # characters
NO_TRANSCRIBER = phrase(
    "This bot is not set up to understand voice messages. Type your answer instead."
)
TOO_LONG = phrase("That recording is too long for an answer. Send a shorter one, or type it.")

_NOISES = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|\*[^*]*\*|♪")  # as in "[BLANK_AUDIO]"


@dataclass(frozen=True, slots=True)
class Recording:
    """A stored sound, and the language that it is expected in, if that is known."""

    digest: str
    name: str
    language: str


def is_spoken_answer(upload: Uploaded, turn: Turn) -> bool:
    """Whether a file is meant as an answer. Refuses one that is, but cannot be used."""
    if upload.media.kind is not MediaKind.SOUND or upload.caption:
        return False
    if turn.use(SPEECH).transcriber is None:
        if upload.is_speech:
            raise Refusal(NO_TRANSCRIBER)
        return False
    if upload.size > MAX_RECORDING:
        raise Refusal(TOO_LONG)
    return True


def language_of_answer(card: Card, answer: str, turn: Turn) -> str:
    """Empty where it is better detected, since a model that is told the wrong one translates."""
    asked, told = speech_of(card, turn)
    usual, wanted = turn.use(SPEECH).language, _words(answer)
    for each in (*told, *asked):
        if wanted and (wanted <= (said := _words(each.words)) or said <= wanted):
            return known_base(each.language) if each.language else base_of(usual)
    studied = language_of_deck(card.deck)
    may_be_foreign = not answer.isascii() or (studied and not asked)
    return "" if may_be_foreign or any(each.unseen for each in asked) else base_of(usual)


async def transcribe(recording: Recording, bench: Workbench) -> str:
    """The words of a recording. A call that fails is not charged for."""
    setup, sound = await bench.read(
        lambda turn: (turn.use(SPEECH), turn.use(MEDIA).get(recording.digest) or b"")
    )
    if setup.transcriber is None:
        raise Refusal(NO_TRANSCRIBER)
    charge = partial(reserve, caps=setup.caps, tokens=len(sound) // BYTES_A_TOKEN + 1)
    reservation = None
    try:
        reservation, _ = await bench.write(charge)
        heard = await setup.transcriber.transcribe(sound, recording.name, recording.language)
    except ModelFailure as failure:
        await bench.write(partial(_failed, failure, reservation))
        raise Refusal(failure.cause.value) from None
    if not any(map(str.isalnum, words := words_of(heard))):
        raise Refusal(tr("I heard no words."))
    return words


def words_of(transcript: str) -> str:
    """A transcript without its noises and its closing full stop."""
    return clip(" ".join(_NOISES.sub("", clean(transcript)).split()).strip(" .!。"), MAX_HEARD)


def _words(said: str) -> set[str]:
    return set(re.findall(r"\w+", said.casefold()))


def _failed(failure: ModelFailure, reservation: int | None, turn: Turn) -> None:
    report(failure, turn)
    if reservation is not None and failure.cause is not Cause.TIMEOUT:
        turn.use(USAGE).settle(reservation, 0)


TRANSCRIBE = Job("transcribe", Lane.SPEECH, Recording, str)
