"""The kinds of setting that groups and decks had of their own, before `core.dialogs.settings`."""

from collections.abc import Callable
from dataclasses import dataclass

from core.dialogs.settings import Choices
from core.groups.menu.pages import Visit, Who
from core.study.cards.card import DeckOptions


@dataclass(frozen=True)
class GroupSetting:
    """A line of a group's settings."""

    name: str
    label: str
    help: str
    current: Callable[[Visit], str]
    apply: Callable[[Visit, str], None]
    choices: Callable[[Visit], Choices] = lambda _visit: ()
    typed: bool = True
    who: Who = Who.HOST


@dataclass(frozen=True)
class Option:
    """A line of a deck's options."""

    label: str
    help: str
    current: Callable[[DeckOptions], str]
    apply: Callable[[DeckOptions, str], DeckOptions]
    choices: tuple[str, ...]
