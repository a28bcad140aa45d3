"""The spoken words of cards."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import delete, select, update

from core.study.cards.utterances import Utterance
from core.study.speech.speaking import Clip
from storage.db.sql import Store
from storage.tables.cards import CARD
from storage.tables.usage import SPEECH_CLIP as CLIP

_DROPPED_AT_ONCE = 100


class SqlClips(Store):
    """Implements `ClipStore`."""

    def renew(self, keys: Collection[str], now: datetime) -> set[str]:
        used = update(CLIP).where(CLIP.c.key.in_(keys)).values(used_at=now)
        return set(self.sql.scalars(used.returning(CLIP.c.key)))

    def order(self, learner_id: int, key: str, utterance: Utterance, now: datetime) -> None:
        said = {"words": utterance.words, "language": utterance.language}
        self.sql.insert_if_new(CLIP, key=key, learner_id=learner_id, used_at=now, **said)

    def get(self, key: str) -> Clip | None:
        clips = select(CLIP.c.words, CLIP.c.language, CLIP.c.audio)
        row = self.sql.first(clips.where(CLIP.c.key == key))
        return Clip(*row) if row else None

    def fill(self, key: str, audio: bytes) -> None:
        self.sql.run(update(CLIP).where(CLIP.c.key == key).values(audio=audio))

    def drop_some(self, before: datetime) -> bool:
        old = select(CLIP.c.key).where(CLIP.c.used_at < before).limit(_DROPPED_AT_ONCE)
        return bool(self.sql.run(delete(CLIP).where(CLIP.c.key.in_(old))))

    def is_reverse(self, card_id: int) -> bool:
        return bool(self.sql.scalar(select(CARD.c.ordinal).where(CARD.c.id == card_id)))
