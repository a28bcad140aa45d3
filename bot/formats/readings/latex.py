"""Pieces of LaTeX, for the equations that a file has in another notation."""

import re
from collections.abc import Iterable

from bot.formats.markup import symbols

MAX_DEPTH = 40

_ONE_SIGN = re.compile(r".|\\[a-zA-Z]+")
_ESCAPED = {sign: f"\\{sign}" for sign in "{}%#&$_"} | {"\\": r"\backslash ", "−": "-"}
_INVISIBLE = dict.fromkeys("\u2061\u2062\u2063\u200b", "")
_COMMANDS = {
    sign: f"\\{name} "
    for name, sign in reversed((symbols.SYMBOLS | symbols.RELATIONS).items())
    if name.isalpha() and not sign.isascii()
}
_SPACED = {sign: f" {sign} " for sign in "=+<>"}
_SIGNS = str.maketrans(_COMMANDS | _SPACED | _ESCAPED | _INVISIBLE)
_WORDS = str.maketrans(_ESCAPED | _INVISIBLE)
_ACCENTS = {mark: name for name, mark in reversed(symbols.ACCENTS.items())} | {
    "^": "hat", "ˆ": "hat", "¯": "bar", "‾": "overline", "→": "vec", "~": "tilde", "˙": "dot",
}  # fmt: skip


def delimited(source: str, *, display: bool) -> str:
    """A formula between MathJax's delimiters, by which a page's reader finds it."""
    return rf"\[{source}\]" if display else rf"\({source}\)"


def signs(written: str) -> str:
    """Letters and signs of a formula, as LaTeX."""
    name = written.strip()
    return f"\\{name} " if name in symbols.FUNCTIONS else written.translate(_SIGNS)


def words(written: str) -> str:
    return f"\\text{{{written.translate(_WORDS)}}}" if written else ""


def scripted(base: str, below: str = "", above: str = "") -> str:
    whole = base.strip() if _ONE_SIGN.fullmatch(base.strip()) else f"{{{base}}}"
    return whole + f"_{{{below}}}" * bool(below) + f"^{{{above}}}" * bool(above)


def accented(base: str, mark: str) -> str | None:
    """None if the mark is no accent."""
    name = _ACCENTS.get(mark)
    return name and f"\\{name}{{{base}}}"


def root(body: str, degree: str = "") -> str:
    return f"\\sqrt[{degree}]{{{body}}}" if degree else f"\\sqrt{{{body}}}"


def bracketed(body: str, opening: str, closing: str) -> str:
    return f"\\left{signs(opening) or '.'} {body}\\right{signs(closing) or '.'} "


def rows(cells: Iterable[Iterable[str]]) -> str:
    """A matrix, or equations one under another."""
    lines = [list(row) for row in cells]
    is_stack = all(len(row) < 2 or "=" in "".join(row) for row in lines)
    name = "aligned" if is_stack else "matrix"
    body = r" \\ ".join(" & ".join(row) for row in lines)
    return f"\\begin{{{name}}}{body}\\end{{{name}}}"
