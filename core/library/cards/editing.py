"""Rewriting a card, and with it the siblings that show the same words."""

import re
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum

from core.engine.errors import Refusal
from core.engine.screen import Media
from core.engine.text import Style, Text, plain, text
from core.engine.wording import tr
from core.library.cards.formatting import in_looks, is_unstyled, looks_of, revised
from core.study.cards.card import CardKind, Content, Side
from core.study.cards.choices import require_few_options, right_options, tidy_options
from core.study.cards.cloze import cloze_cards
from core.study.cards.expected_answer import gist
from core.study.cards.syntax import numbered_gaps
from core.study.cards.utterances import after_edit

Siblings = Mapping[int, Content]  # by ordinal

_BLANK = re.compile(r"\[[^\[\]]*\]")


class Field(StrEnum):
    """A part of a card that can be rewritten. A cloze's front and back are one text."""

    FRONT = "front"
    BACK = "back"
    EXTRA = "extra"
    TEXT = "text"
    OPTIONS = "options"  # a choice card's wrong ones, one a line

    def of(self, content: Content) -> Side:
        if self is Field.OPTIONS:
            return Side(text("\n".join(content.wrong_options)))
        return {Field.BACK: content.back, Field.EXTRA: content.extra}.get(self, content.front)


def fields_of(content: Content) -> tuple[Field, ...]:
    if content.kind is CardKind.CLOZE:
        return Field.TEXT, Field.EXTRA
    options = (Field.OPTIONS,) if content.wrong_options else ()
    return Field.FRONT, Field.BACK, Field.EXTRA, *options


def as_typed(field: Field, ordinal: int, siblings: Siblings) -> str:
    """What to copy and alter."""
    return (
        _cloze_source(ordinal, siblings)[0]
        if field is Field.TEXT
        else field.of(siblings[ordinal]).plain
    )


def rewritten(
    field: Field,
    ordinal: int,
    siblings: Siblings,
    typed: str | None,
    media: tuple[Media, ...] | None,
) -> dict[int, Content]:
    """The cards that change. None leaves the words, or the media, as they are."""
    content = siblings[ordinal]
    old = field.of(content)
    if field is Field.TEXT:
        return _recloze(ordinal, siblings, typed, media)
    if field is Field.OPTIONS:
        return {ordinal: _with_options(content, typed, media)}
    words = old.text if typed is None else revised(old.text, typed)
    is_masked = any(item.parts for item in old.media)
    if is_masked and media is not None:
        raise Refusal(
            tr("A masked picture can be changed only in Anki. Here you can edit its words.")
        )
    speech = after_edit(old.speech, old.plain, plain(words))
    new = Side(words, old.media if media is None else media, old.figures, speech)
    if not new and field is not Field.EXTRA:
        raise Refusal(
            tr("That would leave the front empty, so nothing was changed.")
            if field is Field.FRONT
            else tr("That would leave the back empty, so nothing was changed.")
        )
    changed = {ordinal: _with(content, field, new)}
    for other, sibling in siblings.items():
        sharing = [Field.EXTRA] if field is Field.EXTRA else [Field.FRONT, Field.BACK]
        for place in sharing if other != ordinal else ():
            if (place.of(sibling).plain, place.of(sibling).media) == (old.plain, old.media):
                changed[other] = _with(sibling, place, new)
            elif is_masked and place is field:  # each card has its own mask, under the same words
                changed[other] = _with(sibling, place, replace(place.of(sibling), text=words))
    return changed


def _with(content: Content, field: Field, side: Side) -> Content:
    if field is Field.EXTRA:
        return replace(content, extra=side)
    if field is Field.FRONT:
        return replace(content, front=side)
    if side.text == content.back.text:
        return replace(content, back=side)
    changed = replace(content, back=side, answer=gist(side.text), accepted=())
    if set(right_options(changed)) & set(content.wrong_options):  # the key is being corrected
        options = (*content.wrong_options, *right_options(content))
        wrong = tuple(one for one in options if one not in right_options(changed))
        return replace(changed, wrong_options=wrong)
    return changed


