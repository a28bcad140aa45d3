"""A choice card in a review or a battle: its lettered options, and the grade of a pick."""

from random import Random

from core.engine.screen import MAX_ROW_BUTTONS, Button, act
from core.engine.text import Text, bold, lines, text
from core.review.states import Face
from core.study.cards.choices import right_options
from core.study.grading import Grade, Verdict
from core.study.options.authored import authored_options

_LETTERS = "ABCDE"


def listed(face: Face) -> Text:
    options = zip(_LETTERS, _options(face)[1], strict=False)
    return lines(*(text(bold(f"{letter}."), " ", option) for letter, option in options))


def buttons(face: Face) -> tuple[Button, ...]:
    return tuple(act(_LETTERS[at], f"pick:{at}") for at in range(len(_options(face)[1])))


def picked(face: Face, at: int) -> str:
    return _options(face)[1][at]


def spelt_out(face: Face, typed: str) -> str:
    """The option that a typed letter stands for, unless the letter is an option itself."""
    options, letter = _options(face)[1], typed.strip(" .()").upper()
    if letter in map(str.upper, options):
        return typed
    return dict(zip(_LETTERS, options, strict=False)).get(letter, typed)


def grade_option(face: Face, typed: str) -> Grade | None:
    """The grade of an answer that is one of the card's options, however alike those are."""
    key, shown = _options(face)
    if not shown:
        return None
    right = (key, *right_options(face.content), *face.content.accepted)
    for form in (str.strip, lambda words: words.strip().casefold()):
        if form(typed) in map(form, right):
            return Grade(Verdict.RIGHT)
        if form(typed) in map(form, (*shown, *face.content.wrong_options)):
            return Grade(Verdict.WRONG)
    return None


def _options(face: Face) -> tuple[str, tuple[str, ...]]:
    """The key and the options. Their order changes with each review, but not with an undo."""
    if not face.content.wrong_options:
        return "", ()
    chance = Random(f"{face.card_id} {face.reps}")
    return authored_options(face.content, chance, MAX_ROW_BUTTONS - 1) or ("", ())
