"""Formulas between dollar signs in Markdown, told apart from prices and shell prompts."""

import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

# The plugin takes either none of these or all, "$5 or $6" included.
_PADDED = re.compile(r"(?<![\w$])(?<!\d )(\$\$?)([^$`\n]{1,500})(?<!\\)\1(?![\w$]| \d)")
_SURE = re.compile(r"\\[a-zA-Z]|[_^]\{")
_WORD = re.compile(r"[^\W\d_]{4}|[^\W\d_]{2} [^\W\d_]{2}")
_OPERATION = re.compile(r"[\w)\]] ?[=<>+^_] ?[-(\w]")
_SYMBOL = re.compile(r"\b(?:\d+|\d*[^\W\d_]|[A-Z]+)\b")


def dollar_maths(parser: MarkdownIt, renderer: Callable[[str, dict[str, Any]], str]) -> None:
    """A plugin for `$x$` and `$$x$$`, and for `$ x $` where that is plainly a formula."""
    strict = dict.fromkeys(("allow_labels", "allow_space", "allow_digits"), False)
    parser.use(dollarmath_plugin, **strict, double_inline=True, renderer=renderer)
    parser.inline.ruler.after("math_inline", "padded_maths", _padded)


def padded_formula(source: str, at: int, end: int) -> re.Match[str] | None:
    """The formula with a space inside its dollars that opens at `at`, if one does."""
    if not (found := _PADDED.match(source, at, end)):
        return None
    inner = found[2]
    is_even = inner[0] == inner[-1] == " "
    is_likely = _OPERATION.search(inner) or (is_even and _SYMBOL.search(inner))
    is_formula = _SURE.search(inner) or (is_likely and not _WORD.search(inner))
    return found if is_formula and inner != inner.strip() else None


def _padded(state: StateInline, silent: bool) -> bool:
    if not (found := padded_formula(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        kind = "math_inline" if found[1] == "$" else "math_inline_double"
        state.push(kind, "math", 0).content = found[2].strip()
    state.pos = found.end()
    return True
