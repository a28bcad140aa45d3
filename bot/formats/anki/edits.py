"""Carries an edit made here back into the fields of the Anki note that the card came from."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os.path import commonprefix

from bot.formats.anki.fields import NameMedia, cloze_html, side_html
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.render import Note, Placement
from bot.formats.anki.rows import FIELD_SEPARATOR
from bot.formats.anki.template import Piece, Slot
from bot.formats.markup.html import FindMedia, html_to_side
from core.engine.text import cut, join, paragraphs
from core.study.cards import Content, Side

_CONTEXTS = (0, 2, 5, 12, 30)  # characters either side of a change, until it is found only once


@dataclass(frozen=True, slots=True)
class Editor:
    """Edits one note. `siblings` holds what each of its cards shows now, by ordinal."""

    kind: NoteType
    tags: str
    siblings: Mapping[int, Content]
    find_media: FindMedia
    name_media: NameMedia

    def apply(self, fields: str, card: Placement) -> str:
        """The fields, changed as little as will make them show the card as it is now."""
        now = self.siblings[card.ordinal]
        # A cloze's front and back are one text, of which the back shows all.
        for asking in (False, True) if self.kind.is_cloze else (True, False):
            before, after = self._shown(fields, card, asking), _side(now, asking)
            if before is None or _alike(before, after):
                continue
            for patched in _patches(fields, before.plain, after.plain):
                if _alike(self._shown(patched, card, asking), after):
                    fields = patched
                    break
            else:
                fields = self._rewritten(fields, card, asking)
        return fields

    def _shown(self, fields: str, card: Placement, asking: bool) -> Side | None:
        (shown,) = Note(self.kind, fields, self.tags, self.find_media).cards([card])
        return None if shown.unusable else _side(shown.content, asking)

    def _rewritten(self, fields: str, card: Placement, asking: bool) -> str:
        """The side's main field takes all that its other fields and its labels do not show."""
        layout = Note(self.kind, fields, self.tags, self.find_media).layout(card)
        values = self.kind.values(fields)
        asking = asking and not self.kind.is_cloze
        after = _side(self.siblings[card.ordinal], asking)
        pieces: Sequence[Piece] = layout.front if asking else layout.back + layout.extras
        names = [piece.field for piece in pieces if isinstance(piece, Slot)]
        if not (asking or self.kind.is_cloze):
            likeliest = [slot.field for slot in layout.answers]
            names = [name for name in likeliest + names if name not in layout.asked]
        names = [name for name in dict.fromkeys(names) if name in values]
        if not names:
            return fields
        main, *others = sorted(names, key=lambda name: "{{c" not in values[name])
        for name in others:
            side = html_to_side(values[name], self.find_media)
            if side.plain not in after.plain or not set(side.media) <= set(after.media):
                values[name] = ""
        kept = self._around(values, main, card, asking)
        rest = _without(after, kept)
        if not self.kind.is_cloze:
            values[main] = side_html(rest, self.name_media)
        elif marked := cloze_html(rest.text, self.siblings):
            values[main] = marked + side_html(Side(media=rest.media), self.name_media)
        else:
            return fields
        return FIELD_SEPARATOR.join(values.values())

    def _around(self, values: dict[str, str], main: str, card: Placement, asking: bool) -> Side:
        """What the side shows besides its main field."""
        stand_in = f"{{{{c{card.ordinal + 1}::\ue002}}}}"
        fields = FIELD_SEPARATOR.join((values | {main: stand_in}).values())
        return self._shown(fields, card, asking) or Side()


def _side(content: Content, asking: bool) -> Side:
    if asking:
        return content.front
    back, extra = content.back, content.extra
    return Side(paragraphs(back.text, extra.text), back.media + extra.media)


def _alike(shown: Side | None, wanted: Side) -> bool:
    return (
        shown is not None
        and shown.plain.split() == wanted.plain.split()
        and {item.digest for item in shown.media} == {item.digest for item in wanted.media}
    )


def _patches(fields: str, before: str, after: str) -> Iterator[str]:
    """Ways to make a small change in place, which keep the HTML, maths and deletions around it."""
    start = len(commonprefix([before, after]))  # noqa: RUF071
    tail = len(commonprefix([before[start:][::-1], after[start:][::-1]]))  # noqa: RUF071
    for left in _CONTEXTS:
        for right in _CONTEXTS:
            old, new = (
                html.escape(text[max(start - left, 0) : len(text) - tail + right], quote=False)
                for text in (before, after)
            )
            if old and fields.count(old) == 1:
                yield fields.replace(old, new.replace("\n", "<br>").replace(FIELD_SEPARATOR, ""))


def _without(side: Side, other: Side) -> Side:
    taken = {line.strip() for line in other.plain.split("\n")}
    lines, start = [], 0
    for line in side.plain.split("\n"):
        if line.strip() not in taken:
            lines.append(cut(side.text, start, start + len(line)))
        start += len(line) + 1
    digests = {item.digest for item in other.media}
    return Side(join("\n", lines), tuple(item for item in side.media if item.digest not in digests))