def _with_options(content: Content, typed: str | None, media: tuple[Media, ...] | None) -> Content:
    if media or typed is None:
        raise Refusal(tr("Options are text only, so nothing was changed. Send them one a line."))
    options = tidy_options(typed.split("\n"))
    require_few_options(options)
    wrong = tuple(option for option in options if option not in right_options(content))
    return replace(content, wrong_options=wrong)


def _recloze(
    ordinal: int, siblings: Siblings, typed: str | None, media: tuple[Media, ...] | None
) -> dict[int, Content]:
    _, ordinals = _cloze_source(ordinal, siblings)
    cards = {n: siblings[n] for n in ordinals}
    if typed is not None:
        made = {number - 1: card for number, card in cloze_cards(numbered_gaps(typed)).items()}
        if len(made) != len(ordinals):
            gaps = ", ".join(f"{{{{c{n + 1}::…}}}}" for n in ordinals)
            raise Refusal(tr("Keep one gap for each card: {gaps}. Nothing was changed.", gaps=gaps))
        cards = {
            n: _regapped(cards[n], new) for n, new in zip(ordinals, made.values(), strict=True)
        }
    if media is not None:
        cards = {n: replace(c, front=replace(c.front, media=media)) for n, c in cards.items()}
    return cards


def _regapped(old: Content, new: Content) -> Content:
    """Bold marks the gaps, so it moves with them. All other formatting stays with its words."""
    looks = looks_of(old.back.text)
    for start, end, _ in _gaps(old):
        looks[start:end] = [(style & ~Style.BOLD, link) for style, link in looks[start:end]]
    whole = in_looks(old.back.plain, looks)

    def formatted(marked: Text) -> Text:
        if is_unstyled(whole):
            return marked
        pairs = zip(looks_of(revised(whole, plain(marked))), looks_of(marked), strict=True)
        return in_looks(plain(marked), [(style | mark, link) for (style, link), (mark, _) in pairs])

    return replace(
        old,
        front=replace(old.front, text=formatted(new.front.text)),
        back=replace(old.back, text=formatted(new.back.text)),
        answer=new.answer,
        accepted=old.accepted if new.answer == old.answer else (),
    )


def _cloze_source(ordinal: int, siblings: Siblings) -> tuple[str, list[int]]:
    """The text with its gaps marked, and the cards that it covers.

    Those are this card and each sibling whose gaps lie clear of the ones before it.
    """
    whole = siblings[ordinal].back.plain
    marks: list[tuple[int, int, str]] = []
    covered = []
    for other in sorted(siblings, key=lambda n: n != ordinal):
        gaps = _gaps(siblings[other]) if siblings[other].back.plain == whole else []
        is_clear = all(end <= a or b <= start for start, end, _ in gaps for a, b, _ in marks)
        if other == ordinal or (gaps and is_clear):
            covered.append(other)
            marks += [(a, b, f"{{{{c{other + 1}::{whole[a:b]}{hint}}}}}") for a, b, hint in gaps]
    for start, end, mark in sorted(marks, reverse=True):
        whole = whole[:start] + mark + whole[end:]
    return whole, sorted(covered)


def _gaps(cloze: Content) -> list[tuple[int, int, str]]:
    """Where the back has words in place of the front's blanks, each with its hint."""
    front, back = cloze.front.plain, cloze.back.plain
    blanks = [blank for blank in _BLANK.finditer(front) if blank[0] not in back]
    if not blanks:
        return []
    gaps, at = [], blanks[0].start()
    for blank, stop in zip(blanks, [*(b.start() for b in blanks[1:]), None], strict=True):
        after = front[blank.end() : stop]
        end = len(back) - len(after) if stop is None else back.find(after, at + 1)
        if end <= at:
            return []
        gaps.append((at, end, "" if blank[0] == "[...]" else f"::{blank[0][1:-1]}"))
        at = end + len(after)
    return gaps
