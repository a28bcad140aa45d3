"""Asking once more, before something that is hard to take back."""

from dataclasses import replace

from core.engine.screen import Button, Look, Screen, act, row, rows
from core.engine.text import Part, bold, paragraphs
from core.engine.wording import phrase


def cancel(name: str = "cancel") -> Button:
    return act(phrase("Cancel"), name)


def confirm(
    question: str, *consequences: Part, yes: Button, no: Button, instead: Button | None = None
) -> Screen:
    """`yes` names the deed, as in "Delete it". `no` is usually `cancel()`.

    The dangerous button is red and alone on the first row, and the way out is alone on the last,
    where a double tap on the button that led here lands. A gentler choice, `instead`, is between.
    """
    danger = replace(yes, look=Look.DANGER)
    body = paragraphs(bold(question), *consequences)
    return Screen(body, rows(row(danger), row(instead), row(no)))
