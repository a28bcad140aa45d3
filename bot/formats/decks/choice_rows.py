"""The rows of a quiz sheet as choice cards."""

from collections.abc import Callable, Sequence

from bot.formats.decks.choice_columns import ChoiceColumns
from bot.formats.decks.choice_keys import (
    AmbiguousKey,
    Notation,
    Question,
    listed_options,
    notation_of,
    right_and_wrong,
)
from bot.formats.decks.rows import Row, UnreadableTable
from core.engine.text import clip
from core.engine.wording import phrase
from core.study.cards.card import Content, Side
from core.study.cards.choices import MAX_OPTIONS, choice_card

_SAMPLE_ROWS = 2000


class ChoiceRows:
    """Reads the rows of one sheet, whose keys are all written in one way."""

    def __init__(
        self,
        columns: ChoiceColumns,
        headings: Sequence[str],
        rows: Sequence[Row],
        side: Callable[[str], Side],
    ) -> None:
        self.columns, self._side = columns, side
        asked = [row for row in rows if row.cell(columns.question)]
        sample = [self._question(row) for row in asked[:: len(asked) // _SAMPLE_ROWS + 1]]
        heading = "".join(headings[columns.key :][:1]) if columns.key is not None else ""
        if sample and not any(question.key for question in sample):
            raise UnreadableTable(_without_keys(heading))
        try:
            self.notation = Notation.APART if columns.only_wrong else notation_of(sample, heading)
        except AmbiguousKey as doubt:
            raise UnreadableTable(
                phrase(
                    "{doubt}. Write the keys as letters, or head their column “Correct text” or "
                    "“Correct number”, counting from 1",
                    doubt=doubt.args[0],
                )
            ) from doubt

    @property
    def is_quiz(self) -> bool:
        """False if the options may as well be further right answers."""
        beside = self.columns.only_wrong or self.columns.may_be_wrong
        return beside or self.notation is not Notation.APART

    @property
    def notice(self) -> str:
        """How the keys were read, where their author could have meant them otherwise."""
        is_plain = self.columns.only_wrong or self.notation in (Notation.TEXT, Notation.LETTER)
        return (
            ""
            if is_plain
            else phrase("Each key was read as {notation}.", notation=self.notation.value)
        )

    def content(self, row: Row, front: Side) -> Content | str:
        """The row's card, or why it has none."""
        question, name = self._question(row), clip(front.plain, 40)
        if not question.key:
            return phrase("“{question}” has no right answer", question=name)
        if len(question.options) > MAX_OPTIONS:
            return phrase("“{question}” has over {most} options", question=name, most=MAX_OPTIONS)
        counts = self.notation in (Notation.FROM_ONE, Notation.FROM_ZERO)
        is_open = not any(question.options) and not (counts and question.key.isdecimal())
        notation = Notation.APART if is_open else self.notation
        if options := right_and_wrong(question, notation):
            return choice_card(front, *options)
        return phrase(
            "“{question}” has the key “{key}”, which is none of its options",
            question=name,
            key=clip(question.key, 30),
        )

    def _question(self, row: Row) -> Question:
        cells = [self._side(row.cell(at)).plain for at in self.columns.options]
        options = listed_options(cells[0]) if self._is_list else tuple(cells)
        if self.columns.key is not None:
            return Question(self._side(row.cell(self.columns.key)).plain, options)
        bare = tuple(option.strip("*").strip() for option in options)
        starred = (new for new, old in zip(bare, options, strict=True) if new and new != old)
        return Question("\n".join(starred), bare)

    @property
    def _is_list(self) -> bool:
        return len(self.columns.options) == 1


def _without_keys(heading: str) -> str:
    if not heading:
        return phrase(
            "It has no key, so I cannot tell which option is right. "
            "Give each right option's letter in a column headed “Correct”"
        )
    return phrase(
        "The column “{heading}” is empty, so I cannot tell which option is right. "
        "Give each right option's letter in a column headed “Correct”",
        heading=clip(heading, 40),
    )
