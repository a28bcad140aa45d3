"""Note types and fields for the notes that did not come from an Anki package."""

from collections.abc import Sequence
from functools import cache

from bot.formats.anki.choices import as_lines, shuffled_options
from bot.formats.anki.fields import NameMedia, cloze_html, media_html, side_html
from bot.formats.anki.modern import Json
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.choices import right_options
from core.study.cards.drafts import CardDraft

# The ids never change, so that Anki knows these note types again in a later export.
_FIRST_ID = 1_790_000_000_000
_PARTS = ("Front", "Back", "Extra", "Hint")
_CSS = ".card { font-family: sans-serif; font-size: 20px; text-align: center; }"


def own_note(cards: Sequence[CardDraft], name: NameMedia) -> tuple[Json, list[str]]:
    """The plainest note type that gives these cards at their ordinals, and the note's fields."""
    by_ordinal = {card.ordinal: card.content for card in cards}
    first = cards[0].content
    if first.wrong_options and by_ordinal.keys() == {0}:
        question, _, *notes = _fields(first, name)
        key = as_lines(right_options(first)) + media_html(first.back.media, name)
        return _choice_type(), [question, as_lines(shuffled_options(first)), key, *notes]
    if all(_same_cloze(content, first) for content in by_ordinal.values()) and (
        text := cloze_html(first.back.text, by_ordinal)
    ):
        # Media that only the back has must not show with the question.
        later = [item for item in first.back.media if item not in first.front.media]
        extra = side_html(first.extra, name) + media_html(later, name)
        return _cloze_type(), [text + media_html(first.front.media, name), extra]
    if by_ordinal.keys() == {0, 1} and _mirrored(by_ordinal[0], by_ordinal[1]):
        return _reversed_type(), _fields(by_ordinal[0], name)
    count = max(by_ordinal) + 1
    fields = (_fields(by_ordinal.get(ordinal), name) for ordinal in range(count))
    return _separate_type(count), [field for group in fields for field in group]


def _same_cloze(content: Content, first: Content) -> bool:
    return content.kind is CardKind.CLOZE and content.back.plain == first.back.plain


def _mirrored(one: Content, other: Content) -> bool:
    turned = other.back, other.front, other.extra, other.hint
    return (one.front, one.back, one.extra, one.hint) == turned


def _fields(content: Content | None, name: NameMedia) -> list[str]:
    if content is None:
        return [""] * len(_PARTS)
    sides = content.front, content.back, content.extra, Side(content.hint)
    return [side_html(side, name) for side in sides]


@cache
def _cloze_type() -> Json:
    template = "{{cloze:Text}}", "{{cloze:Text}}<br>{{Extra}}"
    return plain_note_type(-1, "Lorebound cloze", ("Text", "Extra"), [template]) | {"type": 1}


@cache
def _choice_type() -> Json:
    fields = ("Question", "Options", "Correct text", "Extra", "Hint")
    question, answer = _template(fields[0], *fields[2:])
    return plain_note_type(
        -2, "Lorebound choice", fields, [(question + "<p>{{Options}}</p>", answer)]
    )


@cache
def _reversed_type() -> Json:
    templates = [_template(*_PARTS), _template("Back", "Front", "Extra", "Hint")]
    return plain_note_type(0, "Lorebound both ways", _PARTS, templates)


@cache
def _separate_type(count: int) -> Json:
    """A note type in which each of `count` cards has fields of its own."""
    groups = [[f"{part} {at + 1}" if at else part for part in _PARTS] for at in range(count)]
    title = "Lorebound" if count == 1 else f"Lorebound, {count} cards"
    fields = [field for group in groups for field in group]
    return plain_note_type(count, title, fields, [_template(*group) for group in groups])


def _template(front: str, back: str, extra: str, hint: str) -> tuple[str, str]:
    return (
        "{{%s}}<div>{{hint:%s}}</div>" % (front, hint),  # noqa: UP031
        "{{FrontSide}}<hr id=answer>{{%s}}<div>{{hint:%s}}</div>" % (back, extra),  # noqa: UP031
    )


def plain_note_type(
    number: int, title: str, fields: Sequence[str], templates: Sequence[tuple[str, str]]
) -> Json:
    look = {"sticky": False, "rtl": False, "font": "Arial", "size": 20}
    return {
        "id": _FIRST_ID + number,
        "name": title,
        "css": _CSS,
        "flds": [{"name": field, "ord": at, **look} for at, field in enumerate(fields)],
        "tmpls": [
            {"name": f"Card {at + 1}", "ord": at, "qfmt": question, "afmt": answer}
            for at, (question, answer) in enumerate(templates)
        ],
    }
