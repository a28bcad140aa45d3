"""A command's own screen, on which typed text is taken as that command's arguments."""

from dataclasses import dataclass

from core.engine.activities import Begin
from core.engine.activity import Activity, Leave, Move, Stay
from core.engine.inputs import Input, Typed
from core.engine.screen import Ask, Go, Row, Screen
from core.engine.text import Text
from core.engine.turn import Turn


@dataclass(frozen=True, slots=True)
class Asked:
    """A screen of `Go` buttons, and the command that it belongs to."""

    command: str
    screen: Screen


class CommandPrompt(Activity[Asked]):
    """Lets "18:30" do for "/remind 18:30"."""

    kind = "command prompt"
    states = Asked

    def view(self, state: Asked) -> Screen:
        return state.screen

    def step(self, state: Asked, given: Input, turn: Turn) -> Move[Asked]:
        if isinstance(given, Typed):
            return Leave(state, Go(state.command, given.text))
        return Stay(state)


PROMPT = CommandPrompt()


def prompt(command: str, ask: Ask, body: Text, controls: tuple[Row, ...]) -> Begin:
    return PROMPT.begin(Asked(command, Screen(body, controls, ask)))
