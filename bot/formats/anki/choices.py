"""Multiple-choice note types, read from their fields, as a script usually draws their options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from random import Random

from bot.formats.decks.choice_columns import named_choices
from bot.formats.decks.choice_keys import (
    AmbiguousKey,
    Notation,
    Question,
    listed_options,
    notation_of,
    right_and_wrong,
    right_places,
    unlabelled,
    written_key,
)
from core.engine.wording import phrase
from core.study.cards.card import Content, Side
from core.study.cards.choices import MAX_OPTIONS, choice_card, right_options

NO_KEY = phrase("Its options are drawn by a script, and I cannot tell which one is right.")

Convert = Callable[[str], Side]  # a field's HTML as a side


@dataclass(frozen=True, slots=True)
class ChoiceFields:
    """The names of the fields that hold a question's parts. One of `options` may list them all."""

    question: str
    options: tuple[str, ...]
    key: str
    only_wrong: bool
    explanations: tuple[str, ...]

    @classmethod
    def among(cls, fields: Sequence[str]) -> "ChoiceFields | None":
        found = named_choices(fields)
        if found is None or found.key is None:
            return None
        options, notes = (
            tuple(fields[at] for at in places) for places in (found.options, found.explanations)
        )
        return cls(fields[found.question], options, fields[found.key], found.only_wrong, notes)

    def card(self, values: Mapping[str, str], front: Side, convert: Convert) -> Content | None:
        """The note's card, without its extra. None unless its key names one of its options."""
        question = self._question(values, convert)
        if not (notation := self._notation(question)):
            return None
        sides = [convert(values[name]) for name in self.options]
        if any(side.media and not side.text for side in sides):
            return _with_pictures(front, sides, right_places(question, notation))
        options = right_and_wrong(question, notation)
        if options is None:
            return None
        card = choice_card(front, *options)
        return replace(card, back=Side(card.back.text, convert(values[self.key]).media))

    def holds(self, content: Content) -> bool:
        """Whether there are fields enough for the card's options."""
        right = () if self.only_wrong else right_options(content)
        return len(self.options) == 1 or len(right + content.wrong_options) <= len(self.options)

    def filled(
        self, values: Mapping[str, str], content: Content, convert: Convert
    ) -> dict[str, str]:
        """The option and key fields for an edited card, in the order and notation that they had."""
        before, right = self._question(values, convert), right_options(content)
        notation = self._notation(before) or Notation.TEXT
        old = [" ".join(option.split()) for option in unlabelled(before.options)]
        wanted = [*(() if notation is Notation.APART else right), *content.wrong_options]
        added = iter([option for option in wanted if option not in old])
        placed = (option if option in wanted else next(added, "") for option in old)
        options = [*filter(None, placed), *added]
        places = [at for at, option in enumerate(options) if option in right]
        key = written_key(places, options, notation) if places else "\n".join(right)
        if len(self.options) == 1:
            return {self.options[0]: as_lines(options), self.key: as_lines(key.split("\n"))}
        kept = dict(zip(before.options, map(values.__getitem__, self.options), strict=True))
        written = [kept.get(option) or escape(option) for option in options]
        fields = dict(zip(self.options, written + [""] * len(self.options), strict=False))
        return fields | {self.key: as_lines(key.split("\n"))}

    def _question(self, values: Mapping[str, str], convert: Convert) -> Question:
        sides = [convert(values[name]) for name in self.options]
        options = tuple(side.plain or ("[picture]" if side.media else "") for side in sides)
        options = listed_options(options[0]) if len(options) == 1 else options
        return Question(convert(values[self.key]).plain, options)

    def _notation(self, question: Question) -> Notation | None:
        filled = sum(map(bool, question.options))
        if not (question.key and 1 - self.only_wrong < filled <= MAX_OPTIONS):
            return None
        if self.only_wrong:
            return Notation.APART
        if set(question.key.split()) == {"0"} and " " in question.key:
            return Notation.MASK
        try:
            notation = notation_of([question], self.key)
        except AmbiguousKey:
            return None
        return None if notation is Notation.APART else notation  # one note is too little to tell


def as_lines(options: Sequence[str]) -> str:
    return "<br>".join(escape(option, quote=False) for option in options)


def shuffled_options(content: Content) -> list[str]:
    """All the options, in an order that is the same in every export."""
    options = sorted((*right_options(content), *content.wrong_options))
    Random(content.front.plain).shuffle(options)
    return options


def _with_pictures(front: Side, options: Sequence[Side], right: Sequence[int]) -> Content | None:
    """Pictures cannot be picked, so the question shows them all and the answer the right one."""
    back = Side.joined([options[at] for at in right])
    return Content(Side.joined([front, *options]), back, back.plain) if back else None
