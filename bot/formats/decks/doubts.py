"""Signs that a file of cards was misread, and whether another reading of it does better."""

from collections.abc import Callable
from dataclasses import replace

from core.engine.errors import Refusal
from core.engine.text import clip
from core.engine.wording import phrase, phrase_n
from core.study.cards.card import CardKind, Content
from core.study.cards.drafts import DeckFile
from core.study.cards.file_layout import Layout

MOST_SKIPPED = 0.1


def with_doubts(
    file: DeckFile, layout: Layout, read: Callable[[Layout], DeckFile] | None
) -> DeckFile:
    """The file with its warnings. `read` reads it again, if there is more than one way to."""
    skipped, repeats = _skipped(file), _repeats(file)
    total = skipped + _kept(file)
    warnings = []
    if skipped > MOST_SKIPPED * total:
        warnings.append(_unusable(skipped, total, in_rows=bool(file.columns)))
    if repeats:
        warnings.append(_repeating(len(repeats), clip(repeats[0].front.plain, 40)))
    if not warnings:
        return file
    is_widespread = skipped + len(repeats) > MOST_SKIPPED * total
    likelier = _likelier(file, layout, read) if read and is_widespread else ""
    return replace(file, warnings=tuple(warnings), likelier=likelier)


def _unusable(skipped: int, total: int, *, in_rows: bool) -> str:
    if in_rows:
        return phrase_n(
            "{skipped:,} of {n} row cannot be used.",
            "{skipped:,} of {n} rows cannot be used.",
            total,
            skipped=skipped,
        )
    return phrase_n(
        "{skipped:,} of {n} card cannot be used.",
        "{skipped:,} of {n} cards cannot be used.",
        total,
        skipped=skipped,
    )


def _repeating(cards: int, example: str) -> str:
    if cards == 1:
        return phrase("The back of “{example}” only repeats its front.", example=example)
    return phrase_n(
        "The back of {n} card only repeats its front, as with “{example}”.",
        "The backs of {n} cards only repeat their fronts, as with “{example}”.",
        cards,
        example=example,
    )


def _likelier(file: DeckFile, layout: Layout, read: Callable[[Layout], DeckFile]) -> str:
    """What the other reading gives, in a sentence, if it has at most half the faults."""
    try:
        other = read(layout.as_likelier())
    except Refusal:
        return ""
    before, after = (_skipped(each) + len(_repeats(each)) for each in (file, other))
    known = {_sides(note.cards[0].content) for note in file.notes}
    changed = [note.cards[0].content for note in other.notes]
    changed = [content for content in changed if _sides(content) not in known]
    if 2 * after > before or not changed:
        return ""
    front, back = (clip(side, 40) for side in _sides(changed[0]))
    return phrase_n(
        "Read another way, it has {n} card, such as {front} → {back}",
        "Read another way, it has {n} cards, such as {front} → {back}",
        sum(len(note.cards) for note in other.notes),
        front=front,
        back=back,
    )


def _sides(content: Content) -> tuple[str, str]:
    return content.front.plain, content.back.plain


def _kept(file: DeckFile) -> int:
    if file.columns:
        return len(file.notes)
    return sum(not card.unusable for note in file.notes for card in note.cards)


def _skipped(file: DeckFile) -> int:
    """A whole sheet that is left out, being hidden or a cover page, is no sign of a misreading."""
    return len(file.skipped) - file.skipped_sheets


def _repeats(file: DeckFile) -> list[Content]:
    contents = (card.content for note in file.notes for card in note.cards if not card.unusable)
    return [
        content
        for content in contents
        if content.front.plain == content.back.plain
        and content.front.text
        and content.kind is not CardKind.CLOZE
        and set(content.back.media) <= set(content.front.media)
    ]
