"""Carries an edit made here back into the fields of the Anki note that the card came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.formats.anki.fields import NameMedia, cloze_html, media_html, side_html
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.occlusion import drawn_fields
from bot.formats.anki.patching import patches
from bot.formats.anki.render import WHAT_IS_HIDDEN, Note, Placement
from bot.formats.anki.rows import FIELD_SEPARATOR
from bot.formats.anki.sides import without_lines_of
from bot.formats.anki.template import Piece, Slot, fields_in, parse
from bot.formats.markup.html import FindMedia, html_to_side
from bot.formats.pictures.shapes import MARK
from core.engine.screen import Media
from core.engine.text import paragraphs
from core.library.cards.formatting import changes
from core.study.cards.card import Content, Side

_STAND_IN = "\ue002"  # for the words of a field, to see what stands around them
_MEDIA = re.compile(r"<img\b[^<>]*>|\[sound:[^\[\]]+\]", re.IGNORECASE)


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
        if self.kind.occludes or MARK in fields:
            return self._occlusion(fields, card)
        if self.kind.is_cloze:
            return self._cloze(fields, card)
        if chosen := self._choice(fields, card):
            return chosen
        for asking in (True, False):
            fields = self._in_place(fields, card, asking) or self._rewritten(fields, card, asking)
        return fields

    def _occlusion(self, fields: str, card: Placement) -> str:
        """The fields with an occlusion's new heading and notes. Its picture and masks stay."""
        values, now = self.kind.values(fields), self.siblings[card.ordinal]
        blanked = dict.fromkeys(drawn_fields(self.kind, values, card.ordinal), "")

        def shown(at: int, instead: Mapping[str, str]) -> Side:
            joined = FIELD_SEPARATOR.join({**values, **blanked, **instead}.values())
            note = Note(self.kind, joined, self.tags, self.find_media)
            return note.beside_picture(note.layout(card), card.ordinal)[at]

        heading = Side() if now.front.plain == WHAT_IS_HIDDEN else now.front
        template = self.kind.template(card.ordinal)
        asked, told = ([*fields_in(parse(side))] for side in (template.question, template.answer))
        places = (
            (asked, heading),
            ([name for name in told if name not in asked], Side.joined([now.back, now.extra])),
        )
        for at, (named, side) in enumerate(places):
            wanted = replace(side, media=tuple(item for item in side.media if not item.parts))
            if _alike(shown(at, {}), wanted):
                continue
            free = (name for name in named if name in values and name not in blanked)
            names = [name for name in free if _STAND_IN in shown(at, {name: _STAND_IN}).plain]
            own = {name: html_to_side(values[name], self.find_media) for name in names}
            changed = [name for name in names if not _is_within(own[name], wanted)] or names[:1]
            for main in changed[:1]:
                values |= dict.fromkeys(changed, "")
                rest = without_lines_of(wanted, shown(at, {main: _STAND_IN}))
                values[main] = side_html(rest, self.name_media)
        return FIELD_SEPARATOR.join(values.values())

    def _choice(self, fields: str, card: Placement) -> str | None:
        """The fields after an edit to a choice card. None if it is no longer asked as one."""
        choices, now = self.kind.choices, self.siblings[card.ordinal]
        (shown,) = Note(self.kind, fields, self.tags, self.find_media).undotted_cards([card])
        was = shown.content
        if choices is None or not (now.wrong_options or _alike(was.back, now.back)):
            return None
        values = self.kind.values(fields)
        convert = partial(html_to_side, find_media=self.find_media)
        if (was.back.plain, was.wrong_options) != (now.back.plain, now.wrong_options):
            values |= choices.filled(values, now, convert)
        for names, before, after in (
            ([choices.question], was.front, now.front),
            (choices.explanations, was.extra, now.extra),
        ):
            if names and not _alike(before, after):
                others = without_lines_of(
                    before, Side.joined([convert(values[name]) for name in names])
                )
                values |= dict.fromkeys(names, "")
                values[names[0]] = side_html(without_lines_of(after, others), self.name_media)
        return FIELD_SEPARATOR.join(values.values())

    def _cloze(self, fields: str, card: Placement) -> str:
        """The fields after an edit to a cloze.

        Its cards share one text, which must suit them all.
        """
        patched = self._in_place(fields, card, asking=False)
        patched = patched and self._in_place(patched, card, asking=True)
        whole = self.siblings[card.ordinal].back.plain
        if patched and all(
            _alike(self._shown(patched, card._replace(ordinal=at), asking), _side(now, asking))
            for at, now in self.siblings.items()
            if now.back.plain == whole
            for asking in (True, False)
        ):
            return patched
        return self._rewritten(fields, card, asking=False)

    def _in_place(self, fields: str, card: Placement, asking: bool) -> str | None:
        """The fields with only the differing words changed, or None if that is not enough."""
        before = self._shown(fields, card, asking)
        after = _side(self.siblings[card.ordinal], asking)
        if before is None or _alike(before, after):
            return fields
        fields = self._patched(fields, card, asking, before.plain, after.plain)
        fields = self._with_media(fields, card, asking, before.media, after.media)
        return fields if _alike(self._shown(fields, card, asking), after) else None

    def _patched(self, fields: str, card: Placement, asking: bool, shown: str, wanted: str) -> str:
        """The fields with as many changes as can be made in place, from the last to the first."""
        for change in reversed(list(changes(shown, wanted))):
            next_shown = shown[: change.start] + change.new + shown[change.end :]
            for patched in patches(fields, shown, change):
                side = self._shown(patched, card, asking)
                if side is not None and side.plain.split() == next_shown.split():
                    fields, shown = patched, next_shown
                    break
            else:
                break
        return fields

    def _with_media(
        self, fields: str, card: Placement, asking: bool, had: Sequence[Media], has: Sequence[Media]
    ) -> str:
        """The fields with new media after the side's main field, and without removed media."""
        gone = {item.digest for item in had} - {item.digest for item in has}
        added = [item for item in has if item.digest not in {old.digest for old in had}]
        values, names = self.kind.values(fields), self._fields_of(fields, card, asking)

        def unless_gone(reference: re.Match[str]) -> str:
            shown = html_to_side(reference[0], self.find_media).media
            return "" if any(item.digest in gone for item in shown) else reference[0]

        for name in names:
            values[name] = _MEDIA.sub(unless_gone, values[name])
        for main in names[:1]:
            values[main] += media_html(added, self.name_media)
        return FIELD_SEPARATOR.join(values.values())

    def _fields_of(self, fields: str, card: Placement, asking: bool) -> list[str]:
        """The names of the fields that make a side, its main one first."""
        layout = Note(self.kind, fields, self.tags, self.find_media).layout(card)
        values = self.kind.values(fields)
        pieces: Sequence[Piece] = layout.front if asking else layout.back + layout.extras
        names = [piece.field for piece in pieces if isinstance(piece, Slot)]
        if not (asking or self.kind.is_cloze):
            likeliest = [slot.field for slot in layout.answers]
            names = [name for name in likeliest + names if name not in layout.asked]
        shown = values.keys() - {slot.field for slot in layout.revealed}
        names = [name for name in dict.fromkeys(names) if name in shown]
        return sorted(names, key=lambda name: "{{c" not in values[name])

    def _shown(self, fields: str, card: Placement, asking: bool) -> Side | None:
        note = Note(self.kind, fields, self.tags, self.find_media, choices=False)
        (shown,) = note.undotted_cards([card])
        return None if shown.unusable else _side(shown.content, asking)

    def _rewritten(self, fields: str, card: Placement, asking: bool) -> str:
        """The fields with the side's main one rewritten to hold all that the others do not."""
        values = self.kind.values(fields)
        after = _side(self.siblings[card.ordinal], asking)
        if not (names := self._fields_of(fields, card, asking)):
            return fields
        main, *others = names
        for name in others:
            if not _is_within(html_to_side(values[name], self.find_media), after):
                values[name] = ""
        kept = self._around(values, main, card, asking)
        rest = without_lines_of(after, kept)
        if not self.kind.is_cloze:
            values[main] = side_html(rest, self.name_media)
        elif marked := cloze_html(rest.text, self.siblings):
            values[main] = marked + side_html(Side(media=rest.media), self.name_media)
        else:
            return fields
        return FIELD_SEPARATOR.join(values.values())

    def _around(self, values: dict[str, str], main: str, card: Placement, asking: bool) -> Side:
        """What the side shows besides its main field."""
        stand_in = f"{{{{c{card.ordinal + 1}::{_STAND_IN}}}}}"
        fields = FIELD_SEPARATOR.join((values | {main: stand_in}).values())
        return self._shown(fields, card, asking) or Side()


def _side(content: Content, asking: bool) -> Side:
    if asking:
        return content.front
    back, extra = content.back, content.extra
    return Side(paragraphs(back.text, extra.text), back.media + extra.media)


def _is_within(part: Side, whole: Side) -> bool:
    return part.plain in whole.plain and set(part.media) <= set(whole.media)


def _alike(shown: Side | None, wanted: Side) -> bool:
    return (
        shown is not None
        and shown.plain.split() == wanted.plain.split()
        and {item.digest for item in shown.media} == {item.digest for item in wanted.media}
    )
