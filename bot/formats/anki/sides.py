"""Comparing and trimming the sides that a template gives."""

from dataclasses import replace
from itertools import takewhile

from bot.formats.markup.html import LINKED_PICTURE
from core.engine.screen import MediaKind
from core.engine.text import cut, lines
from core.study.cards.card import Side
from core.study.cards.expected_answer import MAX_TYPED_CHARS, gist


def shows(side: Side, field: Side) -> bool:
    """Whether a field is to be seen on a side. A bare digit is a setting for the script."""
    words = field.plain.strip()
    return bool({*field.media} & {*side.media}) or (len(words) > 1 and words[:40] in side.plain)


def is_no_answer(answer: str, front: Side, back: Side) -> bool:
    """Whether a candidate answer only repeats the front, or only stands in for a picture."""
    is_heading = answer == front.plain and len(back.plain) > MAX_TYPED_CHARS
    return is_heading or answer == LINKED_PICTURE


def heard(front: Side, back: Side) -> tuple[str, ...]:
    """For a listening card, the first line of the back, which holds the spoken words."""
    is_spoken = all(media.kind is MediaKind.SOUND for media in front.media)
    first = gist(cut(back.text, 0, len(back.plain.partition("\n")[0])))
    return (first,) if is_spoken and first else ()


def split_cloze(back: Side, cloze: str, extra: Side) -> tuple[Side, Side]:
    """The back and the extra. What a template puts below a cloze's text is the extra."""
    if not (cloze and back.plain.startswith(cloze + "\n")):
        return back, extra
    below = cut(back.text, len(back.plain) - len(back.plain[len(cloze) :].lstrip("\n")))
    notes = Side.joined([Side(below, figures=back.figures), extra])
    return replace(back, text=cut(back.text, 0, len(cloze))), notes


def without_lines_of(side: Side, other: Side) -> Side:
    """A side without the lines and the media that another has."""
    repeated, kept, start = {line.strip() for line in other.plain.split("\n")}, [], 0
    for line in side.plain.split("\n"):
        if line.strip() not in repeated:
            kept.append(cut(side.text, start, start + len(line)))
        start += len(line) + 1
    digests = {item.digest for item in other.media}
    return Side(lines(*kept), tuple(item for item in side.media if item.digest not in digests))


def without_front(back: Side, front: Side, answer: str) -> Side:
    """Drop the opening lines, and the media, that only repeat the front."""
    repeated = {line.strip() for line in front.plain.split("\n")} | {""}
    shown = back.plain.split("\n")
    # The answer may be one of the choices that the front lists.
    last = max((at for at, line in enumerate(shown) if answer and line == answer), default=None)
    dropped = takewhile(lambda line: line.strip() in repeated, shown[:last])
    start = sum(len(line) + 1 for line in dropped)
    media = tuple(item for item in back.media if item not in front.media)
    return Side(cut(back.text, start), media, back.figures) or back
