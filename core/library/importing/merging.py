"""What a newer version of a card does to the stored one. An edit made here is never lost."""

from collections.abc import Container
from dataclasses import replace
from enum import Enum, auto

from core.library.importing.anki_changes import Drift
from core.library.importing.matching import CardState, NoteState
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.drafts import CardDraft, NoteDraft, fingerprint


class Outcome(Enum):
    """How a card in the file compares with the stored one."""

    SAME = auto()
    UPDATED = auto()
    CONFLICT = auto()  # both were edited
    POORER = auto()  # a text export differs from a card that came with its Anki note type
    OLDER = auto()  # the file has an earlier wording


def merge_card(
    ours: CardState, theirs: CardDraft, carried: Container[str], drift: Drift | None
) -> tuple[CardState, Outcome]:
    """`carried` has the names of the media that the file holds."""
    if ours.source and not theirs.source:
        same = _words(ours.content) == _words(theirs.content)
        return ours, Outcome.SAME if same else Outcome.POORER
    state = ours
    if not (drift and drift.older_card):
        state = replace(ours, source_id=theirs.source_id, source=theirs.source)
    if theirs.unusable:
        return state, Outcome.SAME
    if drift and drift.older_note and not ours.unusable:
        same = _words(ours.content) == _words(theirs.content)
        return state, Outcome.SAME if same else Outcome.OLDER
    content = _completed(theirs.content, ours.content, carried)
    arrived, current = fingerprint(content), fingerprint(ours.content)
    state = replace(state, original=arrived, unusable="")
    if ours.unusable:
        return replace(state, content=content), Outcome.UPDATED
    if arrived in (current, ours.original):
        if ours.source and current == ours.original:  # only its formatting can be new
            return replace(state, content=content), Outcome.SAME
        if content.kind is CardKind.PAIRED:
            return replace(state, content=replace(ours.content, kind=content.kind)), Outcome.SAME
        return state, Outcome.SAME
    if current != ours.original:
        return state, Outcome.CONFLICT
    return replace(state, content=content), Outcome.UPDATED


def merge_note(ours: NoteState, theirs: NoteDraft, drift: Drift | None) -> NoteState:
    """Where the last version's tags are known, one that either side has taken off stays off."""
    if drift and drift.older_note:
        return ours
    dropped = set(drift.then.tags if drift else ()) - (set(ours.tags) & set(theirs.tags))
    tags = (tag for tag in dict.fromkeys(ours.tags + theirs.tags) if tag not in dropped)
    return NoteState(tuple(tags), theirs.source or ours.source)


def _words(content: Content) -> tuple[list[str], list[str]]:
    return content.front.plain.split(), content.back.plain.split()


def _completed(theirs: Content, ours: Content, carried: Container[str]) -> Content:
    """With the media that this file omits, and what no file knows, such as accepted answers."""

    def side(new: Side, old: Side) -> Side:
        if len(new.media) >= len(old.media):
            return new
        kept = [media for media in old.media if media in new.media or media.name not in carried]
        return replace(new, media=tuple(dict.fromkeys([*kept, *new.media])))

    return replace(
        theirs,
        front=side(theirs.front, ours.front),
        back=side(theirs.back, ours.back),
        extra=side(theirs.extra, ours.extra),
        more=side(theirs.more, ours.more),
        origin=ours.origin,
        accepted=ours.accepted if theirs.answer == ours.answer else theirs.accepted,
    )
