"""`/settings`: every feature's settings in one list."""

from dataclasses import dataclass, replace

from core.dialogs.settings import (
    SETTINGS,
    SETTINGS_BUTTONS,
    LearnerSetting,
    setting_screen,
    settings_screen,
    values,
)
from core.engine.activity import Activity, Advance, CommandSpec, Destination, Move, Stay
from core.engine.inputs import Input, Pressed, Resumed, Typed
from core.engine.registry import Feature
from core.engine.screen import HOME, Button, Screen, act, grid
from core.engine.turn import Turn
from core.engine.wording import phrase, tr
from core.home.next_step import by_command

# The order in which piped scripts know the settings, and the buttons under them.
_RELEASED = (
    *("new", "reviews", "retention", "steps", "rollover", "intervals", "styles", "timer"),
    *("exercise", "quiet", "timezone"),
)
_RELEASED_BUTTONS = ("export", "optimise", "remind", "leave", "link", "start")


@dataclass(frozen=True, slots=True)
class Listing:
    """Each setting's name, label and value, and the buttons to other features' screens."""

    entries: tuple[tuple[str, str, str], ...]
    buttons: tuple[Button, ...]


@dataclass(frozen=True, slots=True)
class Changing:
    """One setting."""

    name: str
    label: str
    help: str
    value: str
    choices: tuple[str, ...]
    typed: bool
    sends: tuple[str, ...] = ()  # each choice's value; an earlier release stored only the labels


class SettingsMenu(Activity[Listing | Changing]):
    """The list, and the screen of each setting."""

    kind = "settings"
    states = Listing | Changing

    def view(self, state: Listing | Changing) -> Screen:
        if isinstance(state, Listing):
            options = {name: act(label, f"open:{name}") for name, label, _ in state.entries}
            below = grid([*state.buttons, HOME], 3)
            screen = settings_screen(
                values(tr("Settings"), state.entries), options.values(), *below
            )
            released = [options[name] for name in _RELEASED if name in options]
            released += by_command([*state.buttons, HOME], _RELEASED_BUTTONS)
            return replace(screen, numbered=tuple(released))
        choices = [act(choice, f"set:{index}") for index, choice in enumerate(state.choices)]
        back = act(tr("Back"), "back")
        return setting_screen(
            state.label, state.value, state.help, choices, back, typed=state.typed
        )

    def step(self, state: Listing | Changing, given: Input, turn: Turn) -> Move[Listing | Changing]:
        match state, given:
            case Listing(), Pressed("open", name):
                return Advance(_opened(name, turn))
            case Changing(), Pressed("set", index):
                value = (state.sends or state.choices)[int(index)]
                return Advance(_changed(state.name, value, turn))
            case Changing(), Typed(value):
                return Advance(_changed(state.name, value, turn))
            case _, Pressed("back") | Resumed():
                return Advance(_listing(turn))
        return Stay(state)


MENU = SettingsMenu()


def _find(name: str, turn: Turn) -> LearnerSetting | None:
    return next((setting for setting in turn.all(SETTINGS) if setting.name == name), None)


def _listing(turn: Turn) -> Listing:
    entries = tuple(each.entry(turn) for each in turn.all(SETTINGS))
    buttons = (replace(button, label=str(button.label)) for button in turn.all(SETTINGS_BUTTONS))
    return Listing(entries, tuple(buttons))


def _opened(name: str, turn: Turn) -> Listing | Changing:
    if (found := _find(name, turn)) is None:
        return _listing(turn)
    offered, (_, label, value) = found.offered(turn), found.entry(turn)
    choices, sends = tuple(shown for shown, _ in offered), tuple(sent for _, sent in offered)
    return Changing(name, label, str(found.help), value, choices, found.typed, sends)


def _changed(name: str, value: str, turn: Turn) -> Listing:
    if setting := _find(name, turn):
        setting.apply(dict(setting.offered(turn)).get(value, value), turn)
        setting.report(turn, turn)
    return _listing(turn)


def _settings(args: str, turn: Turn) -> Destination:
    name, _, value = args.partition(" ")
    name = name.lower()
    return MENU.begin(_changed(name, value.strip(), turn) if value else _opened(name, turn))


FEATURE: Feature = (
    MENU,
    CommandSpec("settings", _settings, phrase("Daily limits, retention and more")),
)
