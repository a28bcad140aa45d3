"""Wording that the screens about cards share."""

from core.engine.screen import Ask, MediaKind, Screen, act, row
from core.engine.text import bold, clip, code, lines, paragraphs, text
from core.library.cards.changes import Verb
from core.study.cards.card import CardKind, Content, Side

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
    front = content.front
    if content.kind is CardKind.CONCEPT:  # its first line only names its book
        front = Side(text(front.plain.split("\n", 1)[-1]))
    if content.wrong_options:
        wrong = clip(", ".join(content.wrong_options), 40)
        return brief(front, 70), f"{brief(content.back, 50)} (not {wrong})"
    is_cloze = content.kind is CardKind.CLOZE and content.answer
    return brief(front, 70), clip(content.answer, 50) if is_cloze else brief(content.back, 50)


WHERE_THEY_GO = "under “Deleted” in /decks for a week"

DONE = {
    Verb.SUSPEND: "Suspended {}.",
    Verb.UNSUSPEND: "Brought {} back into your reviews.",
    Verb.BURY: "Buried {} until tomorrow.",
    Verb.UNBURY: "Brought {} back for today.",
    Verb.RESET: "Reset {} to new.",
    Verb.TAG: "Changed the tags of {}.",
    Verb.MOVE: "Moved {}.",
    Verb.DELETE: "Deleted {}.",
    Verb.EDIT: "Edited {}.",
}


def tags_screen(heading: str, tags: tuple[str, ...] = ()) -> Screen:
    body = paragraphs(
        lines(bold(heading), clip(" ".join(tags), 500)),
        lines("Send tags to add, with a minus before any to remove:", code("verbs -easy")),
    )
    return Screen(body, (row(act("Back", "back")),), Ask("Write tags", "verbs -easy"))
