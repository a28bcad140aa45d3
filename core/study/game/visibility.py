"""The setting that hides the game. XP and the streak are still counted while it is hidden."""

from collections.abc import Iterable

from core.engine.screen import HOME, Button, Go, Look, Screen, go, row
from core.engine.text import text
from core.engine.turn import Turn
from core.engine.wording import tr
from core.study.people.learners import learner_of

GAME_COMMANDS = frozenset({"battle", "practice", "boss", "hero", "map", "quests"})


def game_is_hidden() -> Screen:
    show = go(tr("Show the game"), "settings", "game on", Look.PRIMARY)
    return Screen(text(tr("That is part of the game, which you have hidden.")), (row(show, HOME),))


def shows_game(turn: Turn) -> bool:
    return learner_of(turn).settings.game


def visible(buttons: Iterable[Button], game: bool) -> tuple[Button, ...]:
    """The buttons, without those that lead into the game if it is hidden."""
    return tuple(
        button
        for button in buttons
        if game or not (isinstance(button.action, Go) and button.action.command in GAME_COMMANDS)
    )
