"""The menu as slash commands, and their options back as a line of arguments."""

from collections.abc import Mapping, Sequence
from typing import Any

from discord import AppCommandOptionType, Locale

from bot.adapters.discord.markdown import shorten
from bot.adapters.languages import in_language
from core.engine.gateway import Argument, ArgumentKind, MenuEntry, Scope
from core.engine.language import ENGLISH, nearest_language

_SERVER, _BOT_DM, _OTHER_DM = 0, 1, 2
_SERVER_INSTALL, _USER_INSTALL = 0, 1
ON_MESSAGE, _ENTRY_POINT = 3, 4  # types of command
_SET_BY_DISCORD = ("application_id", "version")
_OPTION_TYPES = {
    ArgumentKind.TEXT: AppCommandOptionType.string.value,
    ArgumentKind.NUMBER: AppCommandOptionType.integer.value,
    ArgumentKind.FILE: AppCommandOptionType.attachment.value,
}


def slash_commands(menu: Sequence[MenuEntry], *, user_install: bool) -> list[Any]:
    """With an entry in a message's Apps menu for each command that can be used on one."""
    on_messages = [
        {
            "type": ON_MESSAGE,
            **_worded("name", entry.on_message, 32),
            **_whereabouts(entry, user_install),
        }
        for entry in menu
        if entry.on_message
    ]
    return [*(_command(entry, user_install) for entry in menu), *on_messages]


def entry_points(registered: Sequence[Mapping[str, Any]]) -> list[Any]:
    """The command that launches an Activity. Discord refuses a new list that leaves it out."""
    return [
        {name: value for name, value in command.items() if name not in _SET_BY_DISCORD}
        for command in registered
        if command.get("type") == _ENTRY_POINT
    ]


def arguments(menu: Sequence[MenuEntry], data: Mapping[str, Any]) -> str:
    """The typed options in the menu's order, whatever order they were filled in."""
    declared = [a.name for entry in menu if entry.name == data["name"] for a in entry.arguments]
    given = {
        option["name"]: str(option["value"]).strip()
        for option in data.get("options", ())
        if option["type"] != _OPTION_TYPES[ArgumentKind.FILE]
    }
    return " ".join(given[name] for name in dict.fromkeys([*declared, *given]) if given.get(name))


def _worded(field: str, wording: str, limit: int) -> dict[str, Any]:
    """A field in English, and in each of Discord's locales that we have a language for."""
    ours = {locale.value: nearest_language(locale.value) for locale in Locale}
    translations = {
        locale: shorten(in_language(language, wording), limit)
        for locale, language in ours.items()
        if language not in ("", ENGLISH)
    }
    return {
        field: shorten(in_language(ENGLISH, wording), limit),
        f"{field}_localizations": translations,
    }


def _whereabouts(entry: MenuEntry, user_install: bool) -> dict[str, list[int]]:
    if entry.scope is Scope.GROUP:
        installs, contexts = [_SERVER_INSTALL], [_SERVER]
    elif user_install:
        installs, contexts = [_SERVER_INSTALL, _USER_INSTALL], [_SERVER, _BOT_DM, _OTHER_DM]
    else:
        installs, contexts = [_SERVER_INSTALL], [_SERVER, _BOT_DM]
    return {"integration_types": installs, "contexts": contexts}


def _command(entry: MenuEntry, user_install: bool) -> dict[str, Any]:
    return {
        "type": 1,
        "name": entry.name,
        **_worded("description", entry.summary, 100),
        "options": [_option(argument) for argument in entry.arguments],
        **_whereabouts(entry, user_install),
    }


def _option(argument: Argument) -> dict[str, Any]:
    option = {
        "type": _OPTION_TYPES[argument.kind],
        "name": argument.name,
        **_worded("description", argument.help, 100),
        "required": False,
    }
    completed = argument.suggested and argument.kind is ArgumentKind.TEXT
    return {**option, "autocomplete": True} if completed else option
