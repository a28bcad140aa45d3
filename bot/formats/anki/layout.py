"""Which parts of a template make the front, the back and the answer of one of our cards."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass

from bot.formats.anki.template import Node, Piece, Slot, resolve, speaks

FRONT_SIDE = "FrontSide"
SPECIAL_FIELDS = (FRONT_SIDE, "Tags", "Type", "Deck", "Subdeck", "Card", "CardFlag", "CardID")

_ANSWER, _MEANING, _UNKNOWN, _READING, _EXAMPLE, _NEVER = range(6)
# What a field holds, going by its name. The first match decides.
_ROLES = tuple(
    (re.compile(pattern), role)
    for pattern, role in (
        (r"\b(extra|notes?|comments?|remarks?|source|reference|info|hint|mnemonic)\b", _NEVER),
        (r"\b(audio|sound|image|picture|photo|url|link|id|index|number|rank|frequency)\b", _NEVER),
        (r"\b(part of speech|pos|(word ?)?(type|class)|gender|level|lesson|chapter)\b", _NEVER),
        (r"\b(explanation|etymology|synonyms?|antonyms?|related|topic|tags?)\b|備考", _NEVER),
        (r"example|\bsent(ence)?|context|usage|ejemplo|beispiel|exempl|пример|例", _EXAMPLE),
        (r"reading|pronunc|pinyin|[gk]ana\b|roma(ji|ni[sz])|phonetic|\bipa\b|読み|拼音", _READING),
        (r"\b(back|answer|rückseite|antwort|verso|réponse|reverso|respuesta|ответ)\b", _ANSWER),
        (r"裏面|背面|答", _ANSWER),
        (r"meaning|definition|translation|english|gloss|bedeutung|перевод|意味|释义", _MEANING),
    )
)  # fmt: skip
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_\d-]+")
_ONLY_EDGE = re.compile(r"(?:\s|<br\s*/?>|<hr\b[^<>]*>)*$")


@dataclass(frozen=True, slots=True)
class Layout:
    """A template as it stands for every note that fills the same fields."""

    front: tuple[Piece, ...]
    hints: tuple[Piece, ...]  # of the front
    back: tuple[Piece, ...]  # without {{FrontSide}}
    extras: tuple[Piece, ...]  # the hints of the back
    whole_back: tuple[Piece, ...]
    answers: tuple[Slot, ...]  # the fields that may be the answer, likeliest first
    certain: bool  # the first of them is the answer even if it has no text
    asked: frozenset[str]  # the fields of the front
    repeats: bool  # the back shows fields of the front again
    adds: bool  # the back shows fields that the front does not
    blank: bool  # Anki calls the card empty
    revealed: tuple[Slot, ...] = ()  # the fields behind buttons
    spoken: tuple[tuple[Piece, ...], ...] = ()  # the whole front and back, if either has speech


def lay_out(
    name: str,
    question: tuple[Node, ...],
    answer: tuple[Node, ...],
    fields: Sequence[str],
    filled: Container[str],
) -> Layout:
    asking, telling = list(resolve(question, filled)), list(resolve(answer, filled))
    boxes = [box for box in _slots(asking + telling, "type") if "cloze" not in box.filters]
    typed = [Slot(box.field) for box in boxes if box.field in filled][:1]
    if typed and typed[0].field not in {slot.field for slot in _slots(_shown(telling))}:
        # Where Anki compares what was typed, it shows the right answer.
        at = next((at for at, piece in enumerate(telling) if piece in boxes), 0)
        telling[at:at] = typed[0], "<br>"
    front, back = _shown(asking), _shown(telling)
    asked = frozenset(slot.field for slot in _slots(front))
    whole_back = [part for piece in back for part in (front if _is_front(piece) else [piece])]
    back = [piece for piece in back if not _is_front(piece)]
    fresh = [slot for slot in _slots(back) if slot not in front]
    told = [slot for slot in fresh if slot.field in fields and slot.field in filled]
    ranks = {slot: _rank(slot.field, name, fields[0]) for slot in told}
    likeliest = sorted((slot for slot in ranks if ranks[slot] < _NEVER), key=ranks.__getitem__)
    answers = typed or likeliest or (told if len(told) == 1 else [])
    return Layout(
        front=_trimmed(front),
        hints=_hints(asking, filled),
        back=_trimmed(back),
        extras=_hints(telling, filled),
        whole_back=tuple(whole_back),
        answers=tuple(answers),
        certain=bool(typed or (answers and ranks[answers[0]] == _ANSWER)),
        asked=asked,
        repeats=any(slot in front for slot in _slots(back)),
        adds=bool(told),
        blank=not any(slot.field in filled for slot in _slots(asking)),
        spoken=(tuple(asking), tuple(telling)) if any(map(speaks, asking + telling)) else (),
    )


def _slots(pieces: Sequence[Piece], having: str = "") -> list[Slot]:
    slots = (piece for piece in pieces if isinstance(piece, Slot))
    return [slot for slot in slots if not having or having in slot.filters]


def _hints(pieces: Sequence[Piece], filled: Container[str]) -> tuple[Piece, ...]:
    slots = (slot for slot in _slots(pieces, "hint") if slot.field in filled)
    return _trimmed([piece for slot in slots for piece in (slot, "<br>")])


def _is_front(piece: Piece) -> bool:
    return isinstance(piece, Slot) and piece.field == FRONT_SIDE


def _shown(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces without hints, the box for typing, and text-to-speech."""
    return [
        piece
        for piece in pieces
        if isinstance(piece, str) or not (speaks(piece) or {"hint", "type"} & {*piece.filters})
    ]


def _trimmed(pieces: Sequence[Piece]) -> tuple[Piece, ...]:
    """The pieces without space and rules at either end, which leaves most sides a single field."""
    kept = list(pieces)
    for end in (0, -1):
        while kept and isinstance(edge := kept[end], str) and _ONLY_EDGE.match(edge):
            del kept[end]
    return tuple(kept)


def _rank(field: str, template: str, first_field: str) -> int:
    if field.casefold() == template.casefold():
        return _ANSWER
    words = _WORD_BREAK.sub(" ", field).casefold()
    role = next((role for pattern, role in _ROLES if pattern.search(words)), _UNKNOWN)
    return _MEANING if role == _UNKNOWN and field == first_field else role
