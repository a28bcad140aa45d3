"""A note's cards as Anki renders them, turned into what a chat can show."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from bot.formats.anki import speech
from bot.formats.anki.attachments import with_latex_pictures
from bot.formats.anki.choices import NO_KEY, ChoiceFields
from bot.formats.anki.colours import with_dots, with_tints
from bot.formats.anki.filters import FILTERS, kana, kanji
from bot.formats.anki.layout import SPECIAL_FIELDS, Layout
from bot.formats.anki.notetype import NoteType
from bot.formats.anki.occlusion import occlusion
from bot.formats.anki.sides import (
    heard,
    is_no_answer,
    shows,
    split_cloze,
    without_front,
    without_lines_of,
)
from bot.formats.anki.template import BrokenTemplate, Piece, Slot
from bot.formats.markup.html import FindMedia, html_to_side
from bot.formats.markup.maths import readable
from bot.formats.pictures.recipes import RecipeFolder
from bot.formats.pictures.shapes import MARK, Undrawable
from core.engine.text import bold, clip, lines, paragraphs, text
from core.engine.wording import phrase
from core.study.cards.card import SUBDECK, CardKind, Content, Side
from core.study.cards.cloze import Cloze
from core.study.cards.expected_answer import MAX_TYPED_CHARS, gist
from core.study.cards.utterances import Utterance

EMPTY = phrase("Anki calls this card empty.")
OCCLUSION = phrase("Its image occlusion cannot be drawn.")
# Untranslated, since a sync or a re-import must draw the same card from a note in any language.
WHAT_IS_HIDDEN = "What is under the marked mask?"
UNSEEN = phrase("Its front needs a script or a missing file, so there is nothing to show.")
SCRIPTED = phrase("Its answer needs a script, so its back would only repeat its front.")

_OPENER = re.compile(r"\{\{c[\d,]+::")
_LATEX = re.compile(r"\\|_[{\d]|\^[^(]")
_NOTHING = Side()


class Placement(NamedTuple):
    """Which card of its note it is, and what the special fields say of it."""

    ordinal: int
    deck: str
    id: int = 0
    flag: int = 0


class Rendered(NamedTuple):
    """A card, and why it cannot be studied if it cannot."""

    content: Content
    unusable: str = ""


class Note:
    """One note, whose cards share the work of converting its fields."""

    def __init__(
        self,
        kind: NoteType,
        joined: str,
        tags: str,
        find_media: FindMedia,
        choices: bool = True,
        recipes: RecipeFolder | None = None,
    ) -> None:
        """Without `choices`, a multiple-choice note gives only what its template shows.

        Image occlusion needs `recipes`, the folder that holds the note's files.
        """
        self._recipes = recipes
        self._kind = kind
        self._choices = kind.choices if choices else None
        self._tags = tags
        self._find_media = find_media
        self._occluded = kind.occludes or MARK in joined
        self._values = kind.values(joined)
        self._tinting = False
        self._undotted: dict[str, str] = {}
        self._sides: dict[str, Side] = {}
        self._clozes: dict[str, Cloze] = {}

    def cards(self, placements: Sequence[Placement]) -> list[Rendered]:
        cards = self.undotted_cards(placements)
        dotted = with_dots(self._values, self._kind.stylesheet.colours)
        if not (dotted or self._kind.tints):
            return cards
        as_written, self._values = self._values, self._values | dotted
        self._tinting, self._undotted = (
            self._kind.tints,
            {name: as_written[name] for name in dotted},
        )
        marked = self.undotted_cards(placements)
        self._values, self._tinting = as_written, False
        return list(map(_with_sides_of, cards, marked))

    def undotted_cards(self, placements: Sequence[Placement]) -> list[Rendered]:
        """The cards without the dots that stand in for colours."""
        return [self._card(placement, placements) for placement in placements]

    def layout(self, card: Placement) -> Layout:
        """The card's layout. As a side effect, the special fields now describe this card."""
        if self._kind.special_fields:
            special = {
                "Tags": self._tags.strip(),
                "Type": self._kind.name,
                "Deck": card.deck,
                "Subdeck": card.deck.rpartition(SUBDECK)[2],
                "Card": self._kind.template(card.ordinal).name,
                "CardFlag": f"flag{card.flag}",
                "CardID": str(card.id),
            }
            self._values |= {name: html.escape(special[name]) for name in self._kind.special_fields}
        return self._kind.layout(card.ordinal, self._values)

    def _card(self, card: Placement, family: Sequence[Placement]) -> Rendered:
        try:
            layout = self.layout(card)
        except BrokenTemplate as error:
            return self._unusable(phrase("Its template is broken: {cause}.", cause=error.args[0]))
        ordinal = card.ordinal
        if self._lacks_deletion(ordinal) if self._kind.is_cloze else layout.blank:
            return self._unusable(EMPTY)
        if self._occluded:
            return self._occlusion_card(layout, ordinal)
        front = self._side(layout.front, ordinal, asking=True)
        said, told = self._speech(layout, ordinal) if layout.spoken else ((), ())
        back = self._back(layout, ordinal, front) if front or said else _NOTHING
        if self._choices and self._choices.question in layout.asked:
            if content := self._choice_card(self._choices, layout, ordinal, front, back):
                return Rendered(content)
            if front and back.plain in ("", front.plain) and not back.media:
                return self._unusable(NO_KEY)
        if not (front or said):
            return self._unusable(UNSEEN)
        content = self._content(layout, card, family, front, back)
        is_repeat = content.back == front and not (content.answer or content.extra or content.more)
        if (
            is_repeat
            and not self._kind.is_cloze
            and "<script" in self._kind.template(ordinal).answer
        ):
            return self._unusable(SCRIPTED)
        if said or told:
            listening = not self._asks(layout, ordinal, front)
            content = speech.added(content, said, told, listening=listening)
        return Rendered(content)

    def _speech(self, layout: Layout, ordinal: int) -> Sequence[tuple[Utterance, ...]]:
        """What is said with the question, and what with the answer."""
        return [
            speech.utterances(pieces, partial(self._filled, ordinal=ordinal, asking=asking))
            for pieces, asking in zip(layout.spoken, (True, False), strict=True)
        ]

    def _asks(self, layout: Layout, ordinal: int, front: Side) -> bool:
        """Whether the front shows something of the note, and not only the template's words."""
        if self._kind.is_cloze or front.media:
            return bool(front)
        fixed = [p for p in layout.front if isinstance(p, str) or p.field in SPECIAL_FIELDS]
        return front.plain.split() != self._side(fixed, ordinal, asking=True).plain.split()

    def _content(
        self, layout: Layout, card: Placement, family: Sequence[Placement], front: Side, back: Side
    ) -> Content:
        ordinal = card.ordinal
        hint = self._side(layout.hints, ordinal, asking=True) if layout.hints else _NOTHING
        extra = self._side(layout.extras, ordinal) if layout.extras else _NOTHING
        if hint.media:
            extra = replace(extra, media=tuple(dict.fromkeys(extra.media + hint.media)))
        if self._kind.is_cloze:
            kind, answers = CardKind.CLOZE, self._hidden(layout, ordinal)
            if layout.adds:
                back, extra = split_cloze(back, self._side(layout.front, ordinal).plain, extra)
        else:
            answers = self._answers(layout, ordinal, front, back)
            if layout.repeats:
                back = without_front(back, front, answers[0])
            if is_no_answer(answers[0], front, back):
                answers = ("",)
            if not front.text and answers[0]:  # a sound is answered by what it says, too
                answers = tuple(dict.fromkeys((*answers, *heard(front, back))))
            paired = len(family) > 1 and self._is_paired(layout, card, family)
            kind = CardKind.PAIRED if paired else CardKind.BASIC
        content = Content(front, back, answers[0], extra, hint.text, kind, answers[1:])
        return self._with_more(content, layout, ordinal)

    def _occlusion_card(self, layout: Layout, ordinal: int) -> Rendered:
        """The masked pictures, with whatever else the template shows."""
        if self._recipes is None:
            return self._unusable(OCCLUSION)
        try:
            masked = occlusion(self._kind, self._values, ordinal, self._find_media, self._recipes)
        except Undrawable as reason:
            return self._unusable(
                phrase("Its image occlusion cannot be drawn: {cause}.", cause=reason.args[0])
            )
        as_written, self._values = self._values, self._values | dict.fromkeys(masked.fields, "")
        asked, extra = self.beside_picture(layout, ordinal)
        # Another field may hold the bare picture too.
        others = (media for media in asked.media if media.digest not in masked.question.parts)
        content = Content(
            front=Side(asked.text or text(WHAT_IS_HIDDEN), (masked.question, *others)),
            back=Side(media=(masked.answer,)),
            answer="",
            extra=extra,
            hint=self._side(layout.hints, ordinal, asking=True).text,
        )
        content = self._with_more(content, layout, ordinal)
        self._values = as_written
        return Rendered(content)

    def beside_picture(self, layout: Layout, ordinal: int) -> tuple[Side, Side]:
        """An occlusion's heading and extra, given a note whose picture and masks are blanked."""
        asked = self._side(layout.front, ordinal, asking=True)
        told = Side.joined([self._side(part, ordinal) for part in (layout.back, layout.extras)])
        return asked, without_lines_of(told, asked)

    def _with_more(self, content: Content, layout: Layout, ordinal: int) -> Content:
        """With the fields that are behind buttons, each under its name."""
        if not layout.revealed:
            return content
        filled = ((slot, self._filled(slot, ordinal, asking=False)) for slot in layout.revealed)
        sides = {slot.field: side for slot, value in filled if (side := self._converted(value))}
        words = paragraphs(*(lines(bold(name), side.text) for name, side in sides.items()))
        return replace(content, more=replace(Side.joined([*sides.values()]), text=words))

    def _choice_card(
        self, choices: ChoiceFields, layout: Layout, ordinal: int, front: Side, back: Side
    ) -> Content | None:
        """Other fields stay on the side where the template shows them."""
        parts = {*choices.options, choices.key}
        told = {piece.field for piece in layout.back + layout.extras if isinstance(piece, Slot)}
        if parts.isdisjoint(layout.asked | told):
            return None
        sides = {name: self._converted(self._values[name]) for name in self._kind.fields}
        others = [name for name in sides if name not in parts and sides[name]]
        asked = [
            name
            for name in others
            if name == choices.question or (name in layout.asked and shows(front, sides[name]))
        ]
        notes = [
            sides[name]
            for name in others
            if name in told.difference(asked)
            and (name in choices.explanations or shows(back, sides[name]))
        ]
        question = Side.joined([sides[name] for name in asked])
        content = choices.card(self._values, question, self._converted) if question else None
        hint = self._side(layout.hints, ordinal, asking=True).text if layout.hints else ()
        return content and replace(content, extra=Side.joined(notes), hint=hint)

    def _unusable(self, reason: str) -> Rendered:
        """A card that cannot be studied. Its front serves only to identify it."""
        texts = (self._converted(value).plain for value in self._values.values())
        label = next((words for words in texts if words and MARK not in words), "")
        return Rendered(Content.basic(clip(label or self._kind.name, 200), ""), reason)

    def _back(self, layout: Layout, ordinal: int, front: Side) -> Side:
        if back := self._side(layout.back, ordinal):
            return back
        # Some templates repeat the front, and let their CSS uncover the answer in it.
        whole = self._side(layout.whole_back, ordinal)
        return whole if whole != front else _NOTHING

    def _side(self, pieces: Sequence[Piece], ordinal: int, asking: bool = False) -> Side:
        markup = ""
        for piece in pieces:
            markup += piece if isinstance(piece, str) else self._filled(piece, ordinal, asking)
        if self._tinting:
            template = self._kind.template(ordinal)
            written = "".join((template.question, template.answer, *self._values.values()))
            markup = with_tints(markup, written, self._kind.stylesheet.colours)
        return self._converted(self._kind.stylesheet.visible(markup, ordinal))

    def _converted(self, markup: str) -> Side:
        side = self._sides.get(markup)
        if side is None:
            shown = markup
            if "[" in markup:
                shown = with_latex_pictures(speech.without(markup), self._find_media)
            side = self._sides[markup] = html_to_side(shown, self._find_media)
        return side

    def _filled(self, slot: Slot, ordinal: int, asking: bool) -> str:
        value = self._values.get(slot.field, "")
        if "text" in slot.filters:  # which drops colours, so it must not keep their dots
            value = self._undotted.get(slot.field, value)
        for name in slot.filters:
            if name in FILTERS:
                value = FILTERS[name](value)
            elif name == "cloze-only":
                value = "..." if asking else ", ".join(self._cloze(value).answers(ordinal + 1))
            elif name == "cloze":
                cloze = self._cloze(value)
                show = cloze.question if asking else cloze.revealed
                value = show(ordinal + 1, "<b>{}</b>".format) if cloze.answers(ordinal + 1) else ""
        return value

    def _cloze(self, value: str) -> Cloze:
        if value not in self._clozes:
            # Anki drops all that follows a deletion which is never closed.
            parts = Cloze.parse(value).parts
            closed = takewhile(lambda p: not (isinstance(p, str) and _OPENER.fullmatch(p)), parts)
            self._clozes[value] = Cloze(tuple(closed))
        return self._clozes[value]

    def _lacks_deletion(self, ordinal: int) -> bool:
        values = self._values.values()
        return not any("{{c" in v and self._cloze(v).answers(ordinal + 1) for v in values)

    def _hidden(self, layout: Layout, ordinal: int) -> tuple[str, ...]:
        """What a cloze hides, then its other spellings."""
        slots = [slot for slot in layout.front if isinstance(slot, Slot)]
        parts, has_readings = [], False
        for slot in dict.fromkeys(slot for slot in slots if "cloze" in slot.filters):
            value = self._values[slot.field]
            has_readings |= "furigana" in slot.filters
            in_maths = "\\(" in value or "\\[" in value
            for part in self._cloze(value).answers(ordinal + 1):
                words = " ".join(self._converted(part).plain.split())
                parts.append(readable(words) if in_maths and _LATEX.search(words) else words)
        answer = ", ".join(filter(None, parts))
        if len(answer) > MAX_TYPED_CHARS:
            return ("",)
        return tuple(dict.fromkeys((kanji(answer), kana(answer)))) if has_readings else (answer,)

    def _answers(self, layout: Layout, ordinal: int, front: Side, back: Side) -> tuple[str, ...]:
        """The answer, then its other spellings."""
        if not layout.answers:
            return ("" if layout.asked and layout.repeats else gist(back.text),)
        for slot in layout.answers:
            side = back if layout.back == (slot,) else self._side((slot,), ordinal)
            # A field may be missing from the back because it is hidden, or feeds a script.
            shown = side is back or (side.text and side.plain[:20].strip() in back.plain)
            if not (shown or layout.certain):
                continue
            if "furigana" not in slot.filters:
                return (gist(side.text),)
            value = self._values[slot.field]
            spellings = (gist(self._converted(spell(value)).text) for spell in (kanji, kana))
            unasked = [word for word in spellings if word != front.plain]
            return tuple(dict.fromkeys(unasked)) or ("",)
        return ("",)

    def _is_paired(self, layout: Layout, card: Placement, family: Sequence[Placement]) -> bool:
        for sibling in family:
            if sibling is not card and layout.answers:
                try:
                    other = self._kind.layout(sibling.ordinal, self._values)
                except BrokenTemplate:
                    continue
                if layout.answers[0].field in other.asked:
                    return True
        return False


def _with_sides_of(card: Rendered, marked: Rendered) -> Rendered:
    """The card as `marked` shows it, with its own answers. Options would give a colour away."""
    if card.unusable or marked.unusable or card.content.wrong_options:
        return card
    own = card.content
    return Rendered(replace(marked.content, answer=own.answer, accepted=own.accepted))
