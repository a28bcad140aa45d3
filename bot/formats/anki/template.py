"""Anki's template language: `{{Field}}`, `{{filter:Field}}`, `{{#Field}}` and `{{^Field}}`."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple, TypeAlias

from core.engine.text import clip
from core.engine.wording import phrase

TTS = "tts "  # how the filter for text to speech starts

_MAX_NESTING = 100
_TOKEN = re.compile(r"<!--(?:(?!<!--).)*?-->|\{\{((?:(?!\{\{[^{]).)*?)\}\}", re.DOTALL)
_OTHER_DELIMITERS = "{{=<% %>=}}"


class BrokenTemplate(Exception):
    """A template for which Anki too shows an error in place of the card."""


class Slot(NamedTuple):
    """A field, with its filters in the order in which they apply."""

    field: str
    filters: tuple[str, ...] = ()


class Section(NamedTuple):
    """A part that shows only if the field is filled, or only if it is not."""

    field: str
    if_filled: bool
    body: tuple["Node", ...]


Piece: TypeAlias = str | Slot
Node: TypeAlias = Piece | Section


def parse(source: str) -> tuple[Node, ...]:
    if source.lstrip().startswith(_OTHER_DELIMITERS):
        source = source.replace(_OTHER_DELIMITERS, "").replace("<%", "{{").replace("%>", "}}")
    levels: list[list[Node]] = [[]]
    opened: list[str] = []
    for index, part in enumerate(_TOKEN.split(source)):
        if part is None:  # a comment
            continue
        if index % 2 == 0:
            levels[-1].append(part)
            continue
        tag = part.lstrip("{").strip()
        if tag.startswith(("#", "^")) and len(opened) < _MAX_NESTING:
            opened.append(tag)
            levels.append([])
        elif tag.startswith("/"):
            field = tag[1:].strip()
            if not opened or opened[-1][1:].strip() != field:
                raise BrokenTemplate(phrase("{tag} closes nothing", tag=_quoted(tag)))
            section = Section(field, opened.pop()[0] == "#", tuple(levels.pop()))
            levels[-1].append(section)
        else:
            field, *filters = reversed(tag.split(":"))
            levels[-1].append(Slot(field, tuple(filters)))
    if opened:
        raise BrokenTemplate(phrase("{tag} is never closed", tag=_quoted(opened[-1])))
    return tuple(levels[0])


def _quoted(tag: str) -> str:
    return "{{" + clip(tag, 60) + "}}"


def resolve(nodes: tuple[Node, ...], filled: Container[str]) -> Iterator[Piece]:
    """What is left once every section has been decided."""
    for node in nodes:
        if not isinstance(node, Section):
            yield node
        elif (node.field in filled) == node.if_filled:
            yield from resolve(node.body, filled)


def speaks(piece: Piece) -> bool:
    if isinstance(piece, str):
        return "[anki:tts" in piece
    return any(name.startswith(TTS) for name in piece.filters)


def fields_in(nodes: tuple[Node, ...]) -> Iterator[str]:
    for node in nodes:
        if not isinstance(node, str):
            yield node.field
        if isinstance(node, Section):
            yield from fields_in(node.body)
