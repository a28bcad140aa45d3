"""What the program offers to people and to their scripts, as plain data."""

import argparse

from bot.cli import parser
from bot.diagnostics.doctor import sections
from bot.settings import PREFIX


def chat_commands(registry):
    return {
        name: {
            "listed": bool(spec.summary),
            "scope": spec.scope,
            "arguments": [argument.name for argument in spec.arguments],
        }
        for name, spec in registry.commands.items()
    }


def command_lines():
    """For each shell command: its shortest line, and one more for every flag and choice."""
    (commands,) = (action.choices for action in parser()._actions if action.dest == "command")
    for name, command in commands.items():
        actions = [one for one in command._actions if not isinstance(one, argparse._HelpAction)]
        shortest = [name, *("x" for action in actions if not action.option_strings)]
        yield shortest
        for action in actions:
            values = action.choices or ["telegram:1"]  # which passes for an account and for text
            for flag in action.option_strings:
                for value in [[]] if action.nargs == 0 else ([str(one)] for one in values):
                    yield [*shortest, flag, *value]


def meaning(words):
    """The values that a command line gives."""
    return {
        name: str(value)
        for name, value in vars(parser().parse_args(words)).items()
        if name != "run"
    }


def settings_in_force():
    """Each setting's value as the environment now gives it, by its name there."""
    return {
        str(field.validation_alias or PREFIX + name.upper()): _shown(getattr(loaded, name))
        for section in sections()
        for loaded in [section()]
        for name, field in section.model_fields.items()
    }


def _shown(value):
    if isinstance(value, frozenset):
        return str(sorted(value))
    return str(value.get_secret_value() if hasattr(value, "get_secret_value") else value)
