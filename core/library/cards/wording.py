"""Wording that the screens about cards share."""

from core.engine.screen import Ask, MediaKind, Screen, act, row
from core.engine.text import bold, clip, code, lines, paragraphs, text
from core.engine.wording import phrase_n, tr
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
        return brief(front, 70), tr(
            "{right} (not {wrong})", right=brief(content.back, 50), wrong=wrong
        )
    is_cloze = content.kind is CardKind.CLOZE and content.answer
    return brief(front, 70), clip(content.answer, 50) if is_cloze else brief(content.back, 50)


def done_to_this(verb: Verb) -> str:
    """Above the card itself. A deletion and an edit say more."""
    return {
        Verb.SUSPEND: tr("Suspended this card."),
        Verb.UNSUSPEND: tr("Brought this card back into your reviews."),
        Verb.BURY: tr("Buried this card until tomorrow."),
        Verb.UNBURY: tr("Brought this card back for today."),
        Verb.RESET: tr("Reset this card to new."),
        Verb.TAG: tr("Changed the tags of this card."),
        Verb.MOVE: tr("Moved this card."),
    }[verb]


def done_to(verb: Verb, front: str) -> str:
    return {
        Verb.SUSPEND: tr("Suspended the card “{front}”.", front=front),
        Verb.UNSUSPEND: tr("Brought the card “{front}” back into your reviews.", front=front),
        Verb.BURY: tr("Buried the card “{front}” until tomorrow.", front=front),
        Verb.UNBURY: tr("Brought the card “{front}” back for today.", front=front),
        Verb.RESET: tr("Reset the card “{front}” to new.", front=front),
        Verb.TAG: tr("Changed the tags of the card “{front}”.", front=front),
        Verb.MOVE: tr("Moved the card “{front}”.", front=front),
        Verb.DELETE: tr("Deleted the card “{front}”.", front=front),
        Verb.EDIT: tr("Edited the card “{front}”.", front=front),
    }[verb]


def done_to_all(verb: Verb, cards: int) -> str:
    return {
        Verb.SUSPEND: phrase_n("Suspended {n} card.", "Suspended {n} cards.", cards),
        Verb.UNSUSPEND: phrase_n(
            "Brought {n} card back into your reviews.",
            "Brought {n} cards back into your reviews.",
            cards,
        ),
        Verb.BURY: phrase_n(
            "Buried {n} card until tomorrow.", "Buried {n} cards until tomorrow.", cards
        ),
        Verb.UNBURY: phrase_n(
            "Brought {n} card back for today.", "Brought {n} cards back for today.", cards
        ),
        Verb.RESET: phrase_n("Reset {n} card to new.", "Reset {n} cards to new.", cards),
        Verb.TAG: phrase_n(
            "Changed the tags of {n} card.", "Changed the tags of {n} cards.", cards
        ),
        Verb.MOVE: phrase_n("Moved {n} card.", "Moved {n} cards.", cards),
        Verb.DELETE: phrase_n("Deleted {n} card.", "Deleted {n} cards.", cards),
    }[verb]


def tags_screen(heading: str, tags: tuple[str, ...] = ()) -> Screen:
    example = tr("verbs -easy")
    body = paragraphs(
        lines(bold(heading), clip(" ".join(tags), 500)),
        lines(tr("Send tags to add, with a minus before any to remove:"), code(example)),
    )
    return Screen(body, (row(act(tr("Back"), "back")),), Ask(tr("Write tags"), example))
