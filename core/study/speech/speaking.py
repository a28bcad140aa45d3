"""Gives a card its spoken words as sounds.

A turn orders a clip and pays for it, so a screen has a sound only if the caps allow one. The clip
is made later, ahead of need or as it is sent, and is then kept for every learner.
"""

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol

from core.engine.ports import Port
from core.engine.registry import Chore
from core.engine.screen import Media, MediaKind
from core.engine.text import cut, dim, lines
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.engine.work import Job, Lane
from core.study.cards.card import Card, CardKind, Deck, Pronounce, Side
from core.study.cards.drawing import Upcoming
from core.study.cards.store import CARDS, Studied
from core.study.cards.utterances import Utterance
from core.study.model.port import ModelFailure
from core.study.model.token_caps import reserve
from core.study.speech.languages import language_of_deck, name_of
from core.study.speech.models import SPEECH, TOKENS_A_CHARACTER, report

MAX_SPOKEN = 400  # characters in one clip
MAX_CLIPS = 3  # on one side
CARDS_AHEAD, SHARE_AHEAD = 3, 0.8
KEPT_FOR = timedelta(days=180)  # since it was last played
UNSPOKEN = phrase("🔇 I cannot speak this card now, so it comes in writing.")

_KEY_END = ".speech"
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_EMOJI = re.compile("[\U0001f300-\U0001faff]")


class Clip(NamedTuple):
    """What was ordered, and its MP3 once that is made."""

    words: str
    language: str
    audio: bytes | None


class ClipStore(Protocol):
    """Clips, by a key made from their voice and words."""

    def renew(self, keys: Collection[str], now: datetime) -> set[str]:
        """Mark these as used, and give those that exist."""

    def order(self, learner_id: int, key: str, utterance: Utterance, now: datetime) -> None: ...

    def get(self, key: str) -> Clip | None: ...

    def fill(self, key: str, audio: bytes) -> None: ...

    def drop_some(self, before: datetime) -> bool:
        """Delete a batch of those last used before then. True if any were."""

    def is_reverse(self, card_id: int) -> bool:
        """Whether the card is not the first of its note."""


CLIPS: Port[ClipStore] = Port("speech clips")
SPEAK_AHEAD = Job("speak ahead", Lane.SPEECH, Upcoming, int)


def is_clip(digest: str) -> bool:
    return digest.endswith(_KEY_END)


def voiced(studied: Studied, turn: Turn) -> Studied:
    """The card with its speech among its media. It is for showing, and is never stored."""
    card, content = studied.card, studied.card.content
    asked, told = speech_of(card, turn)
    if not (asked or told):
        return studied
    keys = _ordered((*asked, *told), turn)
    front, back = _with_sounds(content.front, asked, keys), _with_sounds(content.back, told, keys)
    return replace(studied, card=replace(card, content=replace(content, front=front, back=back)))


def speech_of(card: Card, turn: Turn) -> tuple[Sequence[Utterance], Sequence[Utterance]]:
    """What is said with the question, and what with the answer."""
    content, pronounce = card.content, card.deck.options.pronounce
    asked, told = content.front.speech[:MAX_CLIPS], content.back.speech[:MAX_CLIPS]
    if pronounce is Pronounce.OFF:
        return asked, told
    on_front = pronounce is Pronounce.FRONT and content.kind is not CardKind.CLOZE
    if content.kind is CardKind.PAIRED and turn.use(CLIPS).is_reverse(card.id):
        on_front = not on_front
    language = language_of_deck(card.deck)
    if on_front:
        return asked or _pronounced(content.front, language), told
    return asked, told or _pronounced(content.back, language)


def why_unspoken(deck: Deck, turn: Turn) -> str | None:
    """Why a deck that should be pronounced will not be."""
    setup = turn.use(SPEECH)
    language = language_of_deck(deck) or setup.language
    if deck.options.pronounce is Pronounce.OFF or (
        setup.speaker and setup.speaker.voice_for(language)
    ):
        return None
    return tr(
        "🔇 This bot has no voice for {language} now. Whoever runs it can add one.",
        language=name_of(language),
    )


def speak_ahead(turn: Turn, learner_id: int, card: Card, following: Sequence[int]) -> None:
    """Only a card that is spoken itself queues the job, so that other decks pay nothing."""
    if any(speech_of(card, turn)) and turn.use(SPEECH).speaker:
        upcoming = Upcoming(learner_id, (card.id, *following[:CARDS_AHEAD]))
        turn.start_ahead(SPEAK_AHEAD, upcoming, turn.now, f"{SPEAK_AHEAD.name}:{learner_id}")


def order_ahead(upcoming: Upcoming, turn: Turn) -> list[str]:
    """The keys of these cards' clips, as far as a share of the caps pays for them."""
    found = (turn.use(CARDS).studied(upcoming.learner_id, each) for each in upcoming.card_ids)
    sides = (side for studied in found if studied for side in speech_of(studied.card, turn))
    return list(_ordered([each for side in sides for each in side], turn, SHARE_AHEAD).values())


def drop_old_clips(turn: Turn) -> Chore | None:
    return drop_old_clips if turn.use(CLIPS).drop_some(turn.now - KEPT_FOR) else None


def _pronounced(side: Side, language: str) -> tuple[Utterance, ...]:
    """A side's first line without its asides, unless it has a recording of its own."""
    words = " ".join(_EMOJI.sub("", _ASIDE.sub("", side.plain.partition("\n")[0])).split())
    has_sound = any(media.kind is MediaKind.SOUND for media in side.media)
    return (Utterance(words, language),) if any(map(str.isalnum, words)) and not has_sound else ()


def _ordered(speech: Iterable[Utterance], turn: Turn, share: float = 1) -> dict[Utterance, str]:
    """The key of each utterance that has a clip, or now has one ordered."""
    setup, clips, keys = turn.use(SPEECH), turn.use(CLIPS), {}
    for each in speech:
        voice = setup.speaker and setup.speaker.voice_for(each.language or setup.language)
        if voice and len(each.words) <= MAX_SPOKEN:
            keys[each] = hashlib.sha256(ascii((voice, each.words)).encode()).hexdigest() + _KEY_END
    known = clips.renew(list(keys.values()), turn.now) if keys else set()
    if new := {key: each for each, key in keys.items() if key not in known}:
        tokens = TOKENS_A_CHARACTER * sum(len(each.words) for each in new.values())
        try:
            reserve(turn, setup.caps, tokens, share=share)
        except ModelFailure as failure:
            if share == 1:
                report(failure, turn)
            return {each: key for each, key in keys.items() if key in known}
        for key, each in new.items():
            spoken = replace(each, language=each.language or setup.language)
            clips.order(turn.learner_id, key, spoken, turn.now)
    return keys


def _with_sounds(side: Side, speech: Sequence[Utterance], keys: Mapping[Utterance, str]) -> Side:
    sounds = tuple(Media(keys[one], MediaKind.SOUND, "speech.mp3") for one in speech if one in keys)
    words = side.text
    if unseen := [each for each in speech if each.unseen]:
        if not all(each in keys for each in unseen):
            words = lines(dim(UNSPOKEN), words)
        else:
            words = cut(words, 0, len(side.plain.rpartition("\n")[0]))
    return replace(side, text=words, media=side.media + sounds)
