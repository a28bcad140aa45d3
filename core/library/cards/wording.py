"""Cards in a few words, for lists."""

from core.engine.screen import MediaKind
from core.engine.text import clip
from core.study.cards import CardKind, Content, Side

_MEDIA = {
    MediaKind.PICTURE: "🖼",
    MediaKind.SOUND: "🔊",
    MediaKind.VIDEO: "🎬",
    MediaKind.FILE: "📎",
}


def brief(side: Side, limit: int) -> str:
    signs = dict.fromkeys(_MEDIA[media.kind] for media in side.media)
    return clip(" ".join((*signs, side.plain)), limit) or "–"


def in_brief(content: Content) -> tuple[str, str]:
    """The question and the answer. A cloze's back would only repeat its front."""
    is_cloze = content.kind is CardKind.CLOZE and content.answer
    return brief(content.front, 70), clip(content.answer, 50) if is_cloze else brief(
        content.back, 50
    )
