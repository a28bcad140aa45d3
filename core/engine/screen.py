"""What a learner sees, in terms that no platform owns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, NamedTuple, TypeAlias

from core.engine.language import ENGLISH, current_language
from core.engine.text import Text
from core.engine.wording import Phrase, phrase

MAX_TOKEN_BYTES = 64
MAX_PRIVATE_BYTES = 44
MAX_ROWS = 5
MAX_ROW_BUTTONS = 5
MAX_CHOICES = 25


class Address(NamedTuple):
    """One prompt of one activity."""

    activity: int
    step: int

    def __str__(self) -> str:
        return f"{self.activity}.{self.step}"


@dataclass(frozen=True, slots=True)
class Act:
    """Hands `name` to the activity that drew the button, once, while its step is showing."""

    name: str
    type: Literal["act"] = "act"


@dataclass(frozen=True, slots=True)
class Go:
    """Runs a command as if the presser had typed it, so it works for anyone, at any time.

    Nothing stops a double tap on it: the command must be safe to repeat.
    """

    command: str
    args: str = ""
    type: Literal["go"] = "go"


@dataclass(frozen=True, slots=True)
class Private:
    """A `Go` that must run out of the group's sight. On Telegram it is a deep link.

    The command and its arguments fit in MAX_PRIVATE_BYTES.
    """

    command: str
    args: str = ""
    type: Literal["private"] = "private"


@dataclass(frozen=True, slots=True)
class Link:
    """Opens a web page."""

    url: str
    type: Literal["link"] = "link"


Action: TypeAlias = Act | Go | Private | Link


class Look(StrEnum):
    """A button's colour, where the platform has colours."""

    PLAIN = "plain"
    PRIMARY = "primary"
    GOOD = "good"
    DANGER = "danger"


@dataclass(frozen=True, slots=True)
class Button:
    """A label and what pressing it does.

    Piped scripts press buttons by label, so a renamed one keeps its released labels in `formerly`:
    `act("Next ›", "page:2").renamed_from("Next")`. They are never shown.
    """

    label: str
    action: Action
    look: Look = Look.PLAIN
    formerly: tuple[str, ...] = ()

    def renamed_from(self, *labels: str) -> "Button":
        return replace(self, formerly=(*self.formerly, *labels))


@dataclass(frozen=True, slots=True)
class Select:
    """One choice among many: a drop-down on Discord, and plain buttons elsewhere."""

    placeholder: str
    options: tuple[Button, ...]


Row: TypeAlias = tuple[Button, ...] | Select


@dataclass(frozen=True, slots=True)
class Ask:
    """A request for text or a file. In a Discord server it is a button, which opens a modal."""

    label: str = phrase("Answer", context="verb")
    placeholder: str = ""
    long: bool = False  # a paragraph rather than a line
    many: bool = False  # may run over several messages, so a quick second one belongs to it
    file: bool = False  # an upload answers it too


class MediaKind(StrEnum):
    """How a file is shown."""

    PICTURE = "picture"
    SOUND = "sound"
    VIDEO = "video"
    FILE = "file"


@dataclass(frozen=True, slots=True)
class Media:
    """A stored file, named by the SHA-256 of its content. Only a FILE shows its `name`."""

    digest: str
    kind: MediaKind
    name: str
    parts: tuple[str, ...] = ()  # for a picture that is drawn from a recipe, the files it needs


class Tone(StrEnum):
    """A screen's accent colour, where the platform has one. It never carries meaning alone."""

    PLAIN = "plain"
    DIM = "dim"
    CYAN = "cyan"
    GOLD = "gold"
    PURPLE = "purple"
    YELLOW = "yellow"
    RED = "red"
    GREEN = "green"


@dataclass(frozen=True, slots=True)
class Screen:
    """Text of any length, with up to five rows of controls; an `ask` needs one place among them.

    The engine fills in `address` for the screens of an activity. A command's `secret` screen is
    not stored, so it cannot be drawn again. A screen is in the `language` that was being spoken
    when it was made, and so are any phrases among its controls.

    Four fields keep scripts that are piped to `lorebound chat` working when a released screen
    changes. People, in a chat or at a keyboard, notice none of them.

    - `hidden`: released buttons that are no longer shown. `#Label` still presses them, and the
      activity's `step` must still take their actions.
    - `piped_rows`: the rows in their released order, shown through a pipe in place of `rows`,
      where a new order would give `#1` another meaning.
    - `numbered`: all the released buttons in order, for a screen that now shows only some. A pipe
      shows `rows`, but these keep their numbers and labels, and new buttons take later numbers.
    - `piped_answer`: marks a question that the release did not ask. A piped conversation takes
      this action at once, so the script's next line meets the screen that it was written for.
    """

    text: Text
    rows: tuple[Row, ...] = ()
    ask: Ask | None = None
    media: tuple[Media, ...] = ()
    tone: Tone = Tone.PLAIN
    address: Address | None = None
    hidden: tuple[Button, ...] = ()
    piped_rows: tuple[Row, ...] = ()
    piped_answer: Act | Go | None = None
    listens: bool = False  # a sound that is sent goes to its activity, as a spoken answer
    secret: bool = False
    numbered: tuple[Button, ...] = ()
    language: str = field(default_factory=current_language)

    def __post_init__(self) -> None:
        if self.language != ENGLISH:
            for name in ("rows", "ask", "hidden", "piped_rows", "numbered"):
                object.__setattr__(self, name, _translated(getattr(self, name)))

    def buttons(self) -> Iterator[Button]:
        for controls in self.rows:
            yield from controls.options if isinstance(controls, Select) else controls

    def actions(self) -> tuple[str, ...]:
        """The names of its `Act` buttons, hidden ones too."""
        buttons = (*self.buttons(), *self.hidden)
        return tuple([button.action.name for button in buttons if isinstance(button.action, Act)])

    def offers(self, name: str) -> bool:
        return name in self.actions()

    def token(self, action: Act | Go | Private) -> str:
        """What a button carries to the platform, and a `Press` brings back."""
        if isinstance(action, Act):
            return f"{self.address}.{action.name}"
        return f"/{action.command} {action.args}".rstrip()


def _translated(control: Any) -> Any:
    match control:
        case tuple():
            return tuple(map(_translated, control))
        case Button(Phrase() as label):
            return replace(control, label=str(label))
        case Select(placeholder, options):
            return Select(str(placeholder), _translated(options))
        case Ask(label, placeholder):
            return replace(control, label=str(label), placeholder=str(placeholder))
    return control


def act(label: str, name: str, look: Look = Look.PLAIN) -> Button:
    return Button(label, Act(name), look)


def go(label: str, command: str, args: str = "", look: Look = Look.PLAIN) -> Button:
    return Button(label, Go(command, args), look)


def row(*buttons: Button | None) -> tuple[Button, ...]:
    return tuple(button for button in buttons if button)


def rows(*controls: Row | None) -> tuple[Row, ...]:
    """The rows that have something in them."""
    return tuple(
        item for item in controls if item and (not isinstance(item, Select) or item.options)
    )


def grid(buttons: Sequence[Button], width: int) -> tuple[Row, ...]:
    return tuple(tuple(buttons[at : at + width]) for at in range(0, len(buttons), width))


HOME = go(phrase("Home"), "start")
