"""A setting, the screen that lists several, and the screen that changes one.

`core.dialogs.amounts` reads the numbers that people type into them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from core.dialogs.paging import Paging, picker
from core.engine.ports import Hook
from core.engine.screen import Ask, Button, Row, Screen, Select, grid, row, rows
from core.engine.text import Part, Text, bold, dim, lines, paragraphs, text
from core.engine.turn import Turn
from core.engine.wording import english, tr

S = TypeVar("S")
R = TypeVar("R")

Choices: TypeAlias = Sequence[tuple[str, str]]  # a label, and the value that it sends

_ONE_PAGE = Paging()
_SHORT = 12  # characters of a label that fits four to a row


@dataclass(frozen=True)
class Setting(Generic[S, R]):
    """One setting of a subject `S`, such as a turn's learner, a group or a deck's options.

    `apply` takes a choice or, if `typed`, any text, and may raise `Refusal`. It stores the value
    or, where the subject is frozen, returns the changed one.
    """

    name: str
    label: str
    help: str
    current: Callable[[S], str]
    apply: Callable[[str, S], R]
    choices: tuple[str, ...] | Callable[[S], Choices] = ()
    typed: bool = False

    def offered(self, subject: S) -> Choices:
        """A plain choice may be a phrase, which is shown translated and sends its English."""
        pairs = self.choices(subject) if callable(self.choices) else [(c, c) for c in self.choices]
        return [(str(label), english(value)) for label, value in pairs]

    def entry(self, subject: S) -> tuple[str, str, str]:
        """Its name, label and value, for `values`."""
        return self.name, str(self.label), str(self.current(subject))

    def report(self, subject: S, turn: Turn) -> None:
        """Say above the next screen what it has been changed to."""
        turn.note(f"✅ {self.label}: {self.current(subject)}")


LearnerSetting: TypeAlias = Setting[Turn, None]

SETTINGS: Hook[LearnerSetting] = Hook("settings")  # the lines of `/settings`
SETTINGS_BUTTONS: Hook[Button] = Hook("settings buttons")  # `Go` buttons under them


def values(heading: str, entries: Iterable[tuple[str, str, str]]) -> Text:
    """A heading, and a line for each setting."""
    listed = (text(f"{label}: ", bold(value)) for _, label, value in entries)
    return lines(bold(f"⚙️ {heading}"), *listed)


def settings_screen(body: Part, options: Iterable[Button], *below: Row) -> Screen:
    """`body` is made of `values`, and each option opens a `setting_screen`."""
    return Screen(text(body), rows(Select(tr("Change…"), tuple(options)), *below))


def setting_screen(
    label: str,
    value: str,
    about: Part,
    choices: Sequence[Button],
    back: Button,
    *,
    typed: bool,
    paging: Paging = _ONE_PAGE,
    turns: Row | None = None,
) -> Screen:
    """Short choices are rows of buttons. Long or paged ones are a `picker`."""
    how = dim(tr("Pick one, or type your own.")) if typed and choices else None
    body = paragraphs(text(bold(label), f": {value}"), about, how)
    ask = Ask(tr("Type it")) if typed else None
    if paging.pages > 1 or any(len(str(choice.label)) > _SHORT for choice in choices):
        return picker(body, choices, paging, row(back), turns=turns, ask=ask)
    return Screen(body, (*grid(choices, 4), row(back)), ask)
